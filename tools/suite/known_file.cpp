#include "suite/known_file.hpp"

#include <algorithm>
#include <animstep/system/files.hpp>
#include <set>

#include "reports/findings.hpp"
#include "reports/lint_report.hpp"
#include "suite/golden_names.hpp"

namespace animstep::cli {
namespace {

/// Without its file and line, which change with the folder that a run starts in, and with every edit above.
Known known_as(const Finding& seen, const std::string& clip) {
    return {{.check = seen.check,
             .subject = seen.subject,
             .message = seen.message,
             .time = seen.time,
             .size = seen.size,
             .clip = is_about_file(seen) ? "" : clip,
             .severity = seen.severity,
             .until = seen.until}};
}

Json known_json(const Finding& like) {
    Json json = Json::object({{"check", like.check.id}, {"severity", to_string(like.severity)}, {"clip", like.clip}});
    if (!like.subject.empty()) json.set("subject", like.subject);
    if (like.time) json.set("time", like.time);
    if (like.until) json.set("until", like.until);
    if (like.size) json.set("size", static_cast<float>(*like.size));
    return json.set("message", like.message);
}

}  // namespace

KnownFile::KnownFile(const Path& folder, std::string owner)
    : path_(folder / known_golden_name), owner_(std::move(owner)) {}

void KnownFile::read(Source& source, bool will_write, std::span<const Known> inherited) {
    if (source.has_file(path_)) {
        try {
            const Document document = parse_document(source.read(path_, limits::text_bytes), path_text(path_));
            for (const Node& node : document.root().at("known").items()) {
                const Finding like = read_finding(node);
                by_clip_[like.clip].push_back({like});
            }
        } catch (const Error& error) {
            if (!will_write)
                fail_at(error.where(), "{}; mend the file, or run `animstep test --update --accept-errors`",
                        error.message());
            by_clip_.clear();
            as_read_ = error.message();
        }
    }
    if (as_read_.empty()) as_read_ = text();
    for (const Known& each : inherited) by_clip_[each.like.clip].push_back(each);
}

void KnownFile::add_those_of(Source& source, const Path& folder) {
    KnownFile other(folder, owner_);
    other.read(source, false);
    for (auto& [clip, known] : other.by_clip_) std::ranges::move(known, std::back_inserter(by_clip_[clip]));
}

std::string KnownFile::text() const {
    Json entries = Json::array();
    for (const auto& [clip, known] : by_clip_) {
        for (const Known& each : known) entries.push(known_json(each.like));
    }
    return entries.size() == 0 ? ""
                               : Json::object({{"animstep", 1}, {"golden_of", owner_}, {"known", entries}}).pretty();
}

void KnownFile::write(Source& source) const {
    const std::string now = text();
    if (now == as_read_) return;
    std::error_code ignored;
    now.empty() ? void(remove(path_, ignored)) : write_file(path_, now);
    std::ignore = source.hash(path_);  // so that the cache rests on the file as it now is
}

std::vector<Known> KnownFile::of(const std::string& clip) const {
    std::vector<Known> known;
    for (const std::string& label : std::set<std::string>{clip, ""}) {
        if (const auto found = by_clip_.find(label); found != by_clip_.end())
            known.insert(known.end(), found->second.begin(), found->second.end());
    }
    return known;
}

void KnownFile::settle(const std::string& clip, Accepting accepts, CaseResult& result, bool speaks_for_file) {
    const std::vector<Known> known = of(clip);
    const std::vector<bool> used = set_aside(known, result.verdict);
    if (accepts == Accepting::nothing) return;
    by_clip_.erase(clip);
    by_clip_.erase("");
    for (std::size_t i = 0; i < known.size(); ++i) {
        if (used[i] || (known[i].like.clip.empty() && !speaks_for_file))
            by_clip_[known[i].like.clip].push_back(known[i]);
    }
    std::vector<Known> added;
    for (const Finding* problem : result.problems()) {
        // A difference from a golden is accepted by writing the golden.
        const bool is_change =
            problem->check.family == CheckFamily::change || problem->check.family == CheckFamily::golden;
        if (!is_change && needed_for(*problem) <= accepts) added.push_back(known_as(*problem, clip));
    }
    for (const Known& each : added) by_clip_[each.like.clip].push_back(each);
    set_aside(added, result.verdict);
    result.updated = result.updated || !added.empty();
}

void KnownFile::adopt(const std::string& clip, Verdict verdict) {
    set_aside(of(clip), verdict);
    for (const Finding& finding : verdict.findings) {
        const Known known = known_as(finding, clip);
        if (finding.fails(true)) by_clip_[known.like.clip].push_back(known);
    }
}

void KnownFile::relabel(const std::map<std::string, std::string>& labels) {
    for (auto& [clip, entries] : std::exchange(by_clip_, {})) {
        for (Known& known : entries) {
            if (labels.contains(clip)) known.like.clip = labels.at(clip);
            by_clip_[known.like.clip].push_back(std::move(known));
        }
    }
}

void KnownFile::forget(const std::function<bool(const std::string& clip)>& has_gone) {
    std::erase_if(by_clip_, [&](const auto& each) { return has_gone(each.first); });
}

}  // namespace animstep::cli
