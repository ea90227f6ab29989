// What an error in one joint's world matrix does to all that it carries, and how the joint can undo it.
#pragma once

#include <animstep/bake/curve_fit.hpp>
#include <animstep/bake/reference.hpp>

namespace animstep {

/// For each column, the largest squared error among the joint's six points and the corners of its load.
void load_error(ConstRows wanted, ConstRows actual, const Leverage& joint, std::size_t count, float* squared);

/// Changes each of the joint's rotations or positions, to bring its load nearer to where it is wanted.
void turn_back(ConstRows wanted, ConstRows actual, const Leverage& joint, std::span<Four> rotations);
void shift_back(ConstRows parent, ConstRows wanted, ConstRows actual, const Leverage& joint, std::span<Four> positions);

/// The axis about which the joint can turn furthest for the least error. Its length is as ChannelGoal::twist has it.
[[nodiscard]] Vec3 twist_axis(const Leverage& joint);

}  // namespace animstep
