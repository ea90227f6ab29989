#include <fmt/core.h>
#include <algorithm>
#include <animstep/base/borrowed.hpp>
#include <animstep/diff/moments.hpp>
#include <animstep/render/diff_sheet.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/sequence/player.hpp>
#include <deque>

namespace animstep {
namespace {

constexpr std::size_t most_moments = 4;

/// The worst moment, the times of other changes, and then other high points well away from those.
std::vector<Time> worst_moments(const ClipDiff& diff) {
    const Time length = std::max(diff.before->timing.duration, diff.after->timing.duration);
    std::vector<Time> moments;
    const auto consider = [&](Time time) {
        const bool apart = std::ranges::all_of(moments, [&](Time other) { return abs(other - time) > length / 12; });
        if (apart && moments.size() < most_moments) moments.push_back(time);
    };
    if (diff.largest_error().distance > diff.tolerance) consider(diff.largest_error().time);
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

}  // namespace

DrawnSheet draw_diff(const ClipDiff& diff, const FramingRequest& request) {
    const Sampler before(*diff.before);
    const Sampler after(*diff.after);
    const PoseComparer comparer(before, after, diff.pairs);
    Poser before_poser(borrowed(before));
    Poser after_poser(borrowed(after));
    const Color after_text = mix(palette::orange, palette::black, 0.25F);
    Sheet sheet{.title = diff.before->name.empty() ? "clip " + diff.name : diff.name,
                .subtitle = diff.changes.empty() ? "no change" : diff.changes[0].message,
                .rows = {{"before", palette::blue}, {"after", after_text}, {"both", palette::ink}},
                .parts = request.parts};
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
    for (const Time time : worst_moments(diff)) {
        const Layer a{make_shot(*diff.before, before_poser.at(time)), {palette::blue}};
        const Layer b{make_shot(*diff.after, after_poser.at(time)), {palette::orange}, {}, false};
        const PoseError error = comparer.at(std::array{time}).worst;
        Panel panel{.layers = {a},
                    .time = time,
                    .label = fmt::format("{:.3f} s, frame {}", time.seconds(), frame_number(time, diff.before->rate))};
        sheet.rows[0].panels.push_back(panel);
        // The invisible first layer lends its view, so that a root that moved is seen to have moved.
        panel.layers = {{a.shot, {{}, 0}, Parts::skeleton}, b};
        sheet.rows[1].panels.push_back(panel);
        if (shows_error) {
            panel.layers[1].ink = {};
            panel.layers[1].shot.scene = &colored.emplace_back(colored_by_error(diff, a.shot.pose, b.shot.pose));
            sheet.rows[3].panels.push_back(panel);
        }
        panel.layers = {a, b};
        panel.layers[1].ink.opacity = 0.7;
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
    size_panels(sheet.columns > 2 ? 260 : 320, sheet);
    return draw_sheet(sheet);
}

}  // namespace animstep
