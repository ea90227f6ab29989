#include <fmt/core.h>
#include <algorithm>
#include <animstep/render/finding_sheet.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/scenery.hpp>

namespace animstep {
namespace {

constexpr std::int64_t frames_shown = 7;

std::vector<std::int64_t> frames_around(const Sequence& scene, const Finding& finding) {
    const std::int64_t last = nearest_frame(scene.rate, scene.timing.duration);
    const std::int64_t middle = std::clamp<std::int64_t>(finding.frame.value_or(0), 0, last);
    const std::string_view id = finding.check.id;
    // A glitch is over in a frame. Anything else takes some tenths of a second to show.
    const bool is_brief = id == "pop" || id == "flip" || id == "jitter" || id.starts_with("loop-");
    const std::int64_t step = is_brief ? 1
                                       : std::clamp<std::int64_t>(nearest_frame(scene.rate, milliseconds(67)), 1,
                                                                  std::max<std::int64_t>(1, last / frames_shown));
    std::vector<std::int64_t> frames;
    if (id.starts_with("loop-") && last >= frames_shown) return {last - 3, last - 2, last - 1, last, 0, 1, 2};
    const std::int64_t before =
        std::min(middle / step, std::max(is_brief ? 3 : std::int64_t{1}, frames_shown - 1 - (last - middle) / step));
    for (std::int64_t frame = middle - before * step; frame <= last && std::ssize(frames) < frames_shown; frame += step)
        frames.push_back(frame);
    return frames;
}

}  // namespace

DrawnSheet draw_finding(const Sequence& clip, const Finding& finding) {
    const std::span<const Sequence> scenes = scenes_of(clip);
    const auto named = std::ranges::find(scenes, finding.clip, &Sequence::name);
    const Sequence scene = with_props(named == scenes.end() ? scenes[0] : *named);
    const EntityId blamed = find_entity(scene, finding.subject);
    Sheet sheet{.title = finding.clip.empty() ? clip_label(clip) : finding.clip,
                .subtitle = finding.message.empty()
                                ? "no findings"
                                : fmt::format("{}: {}", finding.check.id,
                                              finding.message.substr(0, finding.message.find("; "))),
                .rows = {{"", palette::ink}}};
    Poser poser(scene);
    std::vector<Shot> shots;
    for (const std::int64_t frame : frames_around(scene, finding)) {
        const Time time = std::min(frame_time(scene.rate, frame), scene.timing.duration);
        const Shot& shot = shots.emplace_back(make_shot(scene, poser.at(time), time));
        Panel panel{
            .layers = {{shot}}, .time = time, .label = fmt::format("frame {}, {:.3f} s", frame, time.seconds())};
        if (blamed != no_entity) panel.ring = shot.world[blamed][3];
        if (finding.frame == frame) panel.marks = fmt::format("{} {}", finding.check.id, finding.subject);
        sheet.rows[0].panels.push_back(std::move(panel));
    }
    sheet.framing = fit_framing(shots, {.follow = false});
    sheet.columns = static_cast<int>(shots.size());
    size_panels(shots.size() > 2 ? 240 : 400, shots, sheet);
    return draw_sheet(sheet);
}

const Finding* worst_finding(std::span<const Finding> findings) {
    const Finding* worst = nullptr;
    const auto rank = [](const Finding& each) { return std::tuple(each.severity, each.time.has_value(), each.excess); };
    for (const Finding& each : findings) {
        if (worst == nullptr || rank(each) > rank(*worst) ||
            (rank(each) == rank(*worst) && each.check == worst->check && each.size > worst->size))
            worst = &each;
    }
    return worst;
}

}  // namespace animstep
