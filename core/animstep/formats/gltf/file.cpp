#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/file.hpp>
#include <animstep/formats/gltf/meshopt.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/system/files.hpp>
#include <bit>
#include <charconv>
#include <cstring>
#include <tuple>

namespace animstep {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF data is copied as it lies");

std::size_t read_u32(std::string_view bytes, std::size_t at) {
    std::uint32_t value = 0;
    std::memcpy(&value, &bytes[at], sizeof value);
    return value;
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        unsigned char byte = 0;
        const char* digits = uri.data() + at + 1;
        const bool escape =
            uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        text += escape ? static_cast<char>(byte) : uri[at];
        at += escape ? 2 : 0;
    }
    return text;
}

}  // namespace

GltfFile::GltfFile(std::string bytes, const std::string& file, std::shared_ptr<Source> source, bool outside_files)
    : bytes_(std::move(bytes)),
      json_(split_container(file)),
      document_(parse_json(json_, file, true)),
      source_(std::move(source)),
      outside_files_(outside_files) {
    const Node version = root().at("asset").at("version");
    if (!version.text().starts_with("2."))
        version.fail("glTF {} is not read; export as glTF 2.0", printable(version.text()));
    for (const auto& [name, value] : root().members()) {
        if (value.is_list() && !lists_.contains(name.text())) lists_.emplace(name.text(), value.items());
    }
}

std::string_view GltfFile::split_container(const std::string& file) {
    if (!bytes_.starts_with("glTF")) {
        if (extension_of(file) == ".glb" && !trim(bytes_).starts_with('{'))
            fail_at({file}, "this is not a GLB file: it doesn't start with \"glTF\"");
        bytes_ = decode_text(std::move(bytes_), file);
        return bytes_;
    }
    if (bytes_.size() < 20) fail_at({file}, "the file is cut off inside its GLB header");
    if (read_u32(bytes_, 4) != 2)
        fail_at({file}, "GLB version {} is not read; export as glTF 2.0", read_u32(bytes_, 4));
    const std::size_t length = read_u32(bytes_, 8);
    if (length > bytes_.size())
        fail_at({file}, "the file is cut off: its header says {} bytes, and it has {}", length, bytes_.size());
    std::optional<std::string_view> json;
    for (std::size_t at = 12; at + 8 <= length; at += 8 + read_u32(bytes_, at)) {
        if (at + 8 + read_u32(bytes_, at) > length)
            fail_at({file}, "the chunk at byte {} runs past the end; the file is cut off or damaged", at);
        const std::string_view type = std::string_view(bytes_).substr(at + 4, 4);
        const std::string_view chunk = std::string_view(bytes_).substr(at + 8, read_u32(bytes_, at));
        if (type == "JSON" && !json) json = chunk;
        if (type.starts_with("BIN") && !binary_chunk_) binary_chunk_ = chunk;
    }
    if (!json) fail_at({file}, "the GLB file has no JSON chunk");
    return json->substr(0, json->find('\0'));
}

const std::vector<Node>& GltfFile::list(std::string_view name) const {
    static const std::vector<Node> none;
    const auto found = lists_.find(name);
    if (found != lists_.end()) return found->second;
    std::ignore = root().items(name);  // which fails for what is there and is no list
    return none;
}

std::size_t GltfFile::index(const Node& reference, std::string_view name) const {
    const std::int64_t value = reference.integer(-largest_gltf_size, largest_gltf_size);
    if (value < 0 || value >= std::ssize(list(name))) {
        reference.fail("index {} is out of range: the file has {} {}", value, list(name).size(), name);
    }
    return static_cast<std::size_t>(value);
}

std::string_view GltfFile::buffer_bytes(const Node& reference) {
    const std::size_t at = index(reference, "buffers");
    const Node buffer = list("buffers")[at];
    const auto uri = buffer.find("uri");
    if (!uri && (at != 0 || !binary_chunk_)) buffer.fail("the buffer has no `uri`, and no binary chunk holds it");
    std::unique_lock lock(mutex_, std::defer_lock);
    if (uri) lock.lock();
    if (uri && !buffers_.contains(at)) buffers_.emplace(at, fetch(*uri));
    const std::string_view bytes = uri ? std::string_view(buffers_.at(at)) : *binary_chunk_;
    const std::size_t length = size_field(buffer, "byteLength");
    if (bytes.size() < length)
        buffer.fail("the buffer is cut off: it should have {} bytes, and has {}", length, bytes.size());
    return bytes;
}

std::string_view GltfFile::stored_bytes(const Node& range) {
    const std::string_view buffer = buffer_bytes(range.at("buffer"));
    const std::size_t offset = size_field(range, "byteOffset");
    const std::size_t length = size_field(range, "byteLength");
    if (offset + length > buffer.size())
        range.fail("bytes {} to {} lie past the end of a buffer of {}", offset, offset + length, buffer.size());
    return buffer.substr(offset, length);
}

std::string_view GltfFile::view_bytes(const Node& reference) {
    const std::size_t at = index(reference, "bufferViews");
    const Node view = list("bufferViews")[at];
    const auto meshopt = meshopt_extension(view);
    if (!meshopt) return stored_bytes(view);
    const std::scoped_lock lock(mutex_);
    if (!decompressed_.contains(at)) {
        const std::string_view source = stored_bytes(*meshopt);
        const std::size_t count = size_field(*meshopt, "count");
        const auto stride = static_cast<std::size_t>(meshopt->at("byteStride").integer(1, 256));
        if (count * stride / 1024 > source.size())
            meshopt->fail("{} elements can't come out of {} bytes", count, source.size());
        spend(*meshopt, count * stride / 4);
        decompressed_.emplace(at, decompress_view(*meshopt, source, count, stride));
    }
    return decompressed_.at(at);
}

std::string GltfFile::fetch(const Node& uri) {
    const std::string_view text = uri.text();
    if (text.starts_with("data:")) {
        const std::size_t comma = text.find(',');
        if (comma == std::string_view::npos || !text.substr(0, comma).ends_with(";base64"))
            uri.fail("a data URI must be base64");
        return uri.blame([&] { return decode_base64(text.substr(comma + 1)); });
    }
    if (contains(text.substr(0, text.find('/')), ":"))
        uri.fail("{} is a URL, and animstep never uses the network; put the file beside the glTF", quote(text));
    const Path folder = Path(document_.file()).parent_path();
    const FileReference reference{folder, percent_decoded(text), outside_files_ ? std::nullopt : std::optional(folder)};
    const Path path = uri.blame([&] { return source_->resolve(reference); });
    if (!source_->has_file(path)) uri.fail("there is no file {}; keep it beside the glTF", quote(path_text(path)));
    std::string bytes = source_->read(path, limits::file_bytes);
    refuse_lfs_pointer(bytes, path_text(path));
    return bytes;
}

void GltfFile::spend(const Node& where, std::size_t numbers) {
    if ((numbers_ += numbers) > limits::numbers)
        where.fail("the file decodes to more than the limit of {} numbers", limits::numbers);
}

std::optional<Node> extension(const Node& object, std::string_view name) {
    const auto all = object.find("extensions");
    return all ? all->peek(name) : std::nullopt;
}

std::optional<Node> meshopt_extension(const Node& view) {
    const auto found = extension(view, meshopt_extensions[0]);
    return found ? found : extension(view, meshopt_extensions[1]);
}

std::size_t size_field(const Node& object, std::string_view key) {
    const auto value = object.find(key);
    return value ? static_cast<std::size_t>(value->integer(0, largest_gltf_size)) : 0;
}

}  // namespace animstep
