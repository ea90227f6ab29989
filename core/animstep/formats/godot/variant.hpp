// A value as Godot's text files write it.
#pragma once

#include <animstep/base/error.hpp>
#include <string_view>

namespace animstep::godot {

struct Variant {
    enum class Type : std::uint8_t { null, boolean, integer, real, string, array, dictionary, call };

    Type type = Type::null;
    std::uint32_t line = 0;
    double number = 0;           ///< a boolean is 0 or 1
    std::string text;            ///< a string, an integer's digits, or what is called: "Vector2"
    std::vector<Variant> items;  ///< a dictionary's keys and values alternate

    [[nodiscard]] bool is_number() const { return type == Type::integer || type == Type::real; }
    [[nodiscard]] bool is_call(std::string_view name) const { return type == Type::call && text == name; }

    /// In a dictionary; null if it isn't there.
    [[nodiscard]] const Variant* find(std::string_view key) const;

    /// A string, or the one in `NodePath("...")` or `ExtResource("...")`, where Godot 3 has an integer. Otherwise "".
    [[nodiscard]] std::string name() const;
};

/// Reads the value that `text` starts with, and takes it off. `where` is where the text starts.
[[nodiscard]] Variant take_variant(std::string_view& text, const Location& where);

}  // namespace animstep::godot
