// An AnimationTree with its names resolved for playing.
#pragma once

#include <animstep/machine/blend_weights.hpp>
#include <animstep/machine/layout.hpp>

namespace animstep::machines {

/// What a one-shot's `request` asks for.
enum class ShotRequest : std::uint8_t { nothing, fire, abort, fade_out };

struct TreeEdge {
    const Transition* transition = nullptr;
    std::size_t to = 0;
    Requirements requirements;
};

struct TreeNode {
    const MachineNode* saved = nullptr;
    std::vector<std::size_t> children;
    std::vector<std::size_t> parameters;
    std::size_t place = none;  ///< if the node is one
    std::size_t use = none;
    std::vector<bool> filter;  ///< for each group of tracks; empty if it has none

    std::vector<glm::dvec2> points;
    std::vector<Triangle> triangles;

    std::vector<TreeEdge> edges;  ///< of a state, in the order in which they are tried
    std::size_t start = none;     ///< of a machine
    std::size_t end = none;
};

/// The root is the first node.
struct TreeLayout : Layout {
    std::vector<TreeNode> nodes;
    MixerOptions mixer;

    /// Tracks that every filter treats alike are a group, and share a weight. Group 0 is in no filter.
    std::map<std::string, std::size_t> track_groups;
    std::size_t group_count = 1;

    std::map<std::string, std::size_t> steered;  ///< machines and choices, by the parameter that steers each
    std::size_t outermost = none;                ///< the machine that a travel goes to if it names none

    explicit TreeLayout(const Machine& machine);

    [[nodiscard]] std::size_t group_of(const std::string& path) const;
};

}  // namespace animstep::machines
