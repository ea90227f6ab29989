// Writes a clip as a table, for spreadsheets.
#pragma once

#include <animstep/io/files.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// A text cell, quoted where it needs it, and marked as text where a spreadsheet would run it as a formula.
[[nodiscard]] std::string csv_cell(std::string_view text);

/// A row for each frame at the sequence's rate and one for the exact end, with a column for each lane that a track
/// drives.
void write_sequence_csv(const Sequence& sequence, AtomicFile& file);

}  // namespace animstep
