#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <fmt/format.h>
#include <animstep/base/random.hpp>
#include <animstep/diff/diff.hpp>
#include <animstep/formats/sequence_file/writer.hpp>

#include "support/workspace.hpp"

namespace animstep {

namespace {

bool is_same(const Sequence& a, const Sequence& b) { return diff_clips(std::span(&a, 1), std::span(&b, 1), {}).same(); }

float somewhere(Random& random) { return static_cast<float>(random.between(-100, 100)) / 100; }

/// Every field is in play: no track overrides another, each key is inside the clip, and neighbouring keys differ.
Sequence random_sequence(Random& random) {
    Sequence clip = yaml(R"(
duration: 2
loop: loop
laps: 2
view: [4, 3]
entities:
  - {name: root, shape: box, color: "#336699", tip: [0, 1], weights: [0.2]}
  - {name: arm, parent: root}
  - {name: hand, parent: arm, position: [0.5, 0]}
  - {name: eye, follow: hand, fov: 50, lens: {znear: 0.1}}
  - {name: prop, position: [2, 0]}
tracks:
  - {kind: visible, target: hand, keys: [{time: 0.5, value: false}, {time: 1, value: true}]}
  - {kind: parent, target: prop, keys: [{time: 0.5, name: hand}, {time: 1, name: arm}]}
  - {kind: camera, keys: [{time: 0.5, name: eye}, {time: 1, name: prop}]}
  - {kind: fade, keys: [{time: 0.5, value: 9}, {time: 1, value: 99}]}
  - {kind: text, name: sprite, keys: [{time: 0, value: a}, {time: 1, value: b}]}
  - {kind: event, keys: [{time: 0.5, name: step, arguments: left}, {time: 1, until: 1.5, name: hit}]}
rules: [{count: step, min: 1, max: 2}, {late: step, max: 60ms}, {seen: hit, by: frame}, {during: step, visible: root}]
)");
    const std::vector<std::tuple<TrackKind, EntityId, std::size_t>> blended{
        {TrackKind::position, 1, 3},      {TrackKind::rotation, 1, random.chance(0.5) ? 4 : 1},
        {TrackKind::scale, 1, 3},         {TrackKind::transform, 4, 10},
        {TrackKind::weights, 2, 2},       {TrackKind::number, no_entity, 1},
        {TrackKind::angle, no_entity, 1}, {TrackKind::point, no_entity, 2},
        {TrackKind::color, no_entity, 4}};
    for (const auto& [kind, target, lanes] : blended) {
        Track track{kind, is_value(kind) ? std::string(to_string(kind)) : "", target, false, lanes};
        for (int key = 0; key < 3; ++key) {
            std::vector<float> value(lanes);
            for (std::size_t lane = 0; lane < lanes; ++lane)
                value[lane] = 2 + somewhere(random) / 4 + static_cast<float>((lane + key) % 3);
            add_key(track, milliseconds(600 * key + random.between(0, 300)), value,
                    {parse_curve(random.pick(std::array{"linear", "cubic", "step", "ease-out-bounce"}))});
        }
        clip.tracks.push_back(track);
    }
    return clip;
}

void change_track(Random& random, Sequence& clip) {
    Track& track = clip.tracks[random.between(0, std::ssize(clip.tracks) - 1)];
    const std::size_t key = random.between(0, std::ssize(track.times) - 1);
    switch (random.between(0, is_blended(track.kind) ? 6 : 3)) {
        case 0:
            track.muted = true;
            break;
        case 1:
            track.times.back() += milliseconds(100);
            break;
        case 2:
        case 3:
            if (!track.values.empty()) {
                float& value =
                    track.values[key * track.lanes + random.between(0, static_cast<std::int64_t>(track.lanes) - 1)];
                value = track.kind == TrackKind::visible ? 1 - value : value + 2;
            } else if (!track.entities.empty()) {
                track.entities[key] = 0;
            } else if (track.kind == TrackKind::text || random.chance(0.3)) {
                track.texts[key] += "!";
            } else if (random.chance(0.5)) {
                track.kind = TrackKind::audio;
            } else {
                track.cues[key].until = milliseconds(1900);
            }
            break;
        case 4:
            track.styles.resize(track.size());
            track.styles[1].teleport = true;
            break;
        case 5:
            track.styles.resize(track.size());
            track.styles[1].curve = parse_curve("ease-in-quint");
            break;
        default:
            // Whole turns, which sampling at a few fixed places can miss.
            track.values[key * track.lanes] += 360.0F * static_cast<float>(random.between(1, 64));
            track.styles.clear();
    }
}

using Mutation = void (*)(Sequence&);

const std::vector<Mutation> mutations{[](Sequence& s) { s.timing.duration += milliseconds(1); },
                                      [](Sequence& s) { s.timing.loop = Loop::pingpong; },
                                      [](Sequence& s) { s.timing.laps = 3; },
                                      [](Sequence& s) { s.fade_in = seconds(1); },
                                      [](Sequence& s) { s.fade_out = seconds(1); },
                                      [](Sequence& s) { s.view = Vec2(4, 4); },
                                      [](Sequence& s) { s.units = 0.01; },
                                      [](Sequence& s) { s.up = Up::z; },
                                      [](Sequence& s) { s.entities[2].name = "paw"; },
                                      [](Sequence& s) { s.entities[2].parent = 0; },
                                      [](Sequence& s) { s.entities[0].rest.position.z += 0.002F; },
                                      [](Sequence& s) { s.entities[3].rest.rotation = Quat(about_axis(1, 2)); },
                                      [](Sequence& s) { s.entities[3].rest.scale.y = 1.02F; },
                                      [](Sequence& s) { s.entities[0].weights[0] += 0.002F; },
                                      [](Sequence& s) { s.entities[1].visible = false; },
                                      [](Sequence& s) { s.entities[1].interpolate = false; },
                                      [](Sequence& s) { s.entities[3].follow = 1; },
                                      [](Sequence& s) { s.entities[3].fov = 51; },
                                      [](Sequence& s) { s.entities[3].lens["znear"] = 0.2F; },
                                      [](Sequence& s) { s.entities[0].shape = Shape::circle; },
                                      [](Sequence& s) { s.entities[0].size.x += 0.002F; },
                                      [](Sequence& s) { s.entities[0].color = rgb(0x33669A); },
                                      [](Sequence& s) { s.entities[0].tip = Vec3(0, 1.002, 0); },
                                      [](Sequence& s) { s.settings["mirror"] = "1"; },
                                      [](Sequence& s) { s.rules.pop_back(); },
                                      [](Sequence& s) { s.rules[0].least = 2; },
                                      [](Sequence& s) { s.rules[0].most = 3; },
                                      [](Sequence& s) { s.rules[0].events = {"hit"}; },
                                      [](Sequence& s) { s.rules[1].time = milliseconds(61); },
                                      [](Sequence& s) { s.rules[2].by = Gap::step; },
                                      [](Sequence& s) { s.rules[3].entity = 1; },
                                      [](Sequence& s) { s.rules[3].kind = RuleKind::while_camera; }};

RC_GTEST_PROP(Fields, ChangingAnyOneIsADifference, (std::uint64_t seed)) {
    Random random(seed);
    const Sequence clip = random_sequence(random);
    Sequence changed = clip;
    random.chance(0.4) ? random.pick(mutations)(changed) : change_track(random, changed);
    const bool same = random.chance(0.5) ? is_same(clip, changed) : is_same(changed, clip);
    RC_ASSERT(!same);
    if (seed % 8 == 0) RC_ASSERT(is_same(clip, clip));
}

TEST(Fields, ANewOneHasToBeAddedHere) {
    // These stop compiling when the model gains a field. Compare it, or say in docs/diff.md why not.
    // NOLINTBEGIN(clang-analyzer-deadcode.DeadStores)
    const auto [name, id, parent, rest, weights, visible, interpolate, follow, fov, shape, size, color, tip, lens,
                is_passenger] = Entity{};
    const auto [kind, label, target, muted, lanes, times, values, styles, in, out, entities, cues, where, lines, texts,
                type, times_in_file, origin] = Track{};
    // NOLINTEND(clang-analyzer-deadcode.DeadStores)
    Random random(1);
    const Sequence clip = random_sequence(random);
    for (const Mutation mutate : mutations) {
        Sequence changed = clip;
        mutate(changed);
        EXPECT_FALSE(is_same(clip, changed)) << write_sequence_json(changed);
    }
}

TEST_F(Faults, PairsThatOnceWereTheSameAreDifferent) {
    const std::vector<std::array<std::string, 3>> pairs{{"base", "centimetres", "setting"},
                                                        {"base", "z-up", "setting"},
                                                        {"rule", "rule-deleted", "rule-removed"},
                                                        {"dial-still", "dial-seven-turns", "value"},
                                                        {"far", "far-moved", "pose"},
                                                        {"seam", "seam-teleport", "teleport"},
                                                        {"size-1", "size-3", "setting"}};
    for (const auto& [a, b, kind] : pairs)
        EXPECT_EQ(run(fmt::format("diff diff/{}.yaml diff/{}.yaml --json", a, b), 1).json()["changes"][0]["kind"],
                  kind);
    EXPECT_NEAR(run("diff diff/far.yaml diff/far-moved.yaml --json", 1).json()["max_error"], 0.01, 1e-6);
    EXPECT_NEAR(run("diff gltf/fov-a.gltf gltf/fov-b.gltf --json", 1).json()["changes"][0]["size"], 0.7, 1e-6);
    for (const std::string how : {"--rate 7", "--tolerance 1mm"}) {
        run("bake diff/seam-teleport.yaml -o a.glb " + how);
        run("diff diff/seam-teleport.yaml a.glb");
    }
}

TEST_F(Faults, WhereFloatsCantShowTheToleranceDiffSaysSo) {
    edit("diff/base.yaml", "[1, 0, 0]", "[300000, 0, 0]");
    run("diff diff/base.yaml diff/base.yaml --strict");
    write("b.yaml",
          replaced(read("diff/base.yaml"), "{time: 1,", "{time: 1, value: [300000, 0, 0]}, {time: 2,") + "duration: 1");
    EXPECT_THAT(run("diff diff/base.yaml b.yaml", 1).out, testing::StartsWith("not judged"));
}

TEST_F(Faults, AnAnimatedPngIsRefusedUnlessItIsIdentical) {
    run("strip logo.yaml --count 1 -o a.png");
    // Two frames, played without end, and that chunk's checksum.
    write("b.png", read("a.png").insert(33, std::string("\0\0\0\x08"
                                                        "acTL\0\0\0\x02\0\0\0\0\xF3\x8D\x93\x70",
                                                        20)));
    EXPECT_THAT(run("diff a.png b.png", 2).errors, HasSubstr("animated PNG"));
    run("diff b.png b.png");
}

TEST(Spin, ACubicThatComesBackToItsStartIsSeen) {
    const Sequence still = one_track("rotation", "{time: 0, value: 0}, {time: 1, value: 0}");
    // It is at a whole number of turns at every eighth of the way.
    EXPECT_FALSE(is_same(
        still,
        one_track("rotation", "{time: 0, value: 0, curve: cubic, out: 23040}, {time: 1, value: 0, in: -23040}")));
}

}  // namespace

}  // namespace animstep
