#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/nodes.hpp>
#include <animstep/formats/gltf/reader.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/sequence/float_time.hpp>
#include <animstep/sequence/timeline.hpp>
#include <cmath>
#include <utility>

namespace animstep {
namespace {

/// Extensions that are read, or that can't move a node.
bool is_harmless(std::string_view name) {
    constexpr std::array<std::string_view, 14> patterns{"*_materials_*",
                                                        "*_texture_*",
                                                        "*_lights_*",
                                                        "*_meshopt_compression",
                                                        "KHR_draco_mesh_compression",
                                                        "KHR_mesh_quantization",
                                                        "KHR_animation_pointer",
                                                        "KHR_node_visibility",
                                                        "KHR_xmp*",
                                                        "EXT_mesh_gpu_instancing",
                                                        "KHR_techniques_webgl",
                                                        "EXT_mesh_features",
                                                        "EXT_structural_metadata",
                                                        "MSFT_packing_*"};
    return std::ranges::any_of(patterns, [&](std::string_view pattern) { return matches_pattern(pattern, name); });
}

/// What animstep wrote under `extras`, for what glTF has no place for.
std::optional<Node> our_extras(const Node& object, std::string_view key = "animstep") {
    const auto extras = object.find("extras");
    return extras && extras->is_map() ? extras->find(key) : std::nullopt;
}

struct Target {
    std::size_t node = 0;
    TrackKind kind = TrackKind::position;
};

std::optional<TrackKind> kind_of_path(std::string_view path) {
    if (path == "translation") return TrackKind::position;
    if (path == "rotation") return TrackKind::rotation;
    if (path == "scale") return TrackKind::scale;
    if (path == "weights") return TrackKind::weights;
    if (path == "extensions/KHR_node_visibility/visible") return TrackKind::visible;
    return {};
}

std::optional<Target> read_pointer(GltfFile& file, const Node& pointer, Diagnostics& warnings) {
    const std::string_view text = pointer.text();
    if (!text.starts_with("/nodes/")) {
        warn(warnings, pointer.where(),
             "the KHR_animation_pointer channel for {} moves no node; it is not compared or baked", quote(text));
        return {};
    }
    const std::string_view rest = text.substr(7);
    const auto node = try_integer(rest.substr(0, rest.find('/')));
    const auto kind = kind_of_path(rest.substr(rest.find('/') + 1));
    if (!node || *node < 0 || *node >= std::ssize(file.list("nodes")))
        pointer.fail("{} points at no node", quote(text));
    if (!kind) pointer.fail("KHR_animation_pointer to {} is not supported; export ordinary channels", quote(text));
    return Target{static_cast<std::size_t>(*node), *kind};
}

std::optional<Target> read_target(GltfFile& file, const Node& target, Diagnostics& warnings) {
    if (const auto pointer = extension(target, "KHR_animation_pointer"))
        return read_pointer(file, pointer->at("pointer"), warnings);
    const Node path = target.at("path");
    const auto kind = kind_of_path(path.text());
    const auto node = target.find("node");
    if (node && !kind) path.fail("a channel that animates {} is not supported", quote(path.text()));
    if (node) return Target{file.index(*node, "nodes"), *kind};
    warn(warnings, target.where(), "a channel for {} targets no node; it is not compared or baked", quote(path.text()));
    return {};
}

std::vector<float> read_key_times(GltfFile& file, const Node& input) {
    const Node accessor = file.item(input, "accessors");
    if (!accessor.find("bufferView") && !accessor.find("sparse") && size_field(accessor, "count") > 1) {
        accessor.fail("claims {} key times but has no data, so each would be a repeated 0",
                      size_field(accessor, "count"));
    }
    std::vector<float> times = read_floats(file, input, 1);
    if (times[0] < 0) accessor.fail("the key time {} is negative; shift the clip to start at 0", times[0]);
    for (std::size_t i = 1; i < times.size(); ++i) {
        if (times[i] == times[i - 1])
            accessor.fail("the key time {} is repeated at key {}; times must rise", times[i], i);
        if (times[i] < times[i - 1])
            accessor.fail("key times are out of order: key {} is at {}, after one at {}", i, times[i], times[i - 1]);
    }
    accessor.blame([&] { return seconds(times.back()); });
    return times;
}

/// Key times, read once however many channels share them, by accessor or by content.
struct Timeline {
    std::vector<float> stored;
    std::vector<Time> times;
    std::vector<std::size_t> jumps;  // keys followed by another on the very next float
};

void split_cubic(Track& track) {
    const std::vector<float> triples = std::exchange(track.values, {});
    const std::array parts{&track.in_tangents, &track.values, &track.out_tangents};
    for (std::size_t row = 0; row < triples.size() / track.lanes; ++row) {
        const float* first = &triples[row * track.lanes];
        parts[row % 3]->insert(parts[row % 3]->end(), first, first + track.lanes);
    }
}

void mark_teleports(const Node& extras, Track& track) {
    for (const Node& node : extras.items("teleports")) {
        const Time time = node.as(parse_length, std::nullopt);
        const auto key = key_at(track, time + float_slack(time));
        if (!key || time - track.times[*key] > float_slack(time)) continue;
        track.styles.resize(track.size());
        track.styles[*key].teleport = true;
    }
}

class ClipReader {
public:
    ClipReader(GltfFile& file, const Node& animation, Asset& asset)
        : file_(&file), animation_(animation), samplers_(animation.items("samplers")), asset_(&asset) {}

