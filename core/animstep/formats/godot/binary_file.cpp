#include <zstd.h>

#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/binary_file.hpp>
#include <animstep/formats/godot/binary_value.hpp>

namespace animstep::godot {
namespace {

constexpr std::uint32_t has_named_ids = 1;
constexpr std::uint32_t has_uids = 2;
constexpr std::uint32_t has_double_reals = 4;
constexpr std::uint32_t has_script_class = 8;

/// At least the first `wanted` bytes of a compressed file, which is a table of blocks and then the blocks.
std::string unpacked(std::string_view bytes, const ResourceFile& file, std::size_t wanted) {
    constexpr std::uint32_t zstd_mode = 2;  // the only one that Godot saves resources with
    BinaryReader reader(bytes, file);
    reader.take(4);
    if (reader.word() != zstd_mode) reader.refuse("is compressed in an unknown way");
    const std::size_t block = reader.word();
    const std::size_t total = reader.word();
    if (total > limits::text_bytes)
        fail_at({file.name}, "the file unpacks to more than the limit of {} MiB", limits::text_bytes >> 20);
    if (block == 0 || block > limits::line_bytes) reader.refuse("has blocks of an impossible size");
    std::string_view table = reader.take(4 * (total / block + 1));
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    std::string plain;
    while (plain.size() < std::min(total, wanted)) {
        const std::string_view packed = reader.take(BinaryReader(table, file).word());
        const std::size_t size = std::min(block, total - plain.size());
        plain.resize(plain.size() + size);
        if (ZSTD_decompressDCtx(context.get(), &plain[plain.size() - size], size, packed.data(), packed.size()) != size)
            reader.refuse("has a block that doesn't unpack");
    }
    return plain;
}

/// Godot writes one in base 34, with neither z nor 9.
std::string uid_text(std::uint64_t id) {
    if (id >> 63 != 0) return "";
    std::string digits;
    for (; id != 0 || digits.empty(); id /= 34) digits.insert(0, 1, "abcdefghijklmnopqrstuvwxy012345678"[id % 34]);
    return "uid://" + digits;
}

void set_text(Section& section, const char* name, std::string text) {
    section.attributes[name] = {.type = Variant::Type::string, .text = std::move(text)};
}

/// Makes sections of a PackedScene, which is tables of names and values, and a run of numbers for each node.
class BundleScanner {
public:
    BundleScanner(const Section& scene, ResourceFile& file) : file_(&file), reader_(rest_, file) {
        const auto bundle = scene.properties.find("_bundled");
        if (bundle != scene.properties.end()) rest_ = bundle->second.text;
        if (reader_.word() != binary_dictionary) reader_.refuse("has no nodes");
        for (std::uint32_t left = reader_.count(8); left > 0; --left) {
            const std::string key = reader_.value().name();
            parts_[key] = reader_.property();
        }
        names_ = value_of(parts_, "names").items;
        paths_ = value_of(parts_, "node_paths").items;
        rest_ = parts_["variants"].text;
        if (reader_.word() != binary_array) reader_.refuse("has no values");
        for (std::uint32_t left = reader_.count(4); left > 0; --left) values_.push_back(reader_.property());
        rest_ = parts_["nodes"].text;
        reader_.take(8);  // the array's type and length
    }

    void run() {
        while (!rest_.empty()) read_node();
    }

private:
    static constexpr std::uint32_t none = 0xFFFFFFFF;
    static constexpr std::uint32_t from_instance = 0x7FFFFFFF;
    static constexpr std::uint32_t flag = 1U << 30;  // a parent's id is a path; an instance is a placeholder
    static constexpr std::uint32_t without_flags = (1U << 24) - 1;
    static constexpr std::uint32_t without_index = (1U << 18) - 1;

    template <class Item>
    const Item& item(const std::vector<Item>& table, std::uint32_t index) const {
        if (index >= table.size()) reader_.refuse("has a node that refers to nothing");
        return table[index];
    }

    [[nodiscard]] std::string name_at(std::uint32_t index) const { return bounded(item(names_, index).text); }

    [[nodiscard]] std::string bounded(const std::string& name) const {
        if (name.size() > 4096) reader_.refuse("has a node path with no end");
        return name;
    }

    void read_node() {
        if (made_.size() >= limits::entities)
            fail_at({file_->name}, "there are more nodes than the limit of {}", limits::entities);
        Section& node = file_->sections.emplace_back(Section{.file = file_, .tag = "node"});
        const std::uint32_t parent = reader_.word();
        reader_.word();  // its owner
        if (const std::uint32_t type = reader_.word(); type != from_instance) set_text(node, "type", name_at(type));
        const std::string name = name_at(reader_.word() & without_index);
        set_text(node, "name", name);
        if (const std::uint32_t scene = reader_.word(); scene != none) {
            node.attributes[(scene & flag) != 0 ? "instance_placeholder" : "instance"] =
                item(values_, scene & without_flags).value();
        }
        for (std::uint32_t left = reader_.count(8); left > 0; --left) {
            const std::string property = name_at(reader_.word() & without_flags);
            node.properties[property] = item(values_, reader_.word());
        }
        reader_.take(std::uint64_t{4} * reader_.count(4));  // its groups

        if (parent == none || parent == from_instance) {
            const Variant base = value_of(parts_, "base_scene");
            if (base.is_number() && base.number >= 0 && base.number < without_flags)
                node.attributes["instance"] = item(values_, static_cast<std::uint32_t>(base.number)).value();
            made_.emplace_back(".");
            return;
        }
        std::string above = (parent & flag) != 0 ? item(paths_, parent & without_flags).name() : item(made_, parent);
        if (above.starts_with("./")) above.erase(0, 2);
        made_.push_back(bounded(above == "." ? name : above + "/" + name));
        set_text(node, "parent", std::move(above));
    }

