// What the nodes of Godot's AnimationTree have that bears on how they play, and that other engines' don't.
#pragma once

#include <animstep/sequence/sequence.hpp>
#include <set>

namespace animstep {

enum class SwitchMode : std::uint8_t { immediate, sync, at_end };

struct TreeTransitionOptions {
    SwitchMode mode = SwitchMode::immediate;
    bool automatic = true;  ///< or else only a travel takes it
    bool restarts = true;   ///< the state that it leads to
    bool breaks_loop = false;
    double priority = 1;  ///< multiplies what it costs a travel
};

enum class SpaceMode : std::uint8_t { interpolated, discrete, carry };

/// What a machine does when it is entered again, and whether its parent sees into it.
enum class Nesting : std::uint8_t { root, nested, grouped };

/// Stands in for a clip's own length and loop.
struct CustomTimeline {
    double length = 1;
    double offset = 0;
    bool stretches = true;
    Loop loop = Loop::once;
};

/// How an input of a choice is entered and left.
struct ChoiceInput {
    std::string name;
    bool goes_on = false;  ///< to the next input, at its end
    bool breaks_loop = false;
    bool restarts = true;
};

struct TreeOptions {
    bool backwards = false;
    bool advances_on_start = false;
    std::optional<CustomTimeline> timeline;

    bool sync = false;                            ///< parts with no weight keep time
    std::optional<std::set<std::string>> filter;  ///< track paths, as the clips spell them
    SpaceMode blend_mode = SpaceMode::interpolated;
    std::optional<std::vector<std::size_t>> triangles;  ///< three parts each, if they were drawn by hand

    double fade_in = 0;  ///< a one-shot's, or a choice's cross-fade
    double fade_out = 0;
    bool adds = false;
    bool breaks_loop = false;
    std::optional<double> restart_after;
    std::vector<ChoiceInput> inputs;

    Nesting nesting = Nesting::root;
    bool to_self = false;  ///< a request for what is playing restarts it
    bool ends_reset = false;
};

/// What decides a value that a discrete track sets, where other tracks or none have a say too.
enum class DiscreteMode : std::uint8_t { dominant, recessive, continuous };

struct MixerOptions {
    bool deterministic = true;  ///< what no clip keys goes back to RESET, or else to zero
    DiscreteMode discrete = DiscreteMode::continuous;
    bool resets_at_start = true;  ///< even what only discrete tracks set
};

}  // namespace animstep
