#include "reports/run_files.hpp"
#include "cli/outputs.hpp"

#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/render/palette.hpp>

namespace animstep::cli {
namespace {

std::string frame_row(const Frame& frame, std::optional<double> error) {
    return fmt::format("{},{},{:.9f},{:.6f},{:.6f},{:.6f},{},{}\n", frame.index, frame.steps, frame.alpha,
                       frame.delta.milliseconds(), frame.wall.milliseconds(), frame.dropped.milliseconds(),
                       frame.shown == never_shown ? 0 : 1, error ? trimmed_decimals(*error, 9) : "");
}

}  // namespace

RunFiles::RunFiles(const Arguments& arguments, const Sequence* clip, bool own_frames)
    : arguments_(&arguments), own_frames_(own_frames) {
    if (arguments.has("--frames")) {
        frames_.emplace(output_path(arguments, "--frames"));
        frames_->write("frame,steps,alpha,dt_ms,wall_ms,dropped_ms,shown,animation_error_ms\n");
    }
    if (arguments.has("-o")) recorder_.emplace(*clip);
}

FrameSink RunFiles::sink_for(const std::string& label) {
    if (arguments_->has("--plot")) {
        cells_.push_back({label,
                          {{"frame time (ms)", {{"", palette::faint_ink}}},
                           {"steps", {{"", palette::nth(1)}}, true},
                           {"animation error (ms)", {{"", palette::nth(0)}}}}});
    }
    if (!frames_ && !recorder_ && cells_.empty()) return {};
    return [this](const Frame& frame, std::optional<double> error, const Picture* picture) {
        if (frames_) frames_->write(frame_row(frame, error));
        if (recorder_) recorder_->add(frame, *picture);
        if (cells_.empty()) return;
        std::vector<ChartPanel>& panels = cells_.back().panels;
        panels[0].series[0].add(frame.wall.seconds(), frame.delta.milliseconds());
        panels[1].series[0].add(frame.wall.seconds(), static_cast<double>(frame.steps));
        if (error) panels[2].series[0].add(frame.wall.seconds(), *error);
    };
}

void RunFiles::finish(const std::string& title, std::span<const std::size_t> ranking) {
    if (frames_) frames_->commit();
    if (recorder_) write_output(*arguments_, "-o", write_sequence_json(recorder_->finish()));
    if (cells_.empty()) return;
    const Path plot = output_path(*arguments_, "--plot");
    if (cells_.size() == 1)
        return write_file(plot, encode_png(draw_chart(title + ": " + cells_[0].title, cells_[0].panels)));
    const std::vector<ChartPanel> wide(own_frames_ ? 0 : 1, cells_[0].panels[0]);
    std::vector<ChartCell> cells;
    for (std::size_t place = 0; place < cells_.size(); ++place) {
        ChartCell& cell = cells.emplace_back(std::move(cells_[ranking.empty() ? place : ranking[place]]));
        if (ranking.empty()) cell.title = fmt::format("{}. {}", place + 1, cell.title);
        if (!own_frames_) cell.panels.erase(cell.panels.begin());
    }
    write_file(plot, encode_png(draw_chart_grid(title, wide, cells, ranking.empty())));
}

}  // namespace animstep::cli
