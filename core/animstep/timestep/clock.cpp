#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/settings.hpp>
#include <animstep/base/text.hpp>
#include <animstep/timestep/clock.hpp>
#include <animstep/timestep/clocks/models.hpp>

namespace animstep {

namespace {

struct ClockModel {
    std::string_view name;
    std::unique_ptr<Clock> (*make)(const ClockSpec&);
    std::string_view settings;  // that it takes
    std::int64_t hz = 60;
    double jitter_fix = 0.5;
    bool smooth = false;
};

constexpr std::array clock_models{
    ClockModel{"capped", make_capped_clock, "hz max-steps"},
    ClockModel{"uncapped", make_uncapped_clock, "hz max-delta"},
    ClockModel{"variable", make_variable_clock, "max-delta"},
    ClockModel{"snapped", make_snapped_clock, "hz max-steps display"},
    ClockModel{"godot", make_godot_clock, "hz max-steps jitter-fix"},
    ClockModel{"godot-nofix", make_godot_clock, "hz max-steps jitter-fix", 60, 0},
    ClockModel{"godot-smooth", make_godot_clock, "hz max-steps jitter-fix", 60, 0.5, true},
    ClockModel{"bevy", make_bevy_clock, "hz max-delta", 64},
    ClockModel{"vixen", make_vixen_clock, "hz max-steps"},
    ClockModel{"unity", make_unity_clock, "hz max-delta", 50},
};

const ClockModel& model_named(std::string_view name) {
    return clock_models[choose_index("clock", name, clock_names())];
}

}  // namespace

std::vector<std::string_view> clock_names() {
    std::vector<std::string_view> names(clock_models.size());
    std::ranges::transform(clock_models, names.begin(), &ClockModel::name);
    return names;
}

bool takes_setting(std::string_view clock, std::string_view setting) {
    return contains(model_named(clock).settings, setting);
}

ClockSpec parse_clock(std::string_view text, std::optional<Rate> hz, std::optional<Rate> display) {
    const NameWithSettings settings = parse_settings(text);
    const ClockModel& model = model_named(settings.name);
    settings.allow(split(model.settings, ' '));
    ClockSpec spec{.label = std::string(text),
                   .model = std::string(model.name),
                   .hz = hz.value_or(Rate{model.hz}),
                   .jitter_fix = model.jitter_fix,
                   .smooth = model.smooth};
    spec.display = display.value_or(spec.display);
    if (const auto value = settings.find("jitter-fix")) spec.jitter_fix = parse_number(*value);
    if (spec.jitter_fix < 0 || spec.jitter_fix > 100) fail("jitter-fix is in steps, from 0 to 100");
    if (const auto value = settings.find("hz")) spec.hz = parse_rate(*value);
    if (const auto value = settings.find("display")) spec.display = parse_rate(*value);
    if (const auto value = settings.find("max-steps")) spec.max_steps = parse_integer(*value, 1, 1'000'000);
    if (const auto value = settings.find("max-delta")) spec.max_delta = parse_length(*value);
    return spec;
}

std::unique_ptr<Clock> make_clock(const ClockSpec& spec) {
    for (const Rate rate : {spec.hz, spec.display}) {
        if (rate.numerator < 1 || rate.denominator < 1 || rate.hz() > limits::hz)
            fail("a clock's rates must be above 0, and at most {} Hz", limits::hz);
    }
    return model_named(spec.model).make(spec);
}

}  // namespace animstep
