#include <fmt/core.h>
#include <algorithm>
#include <animstep/base/borrowed.hpp>
#include <animstep/diff/moments.hpp>
#include <animstep/render/diff_sheet.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/render/track_rows.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/scenery.hpp>
#include <deque>

namespace animstep {
namespace {

constexpr std::size_t most_moments = 4;
constexpr std::size_t most_changes_written = 4;

/// The worst moment, the times of other changes, and then other high points well away from those.
std::vector<Time> worst_moments(const ClipDiff& diff, std::span<const TrackRow> rows) {
    const Time length = std::max(diff.before->timing.duration, diff.after->timing.duration);
    std::vector<Time> moments;
    const auto consider = [&](Time time) {
        const bool apart = std::ranges::all_of(moments, [&](Time other) { return abs(other - time) > length / 12; });
        if (apart && moments.size() < most_moments) moments.push_back(time);
    };
    if (diff.largest_error().distance > diff.tolerance) consider(diff.largest_error().time);
    // Each row's first difference, and then each one's second. A sprite's next frame is another picture, however near.
    for (std::size_t nth = 0; nth < most_moments; ++nth) {
        for (const TrackRow& row : rows) {
            if (row.is_of_joint || nth >= row.differences.size()) continue;
            const Time time = row.differences[nth].worst;
            const bool is_new =
                std::ranges::all_of(moments, [&](Time other) { return abs(other - time) > milliseconds(1); });
            if (is_new && moments.size() < most_moments + 2) moments.push_back(time);
        }
    }
    for (const Finding& change : diff.changes) {
        if (change.time && change.check != checks::shift) consider(*change.time);
    }
    std::vector<StretchError> stretches = diff.profile.stretches;
    std::erase_if(stretches, [&](const StretchError& each) { return each.errors[1] <= diff.tolerance; });
    std::ranges::stable_sort(stretches, std::greater<>(), [](const StretchError& each) { return each.errors[1]; });
    for (const StretchError& each : stretches) consider(each.stretch.middle());
    if (moments.empty()) moments.push_back(diff.profile.worst.time);
    std::ranges::sort(moments);
    return moments;
}

Color error_color(double error, const ClipDiff& diff) {
    if (error < 0) return rgb(0x56B4E9);
    if (error <= diff.tolerance) return rgb(0xC8CDD4);
    const auto share = static_cast<float>(
        std::min(1.0, (error - diff.tolerance) / std::max(diff.surface.worst.distance - diff.tolerance, 1e-20)));
    return share < 0.5F ? mix(rgb(0xF0E442), palette::vermilion, 2 * share)
                        : mix(palette::vermilion, rgb(0x8B0A1A), 2 * share - 1);
}

/// The clip after, with no tracks, and with its triangles coloured by their error in these poses: grey within the
/// tolerance, then from yellow to dark red at the clip's worst, and blue where they weren't compared.
Sequence colored_by_error(const ClipDiff& diff, const Pose& before, const Pose& after) {
    const auto& [a, b] = diff.meshes->sides;
    const std::vector<Vec3> ours = posed_points(a, *diff.before, before);
    const std::vector<Vec3> theirs = posed_points(b, *diff.after, after);
    std::vector<double> errors(theirs.size(), -1);
    for (const auto& [expected, actual] : diff.meshes->pairs)
        errors[actual] = std::max(errors[actual], distance_between(ours[expected], theirs[actual]));

    // Instances of one mesh have errors of their own, so each gets a copy.
    auto geometry = std::make_shared<Geometry>(Geometry{std::vector<std::vector<Surface>>(b.geometry->instances.size()),
                                                        b.geometry->skins, b.geometry->instances});
    for (std::size_t i = 0; i < geometry->instances.size(); ++i) geometry->instances[i].mesh = i;
    for (const Patch& patch : b.patches) {
        Surface& surface = geometry->meshes[patch.instance].emplace_back(*patch.surface);
        auto look = std::make_shared<SurfaceLook>(SurfaceLook{.materials = {{.color = LinearColor(1)}}});
        for (Triangle& triangle : surface.triangles) {
            double most = -1;
            for (const std::uint32_t corner : triangle.corners) most = std::max(most, errors[patch.point_of[corner]]);
            triangle.material = 0;
            look->rows.emplace_back().fill(static_cast<std::uint32_t>(look->colors.size()));
            look->colors.push_back(to_linear(error_color(most, diff)));
        }
        surface.look = std::move(look);
    }
    Sequence colored = without_tracks(*diff.after);
    colored.geometry = std::move(geometry);
    return colored;
}

/// With its words, but no panels.
Sheet blank_diff_sheet(const ClipDiff& diff, Parts parts) {
    Sheet sheet{.title = diff.before->name.empty() ? "clip " + diff.name : diff.name,
                .subtitle = diff.changes.empty()       ? "no change"
                            : diff.changes.size() == 1 ? diff.changes[0].message
                                                       : counted(diff.changes.size(), "change"),
                .parts = parts};
    for (std::size_t i = 0; diff.changes.size() > 1 && i < std::min(diff.changes.size(), most_changes_written); ++i)
        sheet.notes.push_back(diff.changes[i].message);
    return sheet;
}

/// The two versions at any moment.
class DiffShots {
public:
    DiffShots(const ClipDiff& diff, Parts parts)
        : clips_{with_props(*diff.before), with_props(*diff.after)},
          posers_{Poser(clips_[0]), Poser(clips_[1])},
          keeps_colors_(parts != Parts::skeleton && (has_pictures(clips_[0]) || has_pictures(clips_[1]))) {}
    DiffShots(const DiffShots&) = delete;
    DiffShots& operator=(const DiffShots&) = delete;

