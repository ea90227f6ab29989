#include <animstep/measure/lending.hpp>
#include <animstep/project/content.hpp>
#include <animstep/sequence/binding.hpp>
#include <animstep/sequence/deform.hpp>

namespace animstep {

Sequence Content::staged(Sequence version, const Sequence& clip) const {
    if (!rigs.empty()) version = bind_to_rig(std::move(version), rigs[static_cast<std::size_t>(&clip - clips.data())]);
    if (!character || has_meshes(version)) return version;
    if (auto meshes = lend_meshes(*character, version)) version.geometry = std::move(meshes);
    return version;
}

bool lend_character(const Sequence& character, const NameMap& map, Content& content) {
    if (content.clips.empty() || !content.clips[0].scenes.empty() || has_meshes(content.clips[0])) return true;
    Sequence skeleton = without_tracks(content.clips[0]);
    skeleton.geometry = lend_meshes(character, skeleton, map);
    if (!skeleton.geometry) return false;
    content.character = std::make_shared<Sequence>(std::move(skeleton));
    return true;
}

void put_on_rigs(Content& content) {
    for (Sequence& clip : content.stages_clips() ? std::span(content.clips) : std::span<Sequence>())
        clip = content.staged(clip);
    content.rigs.clear();
    content.character = nullptr;
}

}  // namespace animstep
