// What a GDScript declares, as far as tracks can name it.
#pragma once

#include <set>
#include <string>

namespace animstep::godot {

struct Script {
    std::string text;
    bool is_gdscript = false;  ///< of any other, only the text is known
    std::string class_name;
    std::string base;  ///< a class, or a path if `base_is_path`; "" if it extends nothing
    bool base_is_path = false;
    std::set<std::string> variables;
    std::set<std::string> methods;
};

[[nodiscard]] Script parse_gdscript(std::string text);

/// Whether all of a class's properties and methods are among those below.
[[nodiscard]] bool is_known_class(std::string_view type);

/// Whether any of the known classes has it, in Godot 3 or 4. These err towards yes.
[[nodiscard]] bool is_engine_property(std::string_view name);
[[nodiscard]] bool is_engine_method(std::string_view name);

}  // namespace animstep::godot
