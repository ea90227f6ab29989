// A model's .import file, and what it makes of the model's clips.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/formats/godot/resource_file.hpp>
#include <animstep/io/source.hpp>

namespace animstep::godot {

struct ImportFile {
    std::shared_ptr<const ResourceFile> file;  ///< null if the model has none
    std::string importer;
    Properties options;
    Variant subresources;  ///< Godot 4's settings for single clips and nodes

    [[nodiscard]] bool is_godot3() const { return options.contains("nodes/storage"); }

    /// A switch is 0 or 1.
    [[nodiscard]] double number(std::string_view option, double otherwise) const;

    /// Of `subresources`: the names of its "animations" or "nodes", each followed by its settings.
    [[nodiscard]] std::span<const Variant> entries(std::string_view kind) const;

    [[nodiscard]] bool imports_clips() const;
};

[[nodiscard]] ImportFile parse_import_file(std::string bytes, const std::string& name);
[[nodiscard]] ImportFile read_import_file(const Path& model, Source& source);

/// A part of a clip that is imported as one more.
struct Slice {
    std::string name;
    double first_frame = 0;
    double last_frame = 0;
    Loop loop = Loop::once;
};

/// Those in use, from one clip's settings.
[[nodiscard]] std::vector<Slice> slices_of(const Variant& settings);

/// Godot 3's, which are all cut from the clip "default".
[[nodiscard]] std::vector<Slice> slices_of(const ImportFile& import);

[[nodiscard]] Loop loop_of(const Variant* mode);

/// Names, loops and slices the clips as Godot does. A static model is left with none.
void import_clips(const ImportFile& import, Asset& model);

/// With `_` for each character that Godot doesn't allow in such a name.
[[nodiscard]] std::string without_marks(std::string name, std::string_view marks);
inline constexpr std::string_view node_marks = R"(.:@/"%)";

/// What is left of a name however a version of Godot cleans it up.
[[nodiscard]] std::string loose_name(std::string_view name);

}  // namespace animstep::godot
