// What is due from a script that changes speed or clip: each clip's run is worked out alone, and then they are joined.
#pragma once

#include <animstep/events/due.hpp>
#include <map>

namespace animstep {

/// The signals of every clip that a script plays, the loaded one's first.
class ScriptSignals {
public:
    explicit ScriptSignals(const Script& script);

    [[nodiscard]] std::span<const Signal> signals() const { return signals_; }
    [[nodiscard]] const Sequence& owner(std::size_t signal) const { return *owners_[signal]; }
    [[nodiscard]] Location where(std::size_t signal) const;

    struct Part {
        std::size_t first = 0;  ///< among all the signals
        std::vector<Signal> signals;
    };
    [[nodiscard]] const Part& part(const Sequence& clip) const { return parts_.at(&clip); }

private:
    std::vector<Signal> signals_;
    std::vector<const Sequence*> owners_;
    std::map<const Sequence*, Part> parts_;
};

/// As due_events, for any moves. Signals are numbered as in `all_signals`, and moves as in the script.
[[nodiscard]] std::vector<Due> due_in_script(const Script& script, const ScriptSignals& all_signals, CrossFade policy,
                                             Reverse reverse, std::optional<Time> slack);

}  // namespace animstep
