#include <benchmark/benchmark.h>

#include <animstep/bake/bake.hpp>
#include <animstep/diff/diff.hpp>

#include "workloads.hpp"

namespace animstep {
namespace {

void bake_large(benchmark::State& state, const BakeOptions& options) {
    const Sequence& clip = *large_clip();
    while (state.KeepRunning()) state.counters["keys"] = static_cast<double>(count_keys(bake(clip, options).sequence));
}

void diff_large(benchmark::State& state) {
    const std::array before{*large_clip()};
    const std::array after{with_one_key_off(before[0])};
    while (state.KeepRunning()) benchmark::DoNotOptimize(diff_clips(before, after, {}));
}

BENCHMARK_CAPTURE(bake_large, rate, BakeOptions{.rate = Rate{30}})->UseRealTime();
BENCHMARK_CAPTURE(bake_large, tolerance, BakeOptions{.tolerance = 0.001})->UseRealTime();
BENCHMARK(diff_large)->UseRealTime();

}  // namespace
}  // namespace animstep
