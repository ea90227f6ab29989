#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/render/curve_sheet.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/render/strip.hpp>
#include <animstep/sequence/timeline.hpp>

namespace animstep {
namespace {

constexpr int frame_side = 220;
constexpr int single_side = 560;
constexpr int widest_page = 1500;
constexpr int framing_looks = 33;
constexpr std::size_t most_trails = 6;

bool is_one_picture(Layout layout) { return layout == Layout::onion || layout == Layout::trails; }

std::string time_label(Time time) { return fmt::format("{:.3f} s", time.seconds()); }

/// The whole run in one panel, with no picture yet.
Panel summary_panel(const StripRun& run) {
    Panel panel{.time = run.frames.back().time,
                .label = time_label(run.frames.front().time) + " to " + time_label(run.frames.back().time)};
    std::vector<std::string> marks;
    for (const StripFrame& frame : run.frames) marks.insert(marks.end(), frame.marks.begin(), frame.marks.end());
    panel.marks = join(marks, ", ");
    return panel;
}

Panel onion_panel(const StripRun& run) {
    Panel panel = summary_panel(run);
    for (const StripFrame& frame : run.frames) {
        const double share = static_cast<double>(panel.layers.size() + 1) / static_cast<double>(run.frames.size());
        panel.layers.push_back({frame.shot, {{}, share == 1 ? 1 : 0.12 + 0.4 * share}});
        panel.layers.back().shot.fade = 0;
    }
    panel.detail = counted(run.frames.size(), "pose") + ", the latest darkest";
    return panel;
}

std::vector<EntityId> entities_to_trace(const StripRun& run, const Shot& shot, const StripOptions& options) {
    const Sequence& scene = *shot.scene;
    const std::vector<bool> cameras = cameras_in(scene);
    std::vector<bool> has_children(scene.entities.size());
    for (const Entity& entity : scene.entities) {
        if (entity.parent != no_entity && entity.shape == Shape::joint) has_children[entity.parent] = true;
    }
    std::vector<std::pair<double, EntityId>> movers;
    for (EntityId entity = 0; entity < run.paths.size(); ++entity) {
        double length = 0;
        for (std::size_t i = 1; i < run.paths[entity].size(); ++i)
            length += distance_between(run.paths[entity][i - 1], run.paths[entity][i]);
        const bool named = std::ranges::any_of(options.traced, [&](const std::string& pattern) {
            return matches_pattern(pattern, scene.entities[entity].id);
        });
        const bool tip =
            length > 0 && !cameras[entity] && (!has_children[entity] || scene.entities[entity].shape != Shape::joint);
        if (options.traced.empty() ? tip : named) movers.emplace_back(-length, entity);
    }
    if (movers.empty() && !options.traced.empty()) fail("no entity matches {}", quote(join(options.traced, ", ")));
    std::ranges::sort(movers);
    std::vector<EntityId> traced;
    for (const auto& mover : movers) {
        if (traced.size() < most_trails || !options.traced.empty()) traced.push_back(mover.second);
    }
    return traced;
}

Panel trails_panel(const StripRun& run, const StripOptions& options) {
    Panel panel = summary_panel(run);
    const Shot& last = run.frames.back().shot;
    panel.layers.push_back({last, {{}, 0.45}});
    panel.layers.back().shot.fade = 0;
    std::vector<std::string> names;
    for (const EntityId entity : entities_to_trace(run, last, options)) {
        panel.trails.push_back({run.paths[entity], palette::nth(names.size() + 1)});
        names.push_back(last.scene->entities[entity].id);
    }
    panel.detail = names.empty() ? "nothing moves" : "a dot for each frame: " + join(names, ", ");
    return panel;
}

/// From poses all through the stretch, so that the framing doesn't depend on how many are shown.
Framing framing_for(const Sequence& sequence, std::span<const StripRun> runs, const StripOptions& options) {
    if (options.pinned) return *options.pinned;
    std::vector<Shot> shots;
    const bool simulated = !runs[0].title.empty();
    const Time from = runs[0].frames.front().time;
    const Time to = runs[0].frames.back().time;
    for (StripFrame& frame : sampled_run(sequence, {from, to, simulated ? 0 : framing_looks}).frames)
        shots.push_back(std::move(frame.shot));
    for (const StripRun& run : runs) {
        for (const StripFrame& frame : run.frames) shots.push_back(frame.shot);
    }
    if (!simulated) std::ranges::move(outermost_shots(sequence, from, to), std::back_inserter(shots));
    FramingRequest request = options.request;
    if (is_one_picture(options.layout))
        request.follow = options.layout == Layout::onion && request.follow.value_or(false);
    return fit_framing(shots, request);
}

}  // namespace

Layout parse_layout(std::string_view name) {
    constexpr std::array<Named<Layout>, 5> layouts{{{"grid", Layout::grid},
                                                    {"row", Layout::row},
                                                    {"onion", Layout::onion},
                                                    {"trails", Layout::trails},
                                                    {"curves", Layout::curves}}};
    return choose("layout", name, layouts);
}

Parts parse_parts(std::string_view name) {
    constexpr std::array<Named<Parts>, 3> parts{
        {{"mesh", Parts::mesh}, {"skeleton", Parts::skeleton}, {"both", Parts::both}}};
    return choose("thing to draw", name, parts);
}

Panel frame_panel(const StripFrame& frame, bool is_simulated) {
    const EntityId camera = frame.shot.pose.camera;
    return {.layers = {{frame.shot}},
            .time = frame.time,
            .label = is_simulated ? time_label(frame.time) : moment_label(frame.time, frame.shot.scene->rate),
            .camera = camera == no_entity ? "" : "camera " + frame.shot.scene->entities[camera].id,
            .detail = frame.detail.empty() ? sprite_names(frame.shot) : frame.detail,
            .marks = join(frame.marks, ", ")};
}

Sheet blank_strip(const Sequence& sequence, std::span<const StripRun> runs, const StripOptions& options, int side) {
    Sheet sheet{.title = sequence.name.empty() ? "clip " + clip_label(sequence) : sequence.name,
                .framing = framing_for(sequence, runs, options),
                .parts = options.request.parts};
    sheet.subtitle = fmt::format("{}, {} view{}", describe(total_length(sequence)), to_string(sheet.framing.view),
                                 sheet.framing.follows ? ", following" : "");
    size_panels(side, {&runs[0].frames[0].shot, 1}, sheet);
    if (options.size) std::tie(sheet.panel_width, sheet.panel_height) = *options.size;
    return sheet;
}

DrawnSheet draw_strip(const Sequence& sequence, std::span<const StripRun> runs, const StripOptions& options) {
    if (options.layout == Layout::curves)
        return draw_curves(sequence, runs[0].frames.front().time, runs[0].frames.back().time, options.traced);
    const bool one_picture = is_one_picture(options.layout);
    Sheet sheet = blank_strip(sequence, runs, options, one_picture ? single_side : frame_side);

    const int count = one_picture ? 1 : static_cast<int>(runs[0].frames.size());
    const int fits = std::max(widest_page / sheet.panel_width, count > 64 ? 16 : 1);
    const int rows = options.layout == Layout::row || runs.size() > 1 ? 1 : (count + fits - 1) / fits;
    sheet.columns = std::min(count, options.columns.value_or((count + rows - 1) / rows));
    for (const StripRun& run : runs) {
        PanelRow& row = sheet.rows.emplace_back(PanelRow{run.title, palette::ink});
        if (options.layout == Layout::onion) row.panels.push_back(onion_panel(run));
        if (options.layout == Layout::trails) row.panels.push_back(trails_panel(run, options));
        for (const StripFrame& frame : std::span(run.frames).first(one_picture ? 0 : run.frames.size()))
            row.panels.push_back(frame_panel(frame, !run.title.empty()));
    }
    return draw_sheet(sheet);
}

}  // namespace animstep
