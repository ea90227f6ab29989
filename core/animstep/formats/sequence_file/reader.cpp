#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/data_rows.hpp>
#include <animstep/formats/sequence_file/machine_reader.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/io/files.hpp>
#include <animstep/sequence/scene.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/system/files.hpp>
#include <unordered_set>

namespace animstep {
namespace {

Quat read_rotation(const Node& node) {
    if (node.is_scalar()) return Quat(about_axis(2, node.number()));
    const Quat rotation = quat_from(read_rotation_lanes(node).data());
    if (squared_length(rotation) < 1e-12) node.fail("this is a zero quaternion; no rotation is written [0, 0, 0, 1]");
    return normalised(rotation);
}

void read_entity(const Node& node, const EntityIndex& index, Entity& entity) {
    if (const auto value = node.find("parent")) entity.parent = index.find(*value, "the parent is");
    if (const auto value = node.find("follow")) entity.follow = index.find(*value, "the entity follows");
    if (entity.parent != no_entity && entity.follow != no_entity)
        node.fail("an entity can have a parent or follow, not both");
    if (const auto value = node.find("position")) entity.rest.position = read_position(*value);
    if (const auto value = node.find("rotation")) entity.rest.rotation = read_rotation(*value);
    if (const auto value = node.find("scale")) entity.rest.scale = read_scale(*value);
    if (const auto value = node.find("weights")) entity.weights = value->numbers(0, limits::morph_targets);
    if (const auto value = node.find("visible")) entity.visible = value->boolean();
    if (const auto value = node.find("interpolate")) entity.interpolate = value->boolean();
    if (const auto value = node.find("shape")) entity.shape = value->as(parse_shape);
    if (const auto value = node.find("size")) entity.size = read_scale(*value);
    if (const auto value = node.find("color")) entity.color = read_color(*value);
    if (const auto value = node.find("tip")) entity.tip = read_position(*value);
    if (const auto value = node.find("lens")) {
        entity.lens.clear();
        for (const auto& [name, number] : value->members()) entity.lens[name.string()] = number.number();
    }
    if (const auto value = node.find("fov")) {
        entity.fov = value->number();
        if (*entity.fov <= 0 || *entity.fov >= 180) value->fail("`fov` is in degrees, above 0 and below 180");
    }
}

/// An entry that names one of the source's entities changes it; any other adds one.
void read_entities(const std::vector<Node>& nodes, std::vector<Entity>& entities) {
    if (entities.size() + nodes.size() > limits::entities) {
        nodes.back().fail("there are more entities than the limit of {}", limits::entities);
    }
    std::unordered_map<std::string, std::size_t> slots;
    for (const Entity& entity : entities) slots.emplace(entity.id, slots.size());
    std::unordered_set<std::string> declared;
    std::vector<std::size_t> slot_of_node;
    for (const Node& node : nodes) {
        node.allow("an entity", {"name", "id", "parent", "position", "rotation", "scale", "weights", "visible",
                                 "interpolate", "follow", "fov", "shape", "size", "color", "tip", "lens"});
        const std::string name = node.at("name").string();
        const std::string id = node.find("id").value_or(node.at("name")).string();
        if (id.empty()) node.fail("an entity needs a name that isn't empty, or an `id`");
        if (!declared.insert(id).second)
            node.fail("there are two entities called {}; rename one, or give it an `id`", quote(id));
        const auto [slot, added] = slots.emplace(id, entities.size());
        if (added) entities.push_back({.name = name, .id = id});
        slot_of_node.push_back(slot->second);
    }
    const EntityIndex index(entities);
    for (std::size_t i = 0; i < nodes.size(); ++i) read_entity(nodes[i], index, entities[slot_of_node[i]]);
}

Time read_fade(const Node& node, Rate rate) {
    if (const auto on = node.try_boolean()) return *on ? default_fade : Time{};
    return node.as(parse_length, rate);
}

Loop read_loop(const Node& node) {
    if (const auto on = node.try_boolean()) return *on ? Loop::loop : Loop::once;
    return node.as(parse_loop);
}

/// What a chain hands down to its scenes.
void read_shared_settings(const Node& root, Sequence& sequence) {
    if (const auto value = root.find("rate")) sequence.rate = value->as(parse_rate);
    if (const auto value = root.find("units")) sequence.units = value->as(parse_units);
    if (const auto value = root.find("up")) sequence.up = value->as(parse_up);
    if (const auto value = root.find("left_handed")) sequence.left_handed = value->boolean();
    if (const auto value = root.find("min_fps")) sequence.min_fps = value->as(parse_rate);
    if (const auto value = root.find("view")) {
        const std::vector<float> size = value->numbers(2, 2);
        if (size[0] <= 0 || size[1] <= 0) value->fail("`view` is a width and a height, both above 0");
        sequence.view = Vec2(size[0], size[1]);
    }
}

void allow_sequence_keys(const Node& root) {
    root.allow("a sequence", {"animstep", "name",     "duration", "rate",        "loop",           "laps",    "view",
                              "units",    "up",       "fade_in",  "fade_out",    "entities",       "tracks",  "rules",
                              "source",   "clip",     "scenes",   "golden_of",   "golden_version", "surface", "$schema",
                              "min_fps",  "settings", "data",     "left_handed", "references"});
    check_format_version(root);
}

const Sequence& source_of(const Node& source, const std::optional<Node>& clip, const Reading& reading) {
    const ClipPath path = source.blame([&] {
        Source& files = reading.source();
        return split_clip_path(path_text(files.resolve({Path(reading.asset.file).parent_path(), source.string()})),
                               &files);
    });
    const Asset& asset = reading.load_source(source.where(), path.file);
    reading.asset.gltf = asset.gltf;
    reading.asset.fbx = asset.fbx;
    const std::optional<std::string> name = clip ? clip->string() : path.clip;
    try {
        return name ? find_clip(asset, *name) : only_clip(asset);
    } catch (const Error& error) {
        clip.value_or(source).fail("in {}, {}{}", quote(source.text()), error.message(),
                                   name ? "" : "\nHere that is `clip: X`.");
    }
}

/// Before any is copied, since a few lines can name one large file a thousand times.
std::size_t count_source_keys(const Node& root, const Reading& reading) {
    std::size_t keys = 0;
    if (const auto source = root.find("source")) {
        for (const Sequence& scene : scenes_of(source_of(*source, root.find("clip"), reading)))
            keys += count_keys(scene) + 10 * (scene.tracks.size() + scene.entities.size());
    }
    for (const Node& entry : root.items("scenes")) {
        keys += count_source_keys(entry, reading);
        if (keys > limits::keys) entry.fail("the scenes hold more than the limit of {} keys", limits::keys);
    }
    return keys;
}

void read_chain(const Node& root, Sequence& chain, const Reading& reading);

/// `outer` holds the settings of the chain that this is a scene of.
Sequence read_sequence(const Node& root, const Sequence& outer, const Reading& reading) {
    allow_sequence_keys(root);
    Sequence sequence = without_tracks(outer);
    if (const auto source = root.find("source")) {
        sequence = source_of(*source, root.find("clip"), reading);
        if (!sequence.view) sequence.view = outer.view;
        if (!sequence.units) sequence.units = outer.units;
        if (!sequence.min_fps) sequence.min_fps = outer.min_fps;
    } else if (const auto clip = root.find("clip")) {
        clip->fail("`clip` picks from a `source`, and there is none");
    }
    sequence.file = reading.asset.file;
    if (root.find("units") || root.find("up")) sequence.guesses_frame = false;
    if (root.find("scenes") || !sequence.scenes.empty()) {
        read_chain(root, sequence, reading);
    } else {
        overlay_sequence(root, sequence, reading.asset.diagnostics);
    }
    return sequence;
}

/// A chain inside a chain is spliced in, and a chain's own fades go to its first and last scenes.
void read_chain(const Node& root, Sequence& chain, const Reading& reading) {
    for (const char* key : {"entities", "tracks", "rules", "duration", "loop", "laps", "settings", "data"}) {
        if (const auto value = root.find(key)) value->fail("`{}` can't go with `scenes`; put it inside a scene", key);
    }
    if (root.find("scenes") && root.find("source"))
        root.at("source").fail("`source` can't go with `scenes`; make it a scene");
    if (const auto name = root.find("name")) chain.name = name->string();
    read_shared_settings(root, chain);
    for (const Node& entry : root.items("scenes")) {
        const Sequence outer{.rate = chain.rate,
                             .view = chain.view,
                             .units = chain.units,
                             .up = chain.up,
                             .min_fps = chain.min_fps,
                             .left_handed = chain.left_handed};
        Sequence scene = read_sequence(entry, outer, reading);
        for (Sequence& each : scenes_of(scene)) {
            if (each.name.empty()) each.name = fmt::format("scene{}", chain.scenes.size() + 1);
            chain.scenes.push_back(std::move(each));
        }
        if (chain.scenes.size() > limits::scenes)
            entry.fail("there are more scenes than the limit of {}", limits::scenes);
    }
    if (chain.scenes.empty()) root.at("scenes").fail("`scenes` is empty");
    if (const auto fade = root.find("fade_in")) chain.scenes.front().fade_in = read_fade(*fade, chain.rate);
    if (const auto fade = root.find("fade_out")) chain.scenes.back().fade_out = read_fade(*fade, chain.rate);
    chain.timing.duration = root.blame([&] { return total_length(chain); });
    reading.asset.gltf = nullptr;  // several files' meshes don't merge
}

void read_machine_file(const Node& root, const Reading& reading) {
    root.allow("a file with a machine", {"animstep", "$schema", "machine", "rate", "units", "up"});
    check_format_version(root);
    Sequence shared;
    read_shared_settings(root, shared);
    const Node machine = root.at("machine");
    std::vector<Sequence>& clips = reading.asset.clips;
    std::size_t keys = 0;
    for (const Node& entry : machine.at("clips").items()) {
        if ((keys += count_source_keys(entry, reading)) > limits::keys)
            entry.fail("the clips hold more than the limit of {} keys", limits::keys);
        Sequence& clip = clips.emplace_back(read_sequence(entry, shared, reading));
        if (clip.name.empty() || !clip.scenes.empty())
            entry.fail("a machine's clip needs a `name`, and has no `scenes`");
        clip.index = clips.size() - 1;
        entry.blame([&] { validate(clip); });
    }
    if (clips.empty()) machine.at("clips").fail("`clips` is empty");
    reading.asset.gltf = nullptr;  // several files' meshes don't merge
    reading.asset.machine = std::make_shared<const Machine>(read_own_machine(machine, clips));
}

}  // namespace

void check_format_version(const Node& root) {
    const auto version = root.find("animstep");
    if (version && version->integer(1, 1'000'000) > format_version) {
        version->fail("the file is in format version {}, and this animstep reads up to {}; upgrade animstep",
                      version->text(), format_version);
    }
}

void overlay_sequence(const Node& root, Sequence& sequence, Diagnostics& warnings) {
    read_shared_settings(root, sequence);
    const Rate rate = sequence.rate;
    if (const auto value = root.find("name")) sequence.name = value->string();
    if (const auto value = root.find("loop")) sequence.timing.loop = read_loop(*value);
    if (const auto value = root.find("laps")) sequence.timing.laps = value->integer(1, limits::laps);
    if (const auto value = root.find("fade_in")) sequence.fade_in = read_fade(*value, rate);
    if (const auto value = root.find("fade_out")) sequence.fade_out = read_fade(*value, rate);
    if (const std::vector<Node> nodes = root.items("entities"); !nodes.empty()) read_entities(nodes, sequence.entities);

    const EntityIndex index(sequence.entities.read());
    read_data(root, index, sequence);
    Time& duration = sequence.timing.duration;
    const bool has_length = duration > Time{};
    for (const Node& node : root.items("tracks")) {
        const Track& track = sequence.tracks.emplace_back(read_track(node, rate, index, warnings));
        if (!is_signal(track.kind) && track.size() > 0) duration = std::max(duration, track.times.back());
    }
    lift_text_tracks(sequence);
    for (const Node& node : root.items("rules")) sequence.rules.push_back(read_rule(node, rate, index));

    // An event added past the end of a source's clip doesn't stretch it; `check` reports it.
    if (!has_length) duration = last_key_time(sequence);
    if (const auto value = root.find("duration")) duration = value->as(parse_length, rate);
    if (const auto loop = root.find("loop"); loop && sequence.timing.loop != Loop::once && duration == Time{}) {
        loop->fail("a looping clip can't have length 0; give it a duration, or set loop: once");
    }
}

bool is_like_sequence_file(std::string_view bytes) {
    const bool ours = contains(bytes, "entities") || contains(bytes, "tracks") || contains(bytes, "scenes") ||
                      contains(bytes, "source");
    return ours && !contains(bytes.substr(0, 96), "golden_of");
}

void read_sequence_file(std::string&& bytes, const Reading& reading) {
    Asset& asset = reading.asset;
    if (extension_of(asset.file) == ".jsonl")
        fail_at({asset.file}, "these are moves, not an animation; replay them with `animstep check --moves`");
    const Document document = parse_document(std::move(bytes), asset.file);
    const Node root = document.root();
    if (!root.is_map())
        root.fail("this is not a {} file; a sequence has keys such as `entities` and `tracks`", format_names());
    if (root.find("cases") && root.find("shard"))
        root.fail("this is a report from `animstep test`, not a sequence; keep reports outside a suite's `inputs`");
    if (root.find("cases")) root.fail("this is a suite, not a sequence; run it with `animstep test`");
    if (root.find("machine")) return read_machine_file(root, reading);
    allow_sequence_keys(root);
    constexpr std::array content{"entities", "tracks", "source", "scenes", "duration", "fade_in", "fade_out"};
    if (std::ranges::none_of(content, [&](const char* key) { return root.find(key).has_value(); }))
        root.fail("this is not an animation: it has no `entities`, `tracks`, `source`, `scenes` or `duration`");
    if (const auto value = root.find("golden_of")) asset.golden.of = value->string();
    if (const auto value = root.find("golden_version"))
        asset.golden.version = static_cast<int>(value->integer(1, golden_version));
    if (const auto value = root.find("surface")) asset.golden.surface = value->boolean();
    count_source_keys(root, reading);
    Sequence sequence = read_sequence(root, {}, reading);
    if (!asset.golden.of.empty()) sequence.from_golden = asset.golden.version;
    if (sequence.name.empty() && !root.find("name")) sequence.name = Path(asset.file).stem().string();
    asset.clips.push_back(std::move(sequence));
}

}  // namespace animstep
