#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/draft.hpp>
#include <animstep/formats/gltf/meshopt.hpp>
#include <animstep/formats/gltf/references.hpp>
#include <animstep/formats/gltf/target.hpp>
#include <animstep/io/encoding.hpp>
#include <nlohmann/json.hpp>
#include <utility>

namespace animstep {
namespace {

IndexVisitor gather_into(std::set<std::size_t>& found) {
    return [&found](const GltfJson& index) { found.insert(index.get<std::size_t>()); };
}

bool has_pointer(const GltfJson& animations) {
    return std::ranges::any_of(animations, [](const GltfJson& animation) {
        return std::ranges::any_of(animation.at("channels"), [](const GltfJson& channel) {
            return channel.at("target").at("path") == "pointer";
        });
    });
}

void set_listed(GltfJson& root, const char* list, std::string_view name, bool listed) {
    GltfJson names = GltfJson::array();
    for (const GltfJson& each : root.value(list, names)) {
        if (each != name) names.push_back(each);
    }
    if (listed) names.push_back(name);
    root[list] = names;
}

bool requires_extension(const Node& root, std::string_view name) {
    return std::ranges::count(root.items("extensionsRequired"), name, &Node::text) > 0;
}

/// Empty if it can't be told.
std::string image_type(const Node& image, std::string_view bytes) {
    constexpr std::array<Named<std::string_view>, 6> signatures{{{"\x89PNG", "image/png"},
                                                                 {"\xFF\xD8\xFF", "image/jpeg"},
                                                                 {"RIFF", "image/webp"},
                                                                 {"\xABKTX", "image/ktx2"},
                                                                 {"DDS ", "image/vnd-ms.dds"},
                                                                 {"GIF8", "image/gif"}}};
    for (const auto& [signature, type] : signatures) {
        if (bytes.starts_with(signature)) return std::string(type);
    }
    if (contains(bytes.substr(0, 12), "ftypavi")) return "image/avif";
    return image.find("mimeType") ? image.at("mimeType").string() : "";
}

std::string data_uri_of(std::string_view bytes) {
    return "data:application/octet-stream;base64," + encode_base64(bytes);
}

void append_little_endian(std::string& bytes, std::size_t value) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
}

}  // namespace

GltfDraft::GltfDraft(GltfFile* origin, Diagnostics& warnings, bool compress)
    : root_(std::make_unique<GltfJson>(GltfJson::parse(
          origin != nullptr ? origin->json() : R"({"asset": {"version": "2.0", "generator": "animstep"}})"))),
      old_animations_(std::make_unique<GltfJson>(std::exchange(root()["animations"], GltfJson::array()))),
      compress_(compress) {
    if (origin == nullptr) return;
    // A file uses one of the two, and the newer can hold all that the older does.
    for (const Node& view : origin->list("bufferViews")) {
        if (compress && extension(view, meshopt_extensions[1])) compression_ = meshopt_extensions[1];
    }
    drop_animation_data(*origin);
    embed_images(*origin, warnings);
    if (const auto extensions = origin->root().find("extensions"))
        embed_other_files(*origin, *extensions, root()["extensions"], warnings);
}

GltfDraft::~GltfDraft() = default;

const GltfJson& GltfDraft::old_animation(std::size_t index) const {
    static const GltfJson none = GltfJson::object();
    return index < old_animations_->size() ? old_animations_->at(index) : none;
}

