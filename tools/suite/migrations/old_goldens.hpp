// Holds a clip against a golden of version 1 or 2, which has less in it than a clip has now.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/io/source.hpp>
#include <animstep/project/content.hpp>

namespace animstep::cli {

/// Nothing says which gaps a clip had when an earlier golden was made.
inline constexpr int first_golden_with_known = 3;

[[nodiscard]] bool is_old_golden(Source& source, const Path& path);

/// Whether an input's folder has goldens from before projects were read, and so no golden of its setup.
[[nodiscard]] bool holds_old_goldens(Source& source, const Path& folder);

/// Gives the golden what it could not have held, as the clip has it, and makes a note of that. Returns whether
/// there was any such thing, so that an update is due.
bool fill_in_old_golden(const Content& asset, const Sequence& clip, Sequence& golden, Evidence& evidence);

/// A clip whose name isn't UTF-8 keeps the label that its golden in `folder` has from when that was read as Latin-1.
void adopt_misread_labels(Source& source, const Path& folder, std::span<std::string> labels);

/// The one take of Hero@Walk.fbx keeps the take's own name, which its golden has, until an update.
void adopt_take_label(Source& source, const Path& folder, std::span<const Sequence> clips,
                      std::span<std::string> labels);

}  // namespace animstep::cli
