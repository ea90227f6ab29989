#include "fuzz/readers.hpp"

#include <libdeflate.h>

#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/setups.hpp>
#include <animstep/events/check.hpp>
#include <animstep/events/content.hpp>
#include <animstep/formats/captures/capture.hpp>
#include <animstep/formats/gltf/writer.hpp>
#include <animstep/formats/gltf_form.hpp>
#include <animstep/formats/godot/import_file.hpp>
#include <animstep/formats/moves/game_log.hpp>
#include <animstep/formats/moves/moves_file.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/formats/sequence_file/setup_file.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/formats/unity/meta.hpp>
#include <animstep/formats/unity/model_meta.hpp>
#include <animstep/game/trial.hpp>
#include <animstep/machine/player.hpp>
#include <animstep/project/godot/script.hpp>
#include <animstep/project/project.hpp>
#include <animstep/render/figure.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/scenery.hpp>
#include <animstep/timestep/simulate/simulation.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>
#include <suite/suite_file.hpp>

namespace animstep {
namespace {

/// A million turns are allowed, but glTF needs several keys for each.
bool spins_too_long_to_fuzz(const Sequence& clip) {
    return std::ranges::any_of(clip.tracks, [](const Track& track) {
        return is_in_degrees(track) && std::ranges::any_of(track.values, [](float x) { return std::abs(x) > 1e6F; });
    });
}

void feed_animation(const std::string& bytes, const std::string& extension) {
    Asset asset = parse_asset(bytes, "no-such-folder/input." + extension, {.meshes = true});
    for (const Sequence& scene : scenes_of(asset.clips[0])) {
        const Sequence drawn = with_props(scene);
        const Time time = scene.timing.duration / 3;
        std::ignore = figure_of(make_shot(drawn, Poser(drawn).at(time), time), Parts::both);
        std::ignore = check_content(scene);
    }
    if (asset.machine) std::ignore = machines::readings_of(*asset.machine);
    const std::string written = write_sequence_json(asset.clips[0]);
    try {
        std::ignore = parse_asset(written, "golden.json");
    } catch (const Error& error) {
        throw std::logic_error(std::string("a bake doesn't read back: ") + error.what());
    }
    if (std::ranges::any_of(asset.clips, spins_too_long_to_fuzz)) return;
    Diagnostics warnings;
    prepare_for_gltf(asset);
    for (const bool packed : {false, true}) {
        if (asset.gltf) std::ignore = write_gltf(asset.clips, asset.gltf.get(), true, warnings, {packed, packed});
    }
}

Asset one_take(const std::string& name) {
    return parse_asset(
        "{name: " + name +
            ", entities: [{name: a}], tracks: [{kind: rotation, target: a, keys: [{time: 0, value: [0, 0, "
            "0, 1], "
            "curve: cubic}, {time: 1, value: [0, 1, 0, 0]}, {time: 2, value: [0, 0, 0, 1]}]}]}",
        "take.yaml");
}

void feed_import(const std::string& bytes) {
    Asset asset = one_take("Survey");
    godot::import_clips(godot::parse_import_file(bytes, "input.glb.import"), asset);
    for (const Sequence& clip : asset.clips) std::ignore = write_sequence_json(clip);
}

void feed_meta(const std::string& bytes) {
    Asset asset = one_take("Take 001");
    std::ignore = read_sub_assets(bytes, "input.fbx.meta");
    std::ignore = read_model_import(bytes, "input.fbx.meta",
                                    [](const UnityRef&, const std::string&, std::uint32_t) { return ""; });
    cut_takes(bytes, "input.fbx.meta", std::array{Time{}}, asset);
    feed_animation(write_sequence_json(asset.clips[0]), "json");
}

/// A folder with one file, which every GUID leads to.
class OneAsset final : public Source {
public:
    OneAsset(std::string name, std::string bytes) : name_(std::move(name)), bytes_(std::move(bytes)) {}

