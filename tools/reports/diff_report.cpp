#include "reports/diff_report.hpp"

#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/moments.hpp>
#include <animstep/diff/setups.hpp>

#include "reports/causes.hpp"
#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/markdown.hpp"
#include "reports/page_clip.hpp"

namespace animstep::cli {
namespace {

std::string ranges_text(const ClipDiff& clip) {
    constexpr std::size_t most = 4;
    std::vector<std::string> parts;
    for (const auto& [from, to] : std::span(clip.over_tolerance).first(std::min(most, clip.over_tolerance.size()))) {
        const Rate rate = clip.before->rate;
        parts.push_back(from == to ? "at " + describe_moment(from, rate)
                                   : fmt::format("from {} to {} s (frame {} to {})",
                                                 trimmed_decimals(from.seconds(), 3), trimmed_decimals(to.seconds(), 3),
                                                 frame_number(from, rate), frame_number(to, rate)));
    }
    if (clip.over_tolerance.size() > most)
        parts.push_back(fmt::format("and {} more", clip.over_tolerance.size() - most));
    return join(parts, ", ");
}

/// The pair whose surface is furthest out; null if none was compared.
const ClipDiff* worst_surface(const Diff& diff) {
    const ClipDiff* worst = nullptr;
    for (const ClipDiff& clip : diff.clips) {
        if (clip.surface.worst.entity != no_entity &&
            (worst == nullptr || clip.surface.worst.distance > worst->surface.worst.distance))
            worst = &clip;
    }
    return worst;
}

/// The same for the pose.
const ClipDiff* worst_pose(const Diff& diff) {
    const ClipDiff* worst = nullptr;
    for (const ClipDiff& clip : diff.clips) {
        if (clip.profile.worst.entity != no_entity &&
            (worst == nullptr ||
             clip.profile.worst.distance * clip.metres > worst->profile.worst.distance * worst->metres))
            worst = &clip;
    }
    return worst;
}

std::string error_text(const Diff& diff, const ClipDiff& clip, const PoseError& error) {
    std::string size = describe_distance(error.distance, clip.metres);
    if (error.distance <= clip.tolerance) return size;
    return fmt::format("{}, at {} at {}{}", size, quote(clip.before->entities[error.entity].id),
                       describe_moment(error.time, clip.before->rate),
                       diff.clips.size() > 1 ? " of " + quote(clip.name) : "");
}

double excess_in(const ClipDiff& clip, double error) { return std::min(1e30, error / std::max(clip.tolerance, 1e-12)); }

/// The findings that are no pair's own come first.
std::span<const Finding> changes_to_list(const Diff& diff) {
    std::size_t count = diff.findings.size();
    for (const ClipDiff& clip : diff.clips) count -= clip.changes.size();
    return std::span(diff.findings).first(count);
}

std::vector<Finding> ranked_changes(const ClipDiff& clip) {
    const double largest = clip.largest_error().distance;
    std::vector<Finding> changes = clip.changes;
    for (Finding& change : changes) {
        if (change.check == checks::shift) change.time.reset();  // which is how far, and not when
        if (!change.explained_by.empty()) continue;
        if (change.check == checks::shift || (clip.explained && &change == changes.data()))
            change.excess = excess_in(clip, largest);
        if (change.check == checks::pose || change.check == checks::surface)
            change.excess = excess_in(clip, std::min(change.size.value_or(0), largest));
    }
    // A joint's own error is measured near it, and the prop that it swings may be much further out.
    if (const auto top = std::ranges::max_element(changes, {}, &Finding::excess);
        top != changes.end() && top->excess > 0)
        top->excess = excess_in(clip, largest);
    return changes;
}

std::vector<Cause> causes_of_change(std::span<const CaseResult> cases) {
    std::vector<Cause> causes = causes_of(cases);
    std::erase_if(causes, [](const Cause& cause) { return cause.worst().check.family == CheckFamily::gap; });
    return causes;
}

Json change_json(const Finding& change) {
    Json json = finding_json(change).set("kind", change.check.id);
    return change.check == checks::shift ? json.set("frames", static_cast<float>(change.size.value_or(0))) : json;
}

}  // namespace

std::string diff_headline(const Diff& diff) {
    if (diff.findings.empty() && !diff.same()) return "not judged: 32-bit floats can't show the tolerance at this size";
    const std::vector<CaseResult> cases = diff_cases(diff, false);
    std::string text = diff.same() ? "same" : "different: " + counted(causes_of_change(cases).size(), "change");
    const ClipDiff* pose = worst_pose(diff);
    const ClipDiff* surface = worst_surface(diff);
    const ClipDiff* clip = pose != nullptr ? pose : surface;
    if (clip == nullptr) return text;
    text += diff.same() ? ": the largest " : "; the largest ";
    if (pose != nullptr)
        text += "pose error is " + error_text(diff, *pose, pose->profile.worst) +
                (surface != nullptr ? ", and the largest " : "");
    if (surface != nullptr) text += "surface error is " + error_text(diff, *surface, surface->surface.worst);
    return text + fmt::format(" (tolerance {})", describe_distance(clip->tolerance, clip->metres));
}

void add_changes(const Diff& diff, CaseResult& result) {
    std::vector<Finding>& findings = result.verdict.findings;
    std::ranges::copy(changes_to_list(diff), std::back_inserter(findings));
    for (const ClipDiff& clip : diff.clips) {
        for (Finding& change : ranked_changes(clip)) {
            if (diff.clips.size() > 1) change.message.insert(0, printable(clip.name) + ": ");
            findings.push_back(std::move(change));
        }
    }
    result.verdict.evidence.add(diff.evidence);
    if (diff.same()) return;
    diff.findings.empty() ? result.verdict.evidence.skip(diff_headline(diff), checks::not_judged)
                          : void(result.summary = diff_headline(diff));
}

std::vector<CaseResult> diff_cases(const Diff& diff, bool to_play) {
    const std::size_t pairs = diff.clips.size();
    std::vector<CaseResult> cases(pairs + diff.unpaired.size());
    std::multimap<std::string_view, CaseResult*> renamable;
    for (std::size_t i = 0; i < pairs; ++i) {
        const ClipDiff& clip = diff.clips[i];
        cases[i] = {.name = clip.name, .clips_in_input = pairs, .verdict = {ranked_changes(clip), clip.evidence}};
        if (clip.before->name != clip.after->name) renamable.emplace(clip.name, &cases[i]);
    }
    std::size_t next = pairs;
    for (const Finding& change : changes_to_list(diff)) {
        if (is_of_setup(change)) {
            if (cases.size() == pairs + diff.unpaired.size()) cases.push_back({.name = "@setup"});
            cases.back().verdict.findings.push_back(change);
        } else if (change.check == checks::scene_order) {
            cases[0].verdict.findings.push_back(change);
        } else if (change.check == checks::clip_renamed) {
            const auto pair = renamable.lower_bound(change.clip);
            const bool found = pair != renamable.end() && pair->first == change.clip;
            (found ? *renamable.extract(pair).mapped() : cases[0]).verdict.findings.push_back(change);
        } else {
            cases[next++] = {.name = change.clip, .clips_in_input = pairs, .verdict = {{change}}};
        }
    }
    parallel_for(to_play ? pairs + diff.unpaired.size() : 0, [&](std::size_t i) {
        cases[i].players = {i < pairs ? page_clip(diff.clips[i])
                                      : page_clip(*diff.unpaired[i - pairs], cases[i].verdict.findings)};
    });
    return cases;
}

std::vector<std::string> diff_lines(const Diff& diff, std::size_t most) {
    const std::vector<CaseResult> cases = diff_cases(diff, false);
    std::vector<std::string> lines = cause_lines(causes_of_change(cases), most);
    lines.insert(lines.begin(), diff_headline(diff));
    if (const ClipDiff* clip = diff.worst(); clip != nullptr && !clip->over_tolerance.empty() && !clip->explained)
        lines.push_back(fmt::format("{}over the tolerance {}",
                                    diff.clips.size() > 1 ? printable(clip->name) + ": " : "", ranges_text(*clip)));
    return lines;
}

Json diff_json(const Diff& diff) {
    const ClipDiff* largest = worst_pose(diff);
    const ClipDiff* surface = worst_surface(diff);
    Json ranges = Json::array();
    for (const ClipDiff& clip : diff.clips) {
        for (const auto& [from, to] : clip.over_tolerance)
            ranges.push(Json::object({{"clip", clip.name}, {"from", from}, {"to", to}}));
    }
    Json worst = Json::object({{"clip", {}}, {"entity", {}}, {"time", {}}});
    if (largest != nullptr) {
        const PoseError& error = largest->profile.worst;
        worst = Json::object({{"clip", largest->name},
                              {"entity", largest->before->entities[error.entity].id},
                              {"time", error.time},
                              {"world", parts_json(largest->worst_parts)}});
    }
    Json json = Json::object({{"same", diff.same()},
                              {"max_error", largest == nullptr ? 0.0F : largest->profile.worst.distance},
                              {"surface_error", surface == nullptr ? Json() : Json(surface->surface.worst.distance)},
                              {"tolerance", largest != nullptr   ? Json(largest->tolerance)
                                            : surface != nullptr ? Json(surface->tolerance)
                                                                 : Json()},
                              {"worst", worst},
                              {"over_tolerance", ranges},
                              {"changes", Json::array(diff.findings, change_json)}});
    const std::vector<CaseResult> cases = diff_cases(diff, false);
    json.set("causes",
             Json::array(causes_of_change(cases), [](const Cause& cause) { return cause_json(cause, "clips"); }));
    return add_evidence(diff.evidence, json);
}

std::string diff_markdown(const Diff& diff, const std::string& before, const std::string& after) {
    constexpr std::size_t most = 30;
    const std::vector<std::string> lines = diff_lines(diff, most);
    std::string text = fmt::format("### Animation {}\n\n{} → {}\n\n**{}**\n",
                                   diff.same()             ? "unchanged"
                                   : diff.findings.empty() ? "not judged"
                                                           : "changed",
                                   markdown_item(before), markdown_item(after), markdown_item(lines[0]));
    std::array<MarkdownSection, 3> sections{{{}, {"**Not checked**"}, {"**Checked**", {checked_text(diff.evidence)}}}};
    std::ranges::transform(std::span(lines).subspan(1), std::back_inserter(sections[0].items), markdown_item);
    std::ranges::transform(diff.evidence.not_checked(), std::back_inserter(sections[1].items), markdown_item);
    return markdown_comment(text, sections);
}

std::string image_diff_sentence(const ImageDiff& diff, const Image& a, const Image& b,
                                std::span<const PanelPlace> places) {
    if (!diff.same_size)
        return fmt::format("the pictures differ in size: {} x {} and {} x {}", a.width(), a.height(), b.width(),
                           b.height());
    if (diff.pixels == 0) return "no pixel differs";
    std::vector<std::string> frames;
    for (const std::size_t index : diff.frames) {
        if (frames.size() < 12) frames.push_back(fmt::format("{} ({})", index, describe(places[index].time)));
    }
    const std::string where = frames.empty()
                                  ? fmt::format("within {} x {} at {}, {}", diff.bounds.width, diff.bounds.height,
                                                diff.bounds.x, diff.bounds.y)
                                  : fmt::format("in frame{} {}{}", frames.size() > 1 ? "s" : "", join(frames, ", "),
                                                diff.frames.size() > frames.size() ? ", ..." : "");
    return fmt::format("{}, by up to {} of 255, {}", counted(diff.pixels, "pixel differs", "pixels differ"),
                       diff.largest, where);
}

}  // namespace animstep::cli
