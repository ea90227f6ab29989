#include "reports/diff_report.hpp"

#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>

#include "reports/escape.hpp"
#include "reports/findings.hpp"
#include "reports/markdown.hpp"

namespace animstep::cli {
namespace {

Json parts_json(const PoseParts& parts) {
    return Json::object({{"position", static_cast<float>(parts.position)},
                         {"degrees", static_cast<float>(parts.degrees)},
                         {"scale", static_cast<float>(parts.scale)}});
}

std::string ranges_text(const ClipDiff& clip) {
    constexpr std::size_t most = 4;
    std::vector<std::string> parts;
    for (const auto& [from, to] : std::span(clip.over_tolerance).first(std::min(most, clip.over_tolerance.size()))) {
        parts.push_back(from == to ? "at " + describe(from)
                                   : fmt::format("from {} to {}", trimmed_decimals(from.seconds(), 3),
                                                 trimmed_decimals(to.seconds(), 3) + " s"));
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
    return fmt::format("{}, at {} at {}{}", size, quote(clip.before->entities[error.entity].id), describe(error.time),
                       diff.clips.size() > 1 ? " of " + quote(clip.name) : "");
}

std::string headline(const Diff& diff) {
    if (diff.findings.empty() && !diff.same()) return "not judged: 32-bit floats can't show the tolerance at this size";
    std::string text = diff.same() ? "same" : "different: " + counted(diff.findings.size(), "change");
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

Json change_json(const Finding& change) {
    Json json = Json::object({{"kind", change.check.id}, {"clip", change.clip}, {"subject", change.subject}});
    if (change.check.about == About::event) json.set("event", change.subject);
    if (change.check.about == About::entity) json.set("entity", change.subject);
    json.set("message", change.message);
    if (change.time) json.set("time", change.time);
    if (change.size) json.set(change.check == checks::shift ? "frames" : "size", static_cast<float>(*change.size));
    if (change.parts)
        json.set("local", parts_json(*change.parts))
            .set("worst_entity", change.worst_entity)
            .set("carried", Json::array(change.carried));
    return json;
}

}  // namespace

std::vector<std::string> diff_lines(const Diff& diff, std::size_t most) {
    std::vector<std::string> lines{headline(diff)};
    // If some are left out, let it be the smaller changes of motion.
    std::vector<const Finding*> listed(diff.findings.size());
    std::ranges::transform(diff.findings, listed.begin(), [](const Finding& each) { return &each; });
    if (listed.size() > most) {
        std::ranges::stable_sort(listed, std::greater<>(), [](const Finding* each) {
            return each->check == checks::pose || each->check == checks::surface ? each->size.value_or(0)
                                                                                 : std::numeric_limits<double>::max();
        });
        listed.resize(most);
    }
    for (const Finding* each : listed) {
        const Finding& change = *each;
        const bool name_clip = diff.clips.size() > 1 && !change.clip.empty() && !change.check.id.starts_with("clip");
        lines.push_back((name_clip ? printable(change.clip) + ": " : "") + change.message);
    }
    if (diff.findings.size() > most)
        lines.push_back(fmt::format("... and {}", counted(diff.findings.size() - most, "more change")));
    if (const ClipDiff* clip = diff.worst(); clip != nullptr && !clip->over_tolerance.empty())
        lines.push_back("over the tolerance " + ranges_text(*clip));
    return lines;
}

double excess_of(const Diff& diff) {
    const ClipDiff* clip = diff.worst();
    return clip == nullptr ? 0 : std::min(1e30, clip->largest_error().distance / std::max(clip->tolerance, 1e-12));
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
    std::ranges::transform(diff.evidence.not_checked, std::back_inserter(sections[1].items), markdown_item);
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
