#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <animstep/formats/captures/capture.hpp>
#include <animstep/io/files.hpp>
#include <animstep/timestep/simulate/simulation.hpp>
#include <animstep/timestep/traces/comparison.hpp>
#include <animstep/timestep/traces/generators.hpp>
#include <charconv>

#include "workloads.hpp"

namespace animstep {
namespace {

constexpr std::int64_t frames = 1'000'000;

using TraceText = std::string (*)();

std::string column() { return column_trace(frames); }

std::string presentmon() {
    std::string text =
        "Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,PresentMode,FrameType,CPUStartTime,"
        "MsBetweenPresents,MsBetweenDisplayChange,MsInPresentAPI,MsUntilDisplayed,MsCPUBusy,MsCPUWait,MsGPUBusy\n";
    Time start;
    for (const Time delta : generate_trace("vsync,jitter=1ms,frames=200000").deltas) {
        const double ms = delta.milliseconds();
        text += fmt::format(
            "game.exe,4242,0x1F00,DXGI,1,Hardware: Independent "
            "Flip,Application,{:.4f},{:.4f},16.6667,{:.4f},{:.4f},{:.4f},{:.4f},{:.4f}\n",
            start.milliseconds(), ms, ms / 50, ms * 2, ms * 0.7, ms * 0.3, ms / 2);
        start += delta;
    }
    return text;
}

struct TraceFile {
    explicit TraceFile(TraceText text) { write_file(path, text()); }
    TraceFile(const TraceFile&) = delete;
    TraceFile& operator=(const TraceFile&) = delete;
    ~TraceFile() { std::remove(path.c_str()); }

    Path path = std::filesystem::temp_directory_path() / "animstep-bench-trace.csv";
};

/// The baseline: reads the file and adds up its numbers.
void from_chars_pass(benchmark::State& state, TraceText form) {
    const TraceFile file(form);
    while (state.KeepRunning()) {
        const std::string text = read_bytes(file.path);
        const char* const end = text.data() + text.size();
        double total = 0;
        for (const char* at = &text[text.find('\n') + 1]; at < end; ++at) {
            double value = 0;
            at = std::from_chars(at, end, value).ptr;
            total += value;
            while (at < end && *at != ',' && *at != '\n') ++at;
        }
        benchmark::DoNotOptimize(total);
    }
}

void read_trace(benchmark::State& state, TraceText form) {
    const TraceFile file(form);
    while (state.KeepRunning()) benchmark::DoNotOptimize(load_capture(file.path));
}

void read_and_simulate(benchmark::State& state, TraceText form) {
    const TraceFile file(form);
    while (state.KeepRunning()) {
        Capture capture = load_capture(file.path);
        benchmark::DoNotOptimize(simulate(take_trace(capture, {}), parse_clock("capped"), {}, nullptr, {}));
    }
}

/// Reads the file twice, and compares.
void read_and_compare(benchmark::State& state, TraceText form) {
    const TraceFile file(form);
    while (state.KeepRunning())
        benchmark::DoNotOptimize(
            compare_traces(load_capture(file.path).streams[0].trace, load_capture(file.path).streams[0].trace));
}

void run_clock(benchmark::State& state) {
    const ClockSpec clock = parse_clock(clock_names().at(state.range(0)));
    const Trace trace = generate_trace("vsync,jitter=1ms,missed=0.01,frames=" + std::to_string(frames));
    while (state.KeepRunning()) benchmark::DoNotOptimize(simulate(trace, clock, {}, nullptr, {}));
    state.SetLabel(clock.label);
}

BENCHMARK_CAPTURE(from_chars_pass, column, column);
BENCHMARK_CAPTURE(read_trace, column, column);
BENCHMARK_CAPTURE(read_and_simulate, column, column);
BENCHMARK_CAPTURE(read_and_compare, column, column);
BENCHMARK_CAPTURE(from_chars_pass, presentmon, presentmon);
BENCHMARK_CAPTURE(read_trace, presentmon, presentmon);
BENCHMARK_CAPTURE(read_and_simulate, presentmon, presentmon);
BENCHMARK(run_clock)->DenseRange(0, static_cast<int>(clock_names().size()) - 1);

}  // namespace
}  // namespace animstep