void GltfDraft::drop_animation_data(GltfFile& origin) {
    const std::size_t accessors = origin.list("accessors").size();
    visit_animation_accessors(*old_animations_, gather_into(free_accessors_));
    std::set<std::size_t> needed;
    visit_mesh_accessors(root(), gather_into(needed));
    for (const Node& animation : origin.list("animations")) {
        for (const Node& channel : animation.items("channels")) {
            if (read_target(origin, animation, channel)) continue;
            const Node sampler = sampler_of(animation.items("samplers"), channel);
            needed.insert({size_field(sampler, "input"), size_field(sampler, "output")});
        }
    }
    std::erase_if(free_accessors_, [&](std::size_t index) { return index >= accessors || needed.contains(index); });

    std::set<std::size_t> animation_views;
    std::map<std::size_t, std::vector<std::size_t>> plain_users;
    for (std::size_t index = 0; index < accessors; ++index) {
        GltfJson& accessor = root()["accessors"][index];
        if (free_accessors_.contains(index)) {
            visit_views(accessor, gather_into(animation_views));
            accessor = nullptr;
        } else if (const auto view = origin.list("accessors")[index].find("bufferView")) {
            plain_users[origin.index(*view, "bufferViews")].push_back(index);
        }
    }
    std::set<std::size_t> other_views;  // used by images, sparse data and extensions
    visit_views(root(), gather_into(other_views), "accessors");
    for (GltfJson& accessor : root()["accessors"]) {
        if (accessor.contains("sparse")) visit_views(accessor["sparse"], gather_into(other_views));
    }
    for (std::size_t index = 0; index < origin.list("bufferViews").size(); ++index) {
        const Node view = origin.list("bufferViews")[index];
        const bool must_stay_whole = !animation_views.contains(index) || other_views.contains(index);
        if (!must_stay_whole && !plain_users.contains(index)) {
            free_views_.insert(index);
        } else if (compress_ && !animation_views.contains(index) && !other_views.contains(index) &&
                   copy_compressed(origin, index, plain_users[index])) {
            continue;
        } else if (must_stay_whole || view.find("byteStride") || meshopt_extension(view)) {
            copy_view(origin, index);
        } else {
            copy_used_ranges(origin, index, plain_users[index]);
        }
    }
}

void GltfDraft::copy_view(GltfFile& origin, std::size_t index) {
    const Node source = origin.list("bufferViews")[index];
    GltfJson& view = root()["bufferViews"][index];
    for (const std::string_view name : meshopt_extensions) {
        const auto compressed = extension(source, name);
        if (!compressed) continue;
        // Where the extension is optional, the view has a plain copy too, and some players need that.
        if (origin.item(source.at("buffer"), "buffers").find("uri") && !requires_extension(origin.root(), name)) {
            view["extensions"].erase(std::string(name));
            if (view["extensions"].empty()) view.erase("extensions");
            continue;
        }
        view["extensions"][std::string(name)].update(
            {{"buffer", 0}, {"byteOffset", append(origin.stored_bytes(*compressed))}});
        view.update({{"buffer", 1}, {"byteOffset", fallback_bytes_}});
        fallback_bytes_ += (size_field(source, "byteLength") + 3) / 4 * 4;
        compression_ = name;
        return;
    }
    view.update({{"buffer", 0}, {"byteOffset", append(origin.stored_bytes(source))}});
}

/// For a view of vertices or indices. Returns false if it is neither, or wouldn't get smaller.
bool GltfDraft::copy_compressed(GltfFile& origin, std::size_t index, const std::vector<std::size_t>& accessors) {
    constexpr std::size_t json_bytes = 130;
    const Node view = origin.list("bufferViews")[index];
    if (accessors.empty() || meshopt_extension(view)) return false;
    const Node first = origin.list("accessors")[accessors[0]];
    const std::size_t stride = view.find("byteStride") ? size_field(view, "byteStride") : element_bytes(first);
    const std::string_view bytes = origin.stored_bytes(view);
    if (bytes.empty() || stride == 0 || bytes.size() % stride != 0) return false;
    const bool indices = !view.find("byteStride") && component_count(first) == 1 && stride > 1 &&
                         size_field(first, "componentType") != gltf_float;
    if (!indices && (stride % 4 != 0 || stride > 256)) return false;
    const auto packed = indices ? compress_indices(bytes, stride) : compress_attributes(bytes, stride);
    if (!packed || packed->size() + json_bytes >= bytes.size()) return false;
    point_at_packed(
        index, *packed,
        {{"byteStride", stride}, {"count", bytes.size() / stride}, {"mode", indices ? "INDICES" : "ATTRIBUTES"}});
    return true;
}

