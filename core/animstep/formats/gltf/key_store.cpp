#include <fmt/compile.h>
#include <xxhash.h>

#include <animstep/bake/quantise.hpp>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/key_store.hpp>
#include <animstep/formats/gltf/meshopt.hpp>
#include <animstep/io/json.hpp>
#include <numeric>

namespace animstep {
namespace {

/// What a compressed view adds to the JSON.
constexpr std::size_t packed_view_json = 180;

std::string stored_form(const auto& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof numbers[0]};
}

void append_bound(std::string& out, std::string_view name, const char* bytes) {
    float time = 0;
    std::memcpy(&time, bytes, sizeof time);
    out += name;
    append_json(out, time);
    out += ']';
}

std::size_t append_aligned(std::string& view, std::string_view bytes) {
    const std::size_t offset = view.size();
    view += bytes;
    view.resize((view.size() + 3) / 4 * 4);
    return offset;
}

}  // namespace

std::size_t KeyStore::Run::element_bytes() const {
    return components * (type == gltf_float ? 4 : type == gltf_short ? 2 : 1);
}

std::string KeyStore::Run::accessor() const {
    std::string json = fmt::format(FMT_COMPILE("{{\"bufferView\":{}"), view);
    const auto out = std::back_inserter(json);
    if (offset > 0) fmt::format_to(out, FMT_COMPILE(",\"byteOffset\":{}"), offset);
    constexpr std::array types{"SCALAR", "VEC2", "VEC3", "VEC4"};
    fmt::format_to(out, FMT_COMPILE(",\"componentType\":{}{},\"count\":{},\"type\":\"{}\""), type,
                   normalized ? ",\"normalized\":true" : "", bytes.size() / element_bytes(), types[components - 1]);
    if (times) append_bound(json, ",\"min\":[", bytes.data());
    if (times) append_bound(json, ",\"max\":[", &bytes[bytes.size() - sizeof(float)]);
    return json += '}';
}

std::size_t KeyStore::add_times(std::span<const float> times) {
    return add({.bytes = stored_form(times), .type = gltf_float, .times = true, .keys = times.size()});
}

std::size_t KeyStore::add_values(const GltfChannel& channel, bool whole) {
    Run run{.components = channel.components, .type = gltf_float, .keys = channel.times.size()};
    const bool weights = channel.drives.kind == TrackKind::weights && channel.values.size() > 8;
    const auto bytes = whole     ? std::vector<std::uint8_t>(channel.values.begin(), channel.values.end())
                       : weights ? as_bytes(channel.values)
                                 : std::nullopt;
    const auto shorts = weights && !bytes ? as_shorts(channel.values) : channel.shorts;
    run.bytes = bytes ? stored_form(*bytes) : shorts ? stored_form(*shorts) : stored_form(channel.values);
    if (bytes || shorts) run.type = bytes ? gltf_unsigned_byte : gltf_short;
    run.normalized = !whole && run.type != gltf_float;
    const std::size_t known = runs_.size();
    const std::size_t index = add(std::move(run));
    if (!compress_ || index < known) return index;
    Run& added = runs_[index];
    if (channel.shorts && channel.curve != CurveKind::cubic) {
        if (const auto packed = as_filtered(channel.values))
            std::tie(added.filter, added.filtered) = std::pair("QUATERNION", stored_form(*packed));
    } else if (added.type == gltf_float && channel.values.size() > 8) {
        if (const auto steps = as_steps(channel.values))
            std::tie(added.filter, added.filtered) = std::pair("EXPONENTIAL", stored_form(*steps));
    }
    return index;
}

std::size_t KeyStore::add(Run run) {
    const auto form = [](const Run& each) {
        return 4 * (8 * each.type + each.components) + (each.normalized ? 2 : 0) + (each.times ? 1 : 0);
    };
    const auto [place, is_new] =
        by_hash_.try_emplace(XXH3_64bits_withSeed(run.bytes.data(), run.bytes.size(), form(run)), runs_.size());
    if (Run* same = is_new ? nullptr : &runs_[place->second];
        same != nullptr && form(*same) == form(run) && same->bytes == run.bytes) {
        ++same->uses;
        return place->second;
    }
    runs_.push_back(std::move(run));
    return runs_.size() - 1;
}

/// Leaves in `runs` those that are not worth a view of their own kind.
void KeyStore::pack(GltfDraft& draft, std::vector<Run*>& runs) {
    // Each byte is coded against the same one of the element before, so an element should be a whole key.
    const auto key_bytes = [](const Run& run) { return run.bytes.size() / run.keys; };
    std::map<std::pair<std::size_t, std::string_view>, std::size_t> totals;
    for (const Run* run : runs) totals[{key_bytes(*run), run->filter}] += run->bytes.size();
    std::map<std::pair<std::size_t, std::string_view>, std::vector<Run*>> streams;
    for (Run* run : runs) {
        const std::size_t whole = key_bytes(*run);
        const bool by_key = whole % 4 == 0 && whole <= 256 && totals[{whole, run->filter}] > 4 * packed_view_json;
        streams[{by_key                          ? whole
                 : run->element_bytes() % 4 == 0 ? run->element_bytes()
                                                 : 4,
                 run->filter}]
            .push_back(run);
    }
    runs.clear();
    for (const auto& [kind, members] : streams) {
        std::string bytes;
        for (Run* run : members) run->offset = append_aligned(bytes, run->filter.empty() ? run->bytes : run->filtered);
        const std::string packed = compress_attributes(bytes, kind.first);
        if (packed.size() + packed_view_json >= bytes.size()) {
            runs.insert(runs.end(), members.begin(), members.end());
            continue;
        }
        const std::size_t view = draft.add_packed_view(packed, bytes.size(), kind.first, kind.second);
        for (Run* run : members) run->view = view;
    }
}

std::vector<std::size_t> KeyStore::finish(GltfDraft& draft) {
    // A short clip's frames are the start of a long one's.
    std::vector<Run*> times;
    std::vector<Run*> stored;
    for (Run& run : runs_) (run.times ? times : stored).push_back(&run);
    std::ranges::sort(times, std::greater<>(), &Run::bytes);
    std::vector<std::pair<Run*, const Run*>> starts;
    for (const Run* longer = nullptr; Run * run : times) {
        if (longer != nullptr && longer->bytes.starts_with(run->bytes)) {
            starts.emplace_back(run, longer);
        } else {
            stored.push_back(run);
            longer = run;
        }
    }
    // Numbers in the JSON are shortest where the short runs come first, and the most used accessors.
    std::ranges::stable_sort(stored, {}, [&](const Run* run) {
        return compress_ ? std::min<std::size_t>(run->keys, 3) : run->bytes.size();
    });
    if (compress_) pack(draft, stored);
    if (!stored.empty()) {
        std::string bytes;
        for (Run* run : stored) run->offset = append_aligned(bytes, run->bytes);
        const std::size_t view = draft.add_view(bytes);
        for (Run* run : stored) run->view = view;
    }
    for (const auto& [run, longer] : starts) std::tie(run->view, run->offset) = std::tie(longer->view, longer->offset);

    std::vector<std::size_t> order(runs_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t run) { return runs_[run].uses; });
    std::vector<std::size_t> accessors(runs_.size());
    for (const std::size_t run : order) accessors[run] = draft.add_accessor_text(runs_[run].accessor());
    return accessors;
}

}  // namespace animstep
