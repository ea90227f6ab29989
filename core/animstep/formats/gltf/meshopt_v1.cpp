// Version 1 of meshopt's attribute stream, which KHR_meshopt_compression added and the packaged library predates.
#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/formats/gltf/meshopt.hpp>
#include <array>
#include <bit>
#include <cstring>
#include <span>
namespace animstep {

namespace {

constexpr std::size_t group_size = 16;

[[noreturn]] void fail_as_damaged() { fail("the compressed data is damaged; export the file again"); }

std::string_view take_bytes(std::string_view& rest, std::size_t count) {
    if (count > rest.size()) fail_as_damaged();
    const std::string_view bytes = rest.substr(0, count);
    rest.remove_prefix(count);
    return bytes;
}

unsigned two_bits(std::string_view packed, std::size_t index) {
    return static_cast<unsigned char>(packed[index / 4]) >> (index % 4 * 2) & 3U;
}

/// Sixteen deltas of `bits` each. One with every bit set stands for a whole byte, which follows the group.
void read_group(std::string_view& rest, unsigned bits, std::span<std::uint8_t> deltas) {
    const std::string_view packed = take_bytes(rest, std::size_t{2} * bits);
    const unsigned all_set = (1U << bits) - 1;
    for (unsigned i = 0; i < group_size && bits > 0; ++i) {
        const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        const unsigned delta = static_cast<unsigned char>(packed[i * bits / 8]) >> shift & all_set;
        deltas[i] = delta == all_set && bits < 8 ? take_bytes(rest, 1)[0] : delta;
    }
}

/// The deltas of one byte position, for each of a block's elements.
std::array<std::uint8_t, 256> read_deltas(std::string_view& rest, unsigned control, std::size_t count) {
    constexpr std::array widths{0U, 1U, 2U, 4U, 8U};
    std::array<std::uint8_t, 256> deltas{};
    if (control == 3) std::ranges::copy(take_bytes(rest, count), deltas.begin());
    if (control >= 2) return deltas;
    const std::size_t groups = (count + group_size - 1) / group_size;
    const std::string_view header = take_bytes(rest, (groups + 3) / 4);
    for (std::size_t group = 0; group < groups; ++group)
        read_group(rest, widths[control + two_bits(header, group)], std::span(deltas).subspan(group * group_size));
    return deltas;
}

/// Four bytes of an element, from the same four of the one before.
std::uint32_t undo_delta(std::uint32_t before, std::uint32_t delta, unsigned channel) {
    if ((channel & 15) == 2) return before ^ std::rotr(delta, static_cast<int>(channel >> 4));
    if (channel > 1) fail_as_damaged();
    const unsigned width = channel == 0 ? 8 : 16;
    const std::uint32_t mask = (1U << width) - 1;
    std::uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += width) {
        const std::uint32_t zigzag = delta >> shift & mask;
        result |= (((before >> shift) + ((zigzag & 1) != 0 ? ~(zigzag >> 1) : zigzag >> 1)) & mask) << shift;
    }
    return result;
}

}  // namespace

void decode_meshopt_v1(std::string_view source, std::size_t stride, std::string& elements) {
    const std::size_t words = stride / 4;
    const std::size_t padded_tail = std::max<std::size_t>(stride + words, 24);
    if (source.size() < 1 + padded_tail) fail_as_damaged();
    const std::string_view channels = source.substr(source.size() - words);
    std::vector<std::uint32_t> latest(words);
    std::memcpy(latest.data(), &source[source.size() - words - stride], stride);
    std::string_view rest = source.substr(1, source.size() - 1 - padded_tail);

    const std::size_t total = elements.size() / stride;
    const std::size_t block = std::min<std::size_t>(8192 / stride / group_size * group_size, 256);
    for (std::size_t first = 0; first < total; first += block) {
        const std::size_t count = std::min(block, total - first);
        const std::string_view controls = take_bytes(rest, words);
        for (std::size_t word = 0; word < words; ++word) {
            std::array<std::uint32_t, 256> deltas{};
            for (std::size_t byte = 0; byte < 4; ++byte) {
                const auto part = read_deltas(rest, two_bits(controls, 4 * word + byte), count);
                for (std::size_t i = 0; i < count; ++i) deltas[i] |= std::uint32_t{part[i]} << 8 * byte;
            }
            for (std::size_t i = 0; i < count; ++i) {
                latest[word] = undo_delta(latest[word], deltas[i], static_cast<unsigned char>(channels[word]));
                std::memcpy(&elements[(first + i) * stride + 4 * word], &latest[word], 4);
            }
        }
    }
    if (!rest.empty()) fail_as_damaged();
}

}  // namespace animstep
