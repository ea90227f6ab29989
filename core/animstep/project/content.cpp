#include <animstep/project/content.hpp>
#include <animstep/sequence/binding.hpp>

namespace animstep {

Rig Content::rig_of(const Sequence& clip) const {
    return rigs.empty() ? Rig() : rigs[static_cast<std::size_t>(&clip - clips.data())];
}

void put_on_rigs(Content& content) {
    for (std::size_t i = 0; i < content.rigs.size(); ++i)
        content.clips[i] = bind_to_rig(std::move(content.clips[i]), content.rigs[i]);
    content.rigs.clear();
}

}  // namespace animstep
