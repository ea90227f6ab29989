// The inputs that the benchmarks share.
#pragma once

#include <animstep/render/sheet.hpp>
#include <animstep/sequence/sequence.hpp>

// What the benchmarks work on. docs/performance.md describes each.
namespace animstep {

/// Null unless ANIMSTEP_CORPUS is set.
[[nodiscard]] const Sequence* small_clip();
[[nodiscard]] const Sequence* large_clip();

/// The same with one rotation key of one joint off by two degrees.
[[nodiscard]] Sequence with_one_key_off(Sequence rig);

/// A 4096 x 2048 part of a strip of the Large clip.
[[nodiscard]] Image large_picture();

/// A `dt_ms` column, from a jittery 60 Hz display.
[[nodiscard]] std::string column_trace(std::int64_t frames);

}  // namespace animstep
