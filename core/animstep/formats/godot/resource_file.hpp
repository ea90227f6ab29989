// One scene or resource as sections of properties, whether it was saved as text or in binary, or is an imported model.
#pragma once

#include <animstep/formats/godot/variant.hpp>
#include <animstep/sequence/sequence.hpp>
#include <deque>
#include <functional>
#include <map>
#include <set>

namespace animstep::godot {

struct ResourceFile;

/// Parsed only when it is wanted, since meshes and tile maps are most of a scene.
struct Property {
    const ResourceFile* file = nullptr;
    std::string_view text;  ///< or bytes, in a binary file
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

/// What the values of a binary file refer to.
struct BinaryTables {
    std::uint32_t version = 0;
    bool has_doubles = false;
    std::vector<std::string> strings;
};

/// What is known of a model besides the scene that Godot makes of it.
struct Model {
    std::optional<std::vector<Sequence>> clips;  ///< with their timing and no tracks; unset if it can't be read
    bool has_clip_names = false;                 ///< whether Godot is sure to call them the same
    bool has_nodes = false;                      ///< whether the scene has them, under the names that Godot gives
    std::set<std::string> names;                 ///< of its nodes and bones, each as a `loose_name`
    DataLeaves content;                          ///< its rest pose, or else a hash

    [[nodiscard]] bool is_still() const { return clips && clips->empty(); }
};

/// It points into itself, so it stays where it is made.
struct ResourceFile {
    std::string name;
    std::string text;
    bool godot3 = false;
    std::deque<Section> sections;                 ///< the header first
    std::map<std::string, const Section*> subs;   ///< by id
    std::map<std::string, const Section*> exts;   ///< by id
    std::map<std::string, const Section*> nodes;  ///< by path; the root's is ""
    const Section* resource = nullptr;            ///< what a .tres is
    std::optional<BinaryTables> binary;
    std::optional<Model> model;
};

/// Throws Error for a file that is damaged, or is not Godot's.
[[nodiscard]] std::shared_ptr<ResourceFile> parse_resource(std::string bytes, const std::string& name);

/// A file of settings such as `.import`, whose sections have no attributes.
[[nodiscard]] std::shared_ptr<const ResourceFile> parse_settings(std::string bytes, const std::string& name);

/// The `[sub_resource]` or `[ext_resource]` that a value in `file` names.
[[nodiscard]] const Section& declaration(const Variant& reference, const ResourceFile& file);

[[nodiscard]] inline bool is_resource(const Variant& value) {
    return value.is_call("SubResource") || value.is_call("ExtResource");
}

/// Gives a declared resource a name, or leaves it to be spelled out.
using ResourceNamer = std::function<std::optional<std::string>(const Section& declared)>;

/// A value as text that is the same however Godot numbers its resources and prints its floats. Within a longer text,
/// a name from `namer` stands in <>.
[[nodiscard]] std::string spell(const Variant& value, const ResourceFile& file, const ResourceNamer& namer = {});

}  // namespace animstep::godot
