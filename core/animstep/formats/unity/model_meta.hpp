// The clips that Unity cuts from a model's takes, as the .meta file beside it describes them.
#pragma once

#include <animstep/formats/asset.hpp>

namespace animstep {

/// Replaces the asset's clips, which are the takes, with those that the .meta lists, if it lists any. `starts` has each
/// take's start on the model's own timeline.
void cut_takes(std::string meta, const std::string& meta_file, std::span<const Time> starts, Asset& asset);

}  // namespace animstep
