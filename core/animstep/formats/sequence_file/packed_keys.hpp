// A golden's form for the many cubic keys that an importer makes, which nobody reads. It loses nothing.
#pragma once

#include <animstep/io/document.hpp>
#include <animstep/io/json.hpp>
#include <animstep/sequence/track.hpp>

namespace animstep {

[[nodiscard]] bool is_worth_packing(const Track& track);

/// `{"keys": N, "lanes": L, "bytes": "..."}`
[[nodiscard]] Json packed_keys_json(const Track& track);

/// Gives the track, which has its kind, its keys.
void read_packed_keys(const Node& packed, Track& track);

}  // namespace animstep
