// A game loop on the installed headers. It exits 0 if it sees what arithmetic says it should.
#include <animstep/bake/bake.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/timestep/body.hpp>
#include <animstep/timestep/frame_clock.hpp>
#include <cmath>
#include <iostream>

namespace {

constexpr const char* slide = R"(
entities: [{name: crate}]
tracks:
  - {kind: position, target: crate, keys: [{time: 0, value: [0, 0]}, {time: 1, value: [10, 0]}]}
  - {kind: event, keys: [{time: 0.25, name: scrape}]}
)";

}  // namespace

int main() {
    using namespace animstep;
    const Asset asset = parse_asset(slide, "slide.yaml");
    const Sequence& clip = only_clip(asset);

    Pose scene = rest_pose(clip);
    SequencePlayer player(clip, scene);
    Playback playback(clip);
    FrameClock clock(50);
    Body crate(scene.entities[0].local);
    std::int64_t steps = 0;
    std::size_t events = 0;
    float drawn = 0;
    for (int frame = 0; frame < 17; ++frame) {
        clock.advance(milliseconds(30));
        for (; clock.tick(); ++steps) {
            events += playback.advance(clock.step()).size();
            player.apply(playback.time());
            crate.step_to(scene.entities[0].local);
        }
        drawn = crate.drawn(StepBlend(clock.alpha(), steps)).position.x;
    }
    const std::size_t keys = bake(clip, {.rate = Rate{4}}).sequence.tracks[0].size();

    // 510 ms is 25.5 steps of 20 ms, so the crate is drawn halfway from 4.8 to 5.
    std::cout << steps << " steps, " << events << " event, drawn at " << drawn << ", " << keys << " baked keys\n";
    return steps == 25 && events == 1 && std::abs(drawn - 4.9F) < 1e-5F && keys == 5 ? 0 : 1;
}
