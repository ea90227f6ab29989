#include <algorithm>
#include <animstep/base/borrowed.hpp>
#include <animstep/events/check.hpp>
#include <animstep/events/guarantee.hpp>
#include <animstep/events/phases.hpp>
#include <animstep/events/rates.hpp>
#include <animstep/sequence/validate.hpp>

namespace animstep {

namespace {

// Rates here are in hundredths of a frame a second.
constexpr std::int64_t fastest_guarantee = 100'000;

std::string rule_text(const Sequence& scene, const Rule& rule) {
    return describe(rule, rule.entity == no_entity ? "" : scene.entities[rule.entity].id);
}

/// A rule that breaks at this rate, in its first phase or its worst.
const Rule* broken_at(const Sequence& scene, std::span<const Window> windows, std::int64_t hundredths,
                      const std::optional<ClockSpec>& clock) {
    const Rate rate{hundredths, 100};
    std::vector<Script> scripts = phase_scripts(borrowed(scene), strains_of(windows, rate, true), clock);
    scripts.push_back(steady_script(borrowed(scene), rate, {}, clock));
    for (const EventVerdict& verdict : check_scripts(std::move(scripts), {.clock = clock, .searching = true})) {
        if (verdict.findings.empty()) continue;
        const Location& where = verdict.findings[0].where;
        const auto rule = std::ranges::find_if(scene.rules, [&](const Rule& each) {
            return each.where.line == where.line && each.where.column == where.column;
        });
        return rule == scene.rules.end() ? scene.rules.data() : &*rule;
    }
    return nullptr;
}

Guarantee guarantee_of_scene(const Sequence& stated, const std::optional<ClockSpec>& clock) {
    std::optional<Sequence> unexcused;
    if (stated.min_fps) unexcused.emplace(stated).min_fps.reset();
    const Sequence& scene = unexcused ? *unexcused : stated;
    const std::vector<Window> windows = rule_windows(scene, clock);
    const auto tightest = std::ranges::min_element(windows, {}, longest_safe_frame);
    std::int64_t low = 0;
    const Rule* rule = nullptr;
    if (tightest != windows.end()) {
        rule = tightest->rule;
        const Time frame = std::max(longest_safe_frame(*tightest), one_tick);
        low = floor_div(milliseconds(100'000) - one_tick, frame) + 1;
        if (low > fastest_guarantee) return {std::nullopt, rule_text(scene, *rule)};
    }
    // Arithmetic gives the rate. Playing it finds a rule that holds at no rate, and a clock that drops time.
    const Rule* broken = broken_at(scene, windows, low == 0 ? 6000 : low, clock);
    if (broken == nullptr) return {static_cast<double>(low) / 100, rule == nullptr ? "" : rule_text(scene, *rule)};
    std::int64_t high = std::max<std::int64_t>(24'000, low);
    const Rule* always = clock ? broken_at(scene, windows, high, clock) : broken;
    if (always != nullptr) return {std::nullopt, rule_text(scene, *always)};
    while (high - low > 1) {
        const std::int64_t middle = (low + high) / 2;
        (broken_at(scene, windows, middle, clock) == nullptr ? high : low) = middle;
    }
    return {static_cast<double>(high) / 100, rule_text(scene, *broken)};
}

}  // namespace

Guarantee guarantee_of(std::span<const Sequence> clips, const std::optional<ClockSpec>& clock) {
    Guarantee worst;
    for (const Sequence& clip : clips) {
        for (const Sequence& scene : scenes_of(clip)) {
            Guarantee own = scene.rules.empty() ? Guarantee{} : guarantee_of_scene(scene, clock);
            if (!own.fps) return own;
            if (own.fps > worst.fps) worst = std::move(own);
        }
    }
    return worst;
}

}  // namespace animstep
