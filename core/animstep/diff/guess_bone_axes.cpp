// Guesses that an exporter gave the bones other axes, and left the joints and the skin where they were.
#include <animstep/bake/reframe.hpp>
#include <animstep/diff/explain.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/player.hpp>

namespace animstep {
namespace {

std::vector<Affine> rest_in_world(const Sequence& clip) {
    const Sequence still = without_tracks(clip);
    return world_transforms(still, Poser(still).at({}));
}

}  // namespace

bool guess_bone_axes(const ClipDiff& diff, const TryGuess& attempt) {
    constexpr std::size_t fewest = 3;  // fewer are as likely to have been turned by hand
    const std::vector<Affine> before = rest_in_world(*diff.before);
    const std::vector<Affine> after = rest_in_world(*diff.after);
    std::vector<Similarity> axes(before.size());
    std::size_t turned = 0;
    double furthest = 0;
    for (const EntityPair& pair : diff.pairs) {
        const Transform was = decompose(before[pair.expected]);
        const Transform now = decompose(after[pair.actual]);
        if (distance_between(was.position, now.position) > diff.tolerance) return false;
        const double degrees = degrees_between(was.rotation, now.rotation);
        if (degrees < 0.05) continue;
        axes[pair.expected].rotation =
            glm::normalize(glm::conjugate(glm::dquat(was.rotation)) * glm::dquat(now.rotation));
        furthest = std::max(furthest, degrees);
        ++turned;
    }
    if (turned < fewest) return false;
    const Finding finding{
        .check = checks::reoriented,
        .subject = diff.name,
        .message = fmt::format("{} bones were re-oriented: their axes turned by up to {} degrees, and the joints are "
                               "where they were. What a game attaches to a bone will turn",
                               turned, trimmed_decimals(furthest, 1)),
        .size = furthest};
    Guess guess{.findings = {finding}, .outcome = *diff.before, .allows_edits = true};
    reframe(std::span(&guess.outcome, 1), {}, axes);
    return attempt(guess);
}

}  // namespace animstep
