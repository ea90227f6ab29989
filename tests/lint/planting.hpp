// Plants known faults in real clips, and says whether the linter finds each and blames the right joint and frame.
#pragma once

#include <algorithm>
#include <animstep/base/random.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/lint/lint.hpp>
#include <animstep/lint/rig.hpp>
#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/player.hpp>
#include <functional>
#include <glm/ext/quaternion_common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace animstep::planting {

/// `length` of the clip from `from`, with a key on every frame of every channel that moves.
inline Sequence baked(const Sequence& clip, std::int64_t hz, Time from, Time length) {
    Sequence result = without_tracks(clip);
    result.rate = {hz};
    const std::int64_t frames = std::max<std::int64_t>(1, nearest_frame(result.rate, length));
    result.timing.duration = frame_time(result.rate, frames);
    std::vector<Time> times;
    for (std::int64_t frame = 0; frame <= frames; ++frame) times.push_back(from + scaled(length, frame, frames));
    std::deque<Track> storage;
    for (const Track* track : separate_channels(clip.tracks, storage)) {
        if (!moves_entity(track->kind)) continue;
        Track& copy = result.tracks.emplace_back(without_keys(*track));
        copy.lanes = track->kind == TrackKind::rotation ? 4 : 3;
        copy.values = sample_track(*track, std::span(times).first(is_constant(*track) ? 1 : times.size()));
        for (std::size_t key = 0; key < copy.values.size() / copy.lanes; ++key)
            copy.times.push_back(frame_time(result.rate, static_cast<std::int64_t>(key)));
    }
    return result;
}

/// A clip to plant one fault in, and what the linter should then say.
struct Plot {
    Sequence clip;
    const LintRig& rig;
    Random& random;
    LintSettings settings;
    EntityId joint = no_entity;         ///< none: any will do
    std::optional<std::int64_t> frame;  ///< none: the fault has no one moment

    [[nodiscard]] std::int64_t last() const { return nearest_frame(clip.rate, clip.timing.duration); }
    [[nodiscard]] std::int64_t frames_in(double length) const { return nearest_frame(clip.rate, seconds(length)); }

    /// With a key on every frame.
    Track& track(TrackKind kind, EntityId entity) {
        auto found = std::ranges::find_if(
            clip.tracks, [&](const Track& each) { return each.kind == kind && each.target == entity; });
        if (found == clip.tracks.end()) {
            found = clip.tracks.insert(found, Track{kind, "", entity, false, kind == TrackKind::rotation ? 4U : 3U});
            add_key(*found, {},
                    std::span<const float>(write_lanes(clip.entities[entity].rest))
                        .subspan(first_lane(kind), found->lanes));
        }
        const std::vector<float> held(found->value(0).begin(), found->value(0).end());
        while (std::ssize(found->times) <= last())
            add_key(*found, frame_time(clip.rate, std::ssize(found->times)), held);
        return *found;
    }

    /// A joint of the trunk or a limb that turns by at least that much.
    bool pick_joint(double degrees, bool in_limb = false) {
        std::vector<EntityId> joints;
        for (const Track& each : clip.tracks) {
            const Joint& it = rig.joints[each.target];
            const EntityId parent = clip.entities[each.target].parent;
            if (each.kind != TrackKind::rotation || !it.is_bone || (rig.has_mesh && !it.carries) ||
                names_minor_joint(it.name))
                continue;
            if (in_limb && (parent == no_entity || rig.joints[parent].twin == no_entity ||
                            names_minor_joint(rig.joints[parent].name) ||
                            distance_between(it.rest[3], rig.joints[parent].rest[3]) < 0.05 * rig.size))
                continue;
            if (range_of(each) >= degrees) joints.push_back(each.target);
        }
        if (!joints.empty()) joint = random.pick(joints);
        return !joints.empty();
    }

    static double range_of(const Track& turns) {
        double range = 0;
        for (std::size_t key = 0; key < turns.size(); ++key)
            range =
                std::max(range, degrees_between(quat_from(turns.value(0).data()), quat_from(turns.value(key).data())));
        return range;
    }

    /// Bell-shaped, with a deviation of 1.
    double noise() { return 2 * (random.unit() + random.unit() + random.unit() - 1.5); }

    /// Half the time one of the joint's own axes, where a hinge hides a fault best.
    glm::dvec3 axis() {
        glm::dvec3 along{noise(), noise(), noise()};
        if (random.chance(0.5)) return glm::normalize(along);
        along = glm::dvec3(0);
        along[static_cast<int>(random.between(0, 2))] = random.chance(0.5) ? 1 : -1;
        return along;
    }

