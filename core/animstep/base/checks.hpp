// A kind of finding. checks.def has them all.
#pragma once

#include <animstep/base/error.hpp>
#include <array>
#include <string_view>

namespace animstep {

/// Who makes a finding. An update of the goldens accepts those of `change` and `golden`.
enum class CheckFamily : std::uint8_t { gap, suite, golden, change, events, game, lint };

/// What a finding's subject names.
enum class About : std::uint8_t { other, event, entity, rule };

struct Check {
    std::string_view id;  ///< as reports and the docs spell it
    CheckFamily family = CheckFamily::suite;
    About about = About::other;
    Severity severity = Severity::error;

    friend constexpr bool operator==(const Check&, const Check&) = default;
};

namespace checks {

#define CHECK(name, id, family, about, severity) \
    inline constexpr Check name{id, CheckFamily::family, About::about, Severity::severity};
#define LINT(name, id, severity, ...) CHECK(name, id, lint, entity, severity)
#define SET_LINT LINT
#include <animstep/base/checks.def>

inline constexpr std::array all{
#define CHECK(name, ...) name,
#define LINT CHECK
#define SET_LINT CHECK
#include <animstep/base/checks.def>
};

}  // namespace checks
}  // namespace animstep