void GltfDraft::point_at_packed(std::size_t index, std::string_view packed, GltfJson extension) {
    if (compression_.empty()) compression_ = meshopt_extensions[0];
    const std::size_t length = extension["count"].get<std::size_t>() * extension["byteStride"].get<std::size_t>();
    extension.update({{"buffer", 0}, {"byteOffset", append(packed)}, {"byteLength", packed.size()}});
    GltfJson& view = root()["bufferViews"][index];
    view.update({{"buffer", 1}, {"byteOffset", fallback_bytes_}, {"byteLength", length}});
    view["extensions"][std::string(compression_)] = std::move(extension);
    fallback_bytes_ += (length + 3) / 4 * 4;
}

/// For a view that the old animation shared with other accessors.
void GltfDraft::copy_used_ranges(GltfFile& origin, std::size_t index, const std::vector<std::size_t>& accessors) {
    const std::string_view bytes = origin.stored_bytes(origin.list("bufferViews")[index]);
    const std::size_t start = append({});
    for (const std::size_t each : accessors) {
        const Node accessor = origin.list("accessors")[each];
        const std::size_t offset = size_field(accessor, "byteOffset");
        const std::size_t length = size_field(accessor, "count") * element_bytes(accessor);
        if (offset + length > bytes.size()) accessor.fail("the data runs past the end of its buffer view");
        origin.spend(accessor, length / 4);
        root()["accessors"][each]["byteOffset"] = append(bytes.substr(offset, length)) - start;
    }
    root()["bufferViews"][index].update({{"buffer", 0}, {"byteOffset", start}, {"byteLength", bytes_.size() - start}});
}

/// The result may go to another folder, where a relative URI would point at nothing.
void GltfDraft::embed_images(GltfFile& origin, Diagnostics& warnings) {
    for (std::size_t index = 0; index < origin.list("images").size(); ++index) {
        const auto uri = origin.list("images")[index].find("uri");
        if (!uri) continue;
        try {
            const std::string bytes = origin.fetch(*uri);
            const std::string type = image_type(origin.list("images")[index], bytes);
            if (type.empty() || bytes.empty()) {
                if (!uri->text().starts_with("data:")) root()["images"][index]["uri"] = data_uri_of(bytes);
                continue;
            }
            const std::size_t view = add_view(bytes);
            root()["images"][index].erase("uri");
            root()["images"][index].update({{"bufferView", view}, {"mimeType", type}});
        } catch (const Error& error) {
            warn(warnings, error.where(), "{}; the image's URI is kept as it is", error.message());
        }
    }
}

/// Extensions refer to sounds, light profiles and shaders in the same way.
void GltfDraft::embed_other_files(GltfFile& origin, const Node& source, GltfJson& copy, Diagnostics& warnings) {
    if (source.is_list()) {
        std::size_t index = 0;
        for (const Node& item : source.items()) embed_other_files(origin, item, copy[index++], warnings);
    }
    if (!source.is_map()) return;
    for (const auto& [key, value] : source.members()) {
        if (key.text() != "extras") embed_other_files(origin, value, copy[key.string()], warnings);
        if (key.text() != "uri" || !value.is_scalar() || value.text().starts_with("data:")) continue;
        try {
            copy["uri"] = data_uri_of(origin.fetch(value));
        } catch (const Error& error) {
            warn(warnings, error.where(), "{}; the URI is kept as it is", error.message());
        }
    }
}

std::size_t GltfDraft::append(std::string_view bytes) {
    const std::size_t offset = (bytes_.size() + 7) / 8 * 8;
    bytes_.resize(offset);
    bytes_ += bytes;
    return offset;
}

std::size_t GltfDraft::place(const char* list, std::set<std::size_t>& free_slots, GltfJson item) {
    const std::size_t index = free_slots.empty() ? root()[list].size() : free_slots.extract(free_slots.begin()).value();
    root()[list][index] = std::move(item);
    return index;
}

