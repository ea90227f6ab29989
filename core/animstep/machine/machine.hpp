// A state machine: states, blends, transitions and parameters, the same for every engine.
#pragma once

#include <animstep/machine/rules.hpp>
#include <animstep/machine/tree_options.hpp>
#include <animstep/sequence/sequence.hpp>
#include <animstep/sequence/setup.hpp>

namespace animstep {

/// Whose rules of play apply.
enum class MachineEngine : std::uint8_t { unity, godot, godot3, own };

enum class ParameterKind : std::uint8_t { number, whole, flag, trigger };

struct Parameter {
    std::string name;  ///< as the engine's scripts spell it
    ParameterKind kind = ParameterKind::number;
    double start = 0;
};

enum class Comparison : std::uint8_t { is_set, is_not_set, greater, less, equal, not_equal };

struct Condition {
    std::string parameter;
    Comparison comparison = Comparison::is_set;
    double value = 0;
};

/// Which transitions can cut into one that is running, besides those from any state.
enum class Interruption : std::uint8_t { none, source, destination, source_first, destination_first };

/// The ends of a transition that are no state.
inline constexpr std::string_view any_state = "Any State";
inline constexpr std::string_view machine_entry = "Entry";
inline constexpr std::string_view machine_exit = "Exit";

/// The states that each of Godot's machines has.
inline constexpr std::string_view tree_start = "Start";
inline constexpr std::string_view tree_end = "End";

/// With a script's expression after it, this names a flag that stands for whether the expression holds.
inline constexpr std::string_view expression_prefix = "expression: ";

struct Transition {
    /// A state's path within the layer, such as "Ladder/Going Down", or an end that is no state. In Godot, its name.
    std::string from;
    std::string to;
    std::vector<Condition> conditions;  ///< all must hold
    std::optional<double> exit_time;    ///< a share of the state that it leaves
    double duration = 0;
    bool in_seconds = true;  ///< or else the duration is a share of the state that it leaves
    double offset = 0;       ///< the share of the next state at which that starts
    Interruption interruption = Interruption::none;
    bool ordered_interruption = true;
    bool to_self = true;  ///< whether one from any state may restart the state that is playing
    bool muted = false;
    bool solo = false;
    bool is_instant = false;  ///< it only picks a way into or out of a machine, and has no timing
    Settings settings;        ///< the rest, in the editor's words
    std::uint32_t line = 0;
    TreeTransitionOptions tree;
};

enum class NodeKind : std::uint8_t {
    empty,
    clip,
    blend_1d,
    blend_2d,
    direct,
    machine,
    graph,  ///< Godot's BlendTree. Its one child feeds its output, and the kinds below have their inputs as children
    mix,    ///< Blend2 and Blend3
    add,
    subtract,
    one_shot,
    choice,  ///< Transition
    time_scale,
    time_seek,
    unknown,
};

[[nodiscard]] constexpr bool has_inputs(NodeKind kind) { return kind > NodeKind::graph; }

/// A state, or a part of a blend.
struct MachineNode {
    NodeKind kind = NodeKind::empty;
    std::string name;  ///< unique among a machine's states
    std::string clip;  ///< a name in the machine's references
    double speed = 1;
    std::string speed_parameter;  ///< multiplies the speed
    double cycle_offset = 0;
    bool writes_defaults = false;  ///< a state's: what it doesn't key goes back to rest
    bool is_scrubbed = false;      ///< a state's: a parameter sets or shifts its time

    Vec2 position{0};              ///< in the blend that it is part of
    std::string weight_parameter;  ///< in a direct blend

    std::vector<std::string> parameters;  ///< a blend's axes; in Godot, whatever steers the node
    std::vector<MachineNode> children;    ///< a blend's parts, or a machine's states

    std::string first_state;  ///< a machine's, as a path; a choice's first input
    /// A machine's. Those from one state are in the order in which they are tried.
    std::vector<Transition> transitions;

    Settings settings;  ///< the rest, in the editor's words
    std::uint32_t line = 0;
    TreeOptions tree;
};

struct MachineLayer {
    std::string name;
    MachineNode root;
    double weight = 1;
    bool additive = false;
    Settings settings;
};

struct Machine {
    std::string name;  ///< tells a file's machines apart; empty if it can have only one
    std::string file;
    MachineEngine engine = MachineEngine::unity;
    std::vector<Parameter> parameters;
    std::vector<MachineLayer> layers;
    /// By the names that nodes use: the timing, events and values of each clip that could be read. Only given on
    /// request.
    std::map<std::string, std::shared_ptr<const Sequence>> clips;
    MixerOptions mixer;
    std::vector<MachineRule> rules;  ///< that its own file states
};

[[nodiscard]] inline bool is_tree(const Machine& machine) {
    return machine.engine == MachineEngine::godot || machine.engine == MachineEngine::godot3;
}

/// Adds an item for each layer, parameter, state, part of a blend and transition.
void add_machine_items(const Machine& machine, Setup& setup);

}  // namespace animstep