    std::string read(const Path& path, std::size_t /*limit*/) override {
        return extension_of(path) == ".meta" ? "guid: 725fcac31b06e51be91d0a1d0e7a71cf\n" : bytes_;
    }
    bool has_file(const Path& path) override { return path.filename() == name_ || path.filename() == name_ + ".meta"; }
    bool has_folder(const Path& /*path*/) override { return false; }
    std::vector<std::string> find(const Path& /*folder*/, const std::string& /*pattern*/,
                                  const FolderRules& /*rules*/) override {
        return {name_, name_ + ".meta"};
    }
    std::string hash(const Path& /*path*/) override { return {}; }
    Path identity(const Path& path) override { return path; }

private:
    std::string name_;
    std::string bytes_;
};

void feed_unity_asset(const std::string& bytes, const std::string& extension) {
    const std::string name = "input." + extension;
    const Content content = Project{std::make_shared<OneAsset>(name, bytes)}.read(name, {}, {true, true, true});
    try {
        const StoredSetup stored = parse_setup_json(write_setup_json({.setup = content.setup}), "golden.json");
        if (!diff_setups(stored.setup, content.setup).findings.empty()) fail("it differs from itself");
    } catch (const Error& error) {
        throw std::logic_error(std::string("a setup doesn't read back: ") + error.what());
    }
}

void feed_capture(const std::string& bytes) {
    Capture capture = parse_capture(bytes, "input.csv", {.event = "f"});
    const Trace trace = take_trace(capture, {});
    std::ignore = trace_stats(trace);
    for (const std::string_view clock : clock_names())
        std::ignore = simulate(trace, parse_clock(clock), {}, nullptr, {});
}

void feed_moves(const std::string& bytes) {
    MovesFile moves = parse_moves(bytes, "input.jsonl", nullptr);
    // Playing a million laps is allowed, but too slow to fuzz.
    for (const Script& script : moves.scripts) {
        for (const Move& move : script.moves) {
            if (move.op == Move::Op::speed && abs(move.amount) > usual_speed * 4) return;
            for (const auto& clip : script.others) {
                if (abs(move.amount) / 100 > clip->timing.duration && clip->timing.loop != Loop::once) return;
            }
            if (abs(move.amount) / 100 > script.clip->timing.duration && script.clip->timing.loop != Loop::once) return;
        }
    }
    CheckOptions options{.reverse = Reverse::fire};
    if (moves.logged) use_recording(std::move(moves.logs), options);
    std::ignore = check_scripts(std::move(moves.scripts), options);
}

void feed_game_log(const std::string& bytes) { std::ignore = judge_recording(read_game_log(bytes, "input.jsonl", {})); }

/// Mends the checksums first, or a fuzzer would never get past them.
void feed_png(std::string bytes) {
    for (std::size_t at = 8, length = 0; at + 12 <= bytes.size(); at += length + 12) {
        length = 0;
        for (const char byte : bytes.substr(at, 4)) length = length << 8 | static_cast<unsigned char>(byte);
        if (at + length + 12 > bytes.size()) break;
        const std::uint32_t sum = libdeflate_crc32(0, &bytes[at + 4], length + 4);
        for (std::size_t i = 0; i < 4; ++i) bytes[at + 8 + length + i] = static_cast<char>(sum >> (24 - 8 * i));
    }
    std::ignore = decode_png(open_png(bytes, "input.png"));
}

}  // namespace

std::vector<std::string> reader_names() {
    std::vector<std::string> names;
    for (const Format& format : all_formats()) {
        for (const std::string_view extension : split(format.extensions, ' ')) names.emplace_back(extension.substr(1));
    }
    names.insert(names.end(), {"capture", "controller", "game", "gd", "import", "meta", "moves", "playable", "png",
                               "prefab", "suite"});
    return names;
}

bool feed_reader(const std::string& reader, const std::string& bytes) {
    try {
        if (reader == "capture") {
            feed_capture(bytes);
        } else if (reader == "game") {
            feed_game_log(bytes);
        } else if (reader == "gd") {
            std::ignore = godot::parse_gdscript(bytes);
        } else if (reader == "import") {
            feed_import(bytes);
        } else if (reader == "meta") {
            feed_meta(bytes);
        } else if (reader == "controller" || reader == "playable" || reader == "prefab") {
            feed_unity_asset(bytes, reader);
        } else if (reader == "moves") {
            feed_moves(bytes);
        } else if (reader == "png") {
            feed_png(bytes);
        } else if (reader == "suite") {
            std::ignore = cli::parse_suite(bytes, "animstep.yaml");
        } else {
            feed_animation(bytes, reader);
        }
    } catch (const Error&) {
        return false;
    }
    return true;
}

}  // namespace animstep
