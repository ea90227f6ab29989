#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/unity/objects.hpp>
#include <animstep/io/encoding.hpp>
#include <charconv>

namespace animstep {
namespace {

constexpr std::array<Named<int>, 24> class_names{{
    {"Transform", 4},
    {"Camera", 20},
    {"MeshRenderer", 23},
    {"Rigidbody2D", 50},
    {"Rigidbody", 54},
    {"CircleCollider2D", 58},
    {"PolygonCollider2D", 60},
    {"BoxCollider2D", 61},
    {"MeshCollider", 64},
    {"BoxCollider", 65},
    {"EdgeCollider2D", 68},
    {"CapsuleCollider2D", 70},
    {"AudioSource", 82},
    {"TrailRenderer", 96},
    {"Light", 108},
    {"LineRenderer", 120},
    {"SphereCollider", 135},
    {"CapsuleCollider", 136},
    {"SkinnedMeshRenderer", 137},
    {"ParticleSystem", 198},
    {"SpriteRenderer", 212},
    {"Canvas", 223},
    {"RectTransform", 224},
    {"CanvasGroup", 225},
}};

/// Ids use all 64 bits, and a few tools write them unsigned.
std::optional<FileId> leading_id(std::string_view text) {
    const bool is_negative = text.starts_with('-');
    std::uint64_t size = 0;
    if (std::from_chars(text.data() + (is_negative ? 1 : 0), text.data() + text.size(), size).ec != std::errc())
        return {};
    return static_cast<FileId>(is_negative ? 0 - size : size);
}

/// What follows the key, with no space before it. Empty if the key isn't there.
std::string_view after_key(std::string_view text, std::string_view key) {
    const std::size_t at = text.find(key);
    return at == std::string_view::npos ? "" : trim(text.substr(at + key.size()));
}

}  // namespace

std::string_view unity_class_name(int class_id) { return name_of(class_id, class_names); }

std::string UnityRef::text() const {
    if (guid.empty()) return id == 0 ? "none" : std::to_string(id);
    return fmt::format("{}:{}", guid, id);
}

bool is_reference(const Node& node) { return node.peek("fileID") || node.peek("instanceID"); }

UnityRef read_reference(const Node& node) {
    const std::string text = text_under(node, node.find("fileID") ? "fileID" : "instanceID");
    const std::optional<FileId> id = text.empty() ? 0 : leading_id(text);
    if (!id) node.fail("{} is not a file id; the file is damaged", quote(text));
    return {*id, text_under(node, "guid")};
}

UnityRef reference_under(const Node& map, std::string_view key) {
    const auto value = map.find(key);
    return value && value->is_map() ? read_reference(*value) : UnityRef{};
}

UnityRef UnityObject::scan_for(std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys) {
        std::string_view value = after_key(text, fmt::format(" {}: {{", key));
        value = value.substr(0, value.find('}'));
        const std::string_view guid = after_key(value, "guid:");
        if (const auto found = leading_id(after_key(value, "fileID:")))
            return {*found, std::string(trim(guid.substr(0, guid.find(','))))};
    }
    return {};
}

bool is_unity_binary(std::string_view bytes) {
    // It opens with big-endian sizes, so with zeros.
    return !has_utf16_mark(bytes) && bytes.substr(0, 256).find(std::string_view("\0\0", 2)) != std::string_view::npos;
}

UnityFile::UnityFile(std::string bytes, std::string name) : name_(std::move(name)) {
    if (is_unity_binary(bytes))
        fail_at({name_},
                "this is Unity's binary format; set Project Settings > Editor > Asset Serialization to Force Text");
    text_ = decode_text(std::move(bytes), name_);
    refuse_binary(text_, name_);
    refuse_conflict(text_, name_);

    const std::string_view all = text_;
    std::uint32_t line = 1;
    std::size_t counted_to = 0;
    for (std::size_t at = all.starts_with("--- ") ? 0 : all.find("\n--- "); at != std::string_view::npos;) {
        const std::size_t header_end = std::min(all.find('\n', at + 1), all.size());
        const std::string_view header = all.substr(at, header_end - at);
        line += static_cast<std::uint32_t>(std::count(all.begin() + counted_to, all.begin() + header_end, '\n'));
        counted_to = header_end;
        const auto class_id = leading_id(after_key(header, "!u!"));
        const auto id = leading_id(after_key(header, "&"));
        if (!class_id || !id)
            fail_at({name_, line}, "{} is not an object's header; the file is damaged or cut off", quote(trim(header)));
        at = all.find("\n--- ", header_end);
        const std::size_t start = std::min(header_end + 1, all.size());
        by_id_.emplace(*id, objects_.size());
        objects_.push_back({static_cast<int>(*class_id), *id, contains(header, "stripped"),
                            all.substr(start, std::max(at, start) - start), line + 1});
    }
}

const UnityObject* UnityFile::find(FileId id) const {
    const auto found = by_id_.find(id);
    return id == 0 || found == by_id_.end() ? nullptr : &objects_[found->second];
}

const UnityObject* UnityFile::first_of(int class_id) const {
    const auto found = std::ranges::find(objects_, class_id, &UnityObject::class_id);
    return found == objects_.end() ? nullptr : &*found;
}

Node UnityFile::fields(const UnityObject& object, std::span<const std::string_view> skipped) {
    auto found = parsed_.find(&object);
    if (found == parsed_.end())
        found = parsed_.emplace(&object, parse_unity_text(object.text, name_, skipped, object.line)).first;
    const std::vector<Node> parts = found->second.root().items();
    if (parts.empty() || !parts[0].is_map() || parts[0].members().empty() || !parts[0].members()[0].second.is_map())
        fail_at({name_, object.line}, "the object has no fields; the file is damaged or cut off");
    return parts[0].members()[0].second;
}

}  // namespace animstep
