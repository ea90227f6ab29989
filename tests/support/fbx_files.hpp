// Writes FBX files for tests and benchmarks: as text, and from that in the binary encoding.
#pragma once

#include <fmt/format.h>
#include <libdeflate.h>

#include <animstep/formats/fbx/records.hpp>
#include <bit>
#include <map>
#include <memory>

namespace animstep {

/// Of a frame at 30 Hz.
inline constexpr std::int64_t fbx_frame_ticks = 1'539'538'600;

/// One lane's keys, all with the same attributes.
struct FbxKeys {
    std::map<std::int64_t, double> by_frame;
    std::uint32_t flags = 4;  ///< linear
    std::array<float, 4> data{};
    std::string more;  ///< records
};

class FbxText {
public:
    std::string settings = property("TimeMode", "enum", "6");

    static std::string property(std::string_view name, std::string_view type, std::string_view value) {
        return fmt::format("P: \"{}\", \"{}\", \"\", \"A\",{}\n", name, type, value);
    }
    static std::string vector(std::string_view name, std::string_view value) {
        return property(name, "Vector3D", value);
    }

    template <class T>
    static std::string array(std::string_view name, const std::vector<T>& numbers) {
        return fmt::format("{}: *{} {{\na: {}\n}}\n", name, numbers.size(), fmt::join(numbers, ","));
    }

    /// Connected to `parent`, or to that property of it.
    int object(std::string_view type, std::string_view name, std::string_view subtype, int parent,
               std::string_view properties = {}, std::string_view body = {}, std::string_view of_property = {}) {
        const std::string_view kind = type.starts_with("Animation") ? "Anim" : type;
        objects_ += fmt::format("{}: {}, \"{}::{}\", \"{}\" {{\nProperties70: {{\n{}}}\n{}}}\n", type, ++last_id_, kind,
                                name, subtype, properties, body);
        connect(last_id_, parent, of_property);
        return last_id_;
    }

    void connect(int source, int destination, std::string_view to_property = {}) {
        connections_ += to_property.empty()
                            ? fmt::format("C: \"OO\",{},{}\n", source, destination)
                            : fmt::format("C: \"OP\",{},{}, \"{}\"\n", source, destination, to_property);
    }

    int model(std::string_view name, int parent = 0, std::string_view properties = {}) {
        return object("Model", name, "Null", parent, properties);
    }

    /// Later calls add to this take, and to its first layer.
    void take(std::string_view name, std::int64_t first_frame, std::int64_t last_frame) {
        take_ = object("AnimationStack", name, "", 0,
                       property("LocalStart", "KTime", std::to_string(first_frame * fbx_frame_ticks)) +
                           property("LocalStop", "KTime", std::to_string(last_frame * fbx_frame_ticks)));
        layer("");
    }

    int layer(std::string_view properties) { return layer_ = object("AnimationLayer", "layer", "", take_, properties); }

    /// The keys are by channel: "X", "Y", "Z", or the property's own name.
    void animate(int target, std::string_view name, const std::map<std::string, FbxKeys>& channels) {
        const int node = object("AnimationCurveNode", "", "", layer_);
        connect(node, target, name);
        for (const auto& [channel, keys] : channels) {
            std::vector<std::int64_t> ticks;
            std::vector<float> values;
            for (const auto& [frame, value] : keys.by_frame) {
                ticks.push_back(frame * fbx_frame_ticks);
                values.push_back(static_cast<float>(value));
            }
            const auto bits = std::bit_cast<std::array<std::int32_t, 4>>(keys.data);
            object("AnimationCurve", "", "", node, {},
                   array("KeyTime", ticks) + array("KeyValueFloat", values) +
                       array("KeyAttrFlags", std::vector{keys.flags}) +
                       array("KeyAttrDataFloat", std::vector(bits.begin(), bits.end())) +
                       array("KeyAttrRefCount", std::vector{ticks.size()}) + keys.more,
                   "d|" + channel);
        }
    }

