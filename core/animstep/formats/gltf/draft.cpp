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
    : root_(std::make_unique<GltfJson>(GltfJson::object())),
      copier_(origin != nullptr ? origin->json() : ""),
      compress_(compress) {
    // The map copies all that it holds when it grows.
    root().get_ref<GltfJson::object_t&>().reserve(32);
    if (origin == nullptr) {
        root()["asset"] = {{"version", "2.0"}, {"generator", "animstep"}};
        return;
    }
    copy_root(*origin);
    bytes_.reserve(origin->bytes().size());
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

GltfJson GltfDraft::copy(const Node& node) const { return copier_.copy(node); }

/// With nothing in the places of the accessors and views.
void GltfDraft::copy_root(GltfFile& origin) {
    for (const auto& [key, value] : origin.root().members()) {
        const std::string name = key.string();
        if (root().contains(name)) continue;
        const bool later = name == "accessors" || name == "bufferViews";
        root()[name] = later                  ? GltfJson(origin.list(name).size(), nullptr)
                       : name == "animations" ? GltfJson::array()
                                              : copy(value);
    }
}

void GltfDraft::drop_animation_data(GltfFile& origin) {
    const std::vector<Node>& accessors = origin.list("accessors");
    std::vector<bool> is_free(accessors.size());
    std::set<std::size_t> needed;
    visit_mesh_accessors(root(), gather_into(needed));
    for (const Node& animation : origin.list("animations")) {
        const std::vector<Node> samplers = animation.items("samplers");
        for (const Node& sampler : samplers) {
            for (const char* key : {"input", "output"}) {
                const std::int64_t index = try_integer(sampler.peek_text(key)).value_or(-1);
                if (index >= 0 && index < std::ssize(accessors)) is_free[index] = true;
            }
        }
        for (const Node& channel : animation.items("channels")) {
            if (read_target(origin, animation, channel)) continue;
            const Node sampler = sampler_of(samplers, channel);
            needed.insert({size_field(sampler, "input"), size_field(sampler, "output")});
        }
    }

    std::vector<bool> has_animation(origin.list("bufferViews").size());
    std::map<std::size_t, std::vector<std::size_t>> plain_users;
    for (std::size_t index = 0; index < accessors.size(); ++index) {
        const auto view = accessors[index].find("bufferView");
        if (!is_free[index] || needed.contains(index)) {
            root()["accessors"][index] = copy(accessors[index]);
            if (view) plain_users[origin.index(*view, "bufferViews")].push_back(index);
            continue;
        }
        free_accessors_.insert(free_accessors_.end(), index);
        if (view) has_animation[origin.index(*view, "bufferViews")] = true;
        if (const auto sparse = accessors[index].find("sparse")) {
            for (const char* part : {"indices", "values"})
                has_animation[origin.index(sparse->at(part).at("bufferView"), "bufferViews")] = true;
        }
    }
    std::set<std::size_t> other_views;  // used by images, sparse data and extensions
    visit_views(root(), gather_into(other_views), "accessors");
    for (GltfJson& accessor : root()["accessors"]) {
        if (accessor.contains("sparse")) visit_views(accessor["sparse"], gather_into(other_views));
    }
    for (std::size_t index = 0; index < origin.list("bufferViews").size(); ++index) {
        const Node view = origin.list("bufferViews")[index];
        const bool must_stay_whole = !has_animation[index] || other_views.contains(index);
        if (!must_stay_whole && !plain_users.contains(index)) {
            free_views_.insert(free_views_.end(), index);
            continue;
        }
        root()["bufferViews"][index] = copy(view);
        if (compress_ && !has_animation[index] && !other_views.contains(index) &&
            copy_compressed(origin, index, plain_users[index]))
            continue;
        if (must_stay_whole || view.find("byteStride") || meshopt_extension(view)) {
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
    constexpr std::size_t alignment = 4;
    const std::size_t offset = (bytes_.size() + alignment - 1) / alignment * alignment;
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
    return place("bufferViews", free_views_,
                 {{"buffer", 0}, {"byteOffset", append(bytes)}, {"byteLength", bytes.size()}});
}

std::size_t GltfDraft::add_packed_view(std::string_view packed, std::size_t length, std::size_t stride,
                                       std::string_view filter) {
    GltfJson extension{{"byteStride", stride}, {"count", length / stride}, {"mode", "ATTRIBUTES"}};
    if (!filter.empty()) extension["filter"] = filter;
    const std::size_t index = place("bufferViews", free_views_, GltfJson::object());
    point_at_packed(index, packed, std::move(extension));
    return index;
}

std::size_t GltfDraft::add_accessor(GltfJson accessor) {
    return place("accessors", free_accessors_, std::move(accessor));
}

std::size_t GltfDraft::add_accessor_text(std::string_view json) { return add_accessor(verbatim_json(json)); }

std::map<std::size_t, std::size_t> GltfDraft::close_gaps() {
    return close_free_slots(root(), std::exchange(free_accessors_, {}), std::exchange(free_views_, {}));
}

void GltfDraft::declare_buffers(bool binary, bool has_pointers) {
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
        if (!has_pointers) set_listed(root(), list, "KHR_animation_pointer", false);
    }
}

std::string GltfDraft::finish(bool binary, bool spaced, bool has_pointers) {
    bytes_.resize((bytes_.size() + 3) / 4 * 4);
    declare_buffers(binary, has_pointers);
    // glTF forbids empty arrays.
    for (const char* list :
         {"accessors", "bufferViews", "buffers", "animations", "nodes", "extensionsUsed", "extensionsRequired"}) {
        if (root()[list].empty()) root().erase(list);
    }
    std::string json = print_gltf_json(root());
    if (!binary) return (spaced ? GltfJson::parse(json).dump(2) : std::move(json)) + "\n";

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

}  // namespace animstep
