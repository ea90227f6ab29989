#include <algorithm>
#include <animstep/bake/reframe.hpp>
#include <animstep/bake/resample.hpp>
#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/sequence/drivers.hpp>
#include <glm/gtc/quaternion.hpp>
#include <utility>

namespace animstep {
namespace {

Similarity undoing(const Similarity& axes) { return {1 / axes.scale, glm::conjugate(axes.rotation)}; }

/// Nothing, unless the rotation turns axes onto axes.
std::optional<glm::dmat3> whole_matrix(const glm::dquat& rotation) {
    const glm::dmat3 matrix = glm::mat3_cast(rotation);
    glm::dmat3 whole;
    for (int column = 0; column < 3; ++column) {
        whole[column] = glm::floor(matrix[column] + 0.5);
        if (glm::distance(whole[column], matrix[column]) > 1e-4) return {};
    }
    return whole;
}

Affine undoing_matrix(const Similarity& axes) {
    const glm::dmat3 matrix =
        glm::transpose(whole_matrix(axes.rotation).value_or(glm::mat3_cast(axes.rotation))) / axes.scale;
    return {Vec3(matrix[0]), Vec3(matrix[1]), Vec3(matrix[2]), Vec3(0)};
}

/// Makes a local transform `above * local * own`. That is linear in each part's lanes, so every curve keeps its shape.
class Restater {
public:
    Restater(const Similarity& above, const Similarity& own)
        : above_(above), own_(own), scales_(glm::transpose(whole_matrix(own.rotation).value_or(glm::dmat3(1)))) {
        for (int column = 0; column < 3; ++column)
            scales_[column] = glm::abs(scales_[column]) * (above.scale * own.scale);
    }

    void apply(Entity& entity) const {
        std::array<float, transform_lanes> lanes = write_lanes(entity.rest);
        apply(TrackKind::position, std::span(lanes).subspan(position_lane, 3), true);
        apply(TrackKind::rotation, std::span(lanes).subspan(rotation_lane, 4), true);
        apply(TrackKind::scale, std::span(lanes).subspan(scale_lane, 3), true);
        entity.rest = read_lanes(lanes);
        if (entity.tip) entity.tip = transform_point(undoing_matrix(own_), *entity.tip);
        if (entity.shape > Shape::none) entity.size = glm::abs(transform_point(undoing_matrix(own_), entity.size));
    }

    void apply(Track& track) const {
        apply(track.kind, track.values, true);
        apply(track.kind, track.in_tangents, false);
        apply(track.kind, track.out_tangents, false);
    }

private:
    void apply(TrackKind kind, std::span<float> lanes, bool are_values) const {
        for (std::size_t at = 0; kind == TrackKind::rotation && at < lanes.size(); at += 4) {
            const Quat turn(above_.rotation * glm::dquat(quat_from(&lanes[at])) * own_.rotation);
            std::ranges::copy(lanes_of(turn), &lanes[at]);
        }
        for (std::size_t at = 0; kind != TrackKind::rotation && at < lanes.size(); at += 3) {
            const glm::dvec3 old(lanes[at], lanes[at + 1], lanes[at + 2]);
            const Vec3 value = kind == TrackKind::scale ? scales_ * old
                                                        : above_.rotation * old * above_.scale +
                                                              (are_values ? above_.position : glm::dvec3(0));
            std::ranges::copy(std::array{value.x, value.y, value.z}, &lanes[at]);
        }
    }

