// A clip that travels when it is said to stay in place, or the other way round.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

void find_wrong_travel(Inspection& at) {
    if (!at.settings.travel) {
        at.problem = "no clip is said to be in place or travelling; say so with --motion, or `motion` in a suite";
        return;
    }
    if (!at.has_root()) return;
    const double distance = glm::length(at.gait.travel);
    const bool should_travel = at.settings.travel == Travel::travelling;
    if ((distance > at.limit) == should_travel) return;
    at.add_at(at.motion.root, at.motion.frames() - 1, distance,
              fmt::format("the clip should {}, and {} ends {} from where it starts; export it {} root motion",
                          should_travel ? "travel" : "stay in place", at.name(at.motion.root), at.length(distance),
                          should_travel ? "with" : "without"));
}

}  // namespace animstep
