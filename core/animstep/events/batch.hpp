// Judges any number of scripts in bounded memory, with few runs of a player.
#pragma once

#include <animstep/events/check.hpp>

namespace animstep {

/// With a `min_fps`, the script cut into frames no slower than that. Searches keep the uncut form, which is short.
[[nodiscard]] Script as_played(const Script& script, const CheckOptions& check);

class ScriptBatch {
public:
    /// Gets each script as it was added, with its tag and its verdict, in order.
    using Use = std::function<void(const Script&, std::size_t tag, const EventVerdict&)>;

    ScriptBatch(const Sequence& scene, const CheckOptions& check, Use use);

    void add(Script script, std::size_t tag = 0);

    /// Judges those that are waiting.
    void flush();

private:
    CheckOptions check_;
    Use use_;
    double signals_;
    double firings_a_second_;
    std::vector<Script> scripts_;
    std::vector<Script> played_;
    std::vector<std::size_t> tags_;
    double work_ = 0;
};

}  // namespace animstep
