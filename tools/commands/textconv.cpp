#include <animstep/bake/resample.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/diff/diff.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/files.hpp>
#include <animstep/io/source.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/signal.hpp>
#include <animstep/sequence/validate.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>
#include <animstep/system/program.hpp>
#include <map>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "commands/commands.hpp"

namespace animstep::cli {
namespace {

/// Rounded, and with one sign for each rotation, so that a re-export with no real change shows none.
std::string lanes_text(std::span<const float> lanes, bool quaternion = false) {
    const float sign = quaternion && lanes[3] < 0 ? -1 : 1;
    std::string text;
    for (const float lane : lanes) text += " " + trimmed_decimals(sign * lane, 4);
    return text;
}

std::string key_text(const Sequence& scene, const Track& track, std::size_t key) {
    std::string text;
    if (!track.entities.empty())
        text = track.entities[key] == no_entity ? " none" : " " + printable(scene.entities[track.entities[key]].id);
    if (!track.values.empty())
        text = lanes_text(track.value(key), track.kind == TrackKind::rotation && track.lanes == 4);
    if (!track.texts.empty()) text = " " + printable(track.texts[key]);
    const auto [curve, teleport] = track.style(key);
    if (curve.kind != CurveKind::linear)
        text += curve.kind == CurveKind::bezier ? " bezier" + lanes_text(curve.controls) : " " + curve_name(curve);
    if (!track.in_tangents.empty())
        text += " in" + lanes_text(std::span(track.in_tangents).subspan(key * track.lanes, track.lanes));
    if (!track.out_tangents.empty())
        text += " out" + lanes_text(std::span(track.out_tangents).subspan(key * track.lanes, track.lanes));
    return teleport ? text + " teleport" : text;
}

/// Those that aren't the usual.
std::string settings_text(const Sequence& scene, const Entity& entity) {
    std::string text = entity.weights.empty() ? "" : ", weights" + lanes_text(entity.weights);
    if (!entity.visible) text += ", hidden";
    if (!entity.interpolate) text += ", not interpolated";
    if (entity.follow != no_entity) text += ", follows " + printable(scene.entities[entity.follow].id);
    if (entity.fov) text += ", fov " + trimmed_decimals(entity.fov.value_or(0), 4);
    for (const auto& [name, number] : entity.lens)
        text += fmt::format(", {} {}", printable(name), trimmed_decimals(number, 4));
    if (entity.shape != Shape::joint && entity.shape != Shape::none)
        text += fmt::format(", {}{}", to_string(entity.shape),
                            lanes_text(std::array{entity.size.x, entity.size.y, entity.size.z}));
    if (entity.color) text += ", " + to_string(*entity.color);
    if (const auto tip = entity.tip) text += ", tip" + lanes_text(std::array{tip->x, tip->y, tip->z});
    return text;
}

std::string time_text(Time time) { return trimmed_decimals(time.seconds(), 5) + " s"; }

/// Sorted by name, and each line says what it belongs to, so that a hunk makes sense alone.
void print_scene(const Sequence& scene) {
    const std::string clip = printable(clip_label(scene));
    print_line(fmt::format("{}: {}, {}{}{}, fades {} and {}", clip, time_text(scene.timing.duration),
                           to_string(scene.timing.loop),
                           scene.timing.laps ? " for " + counted(scene.timing.laps.value_or(0), "lap") : "",
                           scene.units ? ", in " + units_name(metres_per_unit(scene)) : "", describe(scene.fade_in),
                           describe(scene.fade_out)));
    if (scene.up != Up::y) print_line(fmt::format("{}: {} is up", clip, to_string(scene.up)));
    if (const auto view = scene.view) print_line(clip + ": view" + lanes_text(std::array{view->x, view->y}));
    for (const Rule& rule : scene.rules)
        print_line(clip + ": rule " + describe(rule, rule.entity == no_entity ? "" : scene.entities[rule.entity].id));
    std::map<std::string, std::string> sections;
    for (const Entity& entity : scene.entities) {
        const std::array<float, transform_lanes> rest = write_lanes(entity.rest);
        sections[entity.id] =
            fmt::format("{}: {} under {}, at rest{} |{} |{}{}\n", clip, printable(entity.id),
                        entity.parent == no_entity ? "nothing" : printable(scene.entities[entity.parent].id),
                        lanes_text(std::span(rest).first(3)), lanes_text(lanes_of(entity.rest.rotation), true),
                        lanes_text(std::span(rest).last(3)), settings_text(scene, entity));
    }
    std::deque<Track> storage;
    for (const Track* track : separate_channels(scene.tracks, storage)) {
        if (!track->plays() || is_signal(track->kind)) continue;
        const std::string subject = fmt::format(
            "{} {}", has_target(track->kind) ? scene.entities[track->target].id : track->name, to_string(track->kind));
        for (std::size_t key = 0; key < track->size(); ++key) {
            sections[subject] += fmt::format("{}: {} at {}:{}\n", clip, printable(trim(subject)),
                                             time_text(track->times[key]), key_text(scene, *track, key));
        }
    }
    for (const auto& section : sections) print(section.second);
    for (const std::string& line : data_lines(scene)) print_line(fmt::format("{}: {}", clip, line));
    for (const Signal& signal : signals_of(scene)) {
        const std::vector<std::string>& arguments = scene.tracks[signal.track].texts;
        const std::string passed =
            arguments.empty() || arguments[signal.key].empty() ? "" : " with " + printable(arguments[signal.key]);
        print_line(fmt::format("{}: {} {} at {}{}", clip, to_string(scene.tracks[signal.track].kind),
                               printable(signal.name), time_text(signal.time), passed));
    }
}

/// Git hands over one file of one version. Whatever lies beside it is of the working tree, or nothing at all.
class LoneFile final : public Source {
public:
    std::string read(const Path& path, std::size_t /*limit*/) override {
        fail("{} is not part of this version", quote(path_text(path)));
    }
    bool has_file(const Path& /*path*/) override { return false; }
    bool has_folder(const Path& /*path*/) override { return false; }
    std::vector<std::string> find(const Path& /*folder*/, const std::string& /*pattern*/,
                                  const FolderRules& /*rules*/) override {
        return {};
    }
    std::string hash(const Path& /*path*/) override { return {}; }
    Path identity(const Path& path) override { return path_from("/lone", path); }
};

int textconv_main(const Arguments& arguments) {
    LoadOptions options = read_settings(arguments).load;
    const ClipPath path = split_clip_path(arguments.text("FILE"));
    const std::string bytes = read_animation_bytes(*disk(), path.file);
    const bool is_under_git = !os::environment("GIT_EXEC_PATH").empty();
    const auto others = std::make_shared<RecordingSource>(std::make_shared<LoneFile>());
    if (is_under_git) options.source = others;
    Asset asset;
    try {
        // Git's folder for the file differs each time, so it is left out.
        asset = parse_asset(bytes, is_under_git ? path.file.filename() : path.file, options);
        pick_clips(arguments, path, asset);
    } catch (const Error& error) {
        // Any other exit would abort a whole `git log -p`.
        const std::string line = error.where().line == 0 ? "" : fmt::format(" at line {}", error.where().line);
        print_line(fmt::format(
            "animstep can't read this version{}{}: {}\ncontent {}", line,
            others->reads().files.empty() ? "" : ", which git hands over without the files that it refers to",
            error.message(), hash_of(bytes)));
    }
    for (const Sequence& clip : asset.clips) {
        for (const Sequence& scene : scenes_of(clip)) print_scene(scene);
    }
    return exit_ok;
}

}  // namespace

Command textconv_command() {
    return {"textconv", "Print every key as a line of text, for `git diff`",
            "git config diff.animstep.textconv 'animstep textconv'",
            Options{{"FILE", "", "An animation file", Option::Times::once}} + load_options(), textconv_main};
}

}  // namespace animstep::cli
