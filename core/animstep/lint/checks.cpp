#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/lint/checks.hpp>

namespace animstep {
namespace {

using enum LimitUnit;

constexpr std::array lint_rows{
#define CHECK(...)
#define LINT(name, id, severity, run, scope, unit, limit, reason) \
    LintCheck{checks::name, run, reason, unit, limit, LintScope::scope},
#define SET_LINT(name, id, severity, unit, limit, reason) LINT(name, id, severity, nullptr, set, unit, limit, reason)
#include <animstep/base/checks.def>
};

}  // namespace

std::span<const LintCheck> lint_checks() { return lint_rows; }

const LintCheck& find_lint_check(std::string_view id) {
    std::vector<std::string_view> ids;
    for (const LintCheck& row : lint_rows) {
        if (same_word(row.check.id, id)) return row;
        ids.push_back(row.check.id);
    }
    fail("there is no check {}{} (`animstep lint --list` names them all)", quote(id), suggestion(id, ids));
}

Distance parse_lint_limit(const LintCheck& check, std::string_view text) {
    if (check.unit == none) fail("{} has no limit to set", check.check.id);
    if (check.unit == distance) return parse_distance(text);
    std::string_view number = trim(text);
    if ((check.unit == percent && number.ends_with('%')) || (check.unit == frames && number.ends_with('f')))
        number.remove_suffix(1);
    const auto value = try_number(number);
    if (!value || *value < 0)
        fail("{} is not a limit for {}; write a plain number, as in its default of {}", quote(text), check.check.id,
             describe_limit(check));
    return {*value};
}

std::string describe_limit(const LintCheck& check) {
    constexpr std::array<std::string_view, 5> units{"", " degrees", "%", " frames", "% of the rig"};
    // The clips of a set need not share a rate.
    if (check.unit == frames && check.scope == LintScope::set) return fmt::format("{}/30 s", check.limit);
    return check.unit == none ? "" : fmt::format("{}{}", check.limit, units[static_cast<std::size_t>(check.unit)]);
}

}  // namespace animstep
