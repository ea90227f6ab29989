// An Animator controller, or a machine in our own form, with its names resolved for playing.
#pragma once

#include <animstep/machine/layout.hpp>
#include <glm/ext/vector_double2.hpp>

namespace animstep::machines {

/// A state, or else a choice between further links.
struct LinkEnd {
    std::size_t state = none;
    std::size_t fork = none;
};

struct Link {
    const Transition* transition = nullptr;
    Requirements requirements;
    LinkEnd end;
};

/// The ways into or out of a machine: the first whose requirements are met, or else the usual one.
struct Fork {
    std::vector<Link> links;
    LinkEnd otherwise;
};

struct AnimatorMotion {
    const MachineNode* node = nullptr;
    std::size_t use = none;
    std::vector<std::size_t> parameters;  ///< the axes, or in a direct blend each part's weight
    std::vector<glm::dvec2> points;
    std::vector<AnimatorMotion> parts;
};

/// Its index is that of its place.
struct AnimatorState {
    AnimatorMotion motion;
    std::size_t layer = 0;
    std::string path;  ///< within the layer
    std::size_t speed_parameter = none;
    std::vector<Link> links;
};

struct AnimatorLayer {
    LinkEnd entry;
    std::vector<Link> from_any_state;
    RequirementIndex any_state_index;
    std::set<std::size_t> switches;  ///< that its clips key
};

struct AnimatorLayout : Layout {
    std::vector<AnimatorState> states;
    std::vector<Fork> forks;
    std::vector<AnimatorLayer> layers;
    std::map<std::string, std::size_t> states_by_name;  ///< by each name that a script may use
    std::map<const MachineClip*, std::vector<double>> event_times;

    explicit AnimatorLayout(const Machine& machine);
};

/// An empty state, or a clip that wasn't read, lasts this many seconds.
inline constexpr double empty_state_length = 1;

}  // namespace animstep::machines
