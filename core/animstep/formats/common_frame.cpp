#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/common_frame.hpp>
#include <animstep/formats/gltf/file.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/geometry.hpp>
#include <animstep/sequence/player.hpp>
#include <glm/gtc/quaternion.hpp>
#include <tuple>

namespace animstep {
namespace {

/// For each entity of `from`, the one with its id in `to`.
std::vector<EntityId> namesakes(const Sequence& from, const Sequence& to) {
    std::map<std::string_view, EntityId> by_id;
    for (EntityId entity = 0; entity < to.entities.size(); ++entity) by_id.emplace(to.entities[entity].id, entity);
    std::vector<EntityId> found;
    for (const Entity& entity : from.entities)
        found.push_back(by_id.contains(entity.id) ? by_id.at(entity.id) : no_entity);
    return found;
}

/// Blender makes a clip of each object's part in a take, and calls it "Object|Take|Layer".
void gather_take(const Sequence& take, const Asset& fbx, Asset& exported) {
    const auto is_part = [&](const Sequence& clip) {
        const auto names_it = [&](const Sequence& each) {
            return contains("|" + clip.name + "|", "|" + each.name + "|");
        };
        const auto fits_better = [&](const Sequence& each) {
            return each.name.size() > take.name.size() && names_it(each);
        };
        return names_it(take) && std::ranges::none_of(fbx.clips, fits_better);
    };
    const auto first = std::ranges::find_if(exported.clips, is_part);
    if (first == exported.clips.end() || std::ranges::count(exported.clips, take.name, &Sequence::name) > 0) return;
    Sequence whole = *first;
    for (auto part = first + 1; part != exported.clips.end(); ++part) {
        if (!is_part(*part)) continue;
        whole.tracks.insert(whole.tracks.end(), part->tracks.begin(), part->tracks.end());
        whole.not_checked.insert(whole.not_checked.end(), part->not_checked.begin(), part->not_checked.end());
        whole.timing.duration = std::max(whole.timing.duration, part->timing.duration);
    }
    if (!Drivers(whole.tracks).overrides().empty()) return;  // they are not parts of one motion
    exported.clips.erase(std::remove_if(first + 1, exported.clips.end(), is_part), exported.clips.end());
    whole.name = take.name;
    *first = std::move(whole);
}

bool node_has(const Asset& asset, EntityId node, std::string_view key) {
    return asset.gltf && node < asset.gltf->list("nodes").size() && asset.gltf->list("nodes")[node].find(key);
}

bool places_nothing(const Sequence& clip, EntityId entity) {
    if (std::ranges::count(clip.entities, entity, &Entity::parent) > 0) return false;
    if (!clip.geometry) return true;
    const auto is_rigid = [&](const MeshInstance& each) { return each.entity == entity && !each.skin; };
    const auto has_it = [&](const Skin& skin) { return std::ranges::count(skin.joints, entity) > 0; };
    return std::ranges::none_of(clip.geometry->instances, is_rigid) &&
           std::ranges::none_of(clip.geometry->skins, has_it);
}

void put_at_origin(Asset& asset, EntityId entity) {
    for (Sequence& clip : asset.clips) {
        clip.entities[entity].parent = no_entity;
        clip.entities[entity].rest = {};
        std::erase_if(clip.tracks,
                      [&](const Track& track) { return track.target == entity && moves_entity(track.kind); });
    }
}

/// Only its joints place a skinned mesh, so exporters move its node as they like.
std::vector<std::pair<EntityId, EntityId>> skinned_nodes(const Asset& fbx, const Asset& exported) {
    const std::vector<EntityId> sources = namesakes(exported.clips[0], fbx.clips[0]);

    std::vector<std::pair<EntityId, EntityId>> pairs;
    for (EntityId node = 0; node < sources.size(); ++node) {
        if (sources[node] != no_entity && node_has(exported, node, "skin") && places_nothing(exported.clips[0], node) &&
            places_nothing(fbx.clips[0], sources[node]))
            pairs.emplace_back(sources[node], node);
    }
    return pairs;
}

/// Exporters add a node to carry the units and axes, or to stand for a skeleton.
void dissolve_added_holders(const Asset& fbx, Asset& exported) {
    const std::vector<EntityId> sources = namesakes(exported.clips[0], fbx.clips[0]);
    for (auto entity = static_cast<EntityId>(sources.size()); entity-- > 0;) {
        if (sources[entity] == no_entity) dissolve(exported.clips, entity);
    }
}

/// Maya calls a blend shape "deformer.smile", and exporters keep all of that, its end, or nothing. Returns whether any
/// has a name. Unless `keep`, none has afterwards.
bool shorten_target_names(Asset& asset, bool keep) {
    bool any = false;
    edit_geometry(asset.clips, [&](Geometry& geometry) {
        for (std::vector<Surface>& mesh : geometry.meshes) {
            for (Surface& surface : mesh) {
                if (!keep) surface.morph_names.reset();
                for (std::string& name :
                     surface.morph_names ? std::span(*surface.morph_names) : std::span<std::string>()) {
                    name.erase(0, name.rfind('.') + 1);
                    any = any || !name.empty();
                }
            }
        }
    });
    return any;
}

/// One entity's axes in the world, at the start of a clip that both files have.
struct AxesPair {
    EntityId exported = no_entity;
    const Entity* source = nullptr;
    glm::dmat3 wanted;
    glm::dmat3 found;