    [[nodiscard]] std::string text() const {
        return fmt::format(
            "; FBX 7.5.0 project file\nFBXHeaderExtension: {{\nFBXHeaderVersion: 1003\nFBXVersion: 7500\n}}\n"
            "GlobalSettings: {{\nProperties70: {{\n{}}}\n}}\nObjects: {{\n{}}}\nConnections: {{\n{}}}\n",
            settings, objects_, connections_);
    }

private:
    std::string objects_;
    std::string connections_;
    int last_id_ = 0;
    int take_ = 0;
    int layer_ = 0;
};

struct FbxEncoding {
    int version = 7500;
    bool deflates = true;
    bool big_endian = false;
};

class FbxEncoder {
public:
    FbxEncoder(const std::string& text, FbxEncoding encoding) : file_(text, "text.fbx"), encoding_(encoding) {}

    std::string bytes() {
        std::string out("Kaydara FBX Binary  \0\x1A", 22);
        out += number(encoding_.big_endian ? 1 : 0, 1) + number(encoding_.version, 4);
        put_children(file_.root(), out);
        return out;
    }

private:
    [[nodiscard]] std::string number(std::uint64_t value, int width) const {
        std::string out;
        for (int i = 0; i < width; ++i)
            out += static_cast<char>(value >> 8 * (encoding_.big_endian ? width - 1 - i : i));
        return out;
    }

    [[nodiscard]] std::string array(const fbx::Record& owner, std::string_view name) const {
        const bool whole =
            name == "Indexes" || name == "PolygonVertexIndex" || name == "KeyAttrFlags" || name == "KeyAttrRefCount";
        const char type = name == "KeyTime" ? 'l' : whole ? 'i' : name.starts_with("Key") ? 'f' : 'd';
        const int width = type == 'l' || type == 'd' ? 8 : 4;
        std::string data;
        if (whole || type == 'l' || name == "KeyAttrDataFloat") {
            for (const std::int64_t each : file_.integers(owner, name)) data += number(each, width);
        } else {
            for (const double each : file_.reals(owner, name))
                data += number(type == 'd' ? std::bit_cast<std::uint64_t>(each)
                                           : std::bit_cast<std::uint32_t>(static_cast<float>(each)),
                               width);
        }
        const std::size_t count = data.size() / width;
        if (encoding_.deflates) {
            std::string packed(libdeflate_zlib_compress_bound(deflater_.get(), data.size()), '\0');
            packed.resize(
                libdeflate_zlib_compress(deflater_.get(), data.data(), data.size(), packed.data(), packed.size()));
            data = packed;
        }
        return type + number(count, 4) + number(encoding_.deflates ? 1 : 0, 4) + number(data.size(), 4) + data;
    }

    [[nodiscard]] std::string field(const fbx::Record& owner, const fbx::Record& record, std::size_t index) const {
        const fbx::Field& each = record.fields[index];
        if (each.is_array()) return array(owner, record.name);
        if (each.type == 'S') {
            std::string text(each.bytes);
            if (const std::size_t mark = text.find("::"); mark != std::string::npos)
                text = text.substr(mark + 2) + std::string("\0\1", 2) + text.substr(0, mark);
            return 'S' + number(text.size(), 4) + text;
        }
        if (!each.integer()) return 'C' + std::string(each.bytes);
        const std::string_view type = record.name == "P" ? record.text(1) : "int";
        if (type == "KTime" || record.name == "C" || owner.name == "Objects")
            return 'L' + number(file_.integer(record, index), 8);
        if (type == "int" || type == "enum" || type == "bool") return 'I' + number(file_.integer(record, index), 4);
        return 'D' + number(std::bit_cast<std::uint64_t>(file_.real(record, index)), 8);
    }

    void put_children(const fbx::Record& owner, std::string& out) const {
        const int width = encoding_.version >= 7500 ? 8 : 4;
        for (const fbx::Record* record : owner.children()) {
            std::string fields;
            for (std::size_t i = 0; i < record->field_count; ++i) fields += field(owner, *record, i);
            const std::size_t start = out.size();
            out += number(0, width) + number(record->field_count, width) + number(fields.size(), width) +
                   number(record->name.size(), 1);
            out.append(record->name).append(fields);
            if (record->extent > 1 || record->field_count == 0) put_children(*record, out);
            out.replace(start, width, number(out.size(), width));
        }
        out.append(3 * width + 1, '\0');
    }

    fbx::File file_;
    FbxEncoding encoding_;
    std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> deflater_{libdeflate_alloc_compressor(6),
                                                                                       libdeflate_free_compressor};
};

inline std::string binary_fbx(const std::string& text, FbxEncoding encoding = {}) {
    return FbxEncoder(text, encoding).bytes();
}

}  // namespace animstep
