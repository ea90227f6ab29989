// Tracks that repeat one value, which cost memory and override other layers.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

void find_constant_tracks(Inspection& at) {
    std::size_t tracks = 0;
    std::size_t spare = 0;
    EntityId first = no_entity;
    for (const Track* track : at.motion.channels) {
        if (track->size() <= 2 || !is_constant(*track)) continue;
        if (tracks++ == 0) first = track->target;
        spare += track->size() - 1;
    }
    if (tracks > 0)
        at.add(first, {}, static_cast<double>(spare),
               fmt::format("{} one value, with {} to spare; `animstep bake --tolerance` removes them",
                           counted(tracks, "track holds", "tracks hold"), counted(spare, "key")));
}

}  // namespace animstep
