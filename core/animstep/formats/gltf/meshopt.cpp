#include <meshoptimizer.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/meshopt.hpp>
#include <animstep/formats/gltf/meshopt_v1.hpp>
#include <cmath>
#include <cstring>

namespace animstep {
namespace {

/// Ours, because the library's SIMD and scalar versions of this filter round differently.
void decode_quaternions(std::string& bytes) {
    for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
        std::array<std::int16_t, 4> packed{};
        std::memcpy(packed.data(), &bytes[at], 8);
        const int dropped = packed[3] & 3;
        const double scale = std::sqrt(0.5) / (packed[3] | 3);
        std::array<double, 4> lanes{0, packed[0] * scale, packed[1] * scale, packed[2] * scale};
        lanes[0] = std::sqrt(std::max(0.0, 1 - lanes[1] * lanes[1] - lanes[2] * lanes[2] - lanes[3] * lanes[3]));
        for (int i = 0; i < 4; ++i) {
            packed[(dropped + i) & 3] = static_cast<std::int16_t>(std::lround(std::clamp(lanes[i], -1.0, 1.0) * 32767));
        }
        std::memcpy(&bytes[at], packed.data(), 8);
    }
}

}  // namespace

std::string decompress_view(const Node& meshopt, std::string_view source, std::size_t count, std::size_t stride) {
    const std::string_view mode = meshopt.at("mode").text();
    const std::string_view filter = meshopt.find("filter") ? meshopt.at("filter").text() : "NONE";
    const bool attributes = mode == "ATTRIBUTES";
    const bool fits =
        attributes ? stride % 4 == 0 && (filter != "QUATERNION" || stride == 8)
                   : (stride == 2 || stride == 4) && (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
    if (!fits) meshopt.fail("mode {} doesn't go with {} elements of {} bytes", quote(mode), count, stride);

    std::string bytes(count * stride, '\0');
    using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    Decoder decode = meshopt_decodeVertexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (attributes && source.starts_with(meshopt_v1_header)) {
        meshopt.blame([&] { decode_meshopt_v1(source, stride, bytes); });
    } else if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(source.data()),
                      source.size()) != 0) {
        meshopt.fail("the compressed data is damaged; export the file again");
    }
    if (attributes && filter == "QUATERNION") {
        decode_quaternions(bytes);
    } else if (attributes && filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (filter != "NONE") {
        meshopt.fail("the filter {} is not supported on data that bears on poses", quote(filter));
    }
    return bytes;
}

}  // namespace animstep
