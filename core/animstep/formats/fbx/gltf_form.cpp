#include <algorithm>
#include <animstep/bake/resample.hpp>
#include <animstep/formats/fbx/gltf_form.hpp>
#include <animstep/formats/gltf/file.hpp>
#include <animstep/formats/gltf/mesh_writer.hpp>
#include <animstep/sequence/channel.hpp>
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
    if (origin.stages.empty() || !clips[0].geometry) return;
    const auto geometry = std::make_shared<Geometry>(*clips[0].geometry);
    for (std::vector<Surface>& mesh : geometry->meshes) {
        for (Surface& surface : mesh) surface.stages.clear();
    }
    for (Sequence& clip : clips) clip.geometry = geometry;
}

/// glTF asks that a skin's joints have one root.
void join_roots(std::span<Sequence> clips) {
    const std::vector<Entity>& entities = clips[0].entities;
    const auto is_scattered = [&](const Skin& skin) {
        std::set<EntityId> roots;
        for (EntityId joint : skin.joints) {
            while (entities[joint].parent != no_entity) joint = entities[joint].parent;
            roots.insert(joint);
        }
        return roots.size() > 1;
    };
    if (!clips[0].geometry || std::ranges::none_of(clips[0].geometry->skins, is_scattered)) return;
    for (Sequence& clip : clips) {
        for (Entity& entity : clip.entities) {
            if (entity.parent == no_entity && entity.follow == no_entity)
                entity.parent = static_cast<EntityId>(clip.entities.size());
        }
        clip.entities.push_back({.name = "(scene)", .shape = Shape::none});
        assign_ids(clip.entities);
    }
}

}  // namespace

Similarity to_gltf_frame(const Sequence& clip, const FbxOrigin* origin) {
    const double metres = metres_per_unit(clip);
    if (origin == nullptr || origin->up != clip.up) return {metres, about_axis(0, clip.up == Up::z ? -90 : 0)};
    const double hand = glm::determinant(origin->to_y_up);
    return {metres * hand, glm::quat_cast(origin->to_y_up * hand)};
}

void put_in_gltf_form(std::span<Sequence> clips, const FbxOrigin* origin) {
    if (origin != nullptr) separate_stages(clips, *origin);
    const Similarity frame = to_gltf_frame(clips[0], origin);
    // A mirror has to be undone in every entity, and one that changes its parent can't carry a turn that roots alone
    // have.
    const bool turns_all = frame.scale < 0 || std::ranges::count(clips[0].tracks, TrackKind::parent, &Track::kind) > 0;
    const Similarity axes{1 / frame.scale, turns_all ? glm::conjugate(frame.rotation) : Similarity{}.rotation};
    if (frame.scale != 1 || frame.rotation != Similarity{}.rotation)
        reframe(clips, frame, std::vector(clips[0].entities.size(), axes));
    for (Sequence& clip : clips) {
        clip.units = 1;
        clip.up = Up::y;
        clip.data.erase(axes_data);
    }
}

void prepare_for_gltf(Asset& asset) {
    put_in_gltf_form(asset.clips, asset.fbx.get());
    join_roots(asset.clips);
    asset.gltf = std::make_shared<GltfFile>(write_gltf_meshes(asset.clips[0]), asset.file, disk(), false);
}

}  // namespace animstep
