#include "support/rig.hpp"

#include <animstep/base/random.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/sequence/channel.hpp>
#include <cmath>

namespace animstep {
namespace {

struct Waves {
    explicit Waves(Random& random) {
        for (int lane = 0; lane < 3; ++lane) {
            hz[lane] = 0.1 + 0.9 * random.unit();
            phase[lane] = random.unit();
        }
    }

    [[nodiscard]] glm::dvec3 at(Time time) const {
        glm::dvec3 value{0};
        for (int lane = 0; lane < 3; ++lane)
            value[lane] = portable::sin(2 * portable::pi * (hz[lane] * time.seconds() + phase[lane]));
        return value;
    }

    glm::dvec3 hz{0};
    glm::dvec3 phase{0};
};

Quat from_rotation_vector(const glm::dvec3& v) {
    const double angle = std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
    const portable::SinCos half = portable::sincos_degrees(angle * 90 / portable::pi);
    return Quat(glm::dquat(half.cos, v * (half.sin / angle)));
}

}  // namespace

Sequence swaying_rig(const RigShape& shape) {
    Sequence rig{.name = "sway", .timing = {seconds(shape.seconds)}, .entities = {{.name = "root"}}};
    for (int i = 0; i < shape.chains * shape.joints; ++i) {
        const auto parent = static_cast<EntityId>(i % shape.joints == 0 ? 0 : i);
        rig.entities.push_back({.name = "joint" + std::to_string(i), .parent = parent, .rest = {{0, 0.1F, 0}}});
    }
    assign_ids(rig.entities);

    Random random(shape.seed);
    for (EntityId entity = 0; entity < rig.entities.size(); ++entity) {
        const Waves slide(random);
        const Waves turn(random);
        Track position{.kind = TrackKind::position, .target = entity, .lanes = 3};
        Track rotation{.kind = TrackKind::rotation, .target = entity, .lanes = 4};
        Track scale{.kind = TrackKind::scale, .target = entity, .lanes = 3};
        for (int frame = 0; frame <= 30 * shape.seconds; ++frame) {
            const Time time = frame_time(rig.rate, frame);
            const Vec3 place = rig.entities[entity].rest.position + Vec3(0.01 * slide.at(time));
            add_key(position, time, std::array{place.x, place.y, place.z});
            add_key(rotation, time, lanes_of(from_rotation_vector(0.5 * turn.at(time))));
            add_key(scale, time, std::array{1.0F, 1.0F, 1.0F});
        }
        rig.tracks.insert(rig.tracks.end(), {position, rotation, scale});
    }
    return rig;
}

Sequence with_own_key_times(Sequence rig) {
    Random random(1);
    std::vector<Time> times;
    for (Track& track : rig.tracks) {
        if (track.kind == TrackKind::position) {
            times = track.times;
            for (std::size_t key = 1; key + 1 < times.size(); ++key) times[key] += seconds((random.unit() - 0.5) / 40);
        }
        track.values = sample_track(track, times);
        track.times = times;
    }
    return rig;
}

}  // namespace animstep
