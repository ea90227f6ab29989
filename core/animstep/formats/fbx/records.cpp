#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/records.hpp>
#include <animstep/io/encoding.hpp>
#include <bit>
#include <cmath>

namespace animstep::fbx {
namespace {

/// A few bytes can ask for a curve to repeat for days, so what a file may grow to depends on its size.
std::size_t in_proportion(std::size_t bytes, std::size_t least, std::size_t for_each_byte, std::size_t most) {
    return std::min(most, least + for_each_byte * bytes);
}

}  // namespace

std::size_t width_of(char type) {
    switch (type | 0x20) {
        case 'b':
        case 'c':
        case 'z':
            return 1;
        case 'y':
            return 2;
        case 'i':
        case 'f':
            return 4;
        case 'l':
        case 'd':
            return 8;
        default:
            return 0;
    }
}

std::uint64_t unsigned_in(std::string_view bytes, bool big_endian) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
    return value;
}

std::optional<double> Field::real() const {
    std::optional<double> value;
    if (type == word_field) {
        value = try_number(bytes);
    } else if (type == 'D') {
        value = std::bit_cast<double>(unsigned_in(bytes, big_endian));
    } else if (type == 'F') {
        value = std::bit_cast<float>(static_cast<std::uint32_t>(unsigned_in(bytes, big_endian)));
    } else if (const auto whole = integer()) {
        value = static_cast<double>(*whole);
    }
    return value && std::abs(*value) <= limits::magnitude ? value : std::nullopt;
}

std::optional<std::int64_t> Field::integer() const {
    if (type == word_field) {
        if (const auto whole = try_integer(bytes)) return whole;
    }
    if (type == word_field || type == 'D' || type == 'F') {
        const auto value = real();
        return value ? std::optional(static_cast<std::int64_t>(*value)) : std::nullopt;
    }
    if (is_array() || width_of(type) == 0) return {};
    const std::size_t unused_bits = 64 - 8 * bytes.size();
    return static_cast<std::int64_t>(unsigned_in(bytes, big_endian) << unused_bits) >> unused_bits;
}

std::vector<const Record*> Record::children() const {
    std::vector<const Record*> list;
    for (const Record* each = this + 1; each < this + extent; each += each->extent) list.push_back(each);
    return list;
}

const Record* Record::child(std::string_view wanted) const {
    for (const Record* each = this + 1; each < this + extent; each += each->extent) {
        if (each->name == wanted) return each;
    }
    return nullptr;
}

std::string_view Record::child_text(std::string_view wanted) const {
    const Record* found = child(wanted);
    return found != nullptr ? found->text(0) : std::string_view();
}

void require_version(std::int64_t version) {
    if (version >= 7000 && version < 8000) return;
    fail("this is FBX version {}.{} ({}), and only version 7 is read; export it again as FBX 2011 or later",
         version / 1000, version % 1000 / 100, version);
}

void require_room(const Tree& tree, std::size_t depth) {
    if (depth > limits::nesting) fail("records nest deeper than the limit of {}", limits::nesting);
    if (tree.records.size() + tree.fields.size() > limits::keys)
        fail("there are more records and fields than the limit of {}", limits::keys);
}

void Allowance::spend(std::size_t amount) const {
    if (amount > most_ || spent_.fetch_add(amount, std::memory_order_relaxed) + amount > most_)
        fail("the file asks for more than the limit of {} {} for an FBX of its size; export less at a time", most_,
             what_);
}

File::File(std::string bytes, std::string name)
    : bytes_(std::move(bytes)),
      name_(std::move(name)),
      binary_(bytes_.starts_with(binary_signature.substr(0, 7))),
      numbers_(in_proportion(bytes_.size(), 20'000'000, 1'000, limits::numbers), "numbers"),
      keys_(in_proportion(bytes_.size(), 500'000, 20, limits::keys), "keys") {
    if (!binary_) bytes_ = decode_text(std::move(bytes_), name_);
    tree_ = binary_ ? parse_binary(bytes_) : parse_ascii(bytes_, name_);
    tree_.records[0].extent = static_cast<std::uint32_t>(tree_.records.size());
    const Field* next = tree_.fields.data();
    for (Record& record : tree_.records) {
        record.fields = next;
        next += record.field_count;
    }
}

void File::corrupt(const Record& record, const std::string& problem) const {
    const std::string_view before(bytes_.data(), record.name.data());
    const auto line = static_cast<std::uint32_t>(binary_ ? 0 : std::ranges::count(before, '\n') + 1);
    fail_at({name_, line}, "{}{} {}; the FBX is corrupt, so export it again", printable(record.name),
            binary_ ? fmt::format(" at byte {}", before.size()) : "", problem);
}

double File::real(const Record& record, std::size_t field) const {
    const auto value = field < record.field_count ? record.fields[field].real() : std::nullopt;
    if (!value) corrupt(record, fmt::format("needs a finite number, of at most 1e15, in field {}", field + 1));
    return *value;
}

std::int64_t File::integer(const Record& record, std::size_t field) const {
    const auto value = field < record.field_count ? record.fields[field].integer() : std::nullopt;
    if (!value) corrupt(record, fmt::format("needs a whole number in field {}", field + 1));
    return *value;
}

}  // namespace animstep::fbx
