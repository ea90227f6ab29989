// What holds for the whole file: its units, axes, frame rate and time base.
#pragma once

#include <animstep/formats/fbx/records.hpp>
#include <animstep/sequence/sequence.hpp>
#include <glm/ext/matrix_double3x3.hpp>

namespace animstep::fbx {

/// Turns the file's ticks into times on its timeline.
class TimeBase {
public:
    TimeBase(std::int64_t ticks_per_second, Rate rate);

    /// Exporters round their keys' times, so one within a microsecond of a frame is on it.
    [[nodiscard]] Time operator()(std::int64_t ticks) const;

private:
    std::int64_t ticks_per_second_;
    Rate rate_;
    std::int64_t ticks_per_frame_ = 0;  // if both it and `frame_` are exact
    Time frame_;
};

struct Settings {
    double metres = 0.01;  ///< in one unit
    glm::dmat3 to_y_up{1};
    Up up = Up::y;
    Rate rate;
    TimeBase time_of;
    bool by_blender = false;
};

[[nodiscard]] Settings read_settings(const File& file, Diagnostics& warnings);

}  // namespace animstep::fbx
