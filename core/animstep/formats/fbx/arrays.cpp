#include <libdeflate.h>

#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/records.hpp>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <memory>

namespace animstep::fbx {
namespace {

std::string inflated(const File& file, const Record& record, const Field& field) {
    thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::string bytes(field.count * width_of(field.type), '\0');
    if (libdeflate_zlib_decompress(inflater.get(), field.bytes.data(), field.bytes.size(), bytes.data(), bytes.size(),
                                   nullptr) != LIBDEFLATE_SUCCESS)
        file.corrupt(record, "doesn't inflate to its stated size and checksum");
    return bytes;
}

template <class Stored, class T>
std::vector<T> widened(const File& file, const Record& record, const Field& field) {
    const std::string storage = field.deflated ? inflated(file, record, field) : std::string();
    const char* bytes = field.deflated ? storage.data() : field.bytes.data();
    const bool swaps = field.big_endian != (std::endian::native == std::endian::big);
    std::vector<T> numbers(field.count);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        std::array<char, sizeof(Stored)> one{};
        std::memcpy(one.data(), bytes + i * sizeof(Stored), sizeof(Stored));
        if (swaps) std::ranges::reverse(one);
        numbers[i] = static_cast<T>(std::bit_cast<Stored>(one));
    }
    return numbers;
}

template <class T>
std::from_chars_result parse_word(const char* first, const char* last, T& number) {
    return std::from_chars(first, last, number);
}

/// From version 7.2 the SDK prints these floats' bits as integers. Before it, and in other writers, they are floats.
std::from_chars_result parse_word(const char* first, const char* last, std::uint32_t& bits, bool as_integers) {
    float real = 0;
    std::int64_t whole = 0;
    const std::from_chars_result as_whole = std::from_chars(first, last, whole);
    const std::from_chars_result as_real = std::from_chars(first, last, real);
    const bool is_whole = as_integers && as_whole.ptr == as_real.ptr;
    bits = is_whole ? static_cast<std::uint32_t>(whole) : std::bit_cast<std::uint32_t>(real);
    return is_whole ? as_whole : as_real;
}

template <class T, class... Style>
std::vector<T> parsed(const File& file, const Record& record, const Field& field, Style... style) {
    std::vector<T> numbers;
    numbers.reserve(std::min<std::size_t>(field.count, field.bytes.size()));
    const char* const end = field.bytes.data() + field.bytes.size();
    for (const char* at = field.bytes.data(); at < end && numbers.size() <= field.count;) {
        if (*at == ',' || *at == '+' || is_space(*at)) {
            ++at;
        } else if (*at == ';') {
            at = std::find_if(at, end, [](char c) { return c == '\n' || c == '\r'; });
        } else {
            const auto [next, error] = parse_word(at, end, numbers.emplace_back(), style...);
            if (error != std::errc() || (next < end && *next != ',' && *next != ';' && !is_space(*next)))
                file.corrupt(record,
                             fmt::format("has {} where a number belongs", quote(trim({at, std::find(at, end, ',')}))));
            at = next;
        }
    }
    if (numbers.size() != field.count)
        file.corrupt(record, fmt::format("doesn't have the {} that it claims", counted(field.count, "number")));
    return numbers;
}

/// Null for an array that is missing or has nothing in it.
const Field* array_in(const File& file, const Record* record) {
    if (record == nullptr || record->field_count == 0) return nullptr;
    if (!record->fields[0].is_array()) file.corrupt(*record, "is not an array");
    file.numbers().spend(record->fields[0].count);
    return record->fields[0].count == 0 && record->fields[0].type != words_field ? nullptr : record->fields;
}

template <class T>
std::vector<T> whole_numbers(const File& file, const Record& record, const Field& field) {
    if (field.type == words_field) return parsed<T>(file, record, field);
    if (field.type == 'l') return widened<std::int64_t, T>(file, record, field);
    if (width_of(field.type) == 1) return widened<std::uint8_t, T>(file, record, field);
    if (field.type != 'i') file.corrupt(record, "holds the wrong type of number");
    return widened<std::int32_t, T>(file, record, field);
}

}  // namespace

std::vector<double> File::reals(const Record& owner, std::string_view child) const {
    const Record* record = owner.child(child);
    const Field* field = array_in(*this, record);
    if (field == nullptr) return {};
    std::vector<double> numbers = field->type == 'd'   ? widened<double, double>(*this, *record, *field)
                                  : field->type == 'f' ? widened<float, double>(*this, *record, *field)
                                                       : whole_numbers<double>(*this, *record, *field);
    if (!std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= limits::magnitude; }))
        corrupt(*record, "has a number that isn't finite, or is over 1e15");
    return numbers;
}

std::vector<std::int64_t> File::integers(const Record& owner, std::string_view child) const {
    const Record* record = owner.child(child);
    const Field* field = array_in(*this, record);
    return field == nullptr ? std::vector<std::int64_t>() : whole_numbers<std::int64_t>(*this, *record, *field);
}

std::vector<std::uint32_t> File::float_bits(const Record& owner, std::string_view child) const {
    const Record* record = owner.child(child);
    const Field* field = array_in(*this, record);
    if (field == nullptr) return {};
    if (field->type == words_field) return parsed<std::uint32_t>(*this, *record, *field, tree_.version >= 7200);
    if (width_of(field->type) != sizeof(float)) corrupt(*record, "holds the wrong type of number");
    return widened<std::uint32_t, std::uint32_t>(*this, *record, *field);
}

}  // namespace animstep::fbx