    ResourceFile* file_;
    std::string_view rest_;
    BinaryReader reader_;
    Properties parts_;
    std::vector<Variant> names_;
    std::vector<Variant> paths_;
    std::vector<Property> values_;
    std::vector<std::string> made_;  // each node's path
};

class BinaryScanner {
public:
    /// Reads as far as the uid.
    BinaryScanner(std::string_view bytes, ResourceFile& file, std::size_t wanted) : file_(&file), reader_(rest_, file) {
        const bool compressed = bytes.starts_with("RSCC");
        if (compressed) file.text = unpacked(bytes, file, wanted);
        rest_ = compressed ? std::string_view(file.text) : bytes.substr(4);
        if (reader_.word() != 0) fail_at({file.name}, "this binary resource is big-endian; save it as .tres or .tscn");
        reader_.word();
        const std::uint32_t major = reader_.word();
        if (major < 3) fail_at({file.name}, "this file is from Godot 2; open and save it in Godot 3 or 4");
        file.godot3 = major == 3;
        reader_.word();
        file.binary = BinaryTables{.version = reader_.word()};
        heading.type = reader_.text();
        reader_.whole(8);
        flags_ = reader_.word();
        const std::uint64_t uid = reader_.whole(8);
        if ((flags_ & has_uids) != 0) heading.uid = uid_text(uid);
        file.binary->has_doubles = (flags_ & has_double_reals) != 0;
    }

    BinaryHeading heading;

    void run() {
        if ((flags_ & has_script_class) != 0) reader_.text();
        reader_.take(44);  // reserved
        for (std::uint32_t left = reader_.count(4); left > 0; --left) file_->binary->strings.push_back(reader_.text());
        const bool is_scene = heading.type == "PackedScene";
        Section& header = add(is_scene ? "gd_scene" : "gd_resource");
        set_text(header, "type", heading.type);
        set_text(header, "uid", heading.uid);
        for (std::uint32_t i = 0, count = reader_.count(8); i < count; ++i) {
            Section& other = add("ext_resource");
            set_text(other, "id", std::to_string(i));
            set_text(other, "type", reader_.text());
            set_text(other, "path", reader_.text());
            if ((flags_ & has_uids) != 0) set_text(other, "uid", uid_text(reader_.whole(8)));
        }
        std::vector<std::pair<std::string, std::uint64_t>> places(reader_.count(12));
        for (auto& [path, offset] : places) {
            path = reader_.text();
            offset = reader_.whole(8);
        }
        if (places.empty()) reader_.refuse("is empty");
        for (std::size_t i = 0; i < places.size(); ++i) {
            const auto& [path, offset] = places[i];
            Section& resource = add(i + 1 < places.size() ? "sub_resource" : is_scene ? "bundle" : "resource");
            // Values name one by its place in the list, or before Godot 4 by the number in "local://7".
            set_text(resource, "id",
                     (flags_ & has_named_ids) != 0 ? std::to_string(i) : path.substr(path.rfind('/') + 1));
            read_resource(offset, resource);
        }
        if (is_scene) BundleScanner(file_->sections.back(), *file_).run();
    }

private:
    Section& add(const char* tag) { return file_->sections.emplace_back(Section{.file = file_, .tag = tag}); }

    void read_resource(std::uint64_t offset, Section& resource) {
        const std::size_t done = file_->text.size() - rest_.size();
        if (offset < done) reader_.refuse("has resources that overlap");
        reader_.take(offset - done);
        set_text(resource, "type", reader_.text());
        for (std::uint32_t left = reader_.count(8); left > 0; --left) {
            const std::string name = reader_.name();
            resource.properties[name] = reader_.property();
        }
    }

    ResourceFile* file_;
    std::string_view rest_;
    BinaryReader reader_;
    std::uint32_t flags_ = 0;
};

}  // namespace

bool is_binary_resource(std::string_view bytes) { return bytes.starts_with("RSRC") || bytes.starts_with("RSCC"); }

BinaryHeading read_binary_heading(std::string_view bytes, const std::string& name) {
    ResourceFile file{name};
    return BinaryScanner(bytes, file, 1024).heading;
}

void scan_binary(ResourceFile& file) { BinaryScanner(file.text, file, limits::text_bytes).run(); }

}  // namespace animstep::godot
