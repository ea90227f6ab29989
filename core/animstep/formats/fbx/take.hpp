// A take: its span of the timeline, its layers, and which curves drive which property.
#pragma once

#include <animstep/formats/fbx/key_curve.hpp>
#include <animstep/formats/fbx/objects.hpp>
#include <functional>

namespace animstep::fbx {

/// Up to three lanes of one property on one layer.
struct CurveNode {
    std::array<const KeyCurve*, 3> curves{};     ///< each has a key, or is null
    std::array<std::optional<double>, 3> fixed;  ///< for a lane with no curve
    std::size_t lanes = 1;
    std::size_t layer = 0;  ///< an index into the take's

    [[nodiscard]] bool is_keyed() const { return curves != decltype(curves){}; }
};

struct Layer {
    enum class Mode : std::uint8_t { add, replace, blend };

    const Object* object = nullptr;
    Mode mode = Mode::add;
    bool composes_turns = true;  ///< as rotations, and not lane by lane
    bool multiplies_scales = true;
    double percent = 100;
    const KeyCurve* percent_curve = nullptr;
};

using PropertyId = std::pair<const Object*, std::string_view>;

struct Take {
    std::string name;
    Time start;
    Time duration;
    std::vector<Layer> layers;                            ///< from the bottom up
    std::map<PropertyId, std::vector<CurveNode>> driven;  ///< each from the bottom up
    const Object* stack = nullptr;
};

/// For each of the objects, with no keys for those that are not curves.
[[nodiscard]] std::vector<KeyCurve> read_curves(const File& file, const Objects& objects, const TimeBase& time_of);

/// The takes point into `curves`.
[[nodiscard]] std::vector<Take> read_takes(const File& file, const Objects& objects, std::span<const KeyCurve> curves,
                                           const TimeBase& time_of);

/// Calls `work` for each index, on several threads if the file is large enough to repay starting them.
void for_each_index(const File& file, std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace animstep::fbx
