// What one check is given to look at, and how it reports.
#pragma once

#include <animstep/base/fail.hpp>
#include <animstep/base/finding.hpp>
#include <animstep/base/text.hpp>
#include <animstep/lint/motion/file_norms.hpp>
#include <animstep/lint/motion/gait.hpp>
#include <glm/geometric.hpp>

namespace animstep {

struct Inspection {
    const Sequence& clip;
    const LintRig& rig;
    const SampledClip& motion;
    const Gait& gait;
    const FileNorms& norms;
    const LintSettings& settings;
    Check check;
    double limit = 0;  ///< the user's or the check's own; a distance is in the file's units

    std::vector<Finding> findings;
    std::string problem;  ///< why the check had nothing to look at, with the remedy

    /// At the check's own severity, which the caller may then lower. `size` is in the unit of the limit.
    Finding& add(EntityId entity, std::optional<Time> time, std::optional<double> size, std::string message);

    /// The same on one of the motion's frames, and at the line of the track's nearest key.
    Finding& add_at(EntityId entity, std::size_t frame, double size, std::string message, const Track* track = nullptr);

    /// If it has none, that becomes the check's problem.
    [[nodiscard]] bool has_root();

    [[nodiscard]] bool loops() const { return settings.loop.value_or(clip.timing.loop == Loop::loop); }

    // Words for messages.
    [[nodiscard]] std::string name(EntityId entity) const { return quote(clip.entities[entity].id); }
    [[nodiscard]] std::string when(Time time) const;  ///< "frame 12 (0.4 s)"
    [[nodiscard]] std::string frame(std::size_t index) const { return when(motion.times[index]); }
    [[nodiscard]] std::string length(double distance) const;
    [[nodiscard]] std::string amount(const JointCurve& curve,
                                     double degrees) const;  ///< "41 degrees", "52 mm" or "20% in scale"
};

/// A fault in one curve.
struct Fault {
    const JointCurve* curve = nullptr;
    FrameSpan frames;
    double size = 0;
    Severity severity = Severity::warning;
    std::vector<EntityId> with;  ///< other joints that have it too
    bool stays = false;          ///< for a pop: the joint doesn't come back
    std::size_t more = 0;        ///< faults of tiny joints at other times, which this one speaks for
};

/// Folds each fault into one that a joint above it has at the same time, and one that most of the body has into one.
[[nodiscard]] std::vector<Fault> blame_once(const Inspection& at, std::vector<Fault> faults);

/// Fingers and toes come by the dozen and hardly show. If more than two of them are at fault, the largest speaks for
/// all.
void fold_tiny_joints(const Inspection& at, std::vector<Fault>& faults);

/// `, as does "hand"` or `, as do 4 other joints`; nothing for none.
[[nodiscard]] std::string and_others(const Inspection& at, std::span<const EntityId> others);

/// ` (and 12 smaller ones on fingers, toes and the like)`; nothing for none.
[[nodiscard]] std::string and_more(const Fault& fault);

/// How many degrees of this curve move something by that share of the rig's size.
[[nodiscard]] double degrees_to_move(const Inspection& at, const JointCurve& curve, double share);

}  // namespace animstep
