// The table of settings. A row makes the suite's key, its entry in the suite's schema, and its flag if it has one.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/events/stress.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/formats/captures/capture.hpp>
#include <animstep/game/demands.hpp>
#include <animstep/io/document.hpp>
#include <animstep/render/strip.hpp>
#include <animstep/timestep/simulate/simulation.hpp>

#include "cli/command.hpp"
#include "cli/lint_plan.hpp"

namespace animstep::cli {

/// Text that is understood later, and where it was written.
struct Phrase {
    std::string text;
    Location where;
};

struct StripSettings {
    std::optional<int> count;
    StripOptions options;
    std::optional<int> threshold;
    std::int64_t max_pixels = 0;
};

/// All that the rows can set.
struct CaseSettings {
    std::vector<Phrase> inputs;
    std::vector<Phrase> excluded;
    std::optional<std::string> clip;
    std::vector<std::string> convert;
    LoadOptions load;
    std::string rig;
    DiffOptions diff;
    bool strict = false;
    std::vector<Node> rules;
    std::optional<Rate> min_fps;

    bool lints = false;
    bool draws_strip = false;
    bool stresses = false;
    LintPlan lint;
    StripSettings strip;
    StressOptions stress;

    std::vector<std::string> player;  ///< a command's words; none if there is no such adapter
    std::vector<std::string> game;
    bool own_loop = false;
    std::vector<StateTolerance> state_tolerances;
    std::optional<Time> timeout;

    std::vector<Phrase> traces;
    CaptureOptions capture;
    StreamChoice stream;
    std::vector<Phrase> clock_names;
    std::optional<Rate> hz;
    std::optional<Rate> display;
    std::vector<BlendMode> blends;
    std::vector<Limit> limits;

    [[nodiscard]] GameDemands game_demands() const { return {min_fps, state_tolerances}; }

    /// `capped` if none is named; `all` stands for every clock.
    [[nodiscard]] std::vector<ClockSpec> clocks() const;
};

/// Settings that commands take together. Those of `inputs` and `frames` stand only in a suite's case, and the others at
/// its top too. Those of `frames` and `tracing` do nothing without traces.
enum class Group : std::uint8_t {
    inputs,
    loading,
    lending,
    measuring,
    comparing,
    judging,
    playing,
    linting,
    frames,
    tracing
};

struct Setting {
    enum class Type : std::uint8_t {
        text,
        number,
        off_by_default,
        on_by_default,
        list,     ///< each item is applied, and the flag may be given again
        pairs,    ///< a map, each of whose members is applied as KEY=VALUE
        section,  ///< true, false, or a map of the rows whose keys start with this one's and a dot
        other,    ///< `apply` reads it whole, and the schema describes it by hand
    };

    std::string_view key;
    std::string_view flag;   ///< empty if only suites have it
    std::string_view value;  ///< how help names the value; "y|z" lists all that there are
    Type type;
    Group group;
    std::string_view help;
    void (*apply)(CaseSettings& settings, const Node& value);
    void (*apply_to_clip)(LintSettings& settings, std::string_view value) = nullptr;  ///< lint's, in place of `apply`

    [[nodiscard]] bool is_for_whole_suites() const {
        return group != Group::inputs && group != Group::frames && key.find('.') == std::string_view::npos;
    }
};

[[nodiscard]] std::span<const Setting> all_settings();

[[nodiscard]] Options options_of(Group group);
[[nodiscard]] Options options_of(std::initializer_list<std::string_view> keys);

/// From the command's flags.
[[nodiscard]] CaseSettings read_settings(const Arguments& arguments);
void lay_flags_over(const Arguments& arguments, CaseSettings& settings);

[[nodiscard]] inline bool is_strict(const Arguments& arguments) { return arguments.has("--strict"); }

/// The keys that may stand in a section, or with no section in a suite's case.
[[nodiscard]] std::vector<std::string_view> keys_in(std::string_view section = {});

/// From those keys of a map, whose document outlives the settings.
void read_settings(const Node& map, CaseSettings& settings, std::string_view section = {});

/// The items of the list under `key`. One value counts as a list of one.
[[nodiscard]] std::vector<Node> one_or_more(const Node& map, std::string_view key);

}  // namespace animstep::cli
