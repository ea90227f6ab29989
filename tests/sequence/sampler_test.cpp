#include <animstep/base/random.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/sampler.hpp>
#include <cmath>
#include "support/rig.hpp"

#include <glm/gtc/quaternion.hpp>
#include "support/clips.hpp"

namespace animstep {
namespace {

Quat random_rotation(Random& random) {
    const auto lane = [&] { return random.unit() - 0.5; };
    return Quat(glm::normalize(glm::dquat{lane(), lane(), lane(), lane()}));
}

TEST(Sampler, SlerpIsWithinAThousandthOfADegreeOfGlmInDoubles) {
    Random random(1);
    Sequence clip = one_track("rotation", "{time: 0, value: [0, 0, 0, 1]}");
    std::vector<Quat> keys{{1, 0, 0, 0}};
    std::vector<Time> times;
    for (int key = 1; key <= 3000; ++key) {
        // Turns of every size, from a millionth of a degree to a half turn.
        const double size = std::pow(10, -8 * random.unit() * random.unit());
        const glm::dquat next = glm::slerp(glm::dquat(keys.back()), glm::dquat(random_rotation(random)), size);
        keys.emplace_back(glm::normalize(next) * (random.chance(0.5) ? 1.0 : -1.0));
        add_key(clip.tracks[0], seconds(key), lanes_of(keys.back()));
        for (int i = 0; i < 5; ++i) times.push_back(seconds(key - 1 + 0.999 * random.unit()));
    }
    Batch local;
    Sampler(clip).sample(times, local);
    for (std::size_t i = 0; i < times.size(); ++i) {
        const std::size_t key = i / 5;
        const glm::dquat expected = glm::normalize(glm::slerp(glm::dquat(keys[key]), glm::dquat(keys[key + 1]),
                                                              times[i].seconds() - static_cast<double>(key)));
        const glm::dquat off = glm::conjugate(expected) * glm::dquat(local_in(local.rows(), 0, i).rotation);
        ASSERT_LT(glm::degrees(2 * glm::length(glm::dvec3(off.x, off.y, off.z))), 0.001) << "at " << times[i];
    }
}

TEST(Sampler, ABatchInAnyOrderHasTheBitsOfSingleTimes) {
    const Sequence rig = swaying_rig({.chains = 2, .joints = 3, .seconds = 4});
    Random random(2);
    std::vector<Time> times(201);
    for (int i = 0; i < 201; ++i) times[i] = i < 100 ? frame_time({60}, i) : seconds(4 * random.unit());
    const Sampler sampler(rig);
    Batch local;
    Batch world;
    sampler.sample(times, local);
    sampler.compose(times, local, world);
    Poser poser(rig);
    for (std::size_t i = 0; i < times.size(); ++i) {
        const Pose& pose = poser.at(times[i]);
        for (EntityId entity = 0; entity < rig.entities.size(); ++entity) {
            ASSERT_EQ(local_in(local.rows(), entity, i), pose.entities[entity].local);
            ASSERT_EQ(world_in(world.rows(), entity, i), world_transforms(rig, pose)[entity]);
        }
    }
}

TEST(Sampler, ThePlayerHasItsBitsOnEveryKindOfCurveBackAndForth) {
    const Sequence clip = yaml(R"(
entities: [{name: a}, {name: b}]
tracks:
- {kind: transform, target: a, keys: [{time: 0, value: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1], curve: ease},
    {time: 1, value: [1, 2, 3, 0.6, 0, 0, 0.8, 2, 2, 2]}, {time: 2, value: [0, 1, 0, 0, 0.8, 0, 0.6, 1, 3, 1]}]}
- {kind: scale, target: a, keys: [{time: 0, value: [5, 5, 5]}]}
- {kind: rotation, target: b, keys: [{time: 0.2, value: 0}, {time: 1, value: 400, curve: step}, {time: 1.7, value: 9}]}
- {kind: position, target: b, keys: [{time: 0, value: [0, 0], curve: cubic, out: [3, 1]}, {time: 0.7, value: [1, 1]},
    {time: 1.5, value: [4, 0], teleport: true}, {time: 2, value: [2, 2]}]})");
    Random random(3);
    std::vector<Time> times(161);
    for (int i = 0; i < 161; ++i) times[i] = i <= 60 ? frame_time({30}, i) : seconds(2 * random.unit());
    Batch local;
    Sampler(clip).sample(times, local);
    Poser poser(clip);
    for (std::size_t i = 0; i < times.size(); ++i) {
        for (const EntityId entity : {0, 1})
            ASSERT_EQ(local_in(local.rows(), entity, i), poser.at(times[i]).entities[entity].local) << times[i];
    }
}

TEST(World, ScalesThenTurnsThenMoves) {
    const Sequence scene = yaml(
        "entities: [{name: child, parent: root, position: [1, 0]}, {name: root, position: [10, 0], rotation: 90, "
        "scale: 2}]");
    EXPECT_LT(distance_between(world_position(scene, "child", {}), {10, 2, 0}), 1e-6);
}

TEST(World, AFollowerTakesOnlyThePosition) {
    const Sequence scene = yaml(
        "entities: [{name: hero, position: [3, 0], rotation: 90, scale: 2}, {name: eye, follow: hero, position: [0, 1, "
        "10]}]");
    EXPECT_EQ(world_position(scene, "eye", {}), Vec3(3, 1, 10));
}

}  // namespace
}  // namespace animstep
