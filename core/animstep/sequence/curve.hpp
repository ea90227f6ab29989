// The shapes that a value can take between two keys.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace animstep {

enum class CurveKind : std::uint8_t {
    linear,
    step,    ///< holds until the next key
    cubic,   ///< Hermite, with the track's tangents, as in glTF
    eased,   ///< one of the named easings
    bezier,  ///< CSS's cubic-bezier()
};

/// The shape of the stretch after a key.
struct Curve {
    CurveKind kind = CurveKind::linear;
    std::uint8_t easing = 0;          ///< which named easing; get one from parse_curve
    std::array<float, 4> controls{};  ///< x1, y1, x2, y2 of a Bézier

    friend bool operator==(const Curve&, const Curve&) = default;
};

/// `linear`, `step`, `cubic`, or an easing such as `ease-in-out` or `ease-out-bounce`. Throws Error otherwise.
[[nodiscard]] Curve parse_curve(std::string_view name);

/// Throws Error unless both x lie from 0 to 1.
[[nodiscard]] Curve bezier_curve(const std::array<float, 4>& controls);

/// The name that parse_curve takes; "" for a Bézier.
[[nodiscard]] std::string curve_name(const Curve& curve);

/// How far along the value is when the time is `progress` (0 to 1) along. Not for cubic curves, which need tangents.
[[nodiscard]] double ease(const Curve& curve, double progress);

/// `Curve::easing` is below this.
[[nodiscard]] std::size_t count_easings();

}  // namespace animstep
