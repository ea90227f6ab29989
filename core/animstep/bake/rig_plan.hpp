// How a rig's channels share a bound, and in what parts the rig is worked on.
#pragma once

#include <animstep/bake/fit_rig.hpp>
#include <animstep/measure/branches.hpp>

namespace animstep {

/// Of the ceiling: how far a channel that holds still may be moved, to a pose that others hold.
inline constexpr double common_pose_share = 0.25;

struct JointPlan {
    std::array<ChannelJob*, 3> jobs{};  ///< position, scale and rotation, which is the order that they are fitted in
    std::array<float, 3> shares{};      ///< of what is left of the ceiling
    EntityId above = no_entity;         ///< none too if its parent changes
    bool follows = false;
    bool busy = false;    ///< it, or something below it, has a job left
    bool shorts = false;  ///< its rotation may have 16 bits
    float margin = 0;     ///< for what players add to the error by not normalising those
};

struct RigPlan {
    std::vector<JointPlan> joints;
    std::vector<EntityId> order;  ///< depth first
    double ceiling = 0;
    /// Each is in that order. The first has the joints that several hang from; the others can be done side by side.
    std::vector<Branch> parts;
};

/// Settles the jobs that need no search.
[[nodiscard]] RigPlan plan_rig(const Reference& reference, std::span<ChannelJob* const> jobs, const FitTerms& terms);

/// The entity's rest pose in the track's lanes.
[[nodiscard]] Four rest_in_lanes(const Track& track, const Entity& entity);

/// Whether each of the track's keys is within `distance` of `value`, and none is a teleport.
[[nodiscard]] bool keeps_close(const Track& track, Four value, double distance);

/// Makes the job's result one key.
void settle_on(ChannelJob& job, Four value);

}  // namespace animstep
