// A clip's tracks as rows along time, in one version or two, with every stretch in which the two differ.
#pragma once

#include <animstep/diff/diff.hpp>

namespace animstep {

/// One version of a row. It has `values` or `texts`, one for each time; and no times if that version lacks the track.
struct RowLine {
    std::vector<Time> times;
    std::vector<float> values;
    std::vector<std::string> texts;  ///< each holds until the next
    Time end;
};

struct RowDifference {
    Time from;
    Time until;
    Time worst;  ///< `from`, for what is held
    std::string was;
    std::string now;
};

/// One number or text. A vector has a row for each lane that changes.
struct TrackRow {
    enum class Kind : std::uint8_t { curve, on_off, sprite, text };

    std::string name;
    std::string subject;  ///< as findings have it
    Kind kind = Kind::curve;
    std::array<RowLine, 2> lines;  ///< before and after; a lone clip is after
    std::vector<RowDifference> differences;
    bool is_changed = false;
    bool is_of_joint = false;
};

/// Those that changed come first. Joints have rows if they match one of the patterns; with none, if the clip moves only
/// a few, or else if a change starts at them or they move most. Throws Error if no entity matches.
[[nodiscard]] std::vector<TrackRow> track_rows(const Sequence& scene, std::span<const std::string> joints);
[[nodiscard]] std::vector<TrackRow> track_rows(const ClipDiff& diff, std::span<const std::string> joints);

}  // namespace animstep
