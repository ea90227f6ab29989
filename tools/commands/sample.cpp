#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/sequence/discrete.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/geometry.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/timeline.hpp>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "commands/commands.hpp"

namespace animstep::cli {
namespace {

struct Sample {
    Time time;
    const Sequence* scene = nullptr;
    Pose pose;
    std::vector<Affine> world;
    int fade = 0;
    Moment moment;
};

std::array<float, 3> lanes_of(const Vec3& v) { return {v.x, v.y, v.z}; }
using animstep::lanes_of;

/// Empty unless meshes were loaded.
std::map<EntityId, std::vector<Vec3>> vertices_by_entity(const Sample& sample) {
    std::map<EntityId, std::vector<Vec3>> vertices;
    if (!sample.scene->geometry) return vertices;
    const Geometry& geometry = *sample.scene->geometry;
    for (const MeshInstance& instance : geometry.instances)
        std::ranges::copy(deformed_vertices(geometry, instance, sample.pose, sample.world),
                          std::back_inserter(vertices[instance.entity]));
    return vertices;
}

std::map<std::string, std::string> texts_of(const Sample& sample) {
    std::map<std::string, std::string> texts;
    const Drivers drivers(sample.scene->tracks);
    for (const auto& [name, track] : drivers.values()) {
        if (track->kind != TrackKind::text) continue;
        const std::optional<Time> time = time_shown(*track, sample.scene->timing, sample.moment);
        texts[name] = time ? track->texts[key_at(*track, *time).value_or(0)] : "as in the scene";
    }
    return texts;
}

Json sample_json(const Sample& sample) {
    const std::vector<Entity>& entities = sample.scene->entities;
    const auto id_of = [&](EntityId entity) { return entity == no_entity ? Json() : Json(entities[entity].id); };
    Json values = Json::object();
    for (const auto& [name, value] : sample.pose.values)
        values.set(name, value.lanes.size() == 1 ? Json(value.lanes[0]) : Json::numbers(value.lanes));
    for (const auto& [name, text] : texts_of(sample)) values.set(name, text);
    const std::map<EntityId, std::vector<Vec3>> vertices = vertices_by_entity(sample);
    Json list = Json::array();
    for (EntityId entity = 0; entity < entities.size(); ++entity) {
        const EntityState& state = sample.pose.entities[entity];
        Json json = Json::object({{"name", entities[entity].name.empty() ? entities[entity].id : entities[entity].name},
                                  {"id", entities[entity].id},
                                  {"parent", id_of(state.parent)},
                                  {"position", Json::numbers(lanes_of(state.local.position))},
                                  {"rotation", Json::numbers(lanes_of(state.local.rotation))},
                                  {"scale", Json::numbers(lanes_of(state.local.scale))},
                                  {"world_position", Json::numbers(lanes_of(sample.world[entity][3]))},
                                  {"visible", is_shown(sample.pose, entity)},
                                  {"weights", Json::numbers(state.weights)}});
        if (vertices.contains(entity))
            json.set("vertices",
                     Json::array(vertices.at(entity), [](const Vec3& v) { return Json::numbers(lanes_of(v)); }));
        list.push(std::move(json));
    }
    return Json::object({{"time", sample.time},
                         {"scene", sample.scene->name},
                         {"camera", id_of(sample.pose.camera)},
                         {"fade", sample.fade},
                         {"values", values},
                         {"entities", list}});
}

std::string numbers_text(std::span<const float> lanes) {
    std::vector<std::string> parts;
    for (const float lane : lanes) parts.push_back(trimmed_decimals(lane, 4));
    return join(parts, " ");
}

void print_sample(const Sample& sample, bool in_chain) {
    const std::vector<Entity>& entities = sample.scene->entities;
    std::string heading = "at " + describe(sample.time);
    if (in_chain) heading += ", scene " + printable(sample.scene->name);
    if (sample.pose.camera != no_entity) heading += ", camera " + printable(entities[sample.pose.camera].id);
    if (sample.fade != 0) heading += fmt::format(", fade {}", sample.fade);
    std::vector<std::vector<std::string>> rows{{"entity", "position", "rotation", "scale", "world position", ""}};
    for (EntityId entity = 0; entity < entities.size(); ++entity) {
        const EntityState& state = sample.pose.entities[entity];
        rows.push_back({printable(entities[entity].id), numbers_text(lanes_of(state.local.position)),
                        numbers_text(lanes_of(state.local.rotation)), numbers_text(lanes_of(state.local.scale)),
                        numbers_text(lanes_of(sample.world[entity][3])),
                        (is_shown(sample.pose, entity) ? "" : "hidden ") +
                            (state.weights.empty() ? "" : "weights " + numbers_text(state.weights))});
    }
    print(heading + "\n" + (entities.empty() ? "" : format_table(rows, "llllll")));
    for (const auto& [name, value] : sample.pose.values)
        print(fmt::format("  {} = {}\n", printable(name), numbers_text(value.lanes)));
    for (const auto& [name, text] : texts_of(sample)) print(fmt::format("  {} = {}\n", printable(name), quote(text)));
    for (const auto& [entity, vertices] : vertices_by_entity(sample)) {
        for (std::size_t i = 0; i < vertices.size(); ++i)
            print(fmt::format("  {} vertex {} = {}\n", printable(entities[entity].id), i,
                              numbers_text(lanes_of(vertices[i]))));
    }
}

int sample_main(const Arguments& arguments) {
    LoadOptions load = read_settings(arguments).load;
    load.surfaces = arguments.has("--vertices");
    const Asset asset = open_asset(arguments, load);
    const Sequence& clip = only_clip(asset);
    std::vector<Poser> posers;
    for (const Sequence& scene : scenes_of(clip)) posers.emplace_back(scene);
    Json samples = Json::array();
    for (const Time time : arguments.each("--at", parse_time, clip.rate)) {
        const Moment moment = moment_at(clip, time);
        const Sequence& scene = scenes_of(clip)[moment.scene];
        Pose pose = posers[moment.scene].at(moment.time);
        apply_discrete_tracks(scene, moment, pose);
        const Sample sample{time,  &scene, pose, world_transforms(scene, pose), stacked_opacity(moment.fade, pose.fade),
                            moment};
        if (arguments.json()) samples.push(sample_json(sample));
        if (!arguments.json()) print_sample(sample, !clip.scenes.empty());
    }
    if (arguments.json()) print_json(Json::object().set("samples", std::move(samples)));
    return exit_ok;
}

}  // namespace

Command sample_command() {
    return {"sample", "Print the pose at some times", "animstep sample hero.glb#Walk --at 0.5 --at 12f",
            Options{{"FILE", "", "An animation file", Option::Times::once},
                    {"--at", "TIME", "1.5, 1.5s, 250ms or 12f; give it as often as you like", Option::Times::some},
                    {"--vertices", "", "Also print each mesh's deformed vertices, in world space"}} +
                load_options(),
            sample_main};
}

}  // namespace animstep::cli
