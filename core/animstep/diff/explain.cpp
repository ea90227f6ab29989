#include <animstep/diff/explain.hpp>
#include <animstep/diff/parts.hpp>
#include <utility>

namespace animstep {

namespace {

constexpr std::ptrdiff_t most_edits = 3;

bool is_about_time(const Check& guess) {
    return guess != checks::rescaled && guess != checks::turned && guess != checks::reoriented;
}

bool is_error_of_motion(const Finding& change) {
    return change.check == checks::pose || (change.check == checks::surface && change.size);
}

/// Whether a guess of this kind could be why. An event that a trim cut off is gone all the same, so it isn't.
bool may_follow_from(const Check& guess, const Finding& change) {
    constexpr std::array timed{checks::shift,   checks::duration,   checks::event_moved,
                               checks::cut,     checks::visibility, checks::parent,
                               checks::weights, checks::value,      checks::teleport};
    if (is_error_of_motion(change)) return true;
    if (!is_about_time(guess)) return change.check == checks::shift || (change.check == checks::setting && change.size);
    return std::ranges::count(timed, change.check) > 0 || (change.check == checks::fade && change.time);
}

/// What remains was measured against the guess's outcome, whose times and sizes are in neither file.
Finding as_remainder(Finding change, const ClipDiff& diff, const Check& guess) {
    if (change.check == checks::event_moved && is_about_time(guess)) {
        const Time due = change.time.value_or(Time{});
        change.time = due + seconds(change.size.value_or(0));
        change.message =
            fmt::format("the event {} is at {}, but the motion that it marked is now at {}", quote(change.subject),
                        describe_moment(*change.time, diff.after->rate), describe_moment(due, diff.after->rate));
        change.cause = fmt::format("the event {} didn't follow the motion", quote(change.subject));
    } else {
        change.message.insert(0, "allowing for that, ");
    }
    if (change.time) change.frame = nearest_frame(diff.after->rate, *change.time);
    return change;
}

std::vector<Finding> explained_changes(const Guess& guess, const ClipDiff& diff, const ClipDiff& rest) {
    const Check kind = guess.findings[0].check;
    std::set<std::string_view> remaining;
    for (const Finding& change : rest.changes) remaining.insert(change.message);
    std::vector<Finding> changes = guess.findings;
    std::set<std::string_view> said;
    std::set<std::pair<std::string_view, std::string_view>> settled;

    for (const Finding& change : diff.changes) {
        const bool follows = may_follow_from(kind, change);
        if (!follows) settled.emplace(change.check.id, change.subject);
        if (!follows || remaining.contains(change.message)) {
            said.insert(change.message);
            changes.push_back(change);
        } else if (!is_error_of_motion(change) || kind == checks::resampled) {
            // What new frames miss is a real change of pose, so the JSON keeps it.
            changes.emplace_back(change).explained_by = kind.id;
        }
    }
    for (const Finding& change : rest.changes) {
        const bool restated = !may_follow_from(kind, change) && settled.contains({change.check.id, change.subject});
        if (!restated && !said.contains(change.message)) changes.push_back(as_remainder(change, diff, kind));
    }
    return changes;
}

}  // namespace

void explain_motion(const DiffOptions& options, SurfacePairings& pairings, ClipDiff& diff) {
    if (!has_change(diff, checks::pose)) return;
    const TryGuess attempt = [&](const Guess& guess) {
        DiffOptions exact = options;
        exact.tolerance.value *= guess.shrinks_by;
        exact.reach.value *= guess.shrinks_by;
        // Meshes that only this guess has would push out the pairing that the file's clips share.
        SurfacePairings own;
        const ClipDiff rest = compare_pair(guess.outcome, *diff.after, exact,
                                           guess.outcome.geometry == diff.before->geometry ? pairings : own);
        const auto keeps_partner = [](EntityId then, EntityId now) { return then == no_entity || now == then; };
        const auto edits = std::ranges::count(rest.changes, checks::pose, &Finding::check);
        const bool says_less = guess.allows_edits && edits <= most_edits &&
                               edits < std::ranges::count(diff.changes, checks::pose, &Finding::check);
        if ((edits > 0 && !says_less) || !rest.evidence.judged ||
            !std::ranges::equal(diff.match, rest.match, keeps_partner))
            return false;
        diff.changes = explained_changes(guess, diff, rest);
        diff.evidence.add({.gaps = rest.evidence.gaps});
        diff.explained = edits == 0;
        return true;
    };
    try {
        if (!guess_timing(diff, attempt) && !guess_bone_axes(diff, attempt)) guess_placement(diff, attempt);
    } catch (const Error&) {
        return;  // a guess past some limit is no explanation, and the changes stand as they were measured
    }
}

}  // namespace animstep
