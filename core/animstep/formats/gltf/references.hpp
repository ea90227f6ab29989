// Where a glTF's JSON refers to accessors and buffer views.
#pragma once

#include <animstep/formats/gltf/draft.hpp>
#include <functional>

namespace animstep {

/// Is given an index, which it may change.
using IndexVisitor = std::function<void(GltfJson&)>;

void visit_mesh_accessors(GltfJson& root, const IndexVisitor& visit);

/// At any depth, but not under the key `skipped`.
void visit_views(GltfJson& json, const IndexVisitor& visit, std::string_view skipped = "extras");

/// Takes the free entries out of the file's accessors and views. Where an unknown extension may hold indices, only
/// those at the end go, and one further in becomes the smallest valid thing.
/// Returns the new index of each accessor that moved.
std::map<std::size_t, std::size_t> close_free_slots(GltfJson& root, const std::set<std::size_t>& accessors,
                                                    const std::set<std::size_t>& views);

}  // namespace animstep
