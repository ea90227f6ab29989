// Reads glTF 2.0 and GLB.
#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/data.hpp>
#include <animstep/formats/gltf/key_times.hpp>
#include <animstep/formats/gltf/nodes.hpp>
#include <animstep/formats/gltf/target.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/sequence/float_time.hpp>
#include <animstep/sequence/timeline.hpp>
#include <tuple>
#include <utility>

namespace animstep {
namespace {

void keep_rows(std::span<const std::size_t> rows, std::size_t width, std::vector<float>& values) {
    for (std::size_t i = 0; i < rows.size(); ++i)
        std::memmove(&values[i * width], &values[rows[i] * width], width * sizeof(float));
    values.resize(rows.size() * width);
}

/// In glTF the first key holds before its time too, where a held track of ours would leave the entity as declared.
void hold_from_zero(Track& track) {
    if (track.times[0] == Time{}) return;
    track.times.insert(track.times.begin(), Time{});
    track.values.insert(track.values.begin(), float{track.values[0]});
}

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
    ClipReader(GltfFile& file, const Node& animation, Diagnostics& warnings)
        : file_(&file), animation_(animation), samplers_(animation.items("samplers")), warnings_(&warnings) {}

    /// `clip` has the entities for the nodes from `first_node` on.
    void read(const LoadOptions& options, std::size_t first_node, Sequence& clip) {
        if (const auto name = animation_.find("name"); name && !name->is_null()) clip.name = name->string();
        const std::vector<Node> channels = animation_.items("channels");
        for (const Node& channel : channels) note_timeline(sampler_of(samplers_, channel).at("input"));
        const auto extras = our_extras(animation_);
        clip.rate = options.source_rate ? *options.source_rate
                    : extras            ? extras->at("rate").as(parse_rate)
                                        : infer_rate(all_times());
        for (KeyTimes& timeline : timelines_) {
            timeline.times = from_float_times(timeline.stored, clip.rate);
            clip.timing.duration = std::max(clip.timing.duration, timeline.times.back());
        }
        clip.tracks.reserve(channels.size());
        for (const Node& channel : channels) read_channel(channel, first_node, clip);
        if (extras) read_extras(*extras, clip);
        clip.guesses_frame = !extras;
        clip.rate = options.source_rate.value_or(clip.rate);
    }

private:
    /// Editors keep extras that they don't understand, so where the two disagree the glTF's own name and keys win.
    void read_extras(const Node& extras, Sequence& clip) const {
        const std::string name = clip.name;
        const Time last_key = clip.timing.duration;
        overlay_sequence(extras, clip, *warnings_);
        if (!name.empty()) clip.name = name;
        const auto noted = our_extras(animation_, "animstep_last_key");
        const Time expected = noted ? noted->as(parse_length, std::nullopt) : clip.timing.duration;
        if (abs(last_key - expected) <= float_slack(expected) * 8 + nanoseconds(10'000)) return;
        warn(*warnings_, extras.where(),
             "the keys of {} now end at {}, not at {} as when it was baked; its events and other `extras` may be out "
             "of date",
             quote(clip_label(clip)), describe(last_key), describe(expected));
        clip.timing.duration = last_key;
        if (last_key == Time{}) clip.timing.loop = Loop::once;
    }

    void note_timeline(const Node& input) {
        const auto [slot, added] = timeline_of_.emplace(file_->index(input, "accessors"), 0);
        if (!added) return;
        KeyTimes keys = read_key_times(*file_, input, *warnings_);
        const auto content = [](const KeyTimes& each) {
            return std::tie(each.stored, each.rows_in_file, each.rows, each.start);
        };
        if (timelines_.empty() || content(timelines_.back()) != content(keys)) timelines_.push_back(std::move(keys));
        slot->second = timelines_.size() - 1;
    }

    [[nodiscard]] std::vector<float> all_times() const {
        std::vector<float> times;
        for (const KeyTimes& timeline : timelines_)
            times.insert(times.end(), timeline.stored.begin(), timeline.stored.end());
        sort_uniquely(times);
        return times;
    }

    void read_channel(const Node& channel, std::size_t first_node, Sequence& clip) {
        const auto extras = our_extras(channel);
        if (extras && extras->find("placeholder")) return;
        const auto target = read_target(*file_, animation_, channel);
        if (!target) {
            const std::string reason =
                fmt::format("the channel for {} in {}, which animates no node and no plain value",
                            quote(channel.at("target").at("path").text()), quote(clip_label(clip)));
            warn(*warnings_, channel.where(), "{}, is compared only as data", reason);
            return clip.not_checked.push_back(reason);
        }
        if (target->node && *target->node - first_node >= clip.entities.size())
            channel.fail("the channel targets a node of another scene");
        Track track{.kind = target->kind,
                    .name = target->name,
                    .target = target->node ? static_cast<EntityId>(*target->node - first_node) : no_entity,
                    .where = {clip.file}};
        read_keys(sampler_of(samplers_, channel), target->node ? clip.entities.read()[track.target].weights.size() : 0,
                  track);
        if (track.name.starts_with("/nodes/") && contains(track.name, "/weights/"))
            clip.not_checked.push_back(
                fmt::format("what {} does to the mesh; it is compared as a value", quote(track.name)));
        if (extras && is_blended(track.kind)) mark_teleports(*extras, track);
        clip.tracks.push_back(std::move(track));
    }

    void read_keys(const Node& sampler, std::size_t morph_targets, Track& track) {
        const auto mode = sampler.find("interpolation");
        const CurveKind curve =
            mode ? mode->as([&](std::string_view name) { return choose("interpolation", name, gltf_interpolations); })
                 : CurveKind::linear;
        const KeyTimes& timeline = timelines_[timeline_of_.at(file_->index(sampler.at("input"), "accessors"))];
        const std::size_t rows_a_key = curve == CurveKind::cubic ? 3 : 1;
        const std::size_t rows = timeline.rows_in_file * rows_a_key;

        const bool weights = track.kind == TrackKind::weights;
        std::size_t components = track.kind == TrackKind::rotation ? 4 : moves_entity(track.kind) ? 3 : 1;
        if (is_value(track.kind)) {
            components = component_count(file_->item(sampler.at("output"), "accessors"));
            track.kind = components == 1 ? TrackKind::number : components == 4 ? TrackKind::color : TrackKind::point;
        }
        track.values = read_floats(*file_, sampler.at("output"), components);
        const std::size_t targets = morph_targets == 0 ? track.values.size() / rows : morph_targets;
        track.lanes = weights ? std::clamp<std::size_t>(targets, 1, limits::morph_targets) : components;
        if (track.values.size() != rows * track.lanes) {
            sampler.fail("the output has {} numbers, where {} need {}", track.values.size(),
                         counted(timeline.rows_in_file, "key"), rows * track.lanes);
        }
        file_->spend(sampler, timeline.times.size());
        track.times = timeline.times;
        if (!timeline.rows.empty()) keep_rows(timeline.rows, rows_a_key * track.lanes, track.values);
        if (curve == CurveKind::cubic) split_cubic(track);
        if (!is_blended(track.kind)) {
            for (float& value : track.values) value = value != 0 ? 1 : 0;
            track.in_tangents = track.out_tangents = {};
            hold_from_zero(track);
        } else if (curve != CurveKind::linear || !timeline.jumps.empty()) {
            track.styles.assign(track.size(), {{curve}});
            // No time lies between two adjacent floats, so that is how glTF spells a jump.
            for (const std::size_t key : timeline.jumps) track.styles[key].curve.kind = CurveKind::step;
        }
        if (timeline.start < 0) cut_at_zero(seconds(timeline.start), track);
    }

    GltfFile* file_;
    Node animation_;
    std::vector<Node> samplers_;
    Diagnostics* warnings_;
    std::vector<KeyTimes> timelines_;  // read once however many channels share them, by accessor or by content
    std::map<std::size_t, std::size_t> timeline_of_;
};

Sequence read_gltf_animation(GltfFile& file, std::size_t index, Sequence clip, const LoadOptions& options,
                             Diagnostics& warnings) {
    const Node animation = file.list("animations")[index];
    const Rig entities = clip.entities;
    clip.index = index;
    add_animation_data(file, entities, animation, clip.data);
    std::size_t first_node = 0;
    if (const auto nodes = our_extras(animation, "animstep_nodes")) {
        first_node = nodes->at("first").integer(0, std::ssize(entities));
        clip.entities =
            slice_entities(entities, first_node,
                           nodes->at("count").integer(0, static_cast<std::int64_t>(entities.size() - first_node)));
        clip.data.clear();
    }
    ClipReader(file, animation, warnings).read(options, first_node, clip);
    return clip;
}

/// Clips share their nodes and may share their keys, so a small file can ask for more than any memory holds.
void count_before_reading(GltfFile& file, std::size_t nodes) {
    std::size_t numbers = 0;
    for (const Node& animation : file.list("animations")) {
        numbers += nodes * sizeof(Entity) / sizeof(float);
        const std::vector<Node> samplers = animation.items("samplers");
        for (const Node& channel : animation.items("channels")) {
            const Node output = file.item(sampler_of(samplers, channel).at("output"), "accessors");
            numbers += size_field(output, "count") * (component_count(output) + 1);
            if (numbers > limits::numbers) file.spend(output, numbers);
        }
        if (numbers > limits::numbers) file.spend(animation, numbers);
    }
}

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
    asset.gltf = std::make_shared<GltfFile>(std::move(bytes), asset.file, options.source, options.outside_files);
    const std::shared_ptr<GltfFile> file = asset.gltf;
    const std::vector<std::string> not_checked = vet_extensions(file->root());
    const Rig entities = read_gltf_nodes(*file);
    const Data data = read_gltf_data(*file, entities);
    count_before_reading(*file, entities.size());
    std::shared_ptr<const Geometry> geometry;
    // A bake of a sequence file never had meshes to lose.
    const bool only_joints =
        file->root().at("asset").peek_text("generator") == "animstep" && file->list("meshes").empty();
    Sequence at_rest{.entities = entities, .file = asset.file, .not_checked = not_checked, .data = data};
    const std::vector<Node>& animations = file->list("animations");
    asset.clips.resize(animations.size());
    std::vector<Diagnostics> warnings(animations.size() + 1);
    const auto read_part = [&](std::size_t part) {
        if (part > 0) {
            asset.clips[part - 1] = read_gltf_animation(*file, part - 1, at_rest, options, warnings[part]);
        } else if (options.meshes || (options.surfaces && !only_joints)) {
            geometry = std::make_shared<Geometry>(read_gltf_geometry(*file, options.meshes, warnings[0]));
        }
    };
    constexpr std::size_t bytes_for_threads = 100'000;
    if (file->json().size() > bytes_for_threads) parallel_for(warnings.size(), read_part);
    for (std::size_t part = 0; part < warnings.size(); ++part) {
        if (file->json().size() <= bytes_for_threads) read_part(part);
        std::ranges::move(warnings[part], std::back_inserter(asset.diagnostics));
    }

    at_rest.geometry = geometry;
    std::optional<Node> chain_name;
    for (Sequence& clip : asset.clips) {
        const auto nodes = our_extras(animations[clip.index], "animstep_nodes");
        if (nodes) chain_name = nodes->find("chain");
        if (!nodes) clip.geometry = geometry;
    }
    if (asset.clips.empty()) {
        warn(asset.diagnostics, {asset.file},
             "the file has no animations; its rest pose stands in, as one clip of length 0");
        asset.clips.emplace_back(at_rest).guesses_frame = true;
    }
    if (chain_name) gather_chain(*chain_name, asset);
}

}  // namespace animstep
