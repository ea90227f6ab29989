// The properties of an AnimationTree's resources, with their defaults and the editor's words for them.
#pragma once

#include <animstep/formats/godot/tree_reader.hpp>

namespace animstep::godot {

/// Reads one resource, and spells each property into `words` as it is asked for. `finish` adds the rest as data.
class TreeProperties {
public:
    TreeProperties(const Section& resource, const OpenResource& open, Settings& words)
        : resource_(&resource), open_(&open), words_(&words) {}

    [[nodiscard]] const Section& resource() const { return *resource_; }

    /// For what the caller spells itself, or has no effect. Null if it is omitted.
    Variant take(const std::string& name);

    bool flag(const std::string& name, bool usual);
    double number(const std::string& name, double usual, std::string_view unit = "");
    std::string text(const std::string& name);

    /// One that a later Godot added is spelt as its number, and plays as the usual one.
    std::size_t choice(const std::string& name, std::size_t usual, std::initializer_list<std::string_view> choices);

    /// The X of each property `prefix` X `suffix`.
    [[nodiscard]] std::vector<std::string> names_between(std::string_view prefix, std::string_view suffix) const;

    void finish();

private:
    const Section* resource_;
    const OpenResource* open_;
    Settings* words_;
    std::set<std::string, std::less<>> taken_;
};

// What one resource says of how it plays, which needs nothing else of the tree.
void read_animation(TreeProperties& from, MachineNode& node);
void read_one_shot(TreeProperties& from, MachineNode& node);
void read_switching(TreeProperties& from, Transition& transition);

/// Each path is a field, so that a change names the one that came or went.
void read_filter(TreeProperties& from, MachineNode& node);

/// Throws Error unless it is finite.
[[nodiscard]] double tree_number(const Variant& value, const ResourceFile& file, std::string_view name);

}  // namespace animstep::godot