    void turn(std::int64_t key, const glm::dvec3& by) {
        const double degrees = glm::length(by);
        if (degrees == 0) return;
        const auto [sin, cos] = portable::sincos_degrees(degrees / 2);
        float* lanes = &track(TrackKind::rotation, joint).values[4 * key];
        std::ranges::copy(lanes_of(Quat(glm::dquat(quat_from(lanes)) * glm::dquat(cos, by * (sin / degrees)))), lanes);
    }

    /// Moves the whole character, in the world.
    void shift(const std::function<glm::dvec3(std::int64_t)>& by) {
        for (const EntityId top : rig.order) {
            if (clip.entities[top].parent != no_entity) continue;
            Track& moves = track(TrackKind::position, top);
            for (std::int64_t key = 0; key <= last(); ++key) {
                for (int lane = 0; lane < 3; ++lane) moves.values[3 * key + lane] += static_cast<float>(by(key)[lane]);
            }
        }
    }
};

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

inline bool jitter(Plot& plot) {
    if (!plot.pick_joint(2) || plot.last() < plot.frames_in(0.7)) return false;
    const std::int64_t from = plot.random.between(0, plot.last() - plot.frames_in(0.7));
    for (std::int64_t key = from; key <= std::min(plot.last(), from + plot.frames_in(1)); ++key)
        plot.turn(key, {plot.noise(), plot.noise(), plot.noise()});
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

/// Up by a tenth and down again, over 0.4 s.
inline bool swell(Plot& plot, TrackKind kind) {
    if (!plot.pick_joint(0, true)) return false;
    const std::int64_t peak = plot.random.between(0, plot.last());
    Track& track = plot.track(kind, plot.joint);
    for (std::int64_t key = 0; key <= plot.last(); ++key) {
        const double share = 1 - static_cast<double>(std::abs(key - peak)) / static_cast<double>(plot.frames_in(0.2));
        for (int lane = 0; lane < 3; ++lane)
            track.values[3 * key + lane] *= static_cast<float>(1 + 0.1 * std::max(share, 0.0));
    }
    plot.frame = peak;
    return true;
}

/// An elbow, a knee or the like, which turns by 20 degrees as its twin does, keeps its first key throughout.
inline bool freeze(Plot& plot) {
    if (!plot.pick_joint(20, true)) return false;
    const EntityId twin = plot.rig.joints[plot.joint].twin;
    if (twin == no_entity || Plot::range_of(plot.track(TrackKind::rotation, twin)) < 20) return false;
    Track& turns = plot.track(TrackKind::rotation, plot.joint);
    turns.times.resize(1);
    turns.values.resize(4);
    return true;
}

inline bool open_seam(Plot& plot) {
    plot.settings.loop = true;
    if (!plot.pick_joint(2) ||
        !lint_clip(plot.clip, {.only = {"loop-seam", "loop-frame"}, .loop = true}).findings.empty())
        return false;
    const glm::dvec3 axis = plot.axis();
    for (std::int64_t key = 0; key <= plot.last(); ++key)
        plot.turn(key, axis * (10.0 * static_cast<double>(key) / static_cast<double>(plot.last())));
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

/// Only clips that stand or walk, by their names or because they are captures, have a floor to be off.
inline bool is_afoot(const Plot& plot) {
    const Words name(plot.clip.name);
    return !plot.rig.feet.empty() &&
           (!plot.rig.has_mesh || plot.clip.name.empty() ||
            (name.has_stem({"idle", "walk", "run", "survey"}) && !name.has_stem({"jump", "sit", "lie"})));
}

inline bool sink(Plot& plot, double share) {
    glm::dvec3 by(0);
    by[up_axis(plot.clip)] = -share * plot.rig.size;
    plot.shift([&](std::int64_t) { return by; });
    return is_afoot(plot);
}

/// While one foot alone or both stay low for 0.3 s, the character is dragged by 6% of its height.
inline bool slide(Plot& plot) {
    const std::int64_t length = plot.frames_in(0.3);
    if (!is_afoot(plot) || plot.last() <= length) return false;
    const int up = up_axis(plot.clip);
    Poser poser(plot.clip);
    std::vector<std::vector<double>> heights(plot.rig.feet.size());
    Vec3 across(0);
    const std::int64_t from = plot.random.between(0, plot.last() - length);
    for (std::int64_t key = 0; key <= plot.last(); ++key) {
        const std::vector<Affine> world = world_transforms(plot.clip, poser.at(frame_time(plot.clip.rate, key)));
        for (std::size_t foot = 0; foot < heights.size(); ++foot)
            heights[foot].push_back(world[plot.rig.feet[foot].joint][3][up]);
        const EntityId twin = plot.rig.joints[plot.rig.feet[0].joint].twin;
        if (twin == no_entity) return false;
        across += world[plot.rig.feet[0].joint][3] - world[twin][3];
    }
    const bool planted = std::ranges::any_of(heights, [&](const std::vector<double>& each) {
        return std::ranges::max(std::span(each).subspan(from, length + 1)) <
               std::ranges::min(each) + 0.012 * plot.rig.size;
    });
    across[up] = 0;
    const glm::dvec3 by = glm::dvec3(glm::normalize(across)) * 0.06 * plot.rig.size;
    plot.shift([&](std::int64_t key) {
        return by * std::clamp(static_cast<double>(key - from) / static_cast<double>(length), 0.0, 1.0);
    });
    plot.frame = from;
    return planted;
}

struct Kind {
    std::string name;
    std::string check;
    std::function<bool(Plot&)> plant;  ///< false if the clip has no place for it
};

inline std::vector<Kind> kinds() {
    return {{"pop", "pop", [](Plot& plot) { return pop(plot, 10, true); }},
            {"pop of 10 degrees", "pop", [](Plot& plot) { return pop(plot, 10, false); }},
            {"pop of 30 degrees", "pop", [](Plot& plot) { return pop(plot, 30, false); }},
            {"jitter", "jitter", jitter},
            {"flip", "flip", flip},
            {"bone-length", "bone-length", [](Plot& plot) { return swell(plot, TrackKind::position); }},
            {"scale", "scale", [](Plot& plot) { return swell(plot, TrackKind::scale); }},
            {"frozen", "frozen", freeze},
            {"loop-seam", "loop-seam", open_seam},
            {"late-start", "late-start", start_late},
            {"foot-slide", "foot-slide", slide},
            {"sinking", "ground", [](Plot& plot) { return sink(plot, plot.rig.has_mesh ? 0.04 : 0.07); }},
            {"floating", "ground", [](Plot& plot) { return sink(plot, plot.rig.has_mesh ? -0.05 : -0.08); }}};
}

struct Tally {
    int planted = 0;
    int found = 0;   ///< as an error or a warning, on the right joint
    int placed = 0;  ///< and within two frames
    std::vector<std::string> misses;
};

/// A clip, ready to plant in.
struct Bed {
    Sequence clip;
    LintRig rig;
};

/// Long clips are cut into pieces of 4 s. A capture's first frame is left out, as it is often a T-pose.
inline void add_beds(const Sequence& clip, std::int64_t hz, std::vector<Bed>& beds) {
    const Time piece = milliseconds(4000);
    Time from = clip.geometry ? clip.timing.duration : frame_time(clip.rate, 1);
    for (const Track& track : clip.tracks)
        from = clip.geometry && track.size() > 2 ? std::min(from, track.times[0]) : from;
    for (; clip.timing.duration - from >= milliseconds(400); from += piece) {
        Sequence cut = baked(clip, hz, from, std::min(piece, clip.timing.duration - from));
        LintRig rig = make_rig(cut, {});
        beds.push_back({std::move(cut), std::move(rig)});
    }
}

/// A finding that the clip had before doesn't count. For a check that reports once a clip, such a clip is passed over.
inline Tally plant_and_lint(std::span<const Bed> beds, const Kind& kind, int count, std::uint64_t seed) {
    Random random(seed);
    Tally tally;
    std::map<const Bed*, std::vector<Finding>> known;
    for (int tries = 0; tally.planted < count && tries < 40 * count; ++tries) {
        const Bed& bed = random.pick(beds);
        Plot plot{bed.clip, bed.rig, random, {.only = {kind.check}}};
        if (!kind.plant(plot)) continue;
        if (!known.contains(&bed)) known[&bed] = lint_clip(bed.clip, plot.settings).findings;
        const auto is_on_joint = [&](const Finding& each) {
            return each.severity != Severity::note &&
                   (plot.joint == no_entity || each.subject == bed.clip.entities[plot.joint].id);
        };
        const auto is_on_frame = [&](const Finding& each) {
            return is_on_joint(each) && (!plot.frame || std::abs(each.frame.value_or(-9) - *plot.frame) <= 2);
        };
        const bool is_brief = kind.check == "pop" || kind.check == "flip";
        if (is_brief ? std::ranges::any_of(known[&bed], is_on_frame) : std::ranges::any_of(known[&bed], is_on_joint))
            continue;
        const std::vector<Finding> findings = lint_clip(plot.clip, plot.settings).findings;
        const bool placed = std::ranges::any_of(findings, is_on_frame);
        ++tally.planted;
        tally.placed += placed ? 1 : 0;
        tally.found += (is_brief ? placed : std::ranges::any_of(findings, is_on_joint)) ? 1 : 0;
        if (!placed)
            tally.misses.push_back(bed.clip.name + " " +
                                   (plot.joint == no_entity ? "" : bed.clip.entities[plot.joint].id) + " frame " +
                                   std::to_string(plot.frame.value_or(-1)) + " of " + std::to_string(plot.last()) +
                                   (findings.empty() ? "" : ": " + findings[0].message));
    }
    return tally;
}

}  // namespace animstep::planting
