#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/formats/sequence_file/packed_keys.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/sequence/well_formed.hpp>
#include <bit>
#include <cmath>

namespace animstep {
namespace {

// Each column of numbers is stored a byte at a time, lowest first, so that the bytes which seldom change lie together.
// The columns are the steps between times, the styles, and for each lane the values, the in-tangents and the
// out-tangents. A value or in-tangent is XORed with the one before, and an out-tangent with its key's in-tangent.

constexpr std::size_t bytes_a_key = 9;
constexpr std::size_t bytes_a_lane = 12;
constexpr std::uint64_t teleport_bit = 4;

void append_column(std::string& bytes, std::span<const std::uint64_t> column, std::size_t width) {
    for (std::size_t byte = 0; byte < width; ++byte) {
        for (const std::uint64_t number : column) bytes += static_cast<char>(number >> 8 * byte);
    }
}

/// Takes it off the start of `bytes`.
std::vector<std::uint64_t> take_column(std::string_view& bytes, std::size_t count, std::size_t width) {
    std::vector<std::uint64_t> column(count);
    for (std::size_t byte = 0; byte < width; ++byte) {
        for (std::size_t i = 0; i < count; ++i)
            column[i] |= std::uint64_t{static_cast<unsigned char>(bytes[byte * count + i])} << 8 * byte;
    }
    bytes.remove_prefix(count * width);
    return column;
}

/// The bits that a number of one of the three arrays is XORed with.
std::uint32_t predicted(const Track& track, const std::vector<float>& array, std::size_t at) {
    return std::bit_cast<std::uint32_t>(&array == &track.out_tangents ? track.in_tangents[at]
                                        : at >= track.lanes           ? array[at - track.lanes]
                                                                      : 0.0F);
}

}  // namespace

bool is_worth_packing(const Track& track) {
    constexpr std::size_t fewest = 12;  // below this they were likely set by hand, and are read in a diff
    const auto is_plain = [](const KeyStyle& style) { return style.curve.kind <= CurveKind::cubic; };
    return is_blended(track.kind) && track.size() >= fewest && track.lanes > 0 &&
           track.in_tangents.size() == track.values.size() && track.out_tangents.size() == track.values.size() &&
           std::ranges::all_of(track.styles, is_plain);
}

Json packed_keys_json(const Track& track) {
    std::string bytes;
    std::vector<std::uint64_t> column(track.size());
    for (std::size_t key = 0; key < track.size(); ++key)
        column[key] = static_cast<std::uint64_t>((track.times[key] - (key > 0 ? track.times[key - 1] : Time{})).ticks);
    append_column(bytes, column, 8);
    for (std::size_t key = 0; key < track.size(); ++key)
        column[key] =
            static_cast<std::uint64_t>(track.style(key).curve.kind) | (track.style(key).teleport ? teleport_bit : 0);
    append_column(bytes, column, 1);
    for (std::size_t lane = 0; lane < track.lanes; ++lane) {
        for (const std::vector<float>* array : {&track.values, &track.in_tangents, &track.out_tangents}) {
            for (std::size_t key = 0, at = lane; key < track.size(); ++key, at += track.lanes)
                column[key] = std::bit_cast<std::uint32_t>((*array)[at]) ^ predicted(track, *array, at);
            append_column(bytes, column, 4);
        }
    }
    return Json::object({{"keys", track.size()}, {"lanes", track.lanes}, {"bytes", pack_bytes(bytes)}});
}

void read_packed_keys(const Node& packed, Track& track) {
    track.lanes = static_cast<std::size_t>(packed.at("lanes").integer(1, limits::morph_targets));
    const auto keys =
        static_cast<std::size_t>(packed.at("keys").integer(1, static_cast<std::int64_t>(limits::keys / track.lanes)));
    if (!is_blended(track.kind) || !has_right_lanes(track))
        packed.fail("a {} track can't have these packed keys", to_string(track.kind));
    const std::string all = packed.at("bytes").as(unpack_bytes, keys * (bytes_a_key + bytes_a_lane * track.lanes));
    std::string_view bytes = all;

    const auto refuse_unless = [&](bool is_sound) {
        if (!is_sound) packed.fail("the packed keys are damaged");
    };
    const std::int64_t furthest = (milliseconds(86'400'000) * limits::days).ticks;
    for (const std::uint64_t column : take_column(bytes, keys, 8)) {
        const auto step = static_cast<std::int64_t>(column);
        refuse_unless(step <= furthest && step >= (track.times.empty() ? -furthest : 1));
        track.times.push_back((track.times.empty() ? Time{} : track.times.back()) + Time{step});
        refuse_unless(track.times.back().ticks <= furthest);
    }
    for (const std::uint64_t style : take_column(bytes, keys, 1)) {
        refuse_unless((style & ~teleport_bit) <= static_cast<std::uint64_t>(CurveKind::cubic));
        track.styles.push_back({{static_cast<CurveKind>(style & ~teleport_bit)}, (style & teleport_bit) != 0});
    }
    for (std::vector<float>* array : {&track.values, &track.in_tangents, &track.out_tangents})
        array->resize(keys * track.lanes);
    for (std::size_t lane = 0; lane < track.lanes; ++lane) {
        for (std::vector<float>* array : {&track.values, &track.in_tangents, &track.out_tangents}) {
            const std::vector<std::uint64_t> column = take_column(bytes, keys, 4);
            for (std::size_t key = 0, at = lane; key < keys; ++key, at += track.lanes) {
                (*array)[at] =
                    std::bit_cast<float>(static_cast<std::uint32_t>(column[key]) ^ predicted(track, *array, at));
                refuse_unless(std::abs((*array)[at]) <= limits::magnitude);
            }
        }
    }
}

}  // namespace animstep
