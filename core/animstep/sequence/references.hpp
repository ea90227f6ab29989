// Names for other assets, which stay the same asset through a move or a rename.
#pragma once

#include <animstep/sequence/data.hpp>
#include <span>
#include <string_view>

namespace animstep {

/// Returns the name to use, which is `name` unless another asset has that.
[[nodiscard]] std::string add_reference(References& references, const std::string& name, std::vector<std::string> ids);

/// An id starts with `?` if its asset isn't there, and may go on with details, each after a comma. This has neither.
[[nodiscard]] std::string_view bare_id(std::string_view id);

[[nodiscard]] bool share_an_id(std::span<const std::string> a, std::span<const std::string> b);

/// A text of the earlier version, with each asset called what the later one calls it. One that only has the name of a
/// later asset is marked, so that the two texts differ.
[[nodiscard]] std::string in_later_names(const std::string& text, const References& before, const References& after);

}  // namespace animstep
