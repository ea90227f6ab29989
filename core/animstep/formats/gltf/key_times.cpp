#include <algorithm>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/key_times.hpp>
#include <animstep/sequence/channel.hpp>

namespace animstep {

namespace {

/// Keeps the last key before 0 if the stretch after it is played, and the first and last of those at one time.
void mend_key_times(const std::vector<float>& all, KeyTimes& keys) {
    keys.stored.clear();
    for (std::size_t row = 0; row < all.size(); ++row) {
        const bool last = row + 1 == all.size();
        const bool repeated = !last && all[row + 1] == all[row];
        if (!last && all[row + 1] <= 0) continue;
        const float time = repeated ? std::nextafter(all[row], 0.0F) : all[row];
        if (!keys.stored.empty() && time <= keys.stored.back()) continue;
        if (time < 0 && !last) keys.start = time;
        keys.stored.push_back(std::max(time, 0.0F));
        keys.rows.push_back(row);
    }
}

}  // namespace

KeyTimes read_key_times(GltfFile& file, const Node& input, Diagnostics& warnings) {
    const Node accessor = file.item(input, "accessors");
    if (!accessor.find("bufferView") && !accessor.find("sparse") && size_field(accessor, "count") > 1) {
        accessor.fail("claims {} key times but has no data, so each would be a repeated 0",
                      size_field(accessor, "count"));
    }
    KeyTimes keys{read_floats(file, input, 1)};
    const std::vector<float>& times = keys.stored;
    keys.rows_in_file = times.size();
    if (const auto fall = std::ranges::adjacent_find(times, std::greater<>()); fall != times.end())
        accessor.fail("key times are out of order: key {} is at {}, after one at {}", fall - times.begin() + 1, fall[1],
                      fall[0]);
    accessor.blame([&] { return seconds(times.back()) - seconds(times.front()); });
    const auto repeat = std::ranges::adjacent_find(times);
    if (times[0] < 0)
        warn(warnings, accessor.where(), "the key time {} is negative; the clip is read from 0, as players do",
             times[0]);
    if (repeat != times.end())
        warn(warnings, accessor.where(), "the key time {} is repeated; it is read as a jump, as players do", *repeat);
    if (times[0] < 0 || repeat != times.end()) mend_key_times(std::vector(times), keys);
    for (std::size_t key = 0; key + 1 < times.size(); ++key) {
        const bool close = times[key + 1] - times[key] <= times[key + 1] * 2e-7F;
        if (close && std::nextafter(times[key], times[key + 1]) == times[key + 1]) keys.jumps.push_back(key);
    }
    return keys;
}

void cut_at_zero(Time start, Track& track) {
    track.times[0] = start;
    const SplitKey key = split_stretch(track, 0, {});
    track.times[0] = {};
    std::ranges::copy(key.value, track.values.begin());
    if (!track.out_tangents.empty()) std::ranges::copy(key.slope, track.out_tangents.begin());
}

}  // namespace animstep
