// Usage: lint_accuracy [--count N] [--seed N] [--misses KIND] [--odd | --even] [--up z] FILE...
// Plants faults in the clips at 30 and 120 Hz, and prints the share that lint finds, and places within two frames.
// --odd, --even and --up apply to the next file alone. The first two take every other clip, to keep half for reporting.
#include <fmt/core.h>

#include <animstep/base/parallel.hpp>
#include <animstep/formats/asset.hpp>

#include "../tests/lint/tally.hpp"

using namespace animstep;

namespace {

struct Trial {
    int count = 200;
    std::uint64_t seed = 1;
    std::string misses;
    std::array<std::vector<planting::Bed>, 2> beds;  // at 30 and at 120 Hz
};

Trial read_trial(const std::vector<std::string>& words) {
    Trial trial;
    std::optional<std::size_t> parity;
    LoadOptions load{.surfaces = true};
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == "--count") {
            trial.count = static_cast<int>(parse_integer(words.at(++i), 1, 100'000));
        } else if (words[i] == "--seed") {
            trial.seed = static_cast<std::uint64_t>(parse_integer(words.at(++i), 0, 1'000'000));
        } else if (words[i] == "--misses") {
            trial.misses = words.at(++i);
        } else if (words[i] == "--up") {
            load.up = parse_up(words.at(++i));
        } else if (words[i] == "--odd" || words[i] == "--even") {
            parity = words[i] == "--odd" ? 1 : 0;
        } else {
            for (const Sequence& clip : load_asset(words[i], load).clips) {
                if (parity && clip.index % 2 != *parity) continue;
                planting::add_beds(clip, 30, trial.beds[0]);
                planting::add_beds(clip, 120, trial.beds[1]);
            }
            parity.reset();
            load.up.reset();
        }
    }
    if (trial.beds[0].empty()) throw Error({}, "name files that hold clips of at least 0.4 s");
    return trial;
}

std::string describe(const planting::Tally& tally) {
    const auto share = [&](int part) { return 100.0 * part / std::max(tally.planted, 1); };
    return fmt::format("{:.1f}% {:.1f}% of {}", share(tally.found), share(tally.placed), tally.planted);
}

}  // namespace

int main(int argc, char** argv) try {
    const Trial trial = read_trial({argv + 1, argv + argc});
    std::vector<planting::Kind> kinds = planting::kinds();
    std::erase_if(kinds, [&](const planting::Kind& kind) {
        return !trial.misses.empty() && !kind.name.starts_with(trial.misses);
    });
    std::vector<planting::Tally> tallies(2 * kinds.size());
    parallel_for(tallies.size(), [&](std::size_t i) {
        tallies[i] = planting::plant_and_lint(trial.beds[i % 2], kinds[i / 2], trial.count, trial.seed + i % 2);
    });
    fmt::print("{} clips; found and placed, of those planted\n{:20}{:>24}{:>24}\n", trial.beds[0].size(), "", "30 Hz",
               "120 Hz");
    const auto print_sum = [&](std::string_view label, const std::function<bool(const planting::Kind&)>& counts) {
        std::array<planting::Tally, 2> sums;
        for (std::size_t i = 0; i < tallies.size(); ++i) {
            if (!counts(kinds[i / 2])) continue;
            sums[i % 2].planted += tallies[i].planted;
            sums[i % 2].found += tallies[i].found;
            sums[i % 2].placed += tallies[i].placed;
        }
        if (sums[0].planted > 0) fmt::print("{:20}{:>24}{:>24}\n", label, describe(sums[0]), describe(sums[1]));
    };
    for (const planting::Kind& kind : kinds)
        print_sum(kind.name, [&](const planting::Kind& each) { return &each == &kind; });
    print_sum("all plain kinds", [](const planting::Kind& each) { return !each.is_variant; });
    print_sum("all", [](const planting::Kind&) { return true; });
    for (std::size_t i = 0; i < tallies.size() && !trial.misses.empty(); ++i) {
        for (const std::string& miss : tallies[i].misses)
            fmt::print("{}, {} Hz: {}\n", kinds[i / 2].name, i % 2 == 0 ? 30 : 120, miss);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
