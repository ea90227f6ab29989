// A walking figure whose feet are placed by arithmetic, so that tests know when it lands and that it doesn't slide.
#pragma once

#include <animstep/base/random.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/lint/lint.hpp>
#include <animstep/lint/motion/rig.hpp>

#include "planting.hpp"
#include "support/clips.hpp"

namespace animstep {

/// It faces +X. The left foot lands at the start of each lap and the right one halfway, and each stays for 60% of it.
struct Walker {
    std::int64_t hz = 30;
    double lap = 1;         ///< seconds
    double stride = 0.8;    ///< covered in a lap
    double root_share = 1;  ///< of that, which the root travels; 0 walks in place
    double phase = 0;       ///< of a lap, by which everything comes earlier
    std::array<std::string, 2> feet{"LeftFoot", "RightFoot"};
};

inline Sequence walking(const Walker& walker = {}) {
    constexpr double bone = 0.45;
    constexpr double ankle = 0.04;
    constexpr double degrees = 180 / portable::pi;
    Sequence clip{.name = "Walk", .timing = {seconds(walker.lap)}, .rate = {walker.hz}, .file = "walker.yaml"};
    const auto add = [&](const std::string& name, EntityId parent, Vec3 position) {
        clip.entities.push_back({.name = name, .id = name, .parent = parent, .rest = {position}});
        return static_cast<EntityId>(clip.entities.size() - 1);
    };
    const auto key = [&](TrackKind kind, EntityId target, const std::function<std::vector<float>(double)>& value) {
        Track track{kind, "", target, false, value(0).size()};
        for (std::int64_t frame = 0; frame_time(clip.rate, frame) <= clip.timing.duration; ++frame)
            add_key(track, frame_time(clip.rate, frame),
                    value(ratio(frame_time(clip.rate, frame), clip.timing.duration)));
        clip.tracks.push_back(track);
    };
    const auto turn = [&](EntityId target, const std::function<double(double)>& angle) {
        key(TrackKind::rotation, target, [&](double t) {
            const auto lanes = lanes_of(Quat(about_axis(2, angle(t + walker.phase))));
            return std::vector<float>(lanes.begin(), lanes.end());
        });
    };
    const auto wave = [](double t) { return portable::sincos_degrees(360 * t).sin; };
    const EntityId hips = add("Hips", no_entity, {0, 2 * bone + ankle, 0});
    const EntityId spine = add("Spine", hips, {0, 0.2, 0});
    const EntityId neck = add("Neck", spine, {0, 0.35, 0});
    add("Head", neck, {0, 0.25, 0});
    key(TrackKind::position, hips, [&](double t) {
        return std::vector<float>{static_cast<float>(t * walker.stride * walker.root_share), 0.84F, 0};
    });
    turn(spine, [&](double t) { return 3 * wave(2 * t); });
    for (const int side : {0, 1}) {
        const std::string name = side == 0 ? "Left" : "Right";
        const float z = side == 0 ? -0.1F : 0.1F;
        // The thigh's and the shin's angles from straight down, which put the ankle where it belongs.
        const auto leg = [&](double t) {
            const double part = t + 0.5 * side - std::floor(t + 0.5 * side);
            const double swing = std::max(0.0, (part - 0.6) / 0.4);
            const double x = walker.stride * (0.3 - part + swing - wave(swing) / (2 * portable::pi));
            const double down = 0.84 - ankle - 0.12 * wave(swing / 2);
            const double half = std::sqrt(x * x + down * down) / 2;
            const double bend = portable::atan2(std::sqrt(bone * bone - half * half), half) * degrees;
            return std::pair(portable::atan2(x, down) * degrees + bend, portable::atan2(x, down) * degrees - bend);
        };
        const EntityId thigh = add(name + "UpLeg", hips, {0, 0, z});
        const EntityId shin = add(name + "Leg", thigh, {0, -bone, 0});
        const EntityId foot = add(walker.feet[side], shin, {0, -bone, 0});
        clip.entities[foot].tip = Vec3(0.15, -ankle, 0);
        turn(thigh, [&](double t) { return leg(t).first; });
        turn(shin, [&](double t) { return leg(t).second - leg(t).first; });
        turn(foot, [&](double t) { return -leg(t).second; });
        const EntityId arm = add(name + "Arm", spine, {0, 0.3, 2 * z});
        const EntityId forearm = add(name + "ForeArm", arm, {0, -0.28, 0});
        add(name + "Hand", forearm, {0, -0.26, 0});
        turn(arm, [&](double t) { return 25 * wave(t + 0.5 * side - 0.25); });
        turn(forearm, [&](double t) { return 25 + 15 * wave(t + 0.5 * side - 0.3); });
    }
    return clip;
}

/// "check severity joint frame" for each finding.
inline std::vector<std::string> said(const Verdict& verdict) {
    std::vector<std::string> lines;
    for (const Finding& each : verdict.findings)
        lines.push_back(std::string(each.check.id) + " " + to_string(each.severity) + " " + each.subject +
                        (each.frame ? " " + std::to_string(*each.frame) : ""));
    return lines;
}

/// A walker to spoil.
struct Spoilt {
    explicit Spoilt(const Walker& walker = {})
        : rig(make_rig(walking(walker), {})), plot{walking(walker), rig, random} {}

    planting::Plot& at(const std::string& joint) {
        plot.joint = find_entity(plot.clip, joint);
        return plot;
    }
    Track& track(TrackKind kind, const std::string& joint) { return plot.track(kind, find_entity(plot.clip, joint)); }
    [[nodiscard]] std::vector<std::string> lint(const LintSettings& settings = {}) const {
        return said(lint_clip(plot.clip, settings));
    }

    Random random{1};
    LintRig rig;
    planting::Plot plot;
};

}  // namespace animstep
