// A state machine: states, blends, transitions and parameters, the same for every engine.
#pragma once

#include <animstep/sequence/sequence.hpp>
#include <animstep/sequence/setup.hpp>

namespace animstep {

/// Whose rules of play apply.
enum class MachineEngine : std::uint8_t { unity, godot };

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

struct Transition {
    std::string from;  ///< a state's path within the layer, such as "Ladder/Going Down", or one of the three above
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
};

enum class NodeKind : std::uint8_t { empty, clip, blend_1d, blend_2d, direct, machine };

/// A state, or a part of a blend.
struct MachineNode {
    NodeKind kind = NodeKind::empty;
    std::string name;  ///< unique among a machine's states
    std::string clip;  ///< a name in the machine's references
    double speed = 1;
    std::string speed_parameter;  ///< multiplies the speed
    double cycle_offset = 0;

    Vec2 position{0};              ///< in the blend that it is part of
    std::string weight_parameter;  ///< in a direct blend

    std::vector<std::string> parameters;  ///< a blend's axes
    std::vector<MachineNode> children;    ///< a blend's parts, or a machine's states

    std::string first_state;  ///< a machine's, as a path
    std::vector<Transition>
        transitions;  ///< a machine's; those from one state are in the order in which they are tried

    Settings settings;  ///< the rest, in the editor's words
    std::uint32_t line = 0;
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
};

/// Adds an item for each layer, parameter, state, part of a blend and transition.
void add_machine_items(const Machine& machine, Setup& setup);

}  // namespace animstep
