#include <animstep/base/trig.hpp>
#include <animstep/formats/fbx/scene.hpp>

namespace animstep::fbx {
namespace {

/// By the value of the `ApertureMode` property: which number states the lens.
enum class Aperture : std::uint8_t { both_angles, horizontal_angle, vertical_angle, focal_length };

/// Of the picture: width over height.
double aspect_of(const Properties& camera, double film_aspect) {
    const double width = camera.real("AspectWidth", camera.real("AspectW", 0));
    const double height = camera.real("AspectHeight", camera.real("AspectH", 0));
    if (width <= 0 || height <= 0) return film_aspect;
    // With a fixed width or height, the other number is a ratio.
    const std::int64_t mode = camera.integer("AspectRatioMode", 0);
    return mode == 3 ? 1 / height : mode == 4 ? width : width / height;
}

/// Whether the picture spans the film's width, so that its height follows from its aspect.
bool fits_width(const Properties& camera, double aspect, double film_aspect) {
    constexpr int horizontal = 2;
    constexpr int fill = 3;
    constexpr int overscan = 4;
    const std::int64_t fit = camera.integer("GateFit", 0);
    return fit == horizontal || (fit == fill && aspect > film_aspect) || (fit == overscan && aspect < film_aspect);
}

double angle_across(double height, double distance) {
    return portable::atan2(height / 2, distance) * (360 / portable::pi);
}

}  // namespace

FieldOfView field_of_view(const Take& take, const Object& camera) {
    const Properties& properties = camera.properties;
    if (properties.integer("CameraProjectionType", 0) == 1) return {};
    const double film_width = properties.real("FilmWidth", 0.816);  // inches
    const double film_height = properties.real("FilmHeight", 0.612) * properties.real("FilmSqueezeRatio", 1);
    const double film_aspect = film_width > 0 && film_height > 0 ? film_width / film_height : 1;
    const double aspect = aspect_of(properties, film_aspect);
    const double millimetres = 25.4 * (fits_width(properties, aspect, film_aspect) ? film_width / aspect : film_height);

    const auto aperture = static_cast<Aperture>(properties.choice("ApertureMode", 3, 2));
    const Animated lens(take, camera,
                        aperture == Aperture::focal_length  ? "FocalLength"
                        : aperture == Aperture::both_angles ? "FieldOfViewY"
                                                            : "FieldOfView",
                        0.0);
    const auto at = [=](Time time) {
        const double value = lens.at(time).x;
        if (aperture == Aperture::focal_length) return angle_across(millimetres, value);
        if (aperture != Aperture::horizontal_angle) return value;
        const auto [sin, cos] = portable::sincos_degrees(value / 2);
        return angle_across(2 * sin / aspect, cos);
    };
    return {at, lens.curves()};
}

}  // namespace animstep::fbx
