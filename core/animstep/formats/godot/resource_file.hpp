// The sections of a .tscn or .tres file, and the other files that they refer to.
#pragma once

#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/godot/variant.hpp>
#include <animstep/formats/readers.hpp>
#include <deque>
#include <map>

namespace animstep::godot {

struct ResourceFile;

/// Parsed only when it is wanted, since meshes and tile maps are most of a scene.
struct Property {
    const ResourceFile* file = nullptr;
    std::string_view text;
    std::uint32_t line = 0;

    [[nodiscard]] Location where() const;
    [[nodiscard]] Variant value() const;
};
using Properties = std::map<std::string, Property, std::less<>>;

/// Null if it is missing.
[[nodiscard]] Variant value_of(const Properties& properties, std::string_view name);

/// `[tag name="value" ...]`, and the lines under it.
struct Section {
    const ResourceFile* file = nullptr;
    std::string tag;
    std::uint32_t line = 0;
    std::map<std::string, Variant, std::less<>> attributes;
    Properties properties;

    /// "" if it is missing.
    [[nodiscard]] std::string attribute(std::string_view name) const;
    [[nodiscard]] std::string type() const;
    [[nodiscard]] Location where() const;
};

struct ResourceFile {
    std::string name;
    std::string text;
    bool godot3 = false;
    std::deque<Section> sections;                 ///< the header first
    std::map<std::string, const Section*> subs;   ///< by id
    std::map<std::string, const Section*> exts;   ///< by id
    std::map<std::string, const Section*> nodes;  ///< by path; the root's is ""
    const Section* resource = nullptr;            ///< what a .tres is
};

[[nodiscard]] bool is_binary_resource(std::string_view bytes);

/// What an `ExtResource` leads to: a text file, or else why not, in words that follow its path.
struct Opened {
    const ResourceFile* file = nullptr;
    std::string path;  ///< as written
    std::string problem;
    bool missing = false;
    DataLeaves content;  ///< of a file that isn't text: a model's rest pose, or else a hash
};

/// Its file's name and content, but not its folder.
void add_unread_file(const Opened& opened, DataBuilder& data);

/// Owns the file being read and those that it needs.
class ResourceFiles {
public:
    ResourceFiles(std::string bytes, const Reading& reading);

    [[nodiscard]] const ResourceFile& main() const { return files_.front(); }

    /// The `[sub_resource]` or `[ext_resource]` that a value in `file` names.
    [[nodiscard]] static const Section& declaration(const Variant& reference, const ResourceFile& file);

    [[nodiscard]] const Opened& open(const Section& ext_resource);

    /// A value as text that is the same however Godot numbers its resources and prints its floats.
    [[nodiscard]] static std::string spell(const Variant& value, const ResourceFile& file);

private:
    const ResourceFile& parse(std::string bytes, const std::string& name);
    [[nodiscard]] FileReference locate(const std::string& written, const ResourceFile& from) const;

    const Reading* reading_;
    Path root_;  // the folder with project.godot, if there is one
    std::deque<ResourceFile> files_;
    std::map<Path, Opened> opened_;
};

}  // namespace animstep::godot
