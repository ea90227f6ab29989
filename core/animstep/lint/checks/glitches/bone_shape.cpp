// A bone whose length or scale is not what it is at rest, in a rig that isn't built for that.
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {
namespace {

struct Misshape {
    const Track* track = nullptr;
    OffRest departure;
    double visibility = 0;
};

/// Not the root, the hips or what hangs from them loosely, whose positions are the motion.
bool has_fixed_length(const Inspection& at, EntityId entity) {
    const EntityId parent = at.clip.entities[entity].parent;
    if (!at.rig.joints[entity].is_bone || parent == no_entity || !at.rig.joints[parent].is_bone ||
        distance_between(at.rig.joints[entity].rest[3], at.rig.joints[parent].rest[3]) <
            threshold::shortest_bone * at.rig.size)
        return false;
    if (std::ranges::any_of(at.rig.feet, [&](const Foot& foot) { return foot.is_loose && foot.joint == entity; }))
        return false;
    const EntityId hips = at.rig.hips;
    if (hips != no_entity) return at.rig.is_under(parent, hips);
    // With no hips to go by, the top of a chain may be a root.
    const EntityId above = at.clip.entities[parent].parent;
    return at.motion.turning[parent] != nullptr || (above != no_entity && at.rig.joints[above].is_bone);
}

/// Below a shoulder or a hip. Animators do slide the joints of the trunk and the face.
bool is_in_limb(const Inspection& at, EntityId entity) {
    const Joint& parent = at.rig.joints[at.clip.entities[entity].parent];
    return (parent.twin != no_entity || at.rig.hips == no_entity) && parent.lever >= threshold::small_part;
}

/// The bones that are visibly off, the worst first. Those that the file's clips often change are built for it.
std::vector<Misshape> find_misshapes(const Inspection& at, TrackKind kind) {
    std::vector<Misshape> found;
    for (const Track* track : at.motion.channels) {
        if (track->kind != kind || !at.motion.is_figure) continue;
        const Joint& joint = at.rig.joints[track->target];
        const bool scales = kind == TrackKind::scale;
        if (!joint.matters || !(scales ? joint.is_bone : has_fixed_length(at, track->target))) continue;
        const OffRest departure = departure_from_rest(at.clip, *track);
        const double moves =
            scales ? std::abs(departure.share) * joint.lever : std::abs(departure.size) * joint.scale / at.rig.size;
        const double visibility = at.visibility(
            moves, 0,
            scales || is_in_limb(at, track->target) ? threshold::seen_lasting : threshold::plain * threshold::seen);
        const auto& counts = scales ? at.norms.scaled : at.norms.stretched;
        const std::size_t clips =
            std::max(clips_with(counts, at.clip.entities[track->target]),
                     joint.twin == no_entity ? 0 : clips_with(counts, at.clip.entities[joint.twin]));
        const bool is_habit = !at.has_own_limit() && clips >= threshold::habit;
        if (100 * std::abs(departure.share) > at.limit && visibility >= 1 && !is_habit)
            found.push_back({track, departure, visibility});
    }
    std::ranges::stable_sort(found, std::greater<>(), &Misshape::visibility);
    return found;
}

/// One finding for them all. Nobody animates several bones' shapes by accident, nor sets such a key by hand.
Finding& report_misshapes(Inspection& at, std::span<const Misshape> found, const std::string& what,
                          std::string_view remedy) {
    const auto& [track, departure, visibility] = found[0];
    std::vector<EntityId> others;
    for (const Misshape& each : found.subspan(1)) others.push_back(each.track->target);
    const Time time = track->times[departure.key];
    Finding& finding = at.add(
        track->target, time, 100 * std::abs(departure.share),
        fmt::format("{} {} on {}{}; {}", at.name(track->target), what, at.when(time), and_others(at, others), remedy));
    if (!track->lines.empty()) finding.where = key_location(*track, departure.key);
    rank_by(visibility, finding);
    if (at.has_own_limit()) return finding;
    const auto is_animated = [](const Misshape& each) { return !each.departure.is_steady; };
    if (at.motion.is_from_editor && !is_baked(*track)) {
        excuse("each key was set by hand", finding);
    } else if (static_cast<std::size_t>(std::ranges::count_if(found, is_animated)) >= threshold::habit) {
        excuse("the clip squashes and stretches several bones", finding);
    }
    return finding;
}

}  // namespace

void find_stretched_bones(Inspection& at) {
    const std::vector<Misshape> found = find_misshapes(at, TrackKind::position);
    if (found.empty()) return;
    const OffRest& departure = found[0].departure;
    const EntityId entity = found[0].track->target;
    const std::string length = at.length(std::abs(departure.size) * at.rig.joints[entity].scale);
    Finding& finding = report_misshapes(
        at, found,
        fmt::format("gets {} {} {} than at rest,",
                    departure.share < 1 ? fmt::format("{:.0f}% ({})", 100 * std::abs(departure.share), length) : length,
                    departure.share > 0 ? "further from" : "closer to", at.name(at.clip.entities[entity].parent)),
        "remove its position keys");
    // Animators do slide a neck, a shoulder or a hip socket, in a rig that lets them.
    const auto slides_too = [&](EntityId other) {
        return other != entity && clips_with(at.norms.stretched, at.clip.entities[other]) > 0 &&
               has_fixed_length(at, other);
    };
    if (!is_in_limb(at, entity) && !at.has_own_limit() && std::ranges::any_of(at.rig.order, slides_too))
        excuse("the rig slides other joints too", finding);
}

void find_stray_scale(Inspection& at) {
    const std::vector<Misshape> found = find_misshapes(at, TrackKind::scale);
    if (found.empty()) return;
    const auto& [track, departure, visibility] = found[0];
    const std::span<const float> value = track->value(departure.key);
    const Vec3 factors = Vec3(value[0], value[1], value[2]) /
                         glm::max(glm::abs(at.clip.entities[track->target].rest.scale), Vec3(1e-12F));
    const auto [least, most] = std::minmax({factors.x, factors.y, factors.z});
    const bool is_uneven = most - least > threshold::scaling_like_a_degree * std::abs(most);
    Finding& finding = report_misshapes(
        at, found,
        is_uneven ? fmt::format("takes an uneven scale of {:.3g}, {:.3g}, {:.3g}", factors.x, factors.y, factors.z)
                  : fmt::format("takes a scale of {:.3g}", most),
        "remove its scale keys unless it is meant to squash");
    if (std::abs(most) < threshold::hiding_scale) excuse("that is how clips hide a part", finding);
    if (least < 1 - threshold::scaling_like_a_degree && most > 1 + threshold::scaling_like_a_degree)
        excuse("it bulges as it squashes", finding);
}

}  // namespace animstep
