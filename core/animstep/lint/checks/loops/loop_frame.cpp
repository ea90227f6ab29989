// A loop that is right but for its end frame, which should repeat the first exactly once.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/lint/checks/loops/seam.hpp>

namespace animstep {

bool lacks_end_frame(std::span<const Seam> seams) {
    double gaps = 0;
    double misses = 0;
    for (const auto& [curve, gap, is_carried] : seams) {
        if (is_carried || !curve->is_baked) continue;
        const Vec3d first = curve->steps.front();
        const Vec3d last = curve->steps.back();
        gaps += glm::length(gap);
        // The missing step lies between its neighbours, or near one of them.
        const double miss =
            std::min({glm::length(gap - first), glm::length(gap - last), glm::length(gap - (first + last) / 2.0)});
        if (miss > 4 + std::max(glm::length(first), glm::length(last))) return false;
        misses += miss;
    }
    return gaps > 1 && misses < 0.45 * gaps;
}

void find_wrong_end_frame(Inspection& at) {
    const std::vector<Seam> seams = seams_of(at);
    if (seams.empty() || at.motion.frames() < 6) return;
    const std::size_t last = at.motion.frames() - 1;
    if (lacks_end_frame(seams)) {
        const Seam& widest =
            *std::ranges::max_element(seams, {}, [](const Seam& each) { return glm::length(each.gap); });
        at.add_at(widest.curve->entity, last, glm::length(widest.gap),
                  fmt::format("the loop ends a frame short, on {}, so each lap skips one ({} jumps by {}); add a last "
                              "frame that repeats the first",
                              at.frame(last), at.name(widest.curve->entity),
                              at.amount(*widest.curve, glm::length(widest.gap))));
        return;
    }
    const auto body_speed = [&](std::size_t step) {
        double sum = 0;
        for (const Seam& seam : seams) sum += seam.curve->is_baked ? glm::length(seam.curve->steps[step]) : 0;
        return sum;
    };
    for (const bool at_end : {true, false}) {
        const double held = body_speed(at_end ? last - 1 : 0);
        const double around = std::min(body_speed(at_end ? last - 2 : 1), body_speed(at_end ? 0 : last - 1));
        if (around * static_cast<double>(at.motion.stride) < 2 || held > 0.02 * around) continue;
        at.add_at(no_entity, at_end ? last : 0, around,
                  fmt::format("the loop's {} pose, on {}, is there twice, so each lap pauses for a frame; remove one",
                              at_end ? "last" : "first", at.frame(at_end ? last : 0)));
    }
}

}  // namespace animstep
