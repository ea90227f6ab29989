#include <algorithm>
#include <animstep/bake/resample.hpp>
#include <animstep/formats/fbx/origin.hpp>
#include <animstep/formats/gltf/file.hpp>
#include <animstep/formats/gltf/writer.hpp>
#include <animstep/formats/gltf_form.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/sequence/float_time.hpp>
#include <glm/gtc/quaternion.hpp>
#include <set>

namespace animstep {
namespace {

/// The times in the stretch after `key` at which a weight passes from one in-between shape to the next.
std::set<Time> stage_crossings(const Track& line, std::size_t key, std::span<const MorphStage> stages) {
    std::set<Time> times;
    if (stretch_after(line, key) == CurveKind::step) return times;
    const Time slack = float_slack(line.times[key + 1]) * 4;
    for (const auto& [lane, full_at] : stages) {
        if (lane >= line.lanes) continue;
        const double from = line.value(key)[lane];
        const double to = line.value(key + 1)[lane];
        for (const double stop : {0.0F, full_at}) {
            if ((from - stop) * (to - stop) >= 0) continue;
            const Time time = line.times[key] +
                              seconds((line.times[key + 1] - line.times[key]).seconds() * (stop - from) / (to - from));
            const auto next = times.lower_bound(time - slack);
            const bool crowded = next != times.end() && *next < time + slack;
            if (!crowded && time > line.times[key] + slack && time < line.times[key + 1] - slack) times.insert(time);
        }
    }
    return times;
}

/// Each shape's amount is linear in the weight between two stages.
Track weights_by_shape(const Track& track, const Surface& shapes, const Sequence& clip) {
    const Track line = linearise(track, clip.timing.duration, 2e-5, clip.rate, true);
    Track result = without_keys(track);
    result.lanes = shapes.stages.size();
    std::vector<float> weights(line.lanes);
    for (std::size_t key = 0; key < line.size(); ++key) {
        add_key(result, line.times[key], morph_amounts(shapes, line.value(key)), line.style(key));
        for (const Time time : stage_crossings(line, key, shapes.stages)) {
            const auto progress =
                static_cast<float>(ratio(time - line.times[key], line.times[key + 1] - line.times[key]));
            for (std::size_t lane = 0; lane < line.lanes; ++lane)
                weights[lane] = line.value(key)[lane] + (line.value(key + 1)[lane] - line.value(key)[lane]) * progress;
            add_key(result, time, morph_amounts(shapes, weights));
        }
    }
    return result;
}

/// glTF has no in-betweens, so each becomes a morph target with a weight of its own.
void separate_stages(std::span<Sequence> clips, const FbxOrigin& origin) {
    for (const auto& [entity, stages] : origin.stages) {
        const Surface shapes{.morphs = std::vector<std::vector<Vec3>>(stages.size()), .stages = stages};
        for (Sequence& clip : clips) {
            clip.entities[entity].weights = morph_amounts(shapes, clip.entities[entity].weights);
            for (Track& track : clip.tracks) {
                if (track.kind == TrackKind::weights && track.target == entity && !track.times.empty())
                    track = weights_by_shape(track, shapes, clip);
            }
        }
    }
    if (origin.stages.empty()) return;
    edit_geometry(clips, [](Geometry& geometry) {
        for (std::vector<Surface>& mesh : geometry.meshes) {
            for (Surface& surface : mesh) surface.stages.clear();
        }
    });
}

/// Hangs all that has no parent, at any time, from one new entity.
void add_common_root(std::span<Sequence> clips) {
    for (Sequence& clip : clips) {
        const auto root = static_cast<EntityId>(clip.entities.size());
        for (Entity& entity : clip.entities) {
            if (entity.parent == no_entity && entity.follow == no_entity) entity.parent = root;
        }
        for (Track& track : clip.tracks) {
            if (track.kind == TrackKind::parent) std::ranges::replace(track.entities, no_entity, root);
        }
        clip.entities.push_back({.name = "(scene)", .shape = Shape::none});
        assign_ids(clip.entities);
    }
}

/// glTF asks that a skin's joints have one root.
bool has_scattered_skin(const Sequence& clip) {
    return clip.geometry && std::ranges::any_of(clip.geometry->skins, [&](const Skin& skin) {
               std::set<EntityId> roots;
               for (EntityId joint : skin.joints) {
                   while (clip.entities[joint].parent != no_entity) joint = clip.entities[joint].parent;
                   roots.insert(joint);
               }
               return roots.size() > 1;
           });
}

const DataKey source_up{"", "source's up axis"};
const DataKey source_left_handed{"", "source's left-handedness"};

void note_source_axes(Sequence& scene) {
    DataLeaves leaves{{source_up, {std::string(to_string(scene.up))}}};
    if (scene.left_handed) leaves[source_left_handed] = {"true"};
    scene.data[source_axes_data] = std::make_shared<DataLeaves>(std::move(leaves));
}

/// The clips share their entities and their frame. If `keeps_meshes`, those can't be restated in other axes.
void restate(std::span<Sequence> clips, const Similarity& frame, bool keeps_meshes) {
    if (frame.scale == 1 && frame.rotation == Similarity{}.rotation) return;
    // An entity that changes its parent can't carry a turn that roots alone have.
    const bool reparents = std::ranges::count(clips[0].tracks, TrackKind::parent, &Track::kind) > 0;
    if (reparents && keeps_meshes) add_common_root(clips);
    // A mirror has to be undone in every entity, and in 2D each one's own Y should point up as well.
    const bool turns_all = !keeps_meshes && (frame.scale < 0 || reparents || clips[0].up == Up::minus_y);
    const Similarity axes{1 / frame.scale, turns_all ? glm::conjugate(frame.rotation) : Similarity{}.rotation};
    reframe(clips, frame, std::vector(clips[0].entities.size(), axes));
}

}  // namespace

Similarity to_gltf_frame(const Asset& asset, const Sequence& scene, bool in_metres) {
    const double metres = in_metres ? metres_per_unit(scene) : 1;
    if (is_from_fbx(asset) && asset.fbx->up == scene.up) {
        const double hand = glm::determinant(asset.fbx->to_y_up);
        return {metres * hand, glm::quat_cast(asset.fbx->to_y_up * hand)};
    }
    // Unity's glTF exporters and importers negate X, which is a half turn about X and a scale of -1.
    const int turn = (scene.up == Up::z ? -90 : scene.up == Up::minus_y ? 180 : 0) + (scene.left_handed ? 180 : 0);
    return {scene.left_handed ? -metres : metres, about_axis(0, turn % 360)};
}

void put_in_gltf_form(Asset& asset, bool in_metres) {
    const bool from_fbx = is_from_fbx(asset);
    const bool shares_meshes = asset.clips[0].geometry != nullptr;
    const bool keeps_meshes = asset.gltf && !asset.gltf->list("meshes").empty();
    if (from_fbx) separate_stages(asset.clips, *asset.fbx);
    if (shares_meshes) restate(asset.clips, to_gltf_frame(asset, asset.clips[0], in_metres), keeps_meshes);
    for (Sequence& clip : asset.clips) {
        for (Sequence& scene : scenes_of(clip)) {
            if (!shares_meshes) restate({&scene, 1}, to_gltf_frame(asset, scene, in_metres), keeps_meshes);
            if (!from_fbx && (scene.up != Up::y || scene.left_handed)) note_source_axes(scene);
            if (in_metres) scene.units = 1;
            scene.up = Up::y;
            scene.left_handed = false;
            scene.data.erase(axes_data);
        }
        clip.up = Up::y;
        clip.left_handed = false;
    }
}

bool follow_bake(Asset& bake, Asset& source) {
    const auto is_turned = [](const Asset& asset) {
        return std::ranges::any_of(asset.clips, [](const Sequence& clip) {
            return std::ranges::any_of(scenes_of(clip),
                                       [](const Sequence& scene) { return scene.data.contains(source_axes_data); });
        });
    };
    if (!is_turned(bake) || is_turned(source)) return false;
    for (Sequence& clip : bake.clips) {
        for (Sequence& scene : scenes_of(clip)) scene.up = Up::y;  // whatever `--up` said of both files
    }
    // A BVH can't state its up axis, nor did an older bake to JSON its hand, so there the bake's word counts.
    const auto noted = bake.clips[0].data.find(source_axes_data);
    for (Sequence& clip : source.clips) {
        if (noted == bake.clips[0].data.end() || source.gltf) break;
        const DataLeaves& axes = *noted->second;
        if (clip.guesses_frame && clip.up == Up::y && axes.contains(source_up))
            clip.up = parse_up(axes.at(source_up).text);
        if (axes.contains(source_left_handed)) clip.left_handed = true;
    }
    put_in_gltf_form(source, false);
    for (Sequence& clip : source.clips) {
        for (Sequence& scene : scenes_of(clip)) scene.data.erase(source_axes_data);
    }
    return true;
}

void prepare_for_gltf(Asset& asset) {
    put_in_gltf_form(asset, is_from_fbx(asset));
    if (!is_from_fbx(asset)) return;
    if (has_scattered_skin(asset.clips[0])) add_common_root(asset.clips);
    asset.gltf =
        std::make_shared<GltfFile>(write_gltf_meshes(asset.clips[0], asset.diagnostics), asset.file, disk(), false);
}

}  // namespace animstep
