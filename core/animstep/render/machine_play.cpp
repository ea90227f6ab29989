#include <algorithm>
#include <animstep/machine_checks/witness.hpp>
#include <animstep/render/machine_play.hpp>
#include <utility>

namespace animstep::machines {
namespace {

constexpr std::size_t most_lanes = 24;

class PlayRecorder {
public:
    PlayRecorder(const MachinePlayer& start, const std::string& subject) : player_(start.copy()), subject_(&subject) {}

    PlayRecord record(const MachineMoves& moves) {
        for (const MachineMove& move : moves) {
            if (move.op != MachineMove::Op::advance) {
                player_->apply(move);
                record_.moves.push_back({record_.seconds, tell_moves({move})});
            }
            for (std::int64_t count = 0; move.op == MachineMove::Op::advance && count < move.frames; ++count)
                add_frame(move.dt.seconds());
        }
        for (const auto& [use, seen] : uses_) add_missed(use, seen);
        for (auto& [index, lane] : switches_) record_.lanes.push_back(std::move(lane));
        return std::move(record_);
    }

private:
    struct SeenUse {
        std::size_t lane = 0;
        double began = 0;  // when the clip was at 0, or would have been
    };

    void add_frame(double dt) {
        MachineFrame frame;
        player_->advance(dt, frame);
        const Layout& layout = player_->layout();
        const double from = std::exchange(record_.seconds, record_.seconds + dt);
        for (const PlayingClip& playing : frame.playing) {
            const ClipUse& use = layout.uses[playing.use];
            const auto [seen, is_new] =
                uses_.emplace(playing.use, SeenUse{record_.lanes.size(), record_.seconds - playing.time});
            const Place& place = layout.places[use.place];
            if (is_new)
                record_.lanes.push_back(
                    {.label = place.uses.size() > 1 ? place.name + ": " + use.clip->name : place.name,
                     .place = place.name});
            record_.lanes[seen->second.lane].bars.push_back({from, record_.seconds, std::min(playing.weight, 1.0)});
        }
        for (const Firing& firing : frame.fired)
            record_.lanes[uses_.at(firing.use).lane].marks.push_back(
                {record_.seconds, layout.uses[firing.use].clip->events[firing.event].name});
        for (std::size_t index = 0; index < player_->switches().size(); ++index) {
            PlayLane& lane =
                switches_.try_emplace(index, PlayLane{layout.clips.switches[index].name, true}).first->second;
            const SwitchValue value = player_->switches()[index];
            const double height = value == SwitchValue::on ? 1 : 0;
            const char* word = value == SwitchValue::at_rest ? "at rest" : value == SwitchValue::on ? "true" : "false";
            if (lane.marks.empty() || lane.marks.back().label != word) lane.marks.push_back({from, word});
            lane.bars.push_back({from, record_.seconds, height});
        }
    }

    /// Where the event would have come, if the clip had gone on at its own speed.
    void add_missed(std::size_t use, const SeenUse& seen) {
        std::vector<LaneMark>& marks = record_.lanes[seen.lane].marks;
        if (std::ranges::count(marks, *subject_, &LaneMark::label) > 0) return;
        for (const ClipEvent& event : player_->layout().uses[use].clip->events) {
            if (event.name == *subject_)
                marks.push_back({std::max(seen.began + event.time, 0.0), event.name + " (lost)", true});
        }
    }

    std::unique_ptr<MachinePlayer> player_;
    const std::string* subject_;
    PlayRecord record_;
    std::map<std::size_t, SeenUse> uses_;
    std::map<std::size_t, PlayLane> switches_;
};

}  // namespace

PlayRecord record_machine_play(const MachinePlayer& start, MachineMoves moves, const std::string& subject) {
    moves.push_back({.dt = milliseconds(50), .frames = 6});  // to show what stays as it is
    PlayRecord record = PlayRecorder(start, subject).record(moves);
    std::erase_if(record.lanes, [&](const PlayLane& lane) {
        return lane.is_switch && lane.marks.size() < 2 && lane.label != subject;
    });
    if (record.lanes.size() > most_lanes) record.lanes.erase(record.lanes.begin(), record.lanes.end() - most_lanes);
    return record;
}

}  // namespace animstep::machines
