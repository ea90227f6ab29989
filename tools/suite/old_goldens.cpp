#include "suite/old_goldens.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/nodes.hpp>
#include <set>

namespace animstep::cli {

bool fill_in_old_golden(const Asset& asset, const Sequence& clip, Sequence& golden, Evidence& evidence) {
    std::set<std::string> lacking;
    if (scenes_of(golden).size() != scenes_of(clip).size()) return false;
    for (std::size_t index = 0; index < scenes_of(clip).size(); ++index) {
        const Sequence& now = scenes_of(clip)[index];
        Sequence& then = scenes_of(golden)[index];
        for (const Track& track : now.tracks) {
            if (!is_value(track.kind) || !track.name.starts_with('/') ||
                std::ranges::count(then.tracks, track.name, &Track::name) > 0)
                continue;
            then.tracks.push_back(track);
            lacking.insert("pointer channels");
        }
        for (const Entity& entity : now.entities) {
            const EntityId other = entity.lens.empty() ? no_entity : find_entity(then, entity.id);
            if (other == no_entity) continue;
            then.entities[other].lens = entity.lens;
            lacking.insert("cameras' lenses");
        }
    }
    for (const EntityId root :
         asset.gltf ? roots_outside_scene(*asset.gltf, read_gltf_nodes(*asset.gltf)) : std::vector<EntityId>{}) {
        const EntityId other = root < clip.entities.size() ? find_entity(golden, clip.entities[root].id) : no_entity;
        if (other == no_entity || golden.entities[other].visible == clip.entities[root].visible) continue;
        golden.entities[other].visible = clip.entities[root].visible;
        lacking.insert("which nodes the scene leaves out");
    }
    if (lacking.empty()) return false;
    evidence.skip(fmt::format("{}, since the golden is from an earlier release; `animstep test --update` adds that",
                              join(std::vector(lacking.begin(), lacking.end()), " and ")));
    return true;
}

std::optional<Sequence> without_draco(const Sequence& clip) {
    if (!clip.geometry) return {};
    auto geometry = std::make_shared<Geometry>(*clip.geometry);
    std::size_t dropped = 0;
    for (std::vector<Surface>& mesh : geometry->meshes)
        dropped += std::erase_if(mesh, [](const Surface& surface) { return surface.was_draco; });
    if (dropped == 0) return {};
    Sequence plain = clip;
    plain.geometry = std::move(geometry);
    return plain;
}

}  // namespace animstep::cli
