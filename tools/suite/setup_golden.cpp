#include "suite/setup_golden.hpp"

#include <algorithm>
#include <animstep/diff/setups.hpp>

#include "reports/escape.hpp"
#include "suite/golden_names.hpp"
#include "suite/stale.hpp"

namespace animstep::cli {
namespace {

std::map<std::string, std::string> labels_by_id(std::span<const NamedClip> clips) {
    std::map<std::string, std::string> labels;
    for (const NamedClip& named : clips) {
        if (!named.clip->id.empty()) labels.emplace(named.clip->id, named.label);
    }
    return labels;
}

}  // namespace

SetupGolden::SetupGolden(JobRun& run, const Content& content)
    : run_(&run),
      content_(&content),
      path_(run.job.goldens / setup_golden_name),
      is_engines_(run.suite.project.has_engine(run.job.path) || content.machine) {
    if (!is_engines_ || !run.source->has_file(path_)) return;
    try {
        bytes_ = run.source->read(path_, limits::text_bytes);
        stored_ = parse_setup_json(bytes_, path_text(path_));
    } catch (const Error& error) {
        damage_ = as_finding(error);
        damage_->message +=
            "; if the golden is damaged, restore it, or run `animstep test --update` to accept the file as it is now";
    }
}

bool SetupGolden::has_case() const {
    const auto is_of_no_clip = [](const Finding& fault) { return fault.clip.empty(); };
    return !content_->setup.items.empty() || !stored_.setup.items.empty() || damage_ ||
           std::ranges::any_of(content_->faults, is_of_no_clip);
}

std::string SetupGolden::case_name() const {
    return content_->clips.empty() ? run_->job.name : run_->job.name + "#" + setup_label;
}

bool SetupGolden::has_moved(std::span<const NamedClip> clips) const {
    const auto is_renamed = [](const NamedClip& named) { return named.label != named.own_label; };
    return is_engines_ && (stored_.of != run_->job.name || stored_.ids != run_->job.ids ||
                           std::ranges::any_of(clips, is_renamed) || stored_.clips != labels_by_id(clips));
}

void SetupGolden::follow_renames(std::span<NamedClip> clips) {
    std::map<std::string, std::string> renames;
    std::map<Path, std::string> moved;  // all are read first, since two clips may have swapped their names
    std::vector<std::string> old_files;
    for (NamedClip& named : clips) {
        if (named.label == named.own_label) continue;
        for (const char* extension : {".json", ".png"}) {
            const Path from = run_->job.goldens / (escape_file_name(named.label) + extension);
            if (!run_->source->has_file(from)) continue;
            moved[run_->job.goldens / (escape_file_name(named.own_label) + extension)] = read_bytes(from);
            old_files.push_back(path_text(from));
        }
        renames[std::exchange(named.label, named.own_label)] = named.own_label;
    }
    prune(run_->suite.goldens, old_files);
    for (const auto& [path, bytes] : moved) write_file(path, bytes);
    run_->known.relabel(renames);
}

void SetupGolden::compare(CaseResult& result) const {
    std::vector<Finding>& findings = result.verdict.findings;
    if (damage_) return findings.push_back(*damage_);
    result.outdated = true;
    if (bytes_.empty() && run_->job.has_old_goldens) {
        return result.verdict.evidence.skip(
            "how its clips are imported and played, since the goldens are from an earlier release; "
            "`animstep test --update` adds that",
            checks::not_in_golden);
    }
    if (bytes_.empty()) {
        // A few items are what a scene gains with its first override, and say more than that it has no golden.
        constexpr std::size_t few = 3;
        const Verdict added = diff_setups({}, content_->setup);
        if (content_->machines.empty() && added.findings.size() <= few) findings = added.findings;
        return findings.push_back(missing_golden(path_));
    }
    result.verdict.add(diff_setups(stored_.setup, content_->setup));
    result.outdated =
        stored_.setup.items != content_->setup.items || stored_.setup.references != content_->setup.references;
    if (!findings.empty()) result.summary = "different: " + counted(findings.size(), "change");
}

void SetupGolden::write(std::span<const NamedClip> clips, bool accepts) {
    // With no setup in it, the file would make a change of what an earlier release didn't record.
    if (!is_engines_ || (!accepts && has_case() && (bytes_.empty() || damage_))) return;
    stored_ = {run_->job.name, run_->job.ids, labels_by_id(clips), accepts ? content_->setup : stored_.setup};
    damage_.reset();
    const std::string bytes = write_setup_json(stored_);
    if (bytes == bytes_) return;
    write_file(path_, bytes_ = bytes);
    std::ignore = run_->source->hash(path_);  // so that the cache rests on the file as it now is
}

}  // namespace animstep::cli
