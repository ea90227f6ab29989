#include "suite/lint_baseline.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/json.hpp>
#include <animstep/lint/lint.hpp>
#include <animstep/lint/motion/rig.hpp>

namespace animstep::cli {

void LintBaseline::add(const LintBaseline& other) {
    lines += other.lines;
    warnings += other.warnings;
    errors += other.errors;
}

std::string LintBaseline::text() const {
    if (lines.empty())
        return "lint: true  # fail on pops, sliding feet and the like; `animstep lint --list` has them all\n";
    return "lint:  # fail on pops, sliding feet and the like; `animstep lint --list` has them all\n"
           "  clips:  # findings that these clips had already, made notes; mend a clip, and delete its line\n" +
           lines;
}

std::string LintBaseline::advice() const {
    std::vector<std::string> parts;
    if (errors > 0)
        parts.push_back(
            fmt::format("lint finds {}, which will fail until fixed or accepted", counted(errors, "error")));
    if (warnings > 0)
        parts.push_back(fmt::format("lint has {}, which the suite lists and lets pass", counted(warnings, "finding")));
    return parts.empty() ? "" : join(parts, "; ") + "; see `animstep lint FILE`";
}

LintBaseline lint_baseline(const Asset& asset, const std::string& name, ExcusedErrors excused) {
    const bool is_excused = excused == ExcusedErrors::all || (excused == ExcusedErrors::of_effects &&
                                                              make_rig(scenes_of(asset.clips[0])[0], {}).feet.empty());
    std::vector<LintRequest> requests(asset.clips.size());
    for (std::size_t i = 0; i < requests.size(); ++i) requests[i].clip = i;
    const std::vector<Verdict> verdicts = lint_clips(asset.clips, requests);
    LintBaseline baseline;
    std::map<std::string, std::map<std::string_view, Severity>> worst;  // by clip and check; clips may share a name
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        for (const Finding& finding : verdicts[i].findings) {
            Severity& severity = worst[clip_label(asset.clips[i])][finding.check.id];
            severity = std::max(severity, finding.severity);
            if (finding.severity != Severity::note)
                ++(finding.severity == Severity::error && !is_excused ? baseline.errors : baseline.warnings);
        }
    }
    for (const auto& [clip, checks] : worst) {
        std::vector<std::string> known;
        std::vector<std::string> lowered;
        for (const auto& [id, severity] : checks) {
            if (severity == Severity::warning) known.emplace_back(id);
            if (severity == Severity::error && is_excused) lowered.push_back(fmt::format("{}: note", id));
        }
        std::vector<std::string> keys;
        if (!known.empty()) keys.push_back("known: [" + join(known, ", ") + "]");
        if (!lowered.empty()) keys.push_back("severity: {" + join(lowered, ", ") + "}");
        if (!keys.empty())
            baseline.lines +=
                fmt::format("    {}: {{{}}}\n", Json(fmt::format("{}#{}", name, clip)).one_line(), join(keys, ", "));
    }
    return baseline;
}

}  // namespace animstep::cli
