// The container: a tree of named records with fields, the same for both encodings. Numbers and arrays stay as bytes
// until they are asked for, because most of a file (normals, UVs, textures) seldom is.
#pragma once

#include <animstep/base/fail.hpp>
#include <atomic>
#include <optional>
#include <span>
#include <string_view>

namespace animstep::fbx {

/// Besides these two, a field's type is the binary encoding's letter: upper case for one value, lower for an array.
inline constexpr char word_field = 'W';   ///< an unquoted word or number in ASCII
inline constexpr char words_field = 'w';  ///< an array in ASCII

struct Field {
    std::string_view bytes;
    std::uint32_t count = 0;  ///< that an array claims
    char type = word_field;
    bool deflated = false;
    bool big_endian = false;

    friend bool operator==(const Field&, const Field&) = default;

    [[nodiscard]] bool is_array() const { return type >= 'a'; }

    /// Nothing for a field of another kind, or a number that isn't finite or is past the limit.
    [[nodiscard]] std::optional<double> real() const;
    [[nodiscard]] std::optional<std::int64_t> integer() const;
};

/// Records lie in one array, each followed by its descendants.
struct Record {
    std::string_view name;
    const Field* fields = nullptr;
    std::uint32_t field_count = 0;
    std::uint32_t extent = 1;  ///< itself and its descendants

    /// Empty if there is no such field.
    [[nodiscard]] std::string_view text(std::size_t index) const {
        return index < field_count ? fields[index].bytes : std::string_view();
    }

    [[nodiscard]] std::vector<const Record*> children() const;

    /// The first of that name, or null.
    [[nodiscard]] const Record* child(std::string_view wanted) const;

    /// The first field of that child; empty if there is none.
    [[nodiscard]] std::string_view child_text(std::string_view wanted) const;
};

/// What a parser makes. The first record is the root, and `fields` are in the order of their records.
struct Tree {
    std::vector<Record> records{Record{}};
    std::vector<Field> fields;
    std::int64_t version = 0;
};

inline constexpr std::string_view binary_signature = "Kaydara FBX Binary";

/// Both throw Error for a file that is cut or corrupt, or of another version than 7.
[[nodiscard]] Tree parse_binary(std::string_view bytes);
[[nodiscard]] Tree parse_ascii(std::string_view text, const std::string& file);

/// For the parsers. Both throw Error.
void require_version(std::int64_t version);
void require_room(const Tree& tree, std::size_t depth);

/// Bytes in one number of a binary type; 0 for any other type.
[[nodiscard]] std::size_t width_of(char type);

/// An unsigned number of 1 to 8 bytes.
[[nodiscard]] std::uint64_t unsigned_in(std::string_view bytes, bool big_endian);

/// How much of something a file may still ask for, shared among threads.
class Allowance {
public:
    Allowance(std::size_t most, std::string_view what) : most_(most), what_(what) {}

    /// Throws Error past the limit.
    void spend(std::size_t amount) const;

private:
    std::size_t most_;
    std::string_view what_;
    mutable std::atomic<std::size_t> spent_ = 0;
};

class File {
public:
    File(std::string bytes, std::string name);

    [[nodiscard]] const Record& root() const { return tree_.records[0]; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_binary() const { return binary_; }
    [[nodiscard]] std::size_t size() const { return bytes_.size(); }

    /// Throws Error, with the record's line or byte.
    [[noreturn]] void corrupt(const Record& record, const std::string& problem) const;

    /// These throw Error if the field is missing or of another kind.
    [[nodiscard]] double real(const Record& record, std::size_t field) const;
    [[nodiscard]] std::int64_t integer(const Record& record, std::size_t field) const;

    /// The array in a child of `owner`; empty if there is no such child.
    [[nodiscard]] std::vector<double> reals(const Record& owner, std::string_view child) const;
    [[nodiscard]] std::vector<std::int64_t> integers(const Record& owner, std::string_view child) const;

    /// The same for 32-bit floats of which some are really packed integers.
    [[nodiscard]] std::vector<std::uint32_t> float_bits(const Record& owner, std::string_view child) const;

    [[nodiscard]] const Allowance& numbers() const { return numbers_; }
    [[nodiscard]] const Allowance& keys() const { return keys_; }

private:
    std::string bytes_;
    std::string name_;
    bool binary_;
    Tree tree_;
    Allowance numbers_;
    Allowance keys_;
};

}  // namespace animstep::fbx
