// A machine as the search sees it, whatever its engine: places, the clips in them, and the ways between them.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/machine/clips.hpp>
#include <animstep/machine/moves.hpp>

namespace animstep::machines {

inline constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

/// A condition on one of the layout's parameters.
struct Requirement {
    std::size_t parameter = 0;
    Comparison comparison = Comparison::is_set;
    double value = 0;

    [[nodiscard]] bool is_met_by(double now) const;
};
using Requirements = std::vector<Requirement>;

/// Parameters that differ from their starting values, by index.
using ChangedParameters = std::map<std::size_t, double>;

/// Which of a long list of ways can be open, so that the rest needn't be looked at in every state.
class RequirementIndex {
public:
    void add(std::size_t position, const Requirements& requirements, std::span<const Parameter> parameters);

    /// Positions in the list, rising.
    [[nodiscard]] std::vector<std::size_t> candidates(const ChangedParameters& changed) const;

private:
    std::vector<std::size_t> met_at_start_;
    std::multimap<std::size_t, std::size_t> by_unmet_parameter_;
};

struct Way {
    std::size_t to = none;  ///< none if it ends a machine or a one-shot
    Requirements requirements;
    std::optional<MachineMove> request;  ///< without one, it is taken whenever the requirements are met
    std::optional<double> due;           ///< when it waits for its moment: that, as a share of the place's length
    double fade = 0;                     ///< about how many seconds
    double offset = 0;                   ///< ways in that agree in this and the fade are alike
    bool is_guess = false;               ///< only a script that ignores the transitions takes it
    bool can_restart = true;             ///< it may be taken from the place that it leads to
    bool is_instant = false;             ///< it needs nothing, and takes no time
};

/// One clip at one spot in the machine.
struct ClipUse {
    const MachineClip* clip = nullptr;
    std::size_t place = 0;
    MachineMoves favour;  ///< the parameters that give it weight and let it run
};

/// What can be entered and left: a state, a one-shot, an input of a choice, or all that plays from the start.
struct Place {
    std::string name;
    std::uint32_t line = 0;
    std::size_t parent = none;  ///< whose ways leave this too
    std::vector<std::size_t> uses;
    std::vector<Way> ways;            ///< out of it, in the order in which they are tried
    std::size_t shared_ways = none;   ///< more ways out, which its siblings have too
    std::vector<std::size_t> inner;   ///< the places whose parent it is
    std::optional<MachineMove> jump;  ///< how a script enters it, from anywhere in its parent
    double seconds = 0;               ///< the longest that one pass of it can take
    bool resets = false;              ///< switches that it doesn't key go back to rest
    bool has_own_pace = true;         ///< no script sets its speed or time, and it always starts afresh
};

struct Layout {
    MachineClips clips;
    std::vector<Parameter> parameters;
    std::map<std::string, std::size_t, std::less<>> parameter_indices;
    std::vector<Place> places;  ///< each after its parent
    std::vector<ClipUse> uses;
    std::vector<std::vector<Way>> shared_ways;
    std::map<std::size_t, RequirementIndex> shared_way_indices;  ///< of those that need no request
    std::vector<std::array<std::size_t, 2>> pulsed_by;  ///< for each switch and value, the first use with that pulse
    std::vector<std::string> gaps;  ///< what is not played as the engine would, so that no finding is certain
    std::set<std::string> unread_clips;
    bool zeroes_switches = false;  ///< one that RESET lacks is false wherever no clip keys it

    /// With the machine's clips and parameters.
    explicit Layout(const Machine& machine);

    /// One that the machine lacks is added, since Unity plays a condition or a blend on it as on 0.
    std::size_t parameter(const std::string& name);
    [[nodiscard]] Requirements requirements_of(std::span<const Condition> conditions);
    [[nodiscard]] MachineMove setting(std::size_t index, double value) const;

    std::size_t add_place(Place place);

    /// `none` for a clip that wasn't read.
    std::size_t add_use(const std::string& clip, std::size_t place, const MachineMoves& favour);

    /// Gives the places that no way leads to a guessed way from each of their siblings.
    void add_script_ways(std::span<const std::size_t> siblings, std::size_t shared,
                         const std::set<std::size_t>& entered);
};

}  // namespace animstep::machines
