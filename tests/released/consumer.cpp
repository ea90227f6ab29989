// Uses what docs/library.md showed in the last release, and nothing else. It exits 0 if all is as it was.
#include <animstep/bake/bake.hpp>
#include <animstep/base/color.hpp>
#include <animstep/base/error.hpp>
#include <animstep/base/time.hpp>
#include <animstep/base/transform.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/sequence/curve.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/pose.hpp>
#include <animstep/sequence/scene.hpp>
#include <animstep/sequence/sequence.hpp>
#include <animstep/sequence/track.hpp>
#include <animstep/timestep/body.hpp>
#include <animstep/timestep/clock.hpp>
#include <animstep/timestep/frame_clock.hpp>
#include <animstep/timestep/game_adapter.hpp>
#include <animstep/timestep/step_blend.hpp>
#include <iostream>

namespace {

using namespace animstep;

int failures = 0;

void expect(bool holds, const char* what) {
    if (!holds) std::cout << "failed: " << what << "\n";
    failures += holds ? 0 : 1;
}

constexpr const char* slide = R"(
entities: [{name: crate}]
tracks:
  - {kind: position, target: crate, keys: [{time: 0, value: [0, 0]}, {time: 1, value: [10, 0]}]}
  - {kind: event, keys: [{time: 0.25, name: scrape}]}
)";

template <class Work>
bool throws_error(const Work& work) {
    try {
        work();
        return false;
    } catch (const Error&) {
        return true;
    }
}

void use_assets(Sequence clip) {
    expect(throws_error([] { return load_asset("no-such-file.yaml"); }), "a missing file throws");
    validate(clip);
    clip.entities.clear();
    expect(throws_error([&] { validate(clip); }), "a track with no entity is refused");
}

void use_players(const Sequence& clip) {
    Pose scene = rest_pose(clip);
    SequencePlayer player(clip, scene);
    player.begin();
    player.apply(milliseconds(500));
    expect(world_transforms(clip, scene)[0][3].x == 5, "poses");
    player.restore();
    expect(scene.entities[0].local.position.x == 0, "restoring");
    expect(Playback(clip).advance(milliseconds(300)).size() == 1, "playback");
    expect(bake(clip, {.rate = Rate{4}}).sequence.tracks[0].size() == 5, "bake");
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
    factory.add("still", [] { return fade_out(fade_in(std::make_unique<Still>())); });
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

    Body body(Transform{});
    body.step_to({{2, 0, 0}});
    Smoothed<float> height(0);
    height.set(4, 2);
    const StepBlend blend(0.5, 2);
    expect(body.drawn(blend).position.x == 1 && blend.of(height) == 2, "blending");
    expect(blend.between(Color{0, 0, 0, 1}, Color{1, 1, 1, 1}).r == 0.5, "colours");
}

}  // namespace

int main() {
    try {
        const Asset asset = parse_asset(slide, "slide.yaml");
        use_assets(only_clip(asset));
        use_players(only_clip(asset));
        use_loops();
    } catch (const std::exception& error) {
        expect(false, error.what());
    }
    return failures == 0 ? 0 : 1;
}
