#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/csv/writer.hpp>
#include <animstep/io/json.hpp>
#include <animstep/measure/stretches.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/sequence/timeline_events.hpp>

namespace animstep {
namespace {

/// A text cell, quoted where it needs it, and marked as text where a spreadsheet would run it as a formula.
std::string csv_cell(std::string_view text) {
    const std::string_view start = trim(text).substr(0, 1);
    std::string cell = (!start.empty() && contains("=+-@", start) ? "'" : "") + printable(text);
    if (cell.find_first_of(",;\"") == std::string::npos) return cell;
    for (std::size_t at = 0; (at = cell.find('"', at)) != std::string::npos; at += 2) cell.insert(at, 1, '"');
    return '"' + cell + '"';
}

std::vector<std::string> column_names(const Sequence& scene, const Track& track) {
    const std::string kind(to_string(track.kind));
    const std::string stem = has_target(track.kind) ? scene.entities[track.target].id + "." + kind
                             : is_value(track.kind) ? track.name
                                                    : kind;
    const std::size_t lanes = track.kind == TrackKind::rotation ? 4 : track.lanes;
    if (lanes <= 1 && track.kind != TrackKind::weights) return {stem};
    std::vector<std::string> names;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const char* letters = track.kind == TrackKind::color ? "rgba" : "xyzw";
        names.push_back(track.kind == TrackKind::weights ? fmt::format("{}.{}", stem, lane)
                                                         : fmt::format("{}.{}", stem, letters[lane]));
    }
    return names;
}

void append_cells(const Sequence& scene, const Track& track, const Pose& pose, std::string& row) {
    const auto numbers = [&](std::span<const float> lanes) {
        for (const float lane : lanes) append_json(row += ',', lane);
    };
    const auto entity = [&](EntityId id) { row += ',' + (id == no_entity ? "" : csv_cell(scene.entities[id].id)); };
    if (is_value(track.kind)) return numbers(pose.values.at(track.name).lanes);
    if (track.kind == TrackKind::camera) return entity(pose.camera);
    const EntityState& state = pose.entities[track.target];
    if (track.kind == TrackKind::parent) return entity(state.parent);
    if (track.kind == TrackKind::visible) return numbers(std::array{state.visible ? 1.0F : 0.0F});
    if (track.kind == TrackKind::weights) return numbers(state.weights);
    if (track.kind == TrackKind::rotation) return numbers(lanes_of(state.local.rotation));
    const Vec3& v = track.kind == TrackKind::scale ? state.local.scale : state.local.position;
    numbers(std::array{v.x, v.y, v.z});
}

/// One scene's columns. They are empty while another scene shows.
struct SceneColumns {
    const Sequence* scene;
    Poser poser;

    std::vector<const Track*> tracks;
    std::size_t width = 0;
};

}  // namespace

void write_sequence_csv(const Sequence& sequence, AtomicFile& file) {
    const bool chain = !sequence.scenes.empty();
    std::string row = chain ? "frame,time,scene" : "frame,time";
    std::deque<Track> storage;
    std::vector<SceneColumns> scenes;
    bool fades = false;
    bool events = false;
    for (const Sequence& scene : scenes_of(sequence)) {
        SceneColumns& columns = scenes.emplace_back(SceneColumns{&scene, Poser(scene)});
        fades = fades || scene.fade_in > Time{} || scene.fade_out > Time{};
        events = events || !signals_of(scene).empty();
        for (const Track* track : separate_channels(scene.tracks, storage)) {
            fades = fades || track->kind == TrackKind::fade;
            if (!track->plays() || is_signal(track->kind) || track->kind == TrackKind::fade ||
                track->kind == TrackKind::text)
                continue;
            columns.tracks.push_back(track);
            for (const std::string& name : column_names(scene, *track)) {
                row += ',' + csv_cell(chain ? scene.name + "/" + name : name);
                ++columns.width;
            }
        }
    }
    file.write(row + (fades ? ",fade" : "") + (events ? ",events\n" : "\n"));

    const bool endless = !chain && !end_of(played_timing(sequence, 0));
    const std::vector<Time> times =
        frame_times(sequence.rate, endless ? sequence.fade_in + sequence.timing.duration : total_length(sequence));
    TimelineEvents fired(sequence);
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
        const Moment moment = moment_at(sequence, times[frame]);
        SceneColumns& shown = scenes[moment.scene];
        const Pose& pose = shown.poser.at(moment.time);
        row = fmt::format("{},{}{}", frame, to_string(times[frame]), chain ? "," + csv_cell(shown.scene->name) : "");
        for (const SceneColumns& columns : scenes) {
            if (&columns != &shown) row.append(columns.width, ',');
            for (std::size_t i = 0; &columns == &shown && i < shown.tracks.size(); ++i)
                append_cells(*shown.scene, *shown.tracks[i], pose, row);
        }
        if (fades) row += fmt::format(",{}", stacked_opacity(moment.fade, pose.fade));

        file.write(row + (events ? "," + csv_cell(join(fired.advance_to(times[frame]), " | ")) : "") + "\n");
    }
}

}  // namespace animstep
