// The faults that are planted, each at a size that is plain to see.
#pragma once

#include <animstep/base/text.hpp>
#include <animstep/lint/motion/sampled_clip.hpp>

#include "planting.hpp"

namespace animstep::planting {

/// With `masked`, larger on a fast joint: twice its largest turn in one of the frames around.
inline bool pop(Plot& plot, double degrees, bool masked) {
    if (!plot.pick_joint(2)) return false;
    const std::int64_t width = plot.random.between(1, 2);
    const std::int64_t frame = plot.random.between(2, plot.last() - 1 - width);
    const Track& turns = plot.track(TrackKind::rotation, plot.joint);
    for (std::int64_t key = std::max<std::int64_t>(0, frame - 3);
         masked && key < std::min(plot.last(), frame + width + 2); ++key)
        degrees = std::max(
            degrees, 2 * degrees_between(quat_from(turns.value(key).data()), quat_from(turns.value(key + 1).data())));
    const glm::dvec3 by = plot.axis() * std::min(degrees, 150.0);
    for (std::int64_t key = frame; key < frame + width; ++key) plot.turn(key, by);
    plot.frame = frame;
    return true;
}

/// The hips are out of place by 6% of the height, or by twice their largest step in one of the frames around.
inline bool jolt(Plot& plot) {
    plot.joint = plot.rig.hips;
    if (plot.joint == no_entity) return false;
    const std::int64_t frame = plot.random.between(2, plot.last() - 2);
    Track& moves = plot.track(TrackKind::position, plot.joint);
    const auto place = [&](std::int64_t key) {
        return Vec3(moves.values[3 * key], moves.values[3 * key + 1], moves.values[3 * key + 2]);
    };
    double size = 0.06 * plot.rig.size / plot.rig.joints[plot.joint].scale;
    for (std::int64_t key = frame - 2; key < frame + 2; ++key)
        size = std::max(size, 2 * distance_between(place(key), place(key + 1)));
    const glm::dvec3 by = plot.axis() * size;
    for (int lane = 0; lane < 3; ++lane) moves.values[3 * frame + lane] += static_cast<float>(by[lane]);
    plot.frame = frame;
    return true;
}

/// As a pop of 40 degrees, but the joint stays off its path.
inline bool splice(Plot& plot) {
    const std::int64_t near = plot.frames_in(0.1);
    if (!plot.pick_joint(2) || plot.last() < 2 * near + 4) return false;
    const std::int64_t frame = plot.random.between(near + 1, plot.last() - near - 1);
    const Track& turns = plot.track(TrackKind::rotation, plot.joint);
    double degrees = 40;
    for (std::int64_t key = frame - 3; key < frame + 3; ++key)
        degrees = std::max(degrees, 4 * Plot::range_of(turns, key, key + 2));
    const glm::dvec3 by = plot.axis() * degrees;
    for (std::int64_t key = frame; key <= plot.last(); ++key) plot.turn(key, by);
    plot.frame = frame;
    return degrees < 90;
}

/// Noise of 3 degrees about one axis, for two thirds of a second.
inline bool tremble(Plot& plot) {
    const std::int64_t length = plot.frames_in(0.67);
    if (!plot.pick_joint(2) || plot.last() < length) return false;
    const std::int64_t from = plot.random.between(0, plot.last() - length);
    const glm::dvec3 axis = plot.axis();
    for (std::int64_t key = from; key <= from + length; ++key) plot.turn(key, axis * (3 * plot.noise()));
    plot.frame = from;
    return true;
}

inline bool jitter(Plot& plot) {
    if (!plot.pick_joint(2) || plot.last() < plot.frames_in(0.7)) return false;
    const std::int64_t from = plot.random.between(0, plot.last() - plot.frames_in(0.7));
    for (std::int64_t key = from; key <= std::min(plot.last(), from + plot.frames_in(1)); ++key)
        plot.turn(key, 2.0 * glm::dvec3{plot.noise(), plot.noise(), plot.noise()});
    plot.frame = from;
    return true;
}

/// A whole turn in a tenth of a second, as when Euler angles that wrap are baked.
inline bool flip(Plot& plot) {
    const std::int64_t length = plot.frames_in(0.1);
    if (!plot.pick_joint(2) || plot.last() < length + 6) return false;
    const std::int64_t from = plot.random.between(2, plot.last() - length - 2);
    const glm::dvec3 axis = plot.axis();
    for (std::int64_t key = 1; key < length; ++key)
        plot.turn(from + key, axis * (360.0 * static_cast<double>(key) / static_cast<double>(length)));
    plot.frame = from + 1;
    return true;
}

/// Up by three tenths and down again, over 0.4 s.
inline bool swell(Plot& plot, TrackKind kind) {
    if (!plot.pick_joint(0, true)) return false;
    const std::int64_t peak = plot.random.between(0, plot.last());
    Track& track = plot.track(kind, plot.joint);
    for (std::int64_t key = 0; key <= plot.last(); ++key) {
        const double share = 1 - static_cast<double>(std::abs(key - peak)) / static_cast<double>(plot.frames_in(0.2));
        for (int lane = 0; lane < 3; ++lane)
            track.values[3 * key + lane] *= static_cast<float>(1 + 0.3 * std::max(share, 0.0));
    }
    plot.frame = peak;
    return true;
}

/// An elbow, a knee or the like, which turns by 35 degrees as its twin does, keeps its first key throughout.
inline bool freeze(Plot& plot) {
    if (!plot.pick_joint(35, true)) return false;
    const EntityId twin = plot.rig.joints[plot.joint].twin;
    if (twin == no_entity || Plot::range_of(plot.track(TrackKind::rotation, twin)) < 35) return false;
    Track& turns = plot.track(TrackKind::rotation, plot.joint);
    turns.times.resize(1);
    turns.values.resize(4);
    return true;
}

/// The joint and all below it keep the pose of `from` until `to`.
inline void hold_limb(Plot& plot, std::int64_t from, std::int64_t to) {
    for (Track& track : plot.clip.tracks) {
        if (track.kind != TrackKind::rotation || !plot.rig.is_under(track.target, plot.joint)) continue;
        for (std::int64_t key = from + 1; key <= to && key < std::ssize(track.times); ++key)
            std::copy_n(&track.values[4 * from], 4, &track.values[4 * key]);
    }
}

/// A whole arm or leg, whose top turns by 35 degrees as its twin does, never moves.
inline bool freeze_limb(Plot& plot) {
    if (!plot.pick_joint(35, true)) return false;
    plot.joint = plot.clip.entities[plot.joint].parent;
    for (const EntityId top : {plot.joint, plot.rig.joints[plot.joint].twin}) {
        if (Plot::range_of(plot.track(TrackKind::rotation, top)) < 35) return false;
    }
    hold_limb(plot, 0, plot.last());
    return true;
}

/// A joint and all below it stop for half a second in which it should turn by 35 degrees, and then carry on.
inline bool stall(Plot& plot) {
    const std::int64_t length = plot.frames_in(0.5);
    if (!plot.pick_joint(35) || plot.last() < length + 4) return false;
    const std::int64_t from = plot.random.between(2, plot.last() - length - 2);
    if (Plot::range_of(plot.track(TrackKind::rotation, plot.joint), from, from + length) < 35) return false;
    hold_limb(plot, from, from + length);
    plot.frame = from;
    return true;
}

/// One joint stops for good, with at least half a second and 35 degrees to go.
inline bool give_out(Plot& plot) {
    const std::int64_t length = plot.frames_in(0.5);
    if (!plot.pick_joint(35) || plot.last() < length + 4) return false;
    const std::int64_t from = plot.random.between(4, plot.last() - length);
    Track& turns = plot.track(TrackKind::rotation, plot.joint);
    // A joint that was at rest just then has only been left out of the next move, at no one moment.
    if (Plot::range_of(turns, from) < 35 || Plot::range_of(turns, from - 1, from + 1) < 0.01) return false;
    for (std::int64_t key = from + 1; key <= plot.last(); ++key)
        std::copy_n(&turns.values[4 * from], 4, &turns.values[4 * key]);
    plot.frame = from;
    return true;
}

/// By 20 degrees: over the whole clip, or on the last key alone.
inline bool open_seam(Plot& plot, bool at_once) {
    plot.settings.loop = true;
    if (!plot.pick_joint(2) ||
        !lint_clip(plot.clip, {.only = {"loop-seam", "loop-frame"}, .loop = true}).findings.empty())
        return false;
    const glm::dvec3 axis = plot.axis();
    for (std::int64_t key = at_once ? plot.last() : 0; key <= plot.last(); ++key)
        plot.turn(key, axis * (20.0 * static_cast<double>(key) / static_cast<double>(plot.last())));
    plot.frame = plot.last();
    return true;
}

inline bool start_late(Plot& plot) {
    const Time wait = milliseconds(100);
    for (Track& track : plot.clip.tracks) {
        for (Time& time : track.times) time += wait;
    }
    plot.clip.timing.duration += wait;
    plot.frame = plot.frames_in(0.1);
    return plot.pick_joint(2) && (plot.joint = no_entity, true);
}

/// The same once it has been baked, so that the first pose is repeated.
inline bool pad_start(Plot& plot) {
    const std::int64_t wait = plot.frames_in(0.1);
    if (!plot.pick_joint(10)) return false;
    plot.clip.timing.duration = frame_time(plot.clip.rate, plot.last() + wait);
    for (Track& track : plot.clip.tracks) {
        const std::vector<float> first(track.value(0).begin(), track.value(0).end());
        for (std::int64_t key = 0; key < wait && track.size() > 1; ++key) {
            track.values.insert(track.values.begin(), first.begin(), first.end());
            track.times.push_back(frame_time(plot.clip.rate, std::ssize(track.times)));
        }
    }
    plot.joint = no_entity;
    plot.frame = wait;
    return true;
}

/// One channel lacks its first 0.1 s.
inline bool start_one_late(Plot& plot) {
    if (!plot.pick_joint(10)) return false;
    Track& turns = plot.track(TrackKind::rotation, plot.joint);
    const std::int64_t lost = plot.frames_in(0.1);
    turns.times.erase(turns.times.begin(), turns.times.begin() + lost);
    turns.values.erase(turns.values.begin(), turns.values.begin() + 4 * lost);
    plot.frame = lost;
    return true;
}

/// Only clips that stand or walk, by their names or their files', have a floor to be off.
inline bool is_afoot(const Plot& plot) {
    const Words name(plot.clip.name + " " + plot.clip.file.substr(plot.clip.file.find_last_of("/@") + 1));
    const bool is_capture = plot.clip.file.ends_with(".bvh");
    return !plot.rig.feet.empty() && (is_capture || name.has(Hint::cycle)) && !name.has(Hint::placed) &&
           !name.has(Hint::skids);
}

inline bool sink(Plot& plot, double share) {
    glm::dvec3 by(0);
    by[up_axis(plot.clip)] = -share * plot.rig.size;
    plot.shift([&](std::int64_t) { return by; });
    return is_afoot(plot);
}

/// Whether this joint stays within 1.2% of the height of the lowest that it ever gets.
inline bool stays_low(const Plot& plot, std::span<const Vec3> path, std::int64_t from, std::int64_t length) {
    const auto height = [&](const Vec3& place) { return place[up_axis(plot.clip)]; };
    return height(std::ranges::max(path.subspan(from, length + 1), {}, height)) <
           height(std::ranges::min(path, {}, height)) + 0.012 * plot.rig.size;
}

/// The same for 0.6 s, reached in 0.1 s, while one ankle or the other stays low.
inline bool sink_for_a_time(Plot& plot, double share) {
    const std::int64_t length = plot.frames_in(0.6);
    const std::int64_t ease = plot.frames_in(0.1);
    if (!is_afoot(plot) || plot.last() < 2 * length) return false;
    const std::int64_t from = plot.random.between(ease, plot.last() - length);
    const std::vector<std::vector<Vec3>> paths = plot.places();
    for (std::int64_t key = from; key <= from + length; ++key) {
        if (std::ranges::none_of(plot.rig.feet,
                                 [&](const Foot& foot) { return stays_low(plot, paths[foot.joint], key, 0); }))
            return false;
    }
    plot.shift([&](std::int64_t key) {
        glm::dvec3 by(0);
        by[up_axis(plot.clip)] =
            -share * plot.rig.size *
            std::clamp(static_cast<double>(std::min(key - from, from + length - key)) / static_cast<double>(ease), 0.0,
                       1.0);
        return by;
    });
    // Half of the way is where it starts to show.
    plot.frame = from + ease / 2;
    return true;
}

/// While an ankle stays low for 0.3 s, the character is dragged by 12% of its height: sideways, or any way.
/// The feet at fault are those whose ankle or toe stays low.
inline bool slide(Plot& plot, bool sideways) {
    const std::int64_t length = plot.frames_in(0.3);
    if (!is_afoot(plot) || plot.last() <= length) return false;
    const std::int64_t from = plot.random.between(0, plot.last() - length);
    const EntityId first = plot.rig.feet[0].joint;
    const EntityId twin = plot.rig.joints[first].twin;
    if (twin == no_entity) return false;
    const std::vector<std::vector<Vec3>> paths = plot.places();
    for (const Foot& foot : plot.rig.feet) {
        const Joint& ankle = plot.rig.joints[foot.joint];
        if (stays_low(plot, paths[foot.joint], from, length)) plot.joint = foot.joint;
        for (const EntityId part : std::span(plot.rig.order).subspan(ankle.first, ankle.count)) {
            if (stays_low(plot, paths[part], from, length)) plot.equals.push_back(foot.joint);
        }
    }
    glm::dvec3 along(0);
    for (std::int64_t key = 0; key <= plot.last(); ++key) along += paths[first][key] - paths[twin][key];
    if (!sideways) along = {plot.noise(), plot.noise(), plot.noise()};
    along[up_axis(plot.clip)] = 0;
    const glm::dvec3 by = glm::normalize(along) * 0.12 * plot.rig.size;
    plot.shift([&](std::int64_t key) {
        return by * std::clamp(static_cast<double>(key - from) / static_cast<double>(length), 0.0, 1.0);
    });
    plot.frame = from;
    return plot.joint != no_entity;
}

/// Heel strikes as gait laboratories find them: the frames on which the ankle is furthest ahead of the hips.
inline std::vector<std::int64_t> landings_in(const Plot& plot, std::span<const Vec3> ankle,
                                             std::span<const Vec3> hips) {
    const int up = up_axis(plot.clip);
    // Ahead is the way that the ankle goes while it is high.
    std::vector<double> heights;
    for (const Vec3& place : ankle) heights.push_back(place[up]);
    const double middle = quantile(heights, 0.5);
    Vec3 ahead(0);
    for (std::size_t key = 1; key < ankle.size(); ++key) {
        if (heights[key] > middle) ahead += ankle[key] - hips[key] - (ankle[key - 1] - hips[key - 1]);
    }
    ahead[up] = 0;
    const auto reach = [&](std::int64_t key) { return glm::dot(ankle[key] - hips[key], ahead); };
    const bool closes =
        distance_between(ankle.front() - hips.front(), ankle.back() - hips.back()) < 1e-3 * plot.rig.size;
    const std::int64_t near = plot.frames_in(0.25);
    std::vector<std::int64_t> landings;
    for (std::int64_t key = closes ? 0 : near; key < plot.last() - (closes ? 0 : near); ++key) {
        bool is_furthest = true;
        for (std::int64_t other = key - near; other <= key + near; ++other)
            is_furthest = is_furthest && (other == key || reach((other + plot.last()) % plot.last()) < reach(key));
        if (is_furthest) landings.push_back(key);
    }
    return landings;
}

/// A captured walk gets an event for each heel strike. One is then put 0.2 s before its strike, or as long after the
/// foot is flat, which takes 0.1 s. Posed walks are left out, since their feet hang in the air at full reach.
inline bool misstep(Plot& plot) {
    if (plot.rig.feet.size() != 2 || plot.rig.hips == no_entity || plot.rig.has_mesh ||
        !contains(lower(plot.clip.name), "walk"))
        return false;
    const std::vector<std::vector<Vec3>> paths = plot.places();
    std::vector<std::pair<std::int64_t, EntityId>> steps;
    for (const Foot& foot : plot.rig.feet) {
        if (plot.rig.joints[foot.joint].name.side() == Side::none) return false;
        for (const std::int64_t key : landings_in(plot, paths[foot.joint], paths[plot.rig.hips]))
            steps.emplace_back(key, foot.joint);
    }
    if (steps.empty()) return false;
    auto& moved = steps[plot.random.between(0, std::ssize(steps) - 1)];
    moved.first += plot.random.chance(0.5) ? plot.frames_in(0.3) : -plot.frames_in(0.2);
    plot.frame = moved.first;
    plot.joint = moved.second;
    std::ranges::sort(steps);
    Track& events = plot.clip.tracks.emplace_back(Track{.kind = TrackKind::event});
    for (const auto& [key, foot] : steps) {
        events.times.push_back(frame_time(plot.clip.rate, key));
        events.cues.push_back({plot.rig.joints[foot].name.side() == Side::left ? "step_left" : "step_right"});
    }
    return steps.front().first >= 0 && steps.back().first <= plot.last();
}

struct Kind {
    std::string name;
    std::string check;
    std::function<bool(Plot&)> plant;  ///< false if the clip has no place for it
    bool is_variant = false;           ///< a briefer, partial or better hidden form of one of the plain kinds
};

inline std::vector<Kind> kinds() {
    // A share of the height, which is larger with no mesh, since then nobody sees where the sole is.
    const auto lower = [](auto plant, double on_mesh, double on_joints) {
        return [=](Plot& plot) { return plant(plot, plot.rig.has_mesh ? on_mesh : on_joints); };
    };
    constexpr bool variant = true;
    return {{"pop", "pop", [](Plot& plot) { return pop(plot, 30, true); }},
            {"jitter", "jitter", jitter},
            {"flip", "flip", flip},
            {"bone-length", "bone-length", [](Plot& plot) { return swell(plot, TrackKind::position); }},
            {"scale", "scale", [](Plot& plot) { return swell(plot, TrackKind::scale); }},
            {"frozen", "frozen", freeze},
            {"loop-seam", "loop-seam", [](Plot& plot) { return open_seam(plot, false); }},
            {"late-start", "late-start", start_late},
            {"slide sideways", "foot-slide", [](Plot& plot) { return slide(plot, true); }},
            {"sinking", "ground", lower(sink, 0.06, 0.09)},
            {"floating", "ground", lower(sink, -0.06, -0.09)},

            {"pop of 15 degrees", "pop", [](Plot& plot) { return pop(plot, 15, false); }, variant},
            {"pop of 30 degrees", "pop", [](Plot& plot) { return pop(plot, 30, false); }, variant},
            {"pop of the hips", "pop", jolt, variant},
            {"pop that stays", "pop", splice, variant},
            {"jitter on one axis", "jitter", tremble, variant},
            {"frozen limb", "frozen", freeze_limb, variant},
            {"frozen for a time", "frozen", stall, variant},
            {"frozen to the end", "frozen", give_out, variant},
            {"last key", "loop-seam", [](Plot& plot) { return open_seam(plot, true); }, variant},
            {"late and baked", "late-start", pad_start, variant},
            {"late channel", "late-start", start_one_late, variant},
            {"slide any way", "foot-slide", [](Plot& plot) { return slide(plot, false); }, variant},
            {"sinking for a time", "ground", lower(sink_for_a_time, 0.06, 0.09), variant},
            {"floating for a time", "ground", lower(sink_for_a_time, -0.06, -0.09), variant},
            {"footstep", "event-contact", misstep, variant}};
}

}  // namespace animstep::planting
