#include <algorithm>
#include <animstep/base/power.hpp>
#include <animstep/sequence/look.hpp>
#include <cmath>

namespace animstep {

Color to_display(const LinearColor& color) {
    const auto part = [](float linear) {
        const float root = std::sqrt(std::clamp(linear, 0.0F, 1.0F));
        return 0.62F * root + 0.38F * std::sqrt(root * std::sqrt(root));
    };
    return {part(color.x), part(color.y), part(color.z), std::clamp(color.w, 0.0F, 1.0F)};
}

LinearColor to_linear(const Color& color) {
    const auto part = [](float shown) { return static_cast<float>(portable::power(std::max(shown, 0.0F), 2.22)); };
    return {part(color.r), part(color.g), part(color.b), color.a};
}

}  // namespace animstep
