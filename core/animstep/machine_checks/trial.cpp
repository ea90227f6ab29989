#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/machine_checks/trial.hpp>

namespace animstep::machines {
namespace {

// Left to itself, a machine gets short frames at first, and then long ones for ten seconds.
constexpr int short_settling_frames = 4;
constexpr int most_settling_frames = 44;

/// No way is open, and what plays has had the time to end by itself.
bool has_come_to_rest(const MachinePlayer& player, const MachineFrame& frame, double unchanged_for) {
    return std::ranges::all_of(frame.visits, [&](const Visit& visit) {
        const Place& place = player.layout().places[visit.place];
        const auto is_open = [&](const Way& way) { return !way.request && player.meets(way.requirements); };
        return unchanged_for > place.seconds + 0.5 && std::ranges::none_of(place.ways, is_open);
    });
}

}  // namespace

MachineTrial::MachineTrial(const MachinePlayer& start, const Duties& duties, std::int64_t& frames_left)
    : player_(start.copy()),
      referee_(start.layout(), duties),
      earlier_(std::make_shared<MachineMoves>()),
      frames_left_(&frames_left) {}

MachineTrial::MachineTrial(const MachineTrial& other)
    : player_(other.player_->copy()),
      referee_(other.referee_),
      frame_(other.frame_),
      earlier_(other.earlier_),
      moves_(other.moves_),
      before_last_sets_(other.before_last_sets_),
      frames_left_(other.frames_left_) {}

void MachineTrial::play(const MachineMove& move) {
    const bool follows_a_frame = moves_.empty() || moves_.back().op == MachineMove::Op::advance;
    if (move.op != MachineMove::Op::advance) {
        if (follows_a_frame) before_last_sets_.clear();
        const auto& indices = player_->layout().parameter_indices;
        if (const auto found = indices.find(move.name); found != indices.end())
            before_last_sets_.emplace(found->second, player_->parameter(found->second));
        player_->apply(move);
        return moves_.push_back(move);
    }
    if ((*frames_left_ -= move.frames) < 0) throw OutOfFrames{};
    for (std::int64_t count = 0; count < move.frames; ++count) {
        player_->advance(move.dt.seconds(), frame_);
        referee_.see(frame_, player_->switches(), move.dt.seconds());
    }
    if (!moves_.empty() && follows_a_frame && moves_.back().dt == move.dt) {
        moves_.back().frames += move.frames;
    } else {
        moves_.push_back(move);
    }
}

void MachineTrial::play(std::span<const MachineMove> moves) {
    for (const MachineMove& move : moves) play(move);
}

std::vector<Flaw> MachineTrial::take_flaws(bool looks_ahead) {
    std::vector<Flaw> flaws = referee_.take_flaws();
    if (!looks_ahead || !referee_.has_strays()) return flaws;
    std::vector<Flaw> open = referee_.strays();
    MachineTrial later(*this);
    for (const auto& [index, value] : before_last_sets_) later.play(player_->layout().setting(index, value));
    double unchanged_for = 0;
    for (int count = 0; count < most_settling_frames && !open.empty() &&
                        !has_come_to_rest(*later.player_, later.frame_, unchanged_for);
         ++count) {
        const Time dt = milliseconds(count < short_settling_frames ? 50 : 250);
        const std::vector<Visit> before = later.frame_.visits;
        later.advance(dt);
        unchanged_for = std::ranges::equal(before, later.frame_.visits, {}, &Visit::number, &Visit::number)
                            ? unchanged_for + dt.seconds()
                            : 0;
        for (Flaw& flaw : later.referee_.take_flaws()) {
            if (std::erase_if(open, [&](const Flaw& each) { return each.key == flaw.key; }) > 0)
                flaws.push_back(std::move(flaw));
        }
        if (!later.referee_.has_strays()) open.clear();
    }
    for (Flaw& flaw : later.referee_.strays()) {
        if (std::ranges::count(open, flaw.key, &Flaw::key) > 0) flaws.push_back(std::move(flaw));
    }
    return flaws;
}

void MachineTrial::share_moves() {
    earlier_ = std::make_shared<const MachineMoves>(moves());
    moves_.clear();
}

MachineMoves MachineTrial::moves() const {
    MachineMoves all = *earlier_;
    all.insert(all.end(), moves_.begin(), moves_.end());
    return all;
}

std::int64_t MachineTrial::visit_to(std::size_t place) const {
    std::int64_t latest = 0;
    for (const Visit& visit : frame_.visits) latest = std::max(latest, visit.place == place ? visit.number : 0);
    return latest;
}

bool MachineTrial::is_in(std::int64_t visit) const {
    return std::ranges::count(frame_.visits, visit, &Visit::number) > 0;
}

}  // namespace animstep::machines