    /// `clip` has the entities for the nodes from `first_node` on.
    void read(const LoadOptions& options, std::size_t first_node, Sequence& clip) {
        if (const auto name = animation_.find("name"); name && !name->is_null()) clip.name = name->string();
        const std::vector<Node> channels = animation_.items("channels");
        for (const Node& channel : channels) note_timeline(sampler_of(channel).at("input"));
        const auto extras = our_extras(animation_);
        clip.rate = options.source_rate ? *options.source_rate
                    : extras            ? extras->at("rate").as(parse_rate)
                                        : infer_rate(all_times());
        for (Timeline& timeline : timelines_) {
            timeline.times = from_float_times(timeline.stored, clip.rate);
            clip.timing.duration = std::max(clip.timing.duration, timeline.times.back());
        }
        for (const Node& channel : channels) read_channel(channel, first_node, clip);
        if (extras) read_extras(*extras, clip);
        clip.rate = options.source_rate.value_or(clip.rate);
    }

private:
    /// Editors keep extras that they don't understand, so where the two disagree the glTF's own name and keys win.
    void read_extras(const Node& extras, Sequence& clip) const {
        const std::string name = clip.name;
        const Time last_key = clip.timing.duration;
        overlay_sequence(extras, clip, asset_->diagnostics);
        if (!name.empty()) clip.name = name;
        const auto noted = our_extras(animation_, "animstep_last_key");
        const Time expected = noted ? noted->as(parse_length, std::nullopt) : clip.timing.duration;
        if (abs(last_key - expected) <= float_slack(expected) * 8 + nanoseconds(10'000)) return;
        warn(asset_->diagnostics, extras.where(),
             "the keys of {} now end at {}, not at {} as when it was baked; its events and other `extras` may be out "
             "of date",
             quote(clip_label(clip)), describe(last_key), describe(expected));
        clip.timing.duration = last_key;
        if (last_key == Time{}) clip.timing.loop = Loop::once;
    }

    [[nodiscard]] Node sampler_of(const Node& channel) const {
        const Node reference = channel.at("sampler");
        const auto index = static_cast<std::size_t>(reference.integer(0, largest_gltf_size));
        if (index >= samplers_.size())
            reference.fail("index {} is out of range: the animation has {} samplers", index, samplers_.size());
        return samplers_[index];
    }

    void note_timeline(const Node& input) {
        const auto [slot, added] = timeline_of_.emplace(file_->index(input, "accessors"), 0);
        if (!added) return;
        std::vector<float> stored = read_key_times(*file_, input);
        if (timelines_.empty() || timelines_.back().stored != stored) {
            Timeline& timeline = timelines_.emplace_back();
            for (std::size_t key = 0; key + 1 < stored.size(); ++key) {
                const bool close = stored[key + 1] - stored[key] <= stored[key + 1] * 2e-7F;
                if (close && std::nextafter(stored[key], stored[key + 1]) == stored[key + 1])
                    timeline.jumps.push_back(key);
            }
            timeline.stored = std::move(stored);
        }
        slot->second = timelines_.size() - 1;
    }

    [[nodiscard]] std::vector<float> all_times() const {
        std::vector<float> times;
        for (const Timeline& timeline : timelines_)
            times.insert(times.end(), timeline.stored.begin(), timeline.stored.end());
        std::ranges::sort(times);
        times.erase(std::unique(times.begin(), times.end()), times.end());
        return times;
    }

    void read_channel(const Node& channel, std::size_t first_node, Sequence& clip) {
        const auto extras = our_extras(channel);
        if (extras && extras->find("placeholder")) return;
        const auto target = read_target(*file_, channel.at("target"), asset_->diagnostics);
        if (!target) return;
        if (target->node - first_node >= clip.entities.size())
            channel.fail("the channel targets a node of another scene");
        Track track{
            .kind = target->kind, .target = static_cast<EntityId>(target->node - first_node), .where = {asset_->file}};
        read_keys(sampler_of(channel), clip.entities[track.target], track);
        if (extras && is_blended(track.kind)) mark_teleports(*extras, track);
        clip.tracks.push_back(std::move(track));
    }

    void read_keys(const Node& sampler, const Entity& entity, Track& track) {
        constexpr std::array<Named<CurveKind>, 3> modes{
            {{"LINEAR", CurveKind::linear}, {"STEP", CurveKind::step}, {"CUBICSPLINE", CurveKind::cubic}}};
        const auto mode = sampler.find("interpolation");
        const CurveKind curve =
            mode ? mode->as([&](std::string_view name) { return choose("interpolation", name, modes); })
                 : CurveKind::linear;
        const Timeline& timeline = timelines_[timeline_of_.at(file_->index(sampler.at("input"), "accessors"))];
        const std::size_t rows = timeline.times.size() * (curve == CurveKind::cubic ? 3 : 1);

        const bool weights = track.kind == TrackKind::weights;
        const std::size_t components = track.kind == TrackKind::rotation ? 4 : moves_entity(track.kind) ? 3 : 1;
        track.values = read_floats(*file_, sampler.at("output"), components);
        const std::size_t targets = entity.weights.empty() ? track.values.size() / rows : entity.weights.size();
        track.lanes = weights ? std::clamp<std::size_t>(targets, 1, limits::morph_targets) : components;
        if (track.values.size() != rows * track.lanes) {
            sampler.fail("the output has {} numbers, where {} need {}", track.values.size(),
                         counted(timeline.times.size(), "key"), rows * track.lanes);
        }
        file_->spend(sampler, timeline.times.size());
        track.times = timeline.times;
        if (curve == CurveKind::cubic) split_cubic(track);
        if (!is_blended(track.kind)) {
            for (float& value : track.values) value = value != 0 ? 1 : 0;
            track.in_tangents = track.out_tangents = {};
        } else if (curve != CurveKind::linear || !timeline.jumps.empty()) {
            track.styles.assign(track.size(), {{curve}});
            // No time lies between two adjacent floats, so that is how glTF spells a jump.
            for (const std::size_t key : timeline.jumps) track.styles[key].curve.kind = CurveKind::step;
        }
    }

    GltfFile* file_;
    Node animation_;
    std::vector<Node> samplers_;
    Asset* asset_;
    std::vector<Timeline> timelines_;
    std::map<std::size_t, std::size_t> timeline_of_;
};

/// A baked chain of scenes is an animation and a run of nodes for each scene.
void gather_chain(const Node& name, Asset& asset) {
    Sequence chain{.name = name.string(), .rate = asset.clips[0].rate, .file = asset.file};
    chain.scenes = std::exchange(asset.clips, {});
    chain.timing.duration = total_length(chain);
    asset.clips.push_back(std::move(chain));
    asset.gltf = nullptr;
}

}  // namespace

bool is_gltf(std::string_view head, std::string_view bytes) {
    return bytes.starts_with("glTF") || (head.starts_with('{') && !contains(head.substr(0, 40), "\"animstep\"") &&
                                         contains(bytes, "\"asset\"") && contains(bytes, "\"version\""));
}

void read_gltf(std::string&& bytes, const Reading& reading) {
    const LoadOptions& options = reading.options;
    Asset& asset = reading.asset;
    asset.gltf = std::make_shared<GltfFile>(std::move(bytes), asset.file, options.outside_files);
    const std::shared_ptr<GltfFile> file = asset.gltf;
    for (const Node& name : file->root().items("extensionsRequired")) {
        if (!is_harmless(name.text())) {
            name.fail(
                "the file requires the extension {}, which may change poses and is not supported; export without it",
                quote(name.text()));
        }
    }
    const std::vector<Entity> entities = read_gltf_nodes(*file);
    std::shared_ptr<const Geometry> geometry;
    if (options.meshes || options.surfaces)
        geometry = std::make_shared<Geometry>(read_gltf_geometry(*file, asset.diagnostics));

    std::optional<Node> chain_name;
    for (const Node& animation : file->list("animations")) {
        file->spend(animation, entities.size() * sizeof(Entity) / sizeof(float));
        Sequence clip{.entities = entities, .geometry = geometry, .file = asset.file, .index = asset.clips.size()};
        std::size_t first_node = 0;
        if (const auto nodes = our_extras(animation, "animstep_nodes")) {
            first_node = nodes->at("first").integer(0, std::ssize(entities));
            clip.entities =
                slice_entities(entities, first_node,
                               nodes->at("count").integer(0, static_cast<std::int64_t>(entities.size() - first_node)));
            clip.geometry = nullptr;
            chain_name = nodes->find("chain");
        }
        ClipReader(*file, animation, asset).read(options, first_node, clip);
        asset.clips.push_back(std::move(clip));
    }
    if (asset.clips.empty()) {
        warn(asset.diagnostics, {asset.file},
             "the file has no animations; its rest pose stands in, as one clip of length 0");
        asset.clips.push_back({.entities = entities, .geometry = geometry, .file = asset.file});
    }
    asset.inputs.insert(asset.inputs.end(), file->files_used().begin(), file->files_used().end());
    if (chain_name) gather_chain(*chain_name, asset);
}

}  // namespace animstep
