// The files that `simulate` writes as the frames go by: rows, what was drawn, and the plot.
#pragma once

#include <animstep/io/files.hpp>
#include <animstep/render/chart.hpp>
#include <animstep/timestep/simulate/recorder.hpp>
#include <animstep/timestep/simulate/simulation.hpp>

#include "cli/command.hpp"

namespace animstep::cli {

class RunFiles {
public:
    /// With `own_frames`, the runs differ in their frame times too.
    RunFiles(const Arguments& arguments, const Sequence* clip, bool own_frames);

    /// For the next run. Empty if nothing needs the frames, which keeps a plain run fast.
    [[nodiscard]] FrameSink sink_for(const std::string& label);

    /// Plots the runs in the order of `ranking`, or with none each on its own time axis.
    void finish(const std::string& title, std::span<const std::size_t> ranking);

private:
    const Arguments* arguments_;
    bool own_frames_;
    std::optional<AtomicFile> frames_;
    std::optional<Recorder> recorder_;
    std::vector<ChartCell> cells_;
};

}  // namespace animstep::cli
