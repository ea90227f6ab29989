// Writes a clip as a table, for spreadsheets.
#pragma once

#include <animstep/io/files.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// A row for each frame at the sequence's rate and one for the exact end, with a column for each lane that a track
/// drives.
void write_sequence_csv(const Sequence& sequence, AtomicFile& file);

}  // namespace animstep
