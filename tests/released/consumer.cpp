// A program written against release 0.1.0, which uses every header that it installed. It exits 0 if all is as it was.
#include <animstep/bake/bake.hpp>
#include <animstep/base/color.hpp>
#include <animstep/base/error.hpp>
#include <animstep/base/time.hpp>
#include <animstep/base/transform.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/sequence/batch.hpp>
#include <animstep/sequence/curve.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/pose.hpp>
#include <animstep/sequence/scene.hpp>
#include <animstep/sequence/sequence.hpp>
#include <animstep/sequence/signal.hpp>
#include <animstep/sequence/track.hpp>
#include <animstep/timestep/body.hpp>
#include <animstep/timestep/clock.hpp>
#include <animstep/timestep/frame_clock.hpp>
#include <animstep/timestep/step_blend.hpp>
#include <iostream>

namespace {

using namespace animstep;

int failures = 0;

void expect(bool holds, const char* what) {
    if (!holds) std::cout << "failed: " << what << "\n";
    failures += holds ? 0 : 1;
}

/// A crate that slides from 0 to 10 in a second.
Sequence slide() {
    Sequence clip{"slide", {milliseconds(1000), Loop::once, {}}, Rate{30}};
    std::vector<Entity>& entities = clip.entities;
    entities.push_back({"crate"});
    assign_ids(entities);
    Track position{TrackKind::position, "", 0, false, 3};
    add_key(position, Time{}, std::array{0.0F, 0.0F, 0.0F});
    add_key(position, seconds(1), std::array{10.0F, 0.0F, 0.0F});
    clip.tracks = {position, {.kind = TrackKind::event, .times = {milliseconds(250)}, .cues = {{"scrape", {}}}}};
    return clip;
}

void use_base() {
    expect(to_string(parse_color("#e8590c")) == "#e8590c" && to_byte(rgb(0xFF0000).r) == 255, "colours");
    expect(frame_time(Rate{30000, 1001}, 30000) == seconds(1001) && frame_at({25}, seconds(1.16)) == 29, "time");
    expect(read_lanes(write_lanes(Transform{})) == Transform{} && short_turn(358, 2) == 4, "transforms");
    expect(diagnostic({"a.yaml", 3, 1}, "note", "text") == "a.yaml:3:1: note: text", "diagnostics");
    Batch batch(2, 3);
    batch.rows()[1][2] = 7;
    expect(batch.rows(1)[0][2] == 7, "batches");
}

void use_assets() {
    const std::string track = "{kind: number, name: v, keys: [{time: 0, value: 1}]}";
    const Asset asset = parse_asset("tracks: [" + track + ", " + track + "]", "a.yaml",
                                    LoadOptions{BvhPositions::replace, {}, 0.01, Up::z, false, false, false});
    expect(only_clip(asset).units == 0.01 && find_clip(asset, "a").up == Up::z, "load options");
    expect(split_clip_path("a.glb#Run").clip == "Run", "paths");
    try {
        std::ignore = load_asset("no-such-file.yaml");
        expect(false, "a missing file throws");
    } catch (const Error& error) {
        expect(error.where().file == "no-such-file.yaml" && !error.message().empty(), "errors have a place");
    }
}

void use_players() {
    const Sequence clip = slide();
    const auto& [name, until] = clip.tracks[1].cues[0];
    const auto [curve, teleport] = clip.tracks[0].style(0);
    expect(name == "scrape" && !until && curve == Curve{} && !teleport, "keys");
    expect(ease(parse_curve("ease-in-quad"), 0.5) == 0.25, "curves");
    Pose scene = rest_pose(clip);
    SequencePlayer player(clip, scene);
    expect(player.begin() == 1 && player.apply(seconds(0.5), Time{}) == 2 && player.signals().size() == 1, "player");
    expect(world_transforms(clip, scene)[0][3].x == 5 && Poser(clip).at(seconds(1)).entities[0].local.position.x == 10,
           "poses");
    Playback playback({seconds(1), Loop::loop, {}}, signals_of(clip), parse_crossing("to-inclusive"), Reverse::silent);
    expect(playback.advance(seconds(17)).size() == 17, "playback");
    const Bake baked = bake(clip, BakeOptions{Rate{4}, {}, 0.1, 0.001, false, false});
    expect(baked.sequence.tracks[0].size() == 5 && baked.pose_error.size < 1e-5 && baked.within_tolerance, "bake");
}

struct Film : Screen {
    int opacity = 0;
    void darken(int amount) override { opacity = amount; }
};

struct Still : Scene {
    void init() override {}
    SceneRequest update(Time /*delta*/) override { return SceneRequest::stay; }
    void draw(Screen& /*screen*/) const override {}
};

void use_loops() {
    SceneFactory factory;
    factory.add("still", [] { return fade_in(std::make_unique<Still>()); });
    const std::unique_ptr<Scene> scenes = chain(factory, {"still"});
    scenes->init();
    scenes->update(seconds(1));
    Film film;
    scenes->draw(film);
    expect(film.opacity == 127, "fades");

    FrameClock clock(50);
    clock.advance(milliseconds(30));
    expect(clock.tick() && !clock.tick() && clock.alpha() == 0.5, "the frame clock");
    expect(make_clock(parse_clock("capped,max-steps=8"))->advance(seconds(10)).steps == 8, "parsed clocks");
    expect(make_clock({.kind = ClockKind::uncapped, .hz = {50}})->advance(seconds(10)).steps == 500, "built clocks");
    expect(clock_names().size() >= 10, "clock names");

    Body body(Transform{});
    body.step_to({{2, 0, 0}});
    Smoothed<float> height(0);
    height.set(4, 2);
    const StepBlend blend(0.5, 2);
    expect(body.drawn(blend).position.x == 1 && blend.of(height) == 2, "blending");
}

}  // namespace

int main() {
    try {
        use_base();
        use_assets();
        use_players();
        use_loops();
    } catch (const std::exception& error) {
        expect(false, error.what());
    }
    return failures == 0 ? 0 : 1;
}
