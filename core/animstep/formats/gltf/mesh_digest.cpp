#include <fmt/core.h>

#include <animstep/base/digest.hpp>
#include <animstep/formats/gltf/mesh_digest.hpp>

namespace animstep {
namespace {

/// The list that the numbers under `key` are indices into, if any.
std::string list_behind(std::string_view key, const Node& owner, const std::string& within) {
    if (key == "bufferView") return "bufferViews";
    if (within == "accessors" || owner.find("bufferView")) return "";  // Draco numbers its own attributes
    if (key == "joints" || key == "skeleton") return "nodes";
    return key == "attributes" || key == "targets" || key == "indices" || key == "inverseBindMatrices" ? "accessors"
                                                                                                       : "";
}

}  // namespace

std::string MeshDigester::of_node(const Node& node) {
    Digest digest;
    digest.add(of_value(node.at("mesh"), "meshes", ""));
    if (const auto skin = node.find("skin")) digest.add(of_value(*skin, "skins", ""));
    if (const auto instances = extension(node, "EXT_mesh_gpu_instancing")) digest.add(of_value(*instances, "", ""));
    return fmt::format("{:016x}", digest.value);
}

std::uint64_t MeshDigester::of_value(const Node& value, const std::string& indexes, const std::string& within) {
    Digest digest;
    if (value.is_scalar()) {
        if (!indexes.empty()) return of_item(value, indexes);
        digest.add_text(value.text());
    } else if (value.is_list()) {
        for (const Node& item : value.items()) digest.add(of_value(item, indexes, within));
    } else if (value.is_map()) {
        for (const auto& [name, member] : value.members()) {
            const std::string_view key = name.text();
            if (key == "name" || key == "material" || key == "min" || key == "max") continue;
            Digest own{of_value(member, indexes == "accessors" ? indexes : list_behind(key, value, within), within)};
            own.add_text(key);
            digest.value += own.value;  // in any order
        }
    }
    return digest.value;
}

std::uint64_t MeshDigester::of_item(const Node& reference, const std::string& list) {
    const auto [known, added] = known_.try_emplace({list, reference.string()});
    if (!added) return known->second;
    Digest digest;
    try {
        const Node item = file_->item(reference, list);
        if (list != "nodes" && list != "bufferViews") return known->second = of_value(item, "", list);
        const auto own = item.find(list == "nodes" ? "name" : "byteStride");
        if (own && own->is_scalar()) digest.add_text(own->text());
        if (list == "bufferViews") digest.add_text(file_->stored_bytes(meshopt_extension(item).value_or(item)));
    } catch (const Error&) {
        digest.add_text(reference.text());  // it names nothing, so the number is all there is
    }
    return known->second = digest.value;
}

}  // namespace animstep
