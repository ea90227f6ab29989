// Unity's AnimationCurve: Hermite keys that may step or carry weights, lane by lane.
#pragma once

#include <animstep/io/document.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// How the times in a file become a clip's.
struct UnityTimes {
    Rate rate;
    Time duration;
    double start = 0;         ///< what the file calls time 0
    double unit_seconds = 1;  ///< a .meta counts in shares of the clip

    /// On a frame or on the clip's end, if only float rounding keeps it off.
    [[nodiscard]] Time of(const Node& time) const;
};

/// Gives `track`, which has its kind and lanes, the keys of a map with `m_Curve`, or in a .meta `curve`. A visible
/// track is on where the curve isn't 0.
void read_unity_curve(const Node& curve, const UnityTimes& times, Track& track);

/// The same for a rotation track, from Euler angles that blend lane by lane.
void read_unity_euler_curve(const Node& curve, const UnityTimes& times, Track& track);

}  // namespace animstep
