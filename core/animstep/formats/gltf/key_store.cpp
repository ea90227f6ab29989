#include <xxhash.h>

#include <animstep/bake/quantise.hpp>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/key_store.hpp>
#include <animstep/io/json.hpp>
#include <nlohmann/json.hpp>

namespace animstep {
namespace {

std::string_view stored_form(const auto& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof numbers[0]};
}

GltfJson bound_json(const char* bytes) {
    float time = 0;
    std::memcpy(&time, bytes, sizeof time);
    return as_gltf_json(Json::numbers({&time, 1}));
}

}  // namespace

KeyStore::KeyStore(GltfDraft& draft, bool compress, std::size_t bytes)
    : draft_(&draft), compress_(compress), expected_bytes_(bytes) {}

std::size_t KeyStore::add_times(std::span<const float> times) {
    return add({.bytes = stored_form(times), .components = 1, .times = true});
}

std::size_t KeyStore::add_values(const GltfChannel& channel) {
    if (channel.shorts) {
        if (const auto packed = compress_ ? as_filtered(channel.values) : std::nullopt)
            return add({stored_form(*packed), 4, true, "QUATERNION"});
        return add({stored_form(*channel.shorts), 4, true});
    }
    if (const auto steps = compress_ && channel.times.size() > 2 ? as_steps(channel.values) : std::nullopt)
        return add({stored_form(*steps), channel.components, false, "EXPONENTIAL"});
    return add({stored_form(channel.values), channel.components});
}

std::size_t KeyStore::add(const Run& run) {
    const std::size_t stride = run.components * (run.shorts ? 2 : 4);
    const auto [place, is_new] =
        streams_.try_emplace(compress_ ? std::pair(stride, run.filter) : decltype(streams_)::key_type{});
    Stream& stream = place->second;
    if (is_new) stream.view = draft_->add_empty_view();
    if (is_new && !compress_) stream.bytes.reserve(expected_bytes_);

    const std::uint64_t kind = 4 * run.components + (run.shorts ? 2 : 0) + (run.times ? 1 : 0);
    Stored& stored = stored_[XXH3_64bits(run.bytes.data(), run.bytes.size()) << 5 | kind];
    if (stored.stream == &stream && std::string_view(stream.bytes).substr(stored.offset, stored.size) == run.bytes)
        return stored.accessor;

    GltfJson accessor = GltfJson::object();
    accessor["bufferView"] = stream.view;
    if (!stream.bytes.empty()) accessor["byteOffset"] = stream.bytes.size();
    accessor["componentType"] = run.shorts ? gltf_short : gltf_float;
    if (run.shorts) accessor["normalized"] = true;
    accessor["count"] = run.bytes.size() / stride;
    accessor["type"] = run.components == 1 ? "SCALAR" : fmt::format("VEC{}", run.components);
    if (run.times) {
        accessor["min"] = bound_json(run.bytes.data());
        accessor["max"] = bound_json(&run.bytes[run.bytes.size() - sizeof(float)]);
    }
    stored = {&stream, stream.bytes.size(), run.bytes.size(), draft_->add_accessor(std::move(accessor))};
    stream.bytes += run.bytes;
    return stored.accessor;
}

void KeyStore::finish() {
    for (const auto& [kind, stream] : streams_) {
        compress_ ? draft_->fill_compressed_view(stream.view, stream.bytes, kind.first, kind.second)
                  : draft_->fill_view(stream.view, stream.bytes);
    }
    streams_.clear();
    stored_.clear();
}

}  // namespace animstep
