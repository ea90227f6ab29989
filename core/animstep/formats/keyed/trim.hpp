// Cuts a stretch out of a whole clip, with its events and ranges.
#pragma once

#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// What the clip does from `from` to `to` or its end, moved to start at 0. Events at both ends stay, and a range keeps
/// the part that lies within. A rule goes if any of its events does. Throws Error if nothing would be left.
[[nodiscard]] Sequence trimmed(const Sequence& clip, Time from, Time to);

}  // namespace animstep
