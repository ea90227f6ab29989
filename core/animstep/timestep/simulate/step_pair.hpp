// A scene at its last two steps, and what jumped between them.
#pragma once

#include <animstep/sequence/player.hpp>
#include <set>

namespace animstep {

/// What happened to an entity in one step, besides moving.
struct Breaks {
    bool spawned = false;    ///< it appeared, or its scene has only just begun
    bool jumped = false;     ///< a cause to draw it as it is
    bool swung = false;      ///< it was teleported to another rotation or scale, which displaces its children
    bool displaced = false;  ///< it got to its place without passing the points in between
};

/// A scene at its last two steps.
struct StepPair {
    Pose before;
    Pose after;
    std::vector<Affine> world_before;
    std::vector<Affine> world_after;
    std::vector<Breaks> breaks;           ///< by entity
    std::set<std::string> jumped_values;  ///< by name
};

/// Works out step pairs for one scene, which outlives it.
class StepSampler {
public:
    StepSampler(const Sequence& scene, const Timing& timing);

    /// The step that took playback from `from` to `to`, in time played. Good until the next call.
    const StepPair& step(Time from, Time to, bool first);

private:
    struct JumpKey {
        Time time;
        std::size_t track = 0;
        bool deliberate = false;  // a teleport or an appearance, and not only a stepped curve
        bool displaces = false;
        bool changes = true;  // the value, which a teleport needn't
    };

    void find_seam_jumps();
    void mark(const JumpKey& jump);
    void mark_keys(Time after, Time until);
    void mark_crossed(Time from, Time to);

    const Sequence* scene_;
    Timing timing_;
    Poser poser_;
    std::vector<JumpKey> jump_keys_;  // by time
    std::vector<JumpKey> seam_jumps_;
    std::optional<Time> last_;
    StepPair pair_;
};

[[nodiscard]] inline Vec3 point_of(const Value& point) {
    return {point.lanes[0], point.lanes[1], point.lanes.size() > 2 ? point.lanes[2] : 0};
}

/// Whether two samples of a blended track differ by more than an exporter's rounding. `lanes` are as sample_track
/// gives.
[[nodiscard]] bool visibly_differ(TrackKind kind, std::span<const float> a, std::span<const float> b);

}  // namespace animstep
