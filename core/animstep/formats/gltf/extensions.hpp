// What each glTF extension means for a verdict.
#pragma once

#include <animstep/io/document.hpp>

namespace animstep {

/// Throws Error if the file needs a later glTF, or an extension that may move a node. Returns a sentence for each such
/// extension that it only uses.
[[nodiscard]] std::vector<std::string> vet_extensions(const Node& root);

}  // namespace animstep
