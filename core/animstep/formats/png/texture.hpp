// Textures that are read and decoded when something is first drawn with them.
#pragma once

#include <animstep/io/source.hpp>
#include <animstep/sequence/look.hpp>

namespace animstep {

/// `bytes` may throw Error, and may be called from any thread.
[[nodiscard]] std::shared_ptr<const Texture> open_texture(std::string name, std::function<std::string()> bytes);

[[nodiscard]] std::shared_ptr<const Texture> open_texture(const std::shared_ptr<Source>& source, const Path& path);

/// One that has no pixels, for that reason.
[[nodiscard]] std::shared_ptr<const Texture> missing_texture(std::string name, std::string problem = "is missing");

}  // namespace animstep
