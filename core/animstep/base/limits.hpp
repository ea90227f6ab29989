// The largest inputs that are accepted.
#pragma once

#include <cstddef>
#include <cstdint>

/// Input past one of these is refused before memory is set aside for it. docs/limits.md lists them for users.
namespace animstep::limits {

inline constexpr std::size_t file_bytes = std::size_t{1} << 30;
inline constexpr std::size_t text_bytes = std::size_t{512} << 20;
inline constexpr std::size_t trace_bytes = std::size_t{16} << 30;
inline constexpr std::size_t line_bytes = std::size_t{1} << 20;
inline constexpr std::size_t nesting = 128;
inline constexpr std::size_t alias_nodes = 1'000'000;
inline constexpr std::size_t source_depth = 16;
inline constexpr std::size_t scenes = 1'000;
inline constexpr std::size_t entities = 100'000;
inline constexpr std::size_t morph_targets = 4'096;
inline constexpr std::size_t keys = 50'000'000;
inline constexpr std::size_t numbers = 250'000'000;          // decoded from one glTF file
inline constexpr std::size_t measured_vertices = 4'000'000;  // of one file, instances included; more are not checked
inline constexpr double magnitude = 1e15;
inline constexpr std::int64_t days = 50;
inline constexpr std::int64_t trace_days = 100;
inline constexpr std::int64_t hz = 1'000'000;
inline constexpr std::int64_t baked_frames = 5'000'000;
inline constexpr std::int64_t trace_frames = 100'000'000;
inline constexpr std::int64_t steps = 200'000'000;  // in a run that plays a sequence
inline constexpr std::int64_t laps = 1'000'000;
inline constexpr std::size_t fired_events = 5'000'000;
inline constexpr int strip_frames = 1'000;
inline constexpr int image_side = 32'768;
inline constexpr std::int64_t image_pixels = 128'000'000;

}  // namespace animstep::limits