    [[nodiscard]] double mismatch(const Similarity& axes) const {
        const glm::dmat3 changed = found * glm::mat3_cast(axes.rotation) * axes.scale;
        double sum = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double size = glm::length(changed[axis]) + glm::length(wanted[axis]);
            sum += size > 0 ? glm::distance(changed[axis], wanted[axis]) / size : 0;
        }
        return sum;
    }
};

std::vector<AxesPair> axes_at_start(const Asset& fbx, const Asset& exported) {
    const auto ours = std::ranges::find_first_of(fbx.clips, exported.clips, {}, &Sequence::name, &Sequence::name);
    const bool named = ours != fbx.clips.end();
    const Sequence& source = named ? *ours : fbx.clips[0];
    const Sequence& clip = named ? *std::ranges::find(exported.clips, source.name, &Sequence::name) : exported.clips[0];
    const std::vector<Affine> wanted = world_transforms(source, Poser(source).at({}));
    const std::vector<Affine> found = world_transforms(clip, Poser(clip).at({}));
    const auto axes_of = [](const Affine& matrix) { return glm::dmat3(matrix[0], matrix[1], matrix[2]); };
    const std::vector<EntityId> sources = namesakes(clip, source);
    std::vector<AxesPair> pairs;
    for (EntityId entity = 0; entity < sources.size(); ++entity) {
        if (sources[entity] != no_entity)
            pairs.push_back(
                {entity, &source.entities[sources[entity]], axes_of(wanted[sources[entity]]), axes_of(found[entity])});
    }
    return pairs;
}

/// The convention that suits the pairs best; one with no turn, unless another is clearly better.
Similarity best_of(std::span<const Similarity> conventions, std::span<const AxesPair> pairs) {
    const auto cost = [&](const Similarity& axes) {
        double sum = 0;
        for (const AxesPair& pair : pairs) sum += pair.mismatch(axes);
        return axes.rotation == Similarity{}.rotation ? sum / 2 : sum;
    };
    return *std::ranges::min_element(conventions, {}, cost);
}

/// An exporter either applies the change of units to every length or leaves it as a scale on the roots. It either
/// leaves each node's own axes alone or turns them with the world's, as Blender does from its Z up for all but bones.
/// Only these few conventions are allowed for, and all joints must share one, so that a joint which really turned still
/// shows.
void adopt_conventions(const Asset& fbx, Asset& exported, const Similarity& change) {
    std::vector<AxesPair> pairs = axes_at_start(fbx, exported);
    const auto conventions = [&](std::initializer_list<double> scales) {
        std::vector<Similarity> list;
        for (const double scale : scales) {
            for (const glm::dquat& turn : {Similarity{}.rotation, change.rotation, about_axis(0, -90)})
                list.push_back({scale, turn});
        }
        return list;
    };
    const auto others = std::stable_partition(pairs.begin(), pairs.end(), [&](const AxesPair& pair) {
        return pair.source->shape == Shape::joint && !node_has(exported, pair.exported, "camera");
    });
    const std::span<const AxesPair> joints(pairs.begin(), others);
    const Similarity usual = best_of(conventions({1, 1 / std::abs(change.scale)}),
                                     joints.empty() ? std::span<const AxesPair>(pairs) : joints);
    std::vector axes(exported.clips[0].entities.size(), usual);
    for (const AxesPair& pair : std::span(others, pairs.end())) {
        // FBX's cameras look along X, and glTF's along -Z.
        axes[pair.exported] = node_has(exported, pair.exported, "camera")
                                  ? Similarity{usual.scale, about_axis(1, 90)}
                                  : best_of(conventions({usual.scale}), {&pair, 1});
    }
    reframe(exported.clips, {}, axes);
}

}  // namespace

bool put_in_common_frame(Asset& a, Asset& b) {
    if (!is_from_fbx(a) && is_from_fbx(b)) return put_in_common_frame(b, a);
    if (!is_from_fbx(a)) {
        std::ignore = follow_bake(a, b) || follow_bake(b, a);
        return false;
    }
    const bool is_export = !is_from_fbx(b);
    if (is_export && !b.gltf) return false;
    const Similarity from = to_gltf_frame(a, a.clips[0], true);
    const Similarity to = to_gltf_frame(b, b.clips[0], true);
    if (!is_export && from.scale == to.scale && from.rotation == to.rotation) return false;
    put_in_gltf_form(a, true);
    put_in_gltf_form(b, true);
    std::vector<std::pair<EntityId, EntityId>> skinned;
    if (is_export) {
        for (const Sequence& take : a.clips) gather_take(take, a, b);
        skinned = skinned_nodes(a, b);
    }
    adopt_conventions(a, b, {from.scale / to.scale, glm::conjugate(to.rotation) * from.rotation});
    for (const auto& [source, node] : skinned) {
        put_at_origin(a, source);
        put_at_origin(b, node);
    }
    if (is_export) {
        dissolve_added_holders(a, b);
        const bool has_names = shorten_target_names(b, true);
        shorten_target_names(a, has_names);
    }
    store_meshes_by_entity(a.clips);
    store_meshes_by_entity(b.clips);
    return true;
}

}  // namespace animstep
