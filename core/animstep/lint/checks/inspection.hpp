// What one check is given to look at, how it asks whether a player would see a fault, and how it reports.
#pragma once

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/finding.hpp>
#include <animstep/base/text.hpp>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/motion/file_norms.hpp>
#include <animstep/lint/motion/gait.hpp>

namespace animstep {

/// A fault in one curve.
struct Fault {
    const JointCurve* curve = nullptr;
    FrameSpan frames;
    double size = 0;             ///< in the curve's degrees
    double visibility = 0;       ///< see Inspection::visibility
    bool stays = false;          ///< the joint doesn't come back
    std::vector<EntityId> with;  ///< other joints that have it too

    [[nodiscard]] double moves() const { return size * curve->lever; }
};

struct Inspection {
    const Sequence& clip;
    const LintRig& rig;
    const SampledClip& motion;
    const Gait& gait;
    const FileNorms& norms;
    const LintSettings& settings;
    Check check;
    double limit = 0;     ///< the user's or the check's own; a distance is in the file's units
    double leniency = 1;  ///< under 1 by as much as the user has lowered that limit

    std::vector<Finding> findings;
    std::string problem;  ///< why the check had nothing to look at, with the remedy

    /// How many times over a player would see a fault; under 1, not at all. It `moves` the body by that share of its
    /// size, and the motion around it `hides` that share.
    [[nodiscard]] double visibility(double moves, double hides, double seen = threshold::seen) const {
        return moves / std::max(leniency * (seen + hides), 1e-9);
    }

    /// At the check's own severity, which the caller may then lower. `size` is in the unit of the limit.
    Finding& add(EntityId entity, std::optional<Time> time, std::optional<double> size, std::string message);

    /// The same on one of the motion's frames, and at the line of the track's nearest key.
    Finding& add_at(EntityId entity, std::size_t frame, double size, std::string message, const Track* track = nullptr);

    /// The same on a fault's first frame, and ranked by its visibility.
    Finding& add_fault(const Fault& fault, std::string message);

    /// The word of the clip's name that suggests it. A file's only clip may go by the file's name.
    [[nodiscard]] std::optional<std::string> named_as(Hint hint) const;

    /// Makes the finding a note that says why, if the clip's name suggests that it is meant and no limit was set.
    void excuse_by_name(Hint hint, Finding& finding) const;

    /// If it has none, that becomes the check's problem.
    [[nodiscard]] bool has_root();

    [[nodiscard]] bool loops() const { return settings.loop.value_or(clip.timing.loop == Loop::loop); }
    [[nodiscard]] bool has_own_limit() const { return settings.limits.contains(check.id); }

    // Words for messages.
    [[nodiscard]] std::string name(EntityId entity) const { return quote(clip.entities[entity].id); }
    [[nodiscard]] std::string when(Time time) const;  ///< "frame 12 (0.4 s)"
    [[nodiscard]] std::string frame(std::size_t index) const { return when(motion.times[index]); }
    [[nodiscard]] std::string length(double distance) const;
    [[nodiscard]] std::string amount(const JointCurve& curve,
                                     double degrees) const;  ///< "41 degrees", "52 mm" or "20% in scale"
};

/// Gives a finding its rank. One that is less than plain is at most a warning, and one that isn't seen a note.
Finding& rank_by(double visibility, Finding& finding);

/// Makes the finding a note, and says why in place of the remedy.
void excuse(std::string_view reason, Finding& finding);

/// Faults at one time in a limb, in a pair of limbs or all over the body are one, which is put on the joint that moves
/// the body furthest. Of those, it keeps the few that show most, in order of time.
[[nodiscard]] std::vector<Fault> blame_once(const Inspection& at, std::vector<Fault> faults);

/// `, as does "hand"` or `, as do 4 other joints`; nothing for none.
[[nodiscard]] std::string and_others(const Inspection& at, std::span<const EntityId> others);

}  // namespace animstep
