#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/godot/binary_value.hpp>
#include <animstep/io/encoding.hpp>
#include <bit>
#include <charconv>

namespace animstep::godot {
namespace {

/// A kind of value that is only numbers.
struct NumberLayout {
    std::uint32_t tag = 0;
    char form = 'r';  // i and l are whole numbers of 4 and 8 bytes, f and d reals, and r the engine's own real
    std::uint32_t lanes = 1;
    std::string_view name;
    std::string_view in_godot3 = name;

    [[nodiscard]] bool is_array() const { return name.starts_with("Packed"); }
};

constexpr std::array<NumberLayout, 29> number_layouts{{{3, 'i'},
                                                       {4, 'r'},
                                                       {10, 'r', 2, "Vector2"},
                                                       {11, 'r', 4, "Rect2"},
                                                       {12, 'r', 3, "Vector3"},
                                                       {13, 'r', 4, "Plane"},
                                                       {14, 'r', 4, "Quaternion", "Quat"},
                                                       {15, 'r', 6, "AABB"},
                                                       {16, 'r', 9, "Basis"},
                                                       {17, 'r', 12, "Transform3D", "Transform"},
                                                       {18, 'r', 6, "Transform2D"},
                                                       {20, 'f', 4, "Color"},
                                                       {23, 'i', 1, "RID"},
                                                       {32, 'i', 1, "PackedInt32Array", "PoolIntArray"},
                                                       {33, 'f', 1, "PackedFloat32Array", "PoolRealArray"},
                                                       {35, 'r', 3, "PackedVector3Array", "PoolVector3Array"},
                                                       {36, 'f', 4, "PackedColorArray", "PoolColorArray"},
                                                       {37, 'r', 2, "PackedVector2Array", "PoolVector2Array"},
                                                       {40, 'l'},
                                                       {41, 'd'},
                                                       {45, 'i', 2, "Vector2i"},
                                                       {46, 'i', 4, "Rect2i"},
                                                       {47, 'i', 3, "Vector3i"},
                                                       {48, 'l', 1, "PackedInt64Array"},
                                                       {49, 'd', 1, "PackedFloat64Array"},
                                                       {50, 'r', 4, "Vector4"},
                                                       {51, 'i', 4, "Vector4i"},
                                                       {52, 'r', 16, "Projection"},
                                                       {53, 'r', 4, "PackedVector4Array"}}};

enum BinaryTag : std::uint8_t {
    tag_null = 1,
    tag_boolean = 2,
    tag_string = 5,
    tag_node_path = 22,
    tag_object = 24,
    tag_bytes = 31,
    tag_strings = 34,
    tag_callable = 42,
    tag_signal = 43,
    tag_string_name = 44,
};

/// So that a small file can't name one huge string a million times.
constexpr std::size_t longest_binary_name = 1024;

Variant string_value(std::string text) { return {.type = Variant::Type::string, .text = std::move(text)}; }

Variant call_with(std::string name, std::string argument) {
    return {.type = Variant::Type::call, .text = std::move(name), .items = {string_value(std::move(argument))}};
}

/// The decimal that a text file would have, so that the two forms give one clip.
double as_printed(float number) {
    std::array<char, 32> digits{};
    double wide = number;
    std::from_chars(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr, wide);
    return wide;
}

}  // namespace

void BinaryReader::refuse(std::string_view what) const {
    fail_at({file_->name}, "this binary resource {}; it is damaged or cut off, so restore it", what);
}

std::string_view BinaryReader::take(std::uint64_t count) {
    if (count > bytes_->size()) refuse("stops short");
    const std::string_view taken = bytes_->substr(0, count);
    bytes_->remove_prefix(count);
    return taken;
}

std::uint64_t BinaryReader::whole(std::size_t size) {
    const std::string_view digits = take(size);
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < size; ++i) number |= std::uint64_t{static_cast<unsigned char>(digits[i])} << (8 * i);
    return number;
}

std::uint32_t BinaryReader::count(std::size_t least_bytes) {
    const std::uint32_t number = word() & 0x7FFFFFFFU;  // the top bit once meant "shared"
    if (number > bytes_->size() / least_bytes) refuse("lists more than it holds");
    return number;
}

std::string BinaryReader::text_of(std::uint32_t size) {
    const std::string_view letters = take(size);
    return valid_utf8(std::string(letters.substr(0, letters.find('\0'))));
}