std::size_t GltfDraft::add_view(std::string_view bytes) {
    const std::size_t index = add_empty_view();
    fill_view(index, bytes);
    return index;
}

std::size_t GltfDraft::add_empty_view() { return place("bufferViews", free_views_, GltfJson::object()); }

void GltfDraft::fill_view(std::size_t index, std::string_view bytes) {
    root()["bufferViews"][index] = {{"buffer", 0}, {"byteOffset", append(bytes)}, {"byteLength", bytes.size()}};
}

void GltfDraft::fill_compressed_view(std::size_t index, std::string_view bytes, std::size_t stride,
                                     std::string_view filter) {
    GltfJson extension{{"byteStride", stride}, {"count", bytes.size() / stride}, {"mode", "ATTRIBUTES"}};
    if (!filter.empty()) extension["filter"] = filter;
    point_at_packed(index, compress_attributes(bytes, stride), std::move(extension));
}

std::size_t GltfDraft::add_accessor(GltfJson accessor) {
    return place("accessors", free_accessors_, std::move(accessor));
}

std::size_t GltfDraft::add_byte_accessor(std::span<const float> values, std::size_t components) {
    std::string bytes;
    for (const float value : values) bytes += static_cast<char>(static_cast<unsigned char>(value));
    return place("accessors", free_accessors_,
                 {{"bufferView", add_view(bytes)},
                  {"componentType", gltf_unsigned_byte},
                  {"count", values.size() / components},
                  {"type", components == 1 ? "SCALAR" : fmt::format("VEC{}", components)}});
}

void GltfDraft::declare_buffers(bool binary) {
    GltfJson first = root()["buffers"].empty() ? GltfJson::object() : root()["buffers"][0];
    first.erase("uri");
    if (first.contains("extensions")) {
        for (const std::string_view name : meshopt_extensions) first["extensions"].erase(std::string(name));
        if (first["extensions"].empty()) first.erase("extensions");
    }
    first["byteLength"] = bytes_.size();
    if (!binary) first["uri"] = data_uri_of(bytes_);
    root()["buffers"] = bytes_.empty() ? GltfJson::array() : GltfJson::array({first});
    if (!compression_.empty()) {
        GltfJson fallback{{"byteLength", fallback_bytes_}};
        fallback["extensions"][std::string(compression_)]["fallback"] = true;
        root()["buffers"].push_back(fallback);
    }
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
        for (const std::string_view name : meshopt_extensions) set_listed(root(), list, name, name == compression_);
        if (!has_pointer(root()["animations"])) set_listed(root(), list, "KHR_animation_pointer", false);
    }
}

std::string GltfDraft::finish(bool binary) {
    close_free_slots(root(), free_accessors_, free_views_);
    bytes_.resize((bytes_.size() + 3) / 4 * 4);
    declare_buffers(binary);
    // glTF forbids empty arrays.
    for (const char* list :
         {"accessors", "bufferViews", "buffers", "animations", "nodes", "extensionsUsed", "extensionsRequired"}) {
        if (root()[list].empty()) root().erase(list);
    }
    if (!binary) return root().dump(compress_ ? -1 : 2) + "\n";

    std::string json = root().dump();
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::size_t size = 20 + json.size() + (bytes_.empty() ? 0 : 8 + bytes_.size());
    if (size > limits::file_bytes)
        fail("the result would be larger than the limit of {} MiB", limits::file_bytes >> 20);
    std::string head = "glTF";
    append_little_endian(head, 2);
    append_little_endian(head, size);
    append_little_endian(head, json.size());
    head.append("JSON").append(json);
    if (!bytes_.empty()) {
        append_little_endian(head, bytes_.size());
        head.append("BIN\0", 4);
    }
    return std::move(bytes_.insert(0, head));
}

GltfJson as_gltf_json(const Json& json) { return GltfJson::parse(json.one_line()); }

}  // namespace animstep
