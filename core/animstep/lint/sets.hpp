// Checks that compare clips or files with each other. They work on outlines, so that a folder needn't be held in
// memory.
#pragma once

#include <animstep/lint/lint.hpp>

namespace animstep {

struct RigOutline {
    struct Bone {
        std::string parent;
        double length = 0;  ///< 0 where it is free to differ
    };
    std::string file;
    std::map<std::string, Bone> bones;
};

[[nodiscard]] RigOutline outline_rig(const Sequence& clip);

/// Holds each file to the rig that most of them have. Unless `required`, it compares only files that have most of their
/// joints in common, and makes notes.
[[nodiscard]] Verdict check_same_rig(std::span<const RigOutline> rigs, bool required, const LintSettings& settings);

struct ClipOutline {
    std::string file;
    std::string name;
    Time length;
    std::map<std::string, std::vector<double>> landings;  ///< for each foot, as shares of the length
};

[[nodiscard]] ClipOutline outline_clip(const Sequence& clip, const LintSettings& settings);

/// Holds each clip to the first. `name` is the set as the user wrote it.
[[nodiscard]] Verdict check_blend_set(std::span<const ClipOutline> clips, const std::string& name,
                                      const LintSettings& settings);

/// The user's limit for a check of this kind, or else its own.
[[nodiscard]] inline double plain_limit(const LintCheck& check, const LintSettings& settings) {
    const auto given = settings.limits.find(check.check.id);
    return given == settings.limits.end() ? check.limit : given->second.value;
}

}  // namespace animstep
