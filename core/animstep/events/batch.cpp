#include <animstep/events/batch.hpp>
#include <utility>

namespace animstep {

namespace {

/// In moves and firings. An ordinary clip's thousand cases fit in one batch.
constexpr double work_in_batch = 500'000;
constexpr double work_of_any_script = 200;

}  // namespace

Script as_played(const Script& script, const CheckOptions& check) {
    const std::optional<Rate> min_fps = min_fps_of(*script.clip, check);
    return min_fps ? paced(script, frame_time(*min_fps, 1)) : script;
}

ScriptBatch::ScriptBatch(const Sequence& scene, const CheckOptions& check, Use use)
    : check_(check),
      use_(std::move(use)),
      signals_(static_cast<double>(signals_of(scene).size())),
      firings_a_second_(scene.timing.loop == Loop::once ? 0 : signals_ / scene.timing.duration.seconds()) {
    check_.searching = true;
}

void ScriptBatch::add(Script script, std::size_t tag) {
    const Script& played = played_.emplace_back(as_played(script, check_));
    const double steps_a_second = check_.clock && check_.clock->fixed() ? check_.clock->hz.hz() : 0;
    work_ += work_of_any_script + static_cast<double>(played.moves.size()) +
             signals_ * static_cast<double>(played.others.size() + 1) +
             played.moves.back().wall.seconds() * (steps_a_second + firings_a_second_);
    scripts_.push_back(std::move(script));
    tags_.push_back(tag);
    if (work_ >= work_in_batch) flush();
}

void ScriptBatch::flush() {
    if (scripts_.empty()) return;
    const std::vector<EventVerdict> verdicts = check_scripts(std::exchange(played_, {}), check_);
    for (std::size_t i = 0; i < verdicts.size(); ++i) use_(scripts_[i], tags_[i], verdicts[i]);
    scripts_.clear();
    tags_.clear();
    work_ = 0;
}

}  // namespace animstep
