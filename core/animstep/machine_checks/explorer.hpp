// Reaches each place of a machine by its shortest way, and keeps what goes wrong in any trial.
#pragma once

#include <animstep/machine_checks/trial.hpp>
#include <deque>

namespace animstep::machines {

struct FoundFlaw {
    Flaw flaw;
    MachineMoves moves;
    std::string doubt;  ///< why it is no error, in words that follow its sentence; empty if it is certain
};

using FoundFlaws = std::map<FlawKey, FoundFlaw>;

struct Entrance {
    std::size_t from = none;   ///< none at the start
    const Way* way = nullptr;  ///< null if it is entered with no move
};

/// A trial that has just entered a place, with the parameters set that keep it there for longest.
struct Entered {
    MachineTrial trial;
    std::int64_t visit = 0;
    bool can_stay = true;  ///< no way that has a requirement is open
};

class Explorer {
public:
    /// Its arguments outlive it. `frames` are the lengths to try, of which the first is the usual and the last the
    /// longest.
    Explorer(const MachinePlayer& start, const Duties& duties, std::span<const Time> frames, std::int64_t& frames_left);

    /// Call this first.
    void reach_all();

    [[nodiscard]] const Layout& layout() const { return start_.player().layout(); }
    [[nodiscard]] const Duties& duties() const { return *duties_; }
    [[nodiscard]] std::span<const Time> frames() const { return frames_; }
    [[nodiscard]] bool has_reached(std::size_t place) const { return arrivals_[place].has_value(); }

    /// The shortest first, and then one of each other offset and fade.
    [[nodiscard]] std::vector<Entrance> entrances(std::size_t place) const;

    /// By a script, if one can.
    [[nodiscard]] std::optional<Entrance> jump_into(std::size_t place);

    /// `favour` is set before the way is taken.
    [[nodiscard]] std::optional<Entered> enter(std::size_t place, const Entrance& entrance, const MachineMoves& favour,
                                               Time frame);

    /// Plays what a way out of `from` needs. Returns false if its requirements contradict each other.
    bool ask_for(MachineTrial& trial, std::size_t from, const Way& way) const;

    /// How many frames it may take for the way to be over, or without one for the place to play through twice.
    [[nodiscard]] std::int64_t patience(std::size_t place, const Way* way, Time frame) const;

    /// Keeps the trial's flaws.
    void collect(MachineTrial& trial, const std::string& doubt = "");
    void keep(const Flaw& flaw, const MachineTrial& trial, std::string doubt);

    [[nodiscard]] const FoundFlaws& found() const { return found_; }

private:
    struct Arrival {
        MachineTrial trial;
        Entrance entrance;
        int depth = 0;
    };

    void try_entrance(std::size_t goal, const Entrance& entrance);
    [[nodiscard]] const MachineTrial& trial_at(std::size_t place) const {
        return place == none ? start_ : arrivals_[place]->trial;
    }

    MachineTrial start_;
    const Duties* duties_;
    std::span<const Time> frames_;
    std::vector<std::optional<Arrival>> arrivals_;
    std::vector<std::vector<Entrance>> ways_in_;
    std::vector<double> longest_fade_in_;
    std::deque<std::size_t> waiting_;
    std::map<std::size_t, Way> jumps_;
    FoundFlaws found_;
};

/// Whether no way out of the place, or of a parent, waits for its moment. A script then has to time each of them.
[[nodiscard]] bool is_ended_by_scripts(const Layout& layout, std::size_t place);

/// Leaves each place by each way, at the worst moments for its switches, pairs and `always` events.
void search_cuts(Explorer& explorer, std::span<const std::size_t> places);

/// Plays each blend half way between clips that share an event.
void search_blends(Explorer& explorer, std::span<const std::size_t> places);

/// Finds the events of these places that fire on no way through them.
void search_dead_events(Explorer& explorer, std::span<const std::size_t> places);

}  // namespace animstep::machines
