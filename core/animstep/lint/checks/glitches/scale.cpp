// A bone that is scaled, evenly or not, in a rig that isn't built for it.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

void find_stray_scale(Inspection& at) {
    std::vector<std::pair<const Track*, Departure>> found;
    for (const Track* track : at.motion.channels) {
        if (track->kind != TrackKind::scale) continue;
        const Joint& joint = at.rig.joints[track->target];
        // Without a skin or hips, a chain may be a menu, and those scale all the time.
        if (!joint.is_bone || !joint.matters ||
            (!joint.carries && at.rig.hips == no_entity && at.motion.turning[track->target] == nullptr))
            continue;
        const Departure departure = departure_from_rest(at.clip, *track);
        const auto usual = at.norms.scaled.find(at.clip.entities[track->target].id);
        const bool is_usual =
            usual != at.norms.scaled.end() && usual->second >= 3 && !at.settings.limits.contains(at.check.id);
        if (100 * std::abs(departure.share) > at.limit && !is_usual) found.emplace_back(track, departure);
    }
    if (found.empty()) return;
    std::ranges::stable_sort(found, {}, [&](const auto& each) { return at.rig.joints[each.first->target].depth; });
    const auto& [track, departure] = found[0];
    std::vector<EntityId> others;
    for (const auto& each : std::span(found).subspan(1)) others.push_back(each.first->target);
    const std::span<const float> value = track->value(departure.key);
    const Vec3 factors = Vec3(value[0], value[1], value[2]) /
                         glm::max(glm::abs(at.clip.entities[track->target].rest.scale), Vec3(1e-12F));
    const auto [least, most] = std::minmax({factors.x, factors.y, factors.z});
    const bool uneven = most - least > 0.01 * std::abs(most);
    const Time time = track->times[departure.key];
    Finding& finding = at.add(
        track->target, time, 100 * std::abs(departure.share),
        fmt::format("{} takes {} on {}{}; remove its scale keys unless it is meant to squash", at.name(track->target),
                    uneven ? fmt::format("an uneven scale of {:.3g}, {:.3g}, {:.3g}", factors.x, factors.y, factors.z)
                           : fmt::format("a scale of {:.3g}", most),
                    at.when(time), and_others(at, others)));
    if (!track->lines.empty()) finding.where = key_location(*track, departure.key);
    // Nobody keeps a limb's volume by accident, and a scale of nothing is how clips hide a part.
    const bool squashes = uneven && std::abs(factors.x * factors.y * factors.z - 1) < 0.2 * std::abs(departure.share);
    if (squashes || std::abs(most) < 0.02) finding.severity = Severity::note;
}

}  // namespace animstep