    Similarity above_;
    Similarity own_;
    glm::dmat3 scales_;
};

bool needs_simplifying(const Track& track) { return track.kind == TrackKind::transform || is_in_degrees(track); }

/// Leaves only position, scale and quaternion tracks to move the entities.
void simplify_tracks(Sequence& clip) {
    if (std::ranges::none_of(clip.tracks, needs_simplifying)) return;
    std::deque<Track> storage;
    std::vector<Track> tracks;
    for (const Track* track : separate_channels(clip.tracks, storage)) {
        if (needs_simplifying(*track) && !track->plays()) continue;
        tracks.push_back(is_in_degrees(*track) ? linearise(*track, track->times.back(), 1e-6, clip.rate) : *track);
    }
    clip.tracks = std::move(tracks);
}

/// Nothing, if the entity does more in this clip than hold others in one place.
std::optional<Similarity> as_holder(const Sequence& clip, EntityId entity) {
    std::array<float, transform_lanes> lanes = write_lanes(clip.entities[entity].rest);
    for (const Track& track : clip.tracks) {
        if (track.kind == TrackKind::parent || std::ranges::count(track.entities, entity) > 0) return {};
        if (needs_simplifying(track)) return {};
        if (track.target != entity) continue;
        if (!moves_entity(track.kind) || !is_constant(track)) return {};
        if (track.plays()) std::ranges::copy(track.value(0), &lanes[first_lane(track.kind)]);
    }
    const auto [position, rotation, scale] = read_lanes(lanes);
    if (distance_between(scale, Vec3(scale.x)) > 1e-5 * std::abs(scale.x) || !clip.entities[entity].visible ||
        std::ranges::count(clip.entities, entity, &Entity::parent) == 0 ||
        std::ranges::count(clip.entities, entity, &Entity::follow) > 0 ||
        std::ranges::count(clip.rules, entity, &Rule::entity) > 0)
        return {};
    return Similarity{scale.x, glm::dquat(rotation), position};
}

bool deforms(const Geometry& geometry, EntityId entity) {
    return std::ranges::count(geometry.instances, entity, &MeshInstance::entity) > 0 ||
           std::ranges::any_of(geometry.skins,
                               [&](const Skin& skin) { return std::ranges::count(skin.joints, entity) > 0; });
}

/// Of the joints that pull noticeably, the first by name. From the mesh's space to that joint's.
glm::dmat4 leading_bind(const Sequence& clip, const Skin& skin, std::span<const Surface> surfaces) {
    std::vector<bool> pulls(skin.joints.size());
    for (const Surface& surface : surfaces) {
        for (const auto& [joint, weight] : surface.influences) {
            if (weight > 0.27F && joint < pulls.size()) pulls[joint] = true;
        }
    }
    std::map<std::string_view, glm::dmat4> by_name;
    for (std::size_t joint = 0; joint < pulls.size(); ++joint) {
        const glm::dmat4 bind(glm::dmat4x3(skin.inverse_binds[joint]));
        if (pulls[joint] && glm::determinant(bind) != 0) by_name.emplace(clip.entities[skin.joints[joint]].id, bind);
    }
    return by_name.empty() ? glm::dmat4(1) : by_name.begin()->second;
}

void move_vertices(Surface& surface, const glm::dmat4& matrix) {
    for (Vec3& position : surface.positions) position = Vec3(matrix * glm::dvec4(position, 1));
    for (std::vector<Vec3>& offsets : surface.morphs) {
        for (Vec3& offset : offsets) offset = Vec3(matrix * glm::dvec4(offset, 0));
    }
}

void close_gap(EntityId& id, EntityId removed) {
    if (id != no_entity && id > removed) --id;
}

void remove_holder(Sequence& clip, EntityId holder, const Similarity& transform) {
    const Restater restater(transform, {});
    std::erase_if(clip.tracks, [&](const Track& track) { return track.target == holder; });
    for (Track& track : clip.tracks) {
        if (moves_entity(track.kind) && clip.entities[track.target].parent == holder) restater.apply(track);
        close_gap(track.target, holder);
        for (EntityId& id : track.entities) close_gap(id, holder);
    }
    const EntityId above = clip.entities[holder].parent;
    clip.entities.erase(clip.entities.begin() + holder);
    for (Entity& entity : clip.entities) {
        if (entity.parent == holder) {
            restater.apply(entity);
            entity.parent = above;
        }
        close_gap(entity.parent, holder);
        close_gap(entity.follow, holder);
    }
    for (Rule& rule : clip.rules) close_gap(rule.entity, holder);
}

}  // namespace

void edit_geometry(std::span<Sequence> clips, const std::function<void(Geometry&)>& edit) {
    if (!clips[0].geometry) return;
    const auto geometry = std::make_shared<Geometry>(*clips[0].geometry);
    edit(*geometry);
    for (Sequence& clip : clips) clip.geometry = geometry;
}

void reframe(std::span<Sequence> clips, const Similarity& world, std::span<const Similarity> axes) {
    for (Sequence& clip : clips) {
        const auto restater = [&](EntityId entity) {
            const EntityId parent = clip.entities[entity].parent;
            return Restater(parent == no_entity ? world : undoing(axes[parent]), axes[entity]);
        };
        simplify_tracks(clip);
        for (Track& track : clip.tracks) {
            if (moves_entity(track.kind)) restater(track.target).apply(track);
        }
        for (EntityId entity = 0; entity < clip.entities.size(); ++entity)
            restater(entity).apply(clip.entities[entity]);
        if (clip.view) *clip.view *= static_cast<float>(std::abs(world.scale));
    }
    edit_geometry(clips, [&](Geometry& geometry) {
        for (MeshInstance& instance : geometry.instances)
            instance.placement = product(undoing_matrix(axes[instance.entity]), instance.placement);
        for (Skin& skin : geometry.skins) {
            for (std::size_t i = 0; i < skin.joints.size(); ++i)
                skin.inverse_binds[i] = product(undoing_matrix(axes[skin.joints[i]]), skin.inverse_binds[i]);
        }
    });
}

void store_meshes_by_entity(std::span<Sequence> clips) {
    edit_geometry(clips, [&](Geometry& geometry) {
        const Geometry& old = *clips[0].geometry;
        geometry.meshes.clear();
        for (MeshInstance& instance : geometry.instances) {
            const std::vector<Surface>& surfaces = old.meshes[instance.mesh];
            const auto skins = [&](const Surface& surface) { return is_skinned(geometry, instance, surface); };
            glm::dmat4 matrix(1);
            if (std::ranges::none_of(surfaces, skins)) {
                matrix = glm::dmat4(glm::dmat4x3(std::exchange(instance.placement, Affine(1))));
            } else if (instance.skin && std::ranges::all_of(surfaces, skins)) {
                Skin& skin = geometry.skins.emplace_back(old.skins[*instance.skin]);
                matrix = leading_bind(clips[0], skin, surfaces);
                for (Affine& bind : skin.inverse_binds) bind = Affine(glm::dmat4x3(bind) * glm::inverse(matrix));
                instance.skin = geometry.skins.size() - 1;
            }
            instance.mesh = geometry.meshes.size();
            for (Surface& surface : geometry.meshes.emplace_back(surfaces)) {
                move_vertices(surface, matrix);
                if (skins(surface) || glm::determinant(matrix) >= 0) continue;
                for (Triangle& triangle : surface.triangles) std::swap(triangle.corners[0], triangle.corners[1]);
            }
        }
    });
}

bool dissolve(std::span<Sequence> clips, EntityId entity) {
    if (clips[0].geometry && deforms(*clips[0].geometry, entity)) return false;
    std::vector<Similarity> transforms;
    for (const Sequence& clip : clips) {
        const auto transform = as_holder(clip, entity);
        if (!transform) return false;
        transforms.push_back(*transform);
    }
    for (std::size_t i = 0; i < clips.size(); ++i) remove_holder(clips[i], entity, transforms[i]);
    edit_geometry(clips, [&](Geometry& geometry) {
        for (MeshInstance& instance : geometry.instances) close_gap(instance.entity, entity);
        for (Skin& skin : geometry.skins) {
            for (EntityId& joint : skin.joints) close_gap(joint, entity);
        }
    });
    return true;
}

}  // namespace animstep