    /// Blue before and orange after, unless that would hide a sprite or a texture.
    Panel panel(std::size_t side, Time time) {
        const Shot shot = this->shot(side, time);
        Panel made{.time = time, .label = moment_label(time, clips_[0].rate), .detail = sprite_names(shot)};
        if (time > clips_[side].timing.duration) made.camera = "ended";
        // The invisible first layer lends its view, so that a root that moved is seen to have moved.
        if (side == 1) made.layers.push_back({this->shot(0, time), {{}, 0}, Parts::skeleton});
        made.layers.push_back(
            {shot,
             {keeps_colors_ ? std::nullopt : std::optional(side == 0 ? palette::blue : palette::orange)},
             {},
             side == 0});
        return made;
    }

    Shot shot(std::size_t side, Time time) {
        time = std::min(time, clips_[side].timing.duration);
        return make_shot(clips_[side], posers_[side].at(time), time);
    }

private:
    std::array<Sequence, 2> clips_;
    std::array<Poser, 2> posers_;
    bool keeps_colors_;
};

constexpr Color after_text = mix(palette::orange, palette::black, 0.25F);

}  // namespace

DrawnSheet draw_diff(const ClipDiff& diff, const FramingRequest& request) {
    const Sampler before(*diff.before);
    const Sampler after(*diff.after);
    const PoseComparer comparer(before, after, diff.pairs);
    DiffShots versions(diff, request.parts);
    Sheet sheet = blank_diff_sheet(diff, request.parts);
    sheet.rows = {{"before", palette::blue}, {"after", after_text}, {"both", palette::ink}};
    std::vector<Shot> shots;
    std::deque<Sequence> colored;
    const bool shows_error = diff.surface.worst.distance > diff.tolerance && request.parts != Parts::skeleton;
    if (shows_error) {
        sheet.rows.push_back(
            {fmt::format("surface error: grey within {}, yellow to dark red up to {}, blue not compared",
                         describe_distance(diff.tolerance, diff.metres),
                         describe_distance(diff.surface.worst.distance, diff.metres)),
             palette::vermilion});
    }
    for (const Time time : worst_moments(diff, track_rows(diff, {}))) {
        const Layer a{versions.shot(0, time), {palette::blue}};
        const Layer b{versions.shot(1, time), {palette::orange, 0.7}, {}, false};
        const PoseError error = comparer.at(std::array{time}).worst;
        for (const std::size_t side : {0, 1}) sheet.rows[side].panels.push_back(versions.panel(side, time));
        Panel panel = sheet.rows[1].panels.back();
        panel.detail.clear();
        if (shows_error) {
            panel.layers[1].ink = {};
            const Pose pose = Poser(borrowed(after)).at(b.shot.time);
            panel.layers[1].shot =
                make_shot(colored.emplace_back(colored_by_error(diff, Poser(borrowed(before)).at(a.shot.time), pose)),
                          pose, time);
            sheet.rows[3].panels.push_back(panel);
        }
        panel.layers = {a, b};
        if (error.distance > diff.tolerance) {
            panel.ring = a.shot.world[error.entity][3];
            panel.marks =
                describe_distance(error.distance, diff.metres) + " at " + diff.before->entities[error.entity].id;
        }
        sheet.rows[2].panels.push_back(std::move(panel));
        shots.insert(shots.end(), {a.shot, b.shot});
    }
    sheet.framing = fit_framing(shots, request);
    sheet.columns = static_cast<int>(sheet.rows[0].panels.size());
    size_panels(sheet.columns > 2 ? 260 : 320, shots, sheet);
    return draw_sheet(sheet);
}

Film draw_diff_film(const ClipDiff& diff, const FramingRequest& request) {
    DiffShots versions(diff, request.parts);
    Sheet sheet = blank_diff_sheet(diff, request.parts);
    sheet.column_titles = {{"before", palette::blue}, {"after", after_text}};
    const Time end = std::max(diff.before->timing.duration, diff.after->timing.duration);
    std::vector<Time> times = film_times(diff.before->rate, {}, end);
    // A change may last one frame of a clip that is faster than a GIF.
    const std::vector<TrackRow> rows = track_rows(diff, {});
    for (const Time worst : worst_moments(diff, rows))
        *std::ranges::min_element(times, {}, [&](Time each) { return abs(each - worst); }) = worst;
    std::ranges::sort(times);
    const bool loops = diff.after->timing.loop == Loop::loop && times.size() > 1;
    if (loops && times.back() == end) times.pop_back();

    std::vector<Stretch> apart = diff.over_tolerance;
    for (const TrackRow& row : rows) {
        for (const RowDifference& each : row.differences)
            apart.push_back({each.from, std::max(each.from, each.until - one_tick)});
    }
    const std::array runs{sampled_run(*diff.before, {.times = times}), sampled_run(*diff.after, {.times = times})};
    std::vector<std::vector<Panel>> frames(times.size());
    std::vector<Shot> shots;
    for (std::size_t i = 0; i < times.size(); ++i) {
        for (const std::size_t side : {0, 1}) {
            Panel& panel = frames[i].emplace_back(versions.panel(side, times[i]));
            if (times[i] <= diff.clip(side).timing.duration) panel.marks = join(runs[side].frames[i].marks, ", ");
            panel.is_changed = std::ranges::any_of(
                apart, [&](const Stretch& each) { return each.from <= times[i] && times[i] <= each.to; });
            shots.push_back(panel.layers.back().shot);
        }
    }
    sheet.framing = fit_framing(shots, request);
    size_panels(320, shots, sheet);
    return shoot_film(std::move(sheet), std::move(frames), end, 1, loops);
}

}  // namespace animstep
