#include <animstep/render/error_colors.hpp>
#include <animstep/render/palette.hpp>

namespace animstep {

namespace {

Color error_color(double error, const ClipDiff& diff) {
    if (error < 0) return rgb(0x56B4E9);
    if (error <= diff.tolerance) return rgb(0xC8CDD4);
    const auto share = static_cast<float>(
        std::min(1.0, (error - diff.tolerance) / std::max(diff.surface.worst.distance - diff.tolerance, 1e-20)));
    return share < 0.5F ? mix(rgb(0xF0E442), palette::vermilion, 2 * share)
                        : mix(palette::vermilion, rgb(0x8B0A1A), 2 * share - 1);
}

}  // namespace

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
        for (Triangle& triangle : geometry->meshes[patch.instance].emplace_back(*patch.surface).triangles) {
            double most = -1;
            for (const std::uint32_t corner : triangle.corners) most = std::max(most, errors[patch.point_of[corner]]);
            triangle.color = error_color(most, diff);
        }
    }
    Sequence colored = without_tracks(*diff.after);
    colored.geometry = std::move(geometry);
    return colored;
}

}  // namespace animstep
