#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {
namespace {

constexpr std::array<Named<Loop>, 4> loops{
    {{"once", Loop::once}, {"loop", Loop::loop}, {"pingpong", Loop::pingpong}, {"ping-pong", Loop::pingpong}}};

constexpr std::array<Named<Shape>, 11> shapes{{
    {"joint", Shape::joint},
    {"none", Shape::none},
    {"circle", Shape::circle},
    {"box", Shape::box},
    {"triangle", Shape::triangle},
    {"diamond", Shape::diamond},
    {"line", Shape::line},
    {"square", Shape::box},
    {"rect", Shape::box},
    {"cube", Shape::box},
    {"sphere", Shape::circle},
}};

constexpr std::array<Named<Up>, 3> ups{{{"y", Up::y}, {"z", Up::z}, {"-y", Up::minus_y}}};

}  // namespace

std::span<const Sequence> scenes_of(const Sequence& sequence) {
    return sequence.scenes.empty() ? std::span(&sequence, 1) : std::span(sequence.scenes);
}

std::span<Sequence> scenes_of(Sequence& sequence) {
    return sequence.scenes.empty() ? std::span(&sequence, 1) : std::span(sequence.scenes);
}

Sequence without_tracks(const Sequence& sequence) {
    return {.name = sequence.name,
            .timing = sequence.timing,
            .rate = sequence.rate,
            .fade_in = sequence.fade_in,
            .fade_out = sequence.fade_out,
            .view = sequence.view,
            .units = sequence.units,
            .up = sequence.up,
            .entities = sequence.entities,
            .rules = sequence.rules,
            .geometry = sequence.geometry,
            .file = sequence.file,
            .index = sequence.index,
            .not_checked = sequence.not_checked,
            .guesses_frame = sequence.guesses_frame,
            .min_fps = sequence.min_fps,
            .left_handed = sequence.left_handed,
            .settings = sequence.settings,
            .data = sequence.data,
            .scenery = sequence.scenery};
}

std::size_t count_keys(const Sequence& sequence) {
    std::size_t keys = 0;
    for (const Sequence& scene : scenes_of(sequence)) {
        for (const Track& track : scene.tracks) keys += track.size();
    }
    return keys;
}

Time last_key_time(const Sequence& sequence) {
    Time last;
    for (const Track& track : sequence.tracks) {
        if (!track.times.empty()) last = std::max(last, track.times.back());
        for (std::size_t key = 0; key < track.cues.size(); ++key) {
            last = std::max({last, track.times[key], track.cues[key].until.value_or(Time{})});
        }
    }
    return last;
}

std::string clip_label(const Sequence& sequence) {
    return sequence.name.empty() ? std::to_string(sequence.index) : sequence.name;
}

EntityId find_entity(const Sequence& sequence, std::string_view id) {
    const auto found = std::ranges::find(sequence.entities, id, &Entity::id);
    return found == sequence.entities.end() ? no_entity : static_cast<EntityId>(found - sequence.entities.begin());
}

std::string_view to_string(Loop loop) { return name_of(loop, loops); }
std::string_view to_string(Shape shape) { return name_of(shape, shapes); }
std::string_view to_string(Up up) { return name_of(up, ups); }
Loop parse_loop(std::string_view name) { return choose("loop mode", name, loops); }
Shape parse_shape(std::string_view name) { return choose("shape", name, shapes); }
Up parse_up(std::string_view name) { return choose("up axis", name, ups); }

}  // namespace animstep
