#include "reports/page_clip.hpp"

#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/render/figure.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/scenery.hpp>
#include <animstep/sequence/signal.hpp>
#include <set>

#include "reports/packing.hpp"
#include "reports/page_mesh.hpp"
#include "reports/page_props.hpp"
#include "reports/page_rows.hpp"

namespace animstep::cli {
namespace {

constexpr std::size_t most_poses = 200'000;  // entities times moments, which sets the page's size
constexpr std::size_t curve_points = 800;

struct StoredMoments {
    std::vector<Time> times;
    std::int64_t stride = 1;  ///< in frames
};

/// Every frame if they fit, and at least 30 a second. Around each moment of note, the first of which matter most,
/// no frame is left out.
StoredMoments moments_to_store(const Sequence& clip, Time length, std::span<const Time> of_note) {
    const auto budget =
        static_cast<std::int64_t>(std::clamp<std::size_t>(most_poses / (clip.entities.size() + 1), 16, 20'000));
    const std::int64_t frames = frame_at(clip.rate, length);
    const std::int64_t wanted =
        std::max<std::int64_t>((30 * clip.rate.denominator + clip.rate.numerator - 2) / clip.rate.numerator, 1);
    const std::int64_t parts = clip.rate.hz() < 20 && frames < budget / wanted ? wanted : 1;
    StoredMoments moments{.stride = frames / budget + 1};
    std::set<Time> times{length};
    for (std::int64_t frame = 0; frame <= frames; frame += moments.stride) {
        for (std::int64_t part = 0; part < parts; ++part)
            times.insert(
                std::min(length, frame_time(clip.rate, frame) + scaled(frame_time(clip.rate, 1), part, parts)));
    }
    const std::int64_t most = std::ssize(times) + budget / 2;
    for (const Time time : of_note) {
        if (time < Time{} || time > length || std::ssize(times) > most) continue;
        // A float's idea of a frame's time is that frame, unless it is where the worst shows.
        times.insert(time == of_note[0] ? time : std::min(length, snap_to_frame(clip.rate, time, nanoseconds(2000))));
        const std::int64_t near = nearest_frame(clip.rate, time);
        for (std::int64_t frame = std::max<std::int64_t>(near - 3, 0); frame <= std::min(near + 3, frames); ++frame)
            times.insert(frame_time(clip.rate, frame));
    }
    moments.times.assign(times.begin(), times.end());
    return moments;
}

/// Twelve lanes for each entity: its transform, its parent and whether it shows. Then the amount of each morph shape,
/// and then the values.
void append_pose_lanes(const Sequence& clip, const Pose& pose, const MeshPoints* mesh, std::vector<float>& lanes) {
    const std::vector<bool> shown = shown_entities(clip, pose);
    std::vector<Affine> world;
    for (EntityId entity = 0; entity < pose.entities.size(); ++entity) {
        const EntityState& state = pose.entities[entity];
        const bool follows = clip.entities[entity].follow != no_entity;
        if (follows && world.empty()) world = world_transforms(clip, pose);
        std::ranges::copy(write_lanes(follows ? decompose(world[entity]) : state.local), std::back_inserter(lanes));
        lanes.push_back(follows || state.parent == no_entity ? -1 : static_cast<float>(state.parent));
        lanes.push_back(shown[entity] ? 1 : 0);
    }
    for (std::size_t i = 0; mesh != nullptr && i < mesh->patches.size(); ++i) {
        const Patch& patch = mesh->patches[i];
        std::ranges::copy(morph_amounts(*patch.surface, pose.entities[mesh->carrier_of(patch)].weights),
                          std::back_inserter(lanes));
    }
    for (const auto& [name, value] : pose.values) lanes.insert(lanes.end(), value.lanes.begin(), value.lanes.end());
}

/// A number for a lane that never changes, and otherwise the place of its row.
Json lanes_json(const Sequence& clip, std::span<const Time> times, const MeshPoints* mesh, Packer& packer) {
    Poser poser(clip);
    std::vector<std::vector<float>> rows;
    std::vector<float> lanes;
    for (std::size_t moment = 0; moment < times.size(); ++moment) {
        lanes.clear();
        append_pose_lanes(clip, poser.at(times[moment]), mesh, lanes);
        if (rows.size() < lanes.size()) rows.resize(lanes.size(), std::vector<float>(times.size()));
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) rows[lane][moment] = lanes[lane];
    }
    return Json::array(rows, [&](const std::vector<float>& row) {
        return std::ranges::count(row, row[0]) == std::ssize(row) ? Json(row[0]) : packer.add(row);
    });
}

Json vector_json(const Vec3& v) { return Json::numbers(std::array{v.x, v.y, v.z}); }

Json page_entities(const Sequence& clip) {
    const std::vector<bool> cameras = cameras_in(clip);
    Json list = Json::array();
    std::size_t shapes = 0;
    for (const Entity& entity : clip.entities) {
        const Shape shape = entity.shape == Shape::joint && cameras[list.size()] ? Shape::none : entity.shape;
        Json json = Json::object({{"name", entity.id}, {"shape", to_string(shape)}});
        if (entity.tip) json.set("tip", vector_json(*entity.tip));
        if (shape != Shape::joint && shape != Shape::none)
            json.set("size", vector_json(entity.size))
                .set("color", to_string(entity.color.value_or(palette::nth(shapes++))));
        list.push(std::move(json));
    }
    return list;
}

Json page_outlines(const Sequence& clip, Packer& packer) {
    std::set<Shape> used;
    for (const Entity& entity : clip.entities) used.insert(entity.shape);
    Json outlines = Json::object();
    for (const Shape shape : used) {
        std::vector<float> points;
        for (const Vec3& point : shape_points(shape)) points.insert(points.end(), {point.x, point.y, point.z});
        if (!points.empty()) outlines.set(to_string(shape), packer.add(points));
    }
    return outlines;
}

Json page_events(const Sequence& clip) {
    const std::vector<Signal> signals = signals_of(clip);
    Json events = Json::array();
    for (const Signal& signal : signals) {
        if (signal.role == SignalRole::point) events.push(Json::object({{"name", signal.name}, {"time", signal.time}}));
        if (signal.role != SignalRole::begin) continue;
        events.push(Json::object({{"name", signal.name.substr(0, signal.name.rfind('.'))},
                                  {"time", signal.time},
                                  {"until", signals[signal.partner].time}}));
    }
    return events;
}

/// `paired` is the side's mesh, if it was compared.
Json side_json(const Sequence& clip, std::span<const Time> times, const MeshPoints* paired,
               const std::optional<Framing>& framing, Packer& packer, PageClip& page) {
    const bool fits = has_meshes(clip) && count_vertices(*clip.geometry) <= limits::measured_vertices;
    const MeshPoints own = paired == nullptr && fits ? points_of(clip) : MeshPoints{};
    const MeshPoints* mesh = paired != nullptr ? paired : &own;
    if (mesh->points.empty()) mesh = nullptr;
    Json values = Json::array();
    for (Poser poser(clip); const auto& [name, value] : poser.at({}).values)
        values.push(Json::object({{"name", name}, {"lanes", value.lanes.size()}}));
    return Json::object({{"duration", clip.timing.duration},
                         {"rate", clip.rate.hz()},
                         {"entities", page_entities(clip)},
                         {"outlines", page_outlines(clip, packer)},
                         {"events", page_events(clip)},
                         {"values", values},
                         {"shapes", mesh == nullptr ? 0 : mesh->shapes},
                         {"mesh", mesh == nullptr ? Json() : Json(page.parts.emplace_back(mesh_part(*mesh))->id)},
                         {"props", props_json(clip, times, framing, packer, page)},
                         {"lanes", lanes_json(clip, times, mesh, packer)}});
}

/// Times and errors in turn: the highest point of each run of stretches, so that a one-frame pop survives the thinning.
std::vector<float> error_curve(const ClipDiff& clip) {
    const std::vector<StretchError>& stretches = clip.profile.stretches;
    const std::size_t run = stretches.size() / curve_points + 1;
    std::vector<float> curve;
    for (std::size_t first = 0; first < stretches.size(); first += run) {
        const auto part = std::span(stretches).subspan(first, std::min(run, stretches.size() - first));
        const StretchError& top = *std::ranges::max_element(part, {}, &StretchError::worst);
        const std::array times{top.stretch.from, top.stretch.middle(), top.stretch.to};
        for (std::size_t i = 0; i < times.size(); ++i) {
            if (run == 1 || top.errors[i] == top.worst())
                curve.insert(curve.end(), {static_cast<float>(times[i].seconds()), top.errors[i]});
        }
    }
    return curve;
}

Json frame_json(const Sequence& clip, const StoredMoments& moments, double metres,
                const std::optional<Framing>& framing) {
    const Json box =
        framing ? Json::array(std::array{framing->centre.x, framing->centre.y, framing->size.x, framing->size.y})
                : Json();
    return Json::object({{"spriteBox", box},
                         {"times", Json::array(moments.times)},
                         {"stride", moments.stride},
                         {"rate", clip.rate.hz()},
                         {"up", clip.up == Up::y   ? "y"
                                : clip.up == Up::z ? "z"
                                                   : "-y"},
                         {"metres", metres}});
}

Json page_error(const PoseError& error) {
    return Json::object({{"entity", error.entity}, {"error", error.distance}, {"time", error.time}});
}

}  // namespace

PageClip page_clip(const ClipDiff& diff) {
    std::vector<Time> of_note{diff.largest_error().time, diff.profile.worst.time};
    for (const Finding& change : diff.changes) {
        if (change.time) of_note.push_back(*change.time);
    }
    const std::vector<TrackRow> rows = track_rows(diff, {});
    for (const TrackRow& row : rows) {
        for (const RowDifference& each : row.differences) of_note.push_back(each.worst);
    }
    for (const MovedEvent& event : diff.moved_events) of_note.insert(of_note.end(), {event.from, event.to});
    for (const PoseError& error : diff.profile.by_pair) {
        if (error.distance > diff.tolerance) of_note.push_back(error.time);
    }
    const std::array clips{with_props(*diff.before), with_props(*diff.after)};
    const StoredMoments moments =
        moments_to_store(clips[0], std::max(clips[0].timing.duration, clips[1].timing.duration), of_note);
    const std::optional<Framing> framing = sprite_framing(clips, moments.times);

    PageClip page{diff.name};
    Packer packer;
    Json json = frame_json(clips[0], moments, diff.metres, framing).set("tracks", rows_json(rows, packer));
    for (const std::size_t side : {0, 1}) {
        json.set(side == 0 ? "before" : "after",
                 side_json(clips[side], moments.times, diff.meshes ? &diff.meshes->sides[side] : nullptr, framing,
                           packer, page));
    }
    const auto moved_json = [](const MovedEvent& event) {
        return Json::object({{"name", event.name}, {"from", event.from}, {"to", event.to}});
    };
    json.set(
        "change",
        Json::object({{"tolerance", diff.tolerance},
                      {"reach", diff.reach},
                      {"match", packer.add(diff.match)},
                      {"joints", Json::array(diff.profile.by_pair, page_error)},
                      {"meshes", Json::array(diff.surface.by_pair, page_error)},
                      {"pose", page_error(diff.profile.worst)},
                      {"surface", page_error(diff.surface.worst)},
                      {"curve", packer.add(error_curve(diff))},
                      {"moved", Json::array(diff.moved_events, moved_json)},
                      {"pairs", diff.meshes ? Json(page.parts.emplace_back(pairs_part(*diff.meshes))->id) : Json()}}));
    page.packed = packer.packed(json);
    return page;
}

PageClip page_clip(const Sequence& scene, std::span<const Finding> findings) {
    std::vector<Time> of_note;
    for (const Finding& finding : findings) {
        if (finding.time) of_note.push_back(*finding.time);
    }
    const Sequence drawn = with_props(scene);
    const StoredMoments moments = moments_to_store(drawn, scene.timing.duration, of_note);
    const std::optional<Framing> framing = sprite_framing({&drawn, 1}, moments.times);
    PageClip page{clip_label(scene)};
    Packer packer;
    Json json = frame_json(scene, moments, metres_per_unit(scene), framing)
                    .set("tracks", rows_json(track_rows(scene, {}), packer));
    json.set("after", side_json(drawn, moments.times, nullptr, framing, packer, page));
    page.packed = packer.packed(json);
    return page;
}

}  // namespace animstep::cli
