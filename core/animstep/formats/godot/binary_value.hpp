// Values as Godot's binary files hold them.
#pragma once

#include <animstep/formats/godot/resource_file.hpp>

namespace animstep::godot {

/// Takes things off the front of `bytes`, which are part of `file`. Each function throws Error if they run out.
class BinaryReader {
public:
    BinaryReader(std::string_view& bytes, const ResourceFile& file) : bytes_(&bytes), file_(&file) {}

    std::string_view take(std::uint64_t count);
    std::uint64_t whole(std::size_t size);
    std::uint32_t word() { return static_cast<std::uint32_t>(whole(4)); }

    /// A number of things, each of which takes at least `least_bytes` of what is left.
    std::uint32_t count(std::size_t least_bytes);

    std::string text() { return text_of(word()); }

    /// One of the file's table, or one that is written out.
    std::string name();

    /// As the text form would have it, but for an array of bytes, which becomes its hash.
    Variant value() { return read(0, true); }

    /// A value, to be parsed when it is wanted.
    Property property();

    [[noreturn]] void refuse(std::string_view what) const;

private:
    std::string text_of(std::uint32_t size);
    Variant read(std::size_t depth, bool keeps);
    Variant number(char form);
    Variant node_path();
    Variant object();

    std::string_view* bytes_;
    const ResourceFile* file_;
};

inline constexpr std::uint32_t binary_dictionary = 26;
inline constexpr std::uint32_t binary_array = 30;

}  // namespace animstep::godot
