#include "suite/renames.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/diff/lookalikes.hpp>
#include <animstep/system/files.hpp>
#include <set>

#include "suite/baseline.hpp"
#include "suite/golden_names.hpp"
#include "suite/stale.hpp"

namespace animstep::cli {
namespace {

bool is_shared_golden(const Path& path) {
    const Path name = path.filename();
    return name == surface_golden_name || name == setup_golden_name || name == known_golden_name;
}

std::string last_part(const std::string& name) { return name.substr(name.rfind('/', name.find('#')) + 1); }

/// A stale golden of motion.
struct Orphan {
    Path path;
    std::string of;  // its case
    std::string clip;
};

/// As one entry's settings see them.
struct Orphans {
    std::vector<Orphan> all;
    Lookalikes sketches;
    std::multimap<std::string, std::size_t> by_name;  // of their case, without its folders
    std::multimap<Path, std::size_t> by_folder;
};

Orphans orphans_for(Source& source, const SuiteEntry& entry, const std::set<std::string>& stale) {
    std::vector<Orphan> all;
    std::vector<Sketch> sketches;
    for (const Path path : stale) {
        if (extension_of(path) != ".json" || is_shared_golden(path)) continue;
        try {
            const Asset golden = Baseline::read_motion(source, path, entry);
            sketches.push_back(sketch_of(scenes_of(golden.clips[0])[0], entry.diff));
            all.push_back({path, golden.golden.of, clip_label(golden.clips[0])});
        } catch (const Error&) {
            continue;  // a damaged golden is only stale
        }
    }
    Orphans orphans{std::move(all), Lookalikes(std::move(sketches))};
    for (std::size_t i = 0; i < orphans.all.size(); ++i) {
        orphans.by_name.emplace(last_part(orphans.all[i].of), i);
        orphans.by_folder.emplace(orphans.all[i].path.parent_path(), i);
    }
    return orphans;
}

Finding rename_of(const Orphan& old, const Job& job, const NamedClip& now) {
    if (old.path.parent_path() == job.goldens) return renamed_clip(old.clip, clip_label(*now.clip));
    std::string file = old.of;
    if (file.ends_with("#" + old.clip)) file.resize(file.size() - old.clip.size() - 1);
    const bool same_clip = old.clip == clip_label(*now.clip) || now.case_name == job.name;
    return {.check = checks::clip_renamed,
            .subject = old.of,
            .message = fmt::format("{} was renamed to {}", quote(same_clip ? file : old.of),
                                   quote(same_clip ? job.name : now.case_name))};
}

/// The golden, its strip, and what a folder's clips shared if it has no other left.
std::vector<std::string> take_goldens(const Path& path, std::set<std::string>& stale) {
    std::vector<std::string> taken;
    const auto take = [&](const Path& each) {
        if (stale.erase(path_text(each)) > 0) taken.push_back(path_text(each));
    };
    take(path);
    take(Path(path).replace_extension(".png"));
    const std::string folder = path_text(path.parent_path() / "");
    auto other = stale.lower_bound(folder);
    while (other != stale.end() && other->starts_with(folder) && is_shared_golden(*other)) ++other;
    if (other != stale.end() && other->starts_with(folder)) return taken;
    for (const std::string_view name : {surface_golden_name, setup_golden_name, known_golden_name})
        take(path.parent_path() / name);
    return taken;
}

void inherit_known(Source& source, const Orphan& old, const std::string& label, std::vector<Known>& inherited) {
    KnownFile file(old.path.parent_path(), {});
    file.read(source, false);
    for (Known& known : file.of(old.clip)) {
        if (!known.like.clip.empty()) known.like.clip = label;
        inherited.push_back(std::move(known));
    }
}

/// By case, the orphan that its name says it was, whatever its motion: a clip of the same file whose prefix changed or
/// that the map names, or the one of that name in a file that only moved.
std::map<std::string, std::size_t> namesakes_of(const Job& job, std::span<const NamedClip> clips,
                                                const std::map<std::string, std::size_t>& lacking,
                                                const Orphans& orphans, const std::set<std::string>& stale) {
    std::array<std::vector<std::string>, 2> names;
    std::vector<std::size_t> own;
    for (auto [each, end] = orphans.by_folder.equal_range(job.goldens); each != end; ++each) {
        if (!stale.contains(path_text(orphans.all[each->second].path))) continue;
        own.push_back(each->second);
        names[0].push_back(orphans.all[each->second].clip);
    }
    std::map<std::string, std::size_t> namesakes;
    for (const NamedClip& now : clips) {
        names[1].push_back(lacking.contains(now.case_name) ? clip_label(*now.clip) : "");
        const auto [moved, end] = orphans.by_name.equal_range(last_part(now.case_name));
        if (moved != end && std::next(moved) == end) namesakes[now.case_name] = moved->second;
    }
    const auto pairs = pair_names(names[0], names[1], job.entry->diff.map);
    for (std::size_t i = 0; i < own.size(); ++i) {
        if (pairs[i]) namesakes[clips[*pairs[i]].case_name] = own[i];
    }
    return namesakes;
}

void follow_in_file(const Suite& suite, const Job& job, JobOptions options, Orphans& orphans,
                    std::set<std::string>& stale, std::vector<CaseResult>& cases) {
    Source& source = *suite.project.source;
    const Content asset = load_input(suite, job, suite.project.source, true, {.rigs = true});
    if (asset.clips.empty()) return;
    std::map<std::string, std::size_t> lacking;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        if (cases[i].lacked_golden) lacking[cases[i].name] = i;
    }
    Job owner = job;  // ours, with the folder of the golden that it is held against
    std::optional<Baseline> baseline;
    std::map<std::size_t, Finding> renames;
    std::map<std::size_t, CaseResult> edits;
    const std::vector<NamedClip> clips = named_clips(job, asset, source);
    const std::map<std::string, std::size_t> namesakes = namesakes_of(job, clips, lacking, orphans, stale);
    for (const NamedClip& now : clips) {
        const auto found = lacking.find(now.case_name);
        if (found == lacking.end()) continue;
        const auto is_it = [&](std::size_t i) {
            const Path& path = orphans.all[i].path;
            if (!stale.contains(path_text(path))) return false;
            if (std::exchange(owner.goldens, path.parent_path()) != path.parent_path() || !baseline)
                baseline.emplace(suite, owner, asset, source);
            return baseline->matches(path, *now.clip);
        };
        const auto namesake = namesakes.find(now.case_name);
        const bool has_namesake =
            namesake != namesakes.end() && stale.contains(path_text(orphans.all[namesake->second].path));
        std::optional<std::size_t> index =
            has_namesake && is_it(namesake->second)
                ? namesake->second
                : orphans.sketches.claim(sketch_of(scenes_of(*now.clip)[0], job.entry->diff), is_it);
        if (!index && has_namesake && !cases[found->second].updated) {
            std::ignore = is_it(*(index = namesake->second));
            baseline->compare_motion(orphans.all[*index].path, *now.clip, options.pictures, edits[found->second]);
        } else if (!index && has_namesake) {
            index = namesake->second;
        }
        if (!index) continue;
        renames.emplace(found->second, rename_of(orphans.all[*index], job, now));
        inherit_known(source, orphans.all[*index], now.label, options.inherited);
        cases[found->second].old_goldens = take_goldens(orphans.all[*index].path, stale);
    }
    std::vector<CaseResult> again =
        options.inherited.empty() ? std::vector<CaseResult>{} : run_job(suite, job, options).cases;
    for (auto& [index, rename] : renames) {
        CaseResult& result = cases[index];
        if (again.size() == cases.size()) result.verdict = std::move(again[index].verdict);
        result.updated = result.updated || (again.size() == cases.size() && again[index].updated);
        std::vector<Finding>& findings = result.verdict.findings;
        if (std::erase_if(findings, [](const Finding& each) { return each.check == checks::missing_golden; }) > 0)
            findings.push_back(std::move(rename));
        if (const auto edit = edits.find(index); edit != edits.end()) {
            result.verdict.add(std::move(edit->second.verdict));
            result.summary = std::move(edit->second.summary);
            result.pictures = std::move(edit->second.pictures);
            result.players = std::move(edit->second.players);
        }
    }
}

}  // namespace

void follow_renames(const Suite& suite, std::span<const Job> jobs, const JobOptions& options,
                    std::span<JobResult> results, std::vector<std::string>& stale) {
    std::set<std::string> left(stale.begin(), stale.end());
    std::map<const SuiteEntry*, Orphans> orphans;
    for (std::size_t i = 0; i < jobs.size() && !left.empty(); ++i) {
        const SuiteEntry* entry = jobs[i].entry;
        if (std::ranges::none_of(results[i].cases, &CaseResult::lacked_golden)) continue;
        if (!orphans.contains(entry)) orphans.emplace(entry, orphans_for(*suite.project.source, *entry, left));
        try {
            follow_in_file(suite, jobs[i], options, orphans.at(entry), left, results[i].cases);
        } catch (const Error&) {
            continue;  // what can't be compared stays missing, and stale
        }
    }
    stale.assign(left.begin(), left.end());
    for (const JobResult& result : results) {
        for (const CaseResult& each : result.cases) {
            if (each.updated) prune(suite.goldens, each.old_goldens);
        }
    }
}

}  // namespace animstep::cli