std::string BinaryReader::name() {
    const std::uint32_t id = word();
    if (id >> 31 != 0) return text_of(id & 0x7FFFFFFFU);
    const std::vector<std::string>& strings = file_->binary->strings;
    if (id >= strings.size() || strings[id].size() > longest_binary_name) refuse("uses a name that it doesn't have");
    return strings[id];
}

Property BinaryReader::property() {
    const std::string_view start = *bytes_;
    read(0, false);
    return {file_, start.substr(0, start.size() - bytes_->size())};
}

Variant BinaryReader::number(char form) {
    if (form == 'f') return {.type = Variant::Type::real, .number = as_printed(std::bit_cast<float>(word()))};
    if (form == 'd') return {.type = Variant::Type::real, .number = std::bit_cast<double>(whole(8))};
    const std::int64_t signed_number =
        form == 'i' ? std::bit_cast<std::int32_t>(word()) : std::bit_cast<std::int64_t>(whole(8));
    return {Variant::Type::integer, 0, static_cast<double>(signed_number), std::to_string(signed_number)};
}

Variant BinaryReader::node_path() {
    const std::uint64_t nodes = whole(2);
    const std::uint64_t marked = whole(2);
    const std::uint64_t properties = (marked & 0x7FFFU) + (file_->binary->version < 3 ? 1 : 0);
    std::string path = marked >> 15 != 0 ? "/" : "";
    for (std::uint64_t i = 0; i < nodes + properties; ++i) {
        const std::string part = name();
        if (!part.empty()) path += (i >= nodes ? ":" : i > 0 ? "/" : "") + part;
        if (path.size() > 4 * longest_binary_name) refuse("has a node path with no end");
    }
    return call_with("NodePath", std::move(path));
}

Variant BinaryReader::object() {
    const std::uint32_t kind = word();
    if (kind == 0) return {};
    if (kind != 2 && kind != 3) refuse("refers to a resource in an unknown way");
    return call_with(kind == 2 ? "SubResource" : "ExtResource", std::to_string(word()));
}

Variant BinaryReader::read(std::size_t depth, bool keeps) {
    using Type = Variant::Type;
    if (depth > limits::nesting) fail_at({file_->name}, "values nest deeper than the limit of {}", limits::nesting);
    const std::uint32_t tag = word();
    switch (tag) {
        case tag_null:
        case tag_callable:
        case tag_signal:
            return {};
        case tag_boolean:
            return {.type = Type::boolean, .number = word() != 0 ? 1.0 : 0.0};
        case tag_string:
        case tag_string_name:
            return string_value(text());
        case tag_node_path:
            return node_path();
        case tag_object:
            return object();
        case tag_bytes: {
            const std::string_view bytes = take(word());
            take((4 - bytes.size() % 4) % 4);
            return keeps ? call_with("PackedByteArray", fingerprint(bytes)) : Variant{};
        }
        case tag_strings: {
            Variant list{.type = Type::call, .text = file_->godot3 ? "PoolStringArray" : "PackedStringArray"};
            for (std::uint32_t left = count(4); left > 0; --left) list.items.push_back(string_value(text()));
            return list;
        }
        case binary_dictionary:
        case binary_array: {
            Variant list{.type = tag == binary_array ? Type::array : Type::dictionary};
            for (std::uint32_t left = count(4) * (tag == binary_array ? 1 : 2); left > 0; --left) {
                Variant item = read(depth + 1, keeps);
                if (keeps) list.items.push_back(std::move(item));
            }
            return list;
        }
        default:
            break;
    }
    const auto* const layout = std::ranges::find(number_layouts, tag, &NumberLayout::tag);
    if (layout == number_layouts.end()) refuse(fmt::format("has a value of the unknown type {}", tag));
    const char form = layout->form != 'r' ? layout->form : file_->binary->has_doubles ? 'd' : 'f';
    if (layout->name.empty()) return number(form);
    const std::size_t size = form == 'd' || form == 'l' ? 8 : 4;
    const std::size_t numbers = std::size_t{layout->lanes} * (layout->is_array() ? count(size * layout->lanes) : 1);
    Variant list{.type = Type::call, .text = std::string(file_->godot3 ? layout->in_godot3 : layout->name)};
    if (!keeps) take(numbers * size);
    for (std::size_t i = 0; keeps && i < numbers; ++i) list.items.push_back(number(form));
    return list;
}

}  // namespace animstep::godot
