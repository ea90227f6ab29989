#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/sequence/signal.hpp>
#include <animstep/sequence/timeline.hpp>

#include "cli/console.hpp"
#include "cli/inputs.hpp"
#include "commands/commands.hpp"

namespace animstep::cli {
namespace {

Json clip_json(const Sequence& clip) {
    const auto id_of = [&](EntityId entity) { return entity == no_entity ? Json() : Json(clip.entities[entity].id); };
    Json json = Json::object({{"index", clip.index},
                              {"name", clip.name},
                              {"duration", clip.timing.duration},
                              {"keys", count_keys(clip)},
                              {"rate", clip.rate},
                              {"loop", to_string(clip.timing.loop)},
                              {"length", total_length(clip)},
                              {"units", units_name(metres_per_unit(clip))},
                              {"rules", clip.rules.size()}});
    json.set("entities", Json::array(clip.entities, [&](const Entity& entity) {
                 return Json::object({{"name", entity.name.empty() ? entity.id : entity.name},
                                      {"id", entity.id},
                                      {"parent", id_of(entity.parent)}});
             }));
    json.set("tracks", Json::array(clip.tracks, [&](const Track& track) {
                 return Json::object({{"kind", to_string(track.kind)},
                                      {"target", id_of(track.target)},
                                      {"name", track.name},
                                      {"keys", track.size()},
                                      {"muted", track.muted}});
             }));
    json.set("events", Json::array(signals_of(clip), [](const Signal& signal) {
                 return Json::object({{"name", signal.name}, {"time", signal.time}});
             }));
    if (!clip.scenes.empty()) json.set("scenes", Json::array(clip.scenes, clip_json));
    return json;
}

std::vector<std::string> clip_row(const Sequence& clip, const std::string& index) {
    const bool chain = !clip.scenes.empty();
    const auto unless_chain = [&](std::size_t count) { return chain ? "" : std::to_string(count); };
    return {index,
            clip.name.empty() ? "(unnamed)" : printable(clip.name),
            describe(clip.timing.duration),
            trimmed_decimals(clip.rate.hz(), 3),
            chain ? "" : std::string(to_string(clip.timing.loop)),
            unless_chain(clip.entities.size()),
            unless_chain(clip.tracks.size()),
            std::to_string(count_keys(clip)),
            unless_chain(signals_of(clip).size())};
}

void print_entities(const Sequence& scene) {
    std::vector<std::vector<std::string>> driven(scene.entities.size());
    for (const Track& track : scene.tracks) {
        if (track.target != no_entity)
            driven[track.target].push_back(fmt::format("{} {}", to_string(track.kind), track.size()));
    }
    std::vector<std::vector<std::string>> rows{{"entity", "parent", "keys"}};
    for (std::size_t i = 0; i < scene.entities.size(); ++i) {
        const Entity& entity = scene.entities[i];
        rows.push_back({printable(entity.id),
                        entity.parent == no_entity ? "" : printable(scene.entities[entity.parent].id),
                        join(driven[i], ", ")});
    }
    if (rows.size() > 1) print("\n" + format_table(rows, "lll"));
    rows = {{"event", "time"}};
    for (const Signal& signal : signals_of(scene)) rows.push_back({printable(signal.name), describe(signal.time)});
    if (rows.size() > 1) print("\n" + format_table(rows, "lr"));
}

int inspect_main(const Arguments& arguments) {
    const Asset asset = open_asset(arguments, read_settings(arguments).load);
    warn_of_units(asset.clips[0]);
    if (arguments.json()) {
        print_json(Json::object({{"clips", Json::array(asset.clips, clip_json)}}));
        return exit_ok;
    }
    std::vector<std::vector<std::string>> rows{
        {"#", "clip", "duration", "rate", "loop", "entities", "tracks", "keys", "events"}};
    for (const Sequence& clip : asset.clips) {
        rows.push_back(clip_row(clip, std::to_string(clip.index)));
        for (const Sequence& scene : clip.scenes) rows.push_back(clip_row(scene, "scene"));
    }
    print(fmt::format("{}: {}\n{}", printable(asset.file), counted(asset.clips.size(), "clip"),
                      format_table(rows, "rlrrlrrrr")));
    if (asset.clips.size() == 1) print_entities(asset.clips[0]);
    return exit_ok;
}

}  // namespace

Command inspect_command() {
    return {"inspect", "List a file's clips, and one clip's entities and events", "animstep inspect hero.glb",
            Options{{"FILE", "", "A " + format_names() + " file", Option::Times::once}} + load_options(), inspect_main};
}

}  // namespace animstep::cli
