#include <meshoptimizer.h>

#include <algorithm>
#include <animstep/bake/quantise.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/meshopt.hpp>

#include <cstring>

namespace animstep {
namespace {

void decode_quaternions(std::string& bytes) {
    for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
        std::array<std::int16_t, 4> packed{};
        std::memcpy(packed.data(), &bytes[at], 8);
        std::memcpy(&bytes[at], unfiltered(packed).data(), 8);
    }
}

}  // namespace

std::string compress_attributes(std::string_view bytes, std::size_t stride) {
    // Newer libraries default to a version that only the KHR extension allows.
    [[maybe_unused]] static const bool pinned = (meshopt_encodeVertexVersion(0), true);
    const std::size_t count = bytes.size() / stride;
    std::string packed(meshopt_encodeVertexBufferBound(count, stride), '\0');
    packed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(packed.data()), packed.size(),
                                             bytes.data(), count, stride));
    return packed;
}

std::optional<std::string> compress_indices(std::string_view bytes, std::size_t stride) {
    [[maybe_unused]] static const bool pinned = (meshopt_encodeIndexVersion(1), true);
    std::vector<unsigned> indices(bytes.size() / stride);
    for (std::size_t i = 0; i < indices.size(); ++i) std::memcpy(&indices[i], &bytes[i * stride], stride);
    const std::size_t largest = std::ranges::max(indices);
    if (largest >= 1U << 30) return {};  // the codec has no room for such a step
    std::string packed(meshopt_encodeIndexSequenceBound(indices.size(), largest + 1), '\0');
    packed.resize(meshopt_encodeIndexSequence(reinterpret_cast<unsigned char*>(packed.data()), packed.size(),
                                              indices.data(), indices.size()));
    return packed;
}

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
    constexpr char version_1 = '\xA1';
    if (attributes && source.starts_with(version_1)) {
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
