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

Json content_json(const Content& content) {
    Json json = Json::object({{"clips", Json::array(content.clips, clip_json)}});
    if (content.setup.items.empty()) return json;
    return json.set("setup", Json::array(content.setup.items, [](const SetupItem& item) {
                        Json fields = Json::object();
                        for (const auto& [name, value] : item.fields) fields.set(name, value);
                        return Json::object({{"kind", item.kind}, {"name", item.name}, {"fields", std::move(fields)}});
                    }));
}

void print_setup(const Content& content) {
    print_line(fmt::format("{}: {}", printable(content.file), counted(content.setup.items.size(), "setup item")));
    for (const SetupItem& item : content.setup.items) {
        std::vector<std::string> fields;
        fields.reserve(item.fields.size());
        for (const auto& [name, value] : item.fields) fields.push_back(fmt::format("{}: {}", name, value));
        print_line(printable(fmt::format("  {}{}{}", item.label(), fields.empty() ? "" : ": ", join(fields, "; "))));
    }
}

void print_clips(const Asset& asset) {
    std::vector<std::vector<std::string>> rows{
        {"#", "clip", "duration", "rate", "loop", "entities", "tracks", "keys", "events"}};
    for (const Sequence& clip : asset.clips) {
        rows.push_back(clip_row(clip, std::to_string(clip.index)));
        for (const Sequence& scene : clip.scenes) rows.push_back(clip_row(scene, "scene"));
    }
    print(fmt::format("{}: {}\n{}", printable(asset.file), counted(asset.clips.size(), "clip"),
                      format_table(rows, "rlrrlrrrr")));
}

int inspect_folder(const Arguments& arguments, const std::string& folder) {
    const Project project;
    const LoadOptions load = read_settings(arguments).load;
    Json files = Json::array();
    std::vector<std::vector<std::string>> rows{{"file", "clips", "machines", "setup items"}};
    int code = exit_ok;
    for (const std::string& file : files_named(project, folder)) {
        try {
            const Content content = project.read(file, load);
            if (content.clips.empty() && content.setup.items.empty()) continue;
            if (arguments.json()) files.push(content_json(content).set("file", file));
            rows.push_back({printable(file), std::to_string(content.clips.size()),
                            std::to_string(content.machines.size()), std::to_string(content.setup.items.size())});
        } catch (const Error& error) {
            print_error_line(diagnostic(error.where(), "error", error.message()));
            code = exit_bad_input;
        }
    }
    arguments.json() ? print_json(Json::object({{"files", std::move(files)}})) : print(format_table(rows, "lrrr"));
    return code;
}

int inspect_main(const Arguments& arguments) {
    const std::string file = arguments.text("FILE");
    if (disk()->has_folder(file)) return inspect_folder(arguments, file);
    const Content content = open_content(arguments, {}, file, read_settings(arguments).load, {.whole_scene = true});
    if (!content.clips.empty()) warn_of_units(content.clips[0]);
    if (arguments.json()) {
        print_json(content_json(content));
        return exit_ok;
    }
    if (!content.clips.empty()) print_clips(content);
    if (content.clips.size() == 1) print_entities(content.clips[0]);
    if (content.clips.empty() || !content.setup.items.empty()) print_setup(content);
    return exit_ok;
}

}  // namespace

Command inspect_command() {
    return {"inspect", "List a file's clips, and one clip's entities and events", "animstep inspect hero.glb",
            Options{{"FILE", "", "A " + format_names() + " file, or a project's folder", Option::Times::once}} +
                load_options(),
            inspect_main};
}

}  // namespace animstep::cli
