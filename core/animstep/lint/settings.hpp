// What a user can tell the linter about a clip.
#pragma once

#include <animstep/base/error.hpp>
#include <animstep/base/known.hpp>
#include <animstep/base/quantity.hpp>
#include <map>

namespace animstep {

enum class Travel : std::uint8_t { in_place, travelling };

/// Checks go by their ids, and joints and events by patterns.
struct LintSettings {
    std::vector<std::string> only;
    std::vector<std::string> skip;
    std::map<std::string, Distance, std::less<>> limits;  ///< in the unit that the check's row gives
    std::map<std::string, Severity, std::less<>> severities;
    std::vector<Known> known;

    std::optional<bool> loop;  ///< in place of what the file says
    std::vector<std::string> feet;
    std::optional<std::string> root;
    std::optional<double> floor;  ///< its height, in the file's units
    std::vector<std::string> footsteps;

    std::vector<std::string> required;
    std::vector<std::string> must_move;
    std::optional<Distance> speed;  ///< a second
    std::optional<Travel> travel;
};

}  // namespace animstep
