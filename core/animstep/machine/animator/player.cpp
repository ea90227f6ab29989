// Unity's rules of play, from its documentation. A machine in our own form plays by the first reading of them.
#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/machine/animator/layout.hpp>
#include <animstep/machine/blend_weights.hpp>
#include <animstep/machine/player.hpp>
#include <cmath>
#include <utility>

namespace animstep::machines {
namespace {

/// What the documentation leaves open.
struct AnimatorReading {
    bool whole_frames = false;  ///< a transition starts as a frame ends, and its source plays all of its last frame
    bool silent_last_frame = false;  ///< the source fires nothing in the frame that ends the transition
    bool plays_on = false;           ///< when a transition is interrupted, the state that was coming in is not frozen
    bool late_exits = false;         ///< an exit time that was missed still counts
    bool heaviest_only = false;      ///< of a blend's clips, only that one fires events
};

constexpr std::array<AnimatorReading, 4> unity_readings{{{},
                                                         {.whole_frames = true, .plays_on = true},
                                                         {.silent_last_frame = true},
                                                         {.late_exits = true, .heaviest_only = true}}};

class AnimatorPlayer : public MachinePlayer {
public:
    AnimatorPlayer(const std::shared_ptr<const AnimatorLayout>& layout, const AnimatorReading& reading)
        : MachinePlayer(layout), animator_(layout.get()), reading_(reading), layers_(layout->layers.size()) {}

    [[nodiscard]] std::unique_ptr<MachinePlayer> copy() const override {
        return std::make_unique<AnimatorPlayer>(*this);
    }

    void apply(const MachineMove& move) override {
        if (move.op == MachineMove::Op::set) return set_numbers(move);
        const auto found = animator_->states_by_name.find(move.to);
        if (found == animator_->states_by_name.end()) {
            std::vector<std::string> names;
            for (const Place& place : animator_->places) names.push_back(place.name);
            fail("the machine has no state {}{}", quote(move.to), suggestion(move.to, names));
        }
        layers_[animator_->states[found->second].layer] = {.current = {found->second, ++visits_}};
    }

    void advance(double seconds, MachineFrame& frame) override {
        frame = {};
        frame_ = &frame;
        for (std::size_t index = 0; index < layers_.size(); ++index) advance_layer(index, seconds);
        write_switches();
    }

    [[nodiscard]] std::string state() const override {
        const std::size_t current = layers_.empty() ? none : layers_[0].current.state;
        return current == none ? "" : animator_->states[current].path;
    }

private:
    struct StateRun {
        std::size_t state = none;
        std::int64_t visit = 0;
        double progress = 0;  // in passes of the state
        bool is_fresh = true;
        bool is_frozen = false;
    };

    struct LayerRun {
        StateRun current;
        StateRun next;
        const Link* running = nullptr;
        double elapsed = 0;
        double duration = 0;
    };

    struct WeightedClip {
        std::size_t use = none;
        double weight = 0;
        double speed = 1;
        double cycle_offset = 0;
    };

    struct Choice {
        const Link* link = nullptr;
        double after = 0;  // seconds into what is left of the frame
    };

    void weigh(const AnimatorMotion& motion, WeightedClip share, std::vector<WeightedClip>& clips) const {
        share.use = motion.use;
        share.speed *= motion.node->speed;
        share.cycle_offset += motion.node->cycle_offset;
        if (motion.parts.empty()) return clips.push_back(share);
        BlendShares shares;
        if (motion.node->kind == NodeKind::blend_1d) {
            shares = shares_on_a_line(motion.points, parameter(motion.parameters[0]));
        } else if (motion.node->kind == NodeKind::blend_2d) {
            shares = shares_by_bands(motion.points, {parameter(motion.parameters[0]), parameter(motion.parameters[1])});
        } else {
            for (std::size_t i = 0; i < motion.parts.size(); ++i)
                shares.push_back({i, parameter(motion.parameters[i])});
        }
        for (const auto& [part, weight] : shares) {
            if (weight > 1e-4)
                weigh(motion.parts[part], {none, share.weight * weight, share.speed, share.cycle_offset}, clips);
        }
    }

    [[nodiscard]] std::vector<WeightedClip> clips_in(const StateRun& run) const {
        const AnimatorState& state = animator_->states[run.state];
        std::vector<WeightedClip> clips;
        weigh(state.motion, {none, 1, state.speed_parameter == none ? 1 : parameter(state.speed_parameter)}, clips);
        return clips;
    }

    /// Passes a second. A blend's clips keep step, and its length is the mean of theirs.
    [[nodiscard]] double pace_of(std::span<const WeightedClip> clips) const {
        double seconds = 0;
        double weights = 0;
        for (const WeightedClip& each : clips) {
            if (each.speed == 0) continue;
            const double length = each.use == none ? 0 : animator_->uses[each.use].clip->length;
            seconds += each.weight * (length < same_time ? empty_state_length : length) / std::abs(each.speed);
            weights += each.weight;
        }
        return seconds > 0 ? weights / seconds : 0;
    }

    /// Seconds until the link's exit time, which below 1 comes round on each pass.
    [[nodiscard]] std::optional<double> wait_for(const Link& link, const StateRun& run) const {
        const std::optional<double> exit = link.transition->exit_time;
        if (!exit) return 0;
        if (run.progress >= *exit && (*exit >= 1 || reading_.late_exits)) return 0;
        const double pace = pace_of(clips_in(run));
        const double passes = *exit >= 1 ? 0 : std::max(std::ceil(run.progress - *exit - 1e-9), 0.0);
        return pace == 0 ? std::nullopt : std::optional(std::max((*exit + passes - run.progress) / pace, 0.0));
    }

    /// Follows forks to a state. `none` if they lead nowhere, or round in a ring.
    std::size_t destination(LinkEnd end, std::vector<const Link*>& taken) const {
        for (std::size_t steps = 0; end.fork != none && steps <= animator_->forks.size(); ++steps) {
            const Fork& fork = animator_->forks[end.fork];
            const auto link =
                std::ranges::find_if(fork.links, [&](const Link& each) { return meets(each.requirements); });
            if (link != fork.links.end()) taken.push_back(&*link);
            end = link == fork.links.end() ? fork.otherwise : link->end;
        }
        return end.state;
    }

    /// The earliest within `seconds` is the best, and of those the first. A layer's links from one state are in one
    /// list.
    void consider(const Link& link, const LayerRun& layer, const StateRun& from, double seconds, Choice& best) const {
        if (&link == layer.running || !meets(link.requirements)) return;
        const Transition* running = layer.running == nullptr ? nullptr : layer.running->transition;
        if (running != nullptr && running->ordered_interruption && running->from == link.transition->from &&
            &link > layer.running)
            return;
        const std::optional<double> wait = wait_for(link, from);
        if (!wait || *wait > seconds + 1e-9 || (best.link != nullptr && best.after <= *wait)) return;
        std::vector<const Link*> taken;
        const std::size_t to = destination(link.end, taken);
        const bool is_barred = link.transition->from == any_state && !link.transition->to_self && to == from.state;
        if (to != none && !is_barred) best = {&link, std::min(*wait, seconds)};
    }

    [[nodiscard]] Choice choose_link(std::size_t index, double seconds) const {
        const LayerRun& layer = layers_[index];
        const AnimatorLayer& links = animator_->layers[index];
        Choice best;
        for (const std::size_t each : links.any_state_index.candidates(changed_parameters()))
            consider(links.from_any_state[each], layer, layer.running == nullptr ? layer.current : layer.next, seconds,
                     best);
        const auto consider_own = [&](const StateRun& run) {
            if (run.is_frozen) return;
            for (const Link& link : animator_->states[run.state].links) consider(link, layer, run, seconds, best);
        };
        const Interruption by =
            layer.running == nullptr ? Interruption::source : layer.running->transition->interruption;
        if (by == Interruption::destination || by == Interruption::destination_first) consider_own(layer.next);
        if (by != Interruption::none && by != Interruption::destination) consider_own(layer.current);
        if (by == Interruption::source_first) consider_own(layer.next);
        return best;
    }

    void use_triggers(std::span<const Link* const> taken) {
        for (const Link* link : taken) {
            for (const Requirement& each : link->requirements) {
                if (animator_->parameters[each.parameter].kind == ParameterKind::trigger)
                    used_triggers_.push_back(each.parameter);
            }
        }
    }

    void begin(const Link& link, LayerRun& layer) {
        std::vector<const Link*> taken{&link};
        const std::size_t to = destination(link.end, taken);
        use_triggers(taken);
        if (layer.running != nullptr) {
            if (reading_.plays_on) layer.current = layer.next;
            layer.current.is_frozen = !reading_.plays_on;
        }
        const Transition& transition = *link.transition;
        const double pace = transition.in_seconds ? 1 : pace_of(clips_in(layer.current));
        layer.next = {to, ++visits_, transition.offset};
        layer.running = &link;
        layer.elapsed = 0;
        layer.duration = pace == 0 ? 0 : std::max(transition.duration, 0.0) / pace;
    }

    void play_state(StateRun& run, double seconds, double weight, bool fires = true) {
        if (run.is_frozen) return;
        const std::vector<WeightedClip> clips = clips_in(run);
        const double from = run.progress;
        run.progress += seconds * pace_of(clips);
        if (std::ranges::count(frame_->visits, run.visit, &Visit::number) == 0)
            frame_->visits.push_back({run.state, run.visit});
        const auto heaviest = std::ranges::max_element(clips, {}, &WeightedClip::weight);
        for (const WeightedClip& each : clips) {
            if (each.use == none) continue;
            const MachineClip& clip = *animator_->uses[each.use].clip;
            const auto time_at = [&](double progress) {
                return ((each.speed < 0 ? 1 - progress : progress) +
                        (clip.loop == Loop::once ? 0 : each.cycle_offset)) *
                       clip.length;
            };
            std::erase_if(frame_->playing,
                          [&](const PlayingClip& old) { return old.use == each.use && old.visit == run.visit; });
            frame_->playing.push_back({each.use, run.visit, weight * each.weight,
                                       time_in_lap(time_at(run.progress), clip.length, clip.loop)});
            if (!fires || (reading_.heaviest_only && &each != &*heaviest)) continue;
            for_each_crossing(animator_->event_times.at(&clip), clip.length, clip.loop,
                              {time_at(from), time_at(run.progress), run.is_fresh}, [&](std::size_t event) {
                                  frame_->fired.push_back({each.use, run.visit, event});
                              });
        }
        run.is_fresh = false;
    }

    void play(LayerRun& layer, double seconds) {
        if (layer.running == nullptr) return play_state(layer.current, seconds, 1);
        const double left = layer.duration - layer.elapsed;
        const bool ends = seconds >= left - 1e-9;
        layer.elapsed += seconds;
        const double share = ends ? 1 : layer.elapsed / layer.duration;
        if (layer.duration > 0)
            play_state(layer.current, ends && !reading_.whole_frames ? left : seconds, 1 - share,
                       !ends || !reading_.silent_last_frame);
        play_state(layer.next, seconds, share);
        if (!ends) return;
        layer.current = layer.next;
        layer.running = nullptr;
    }

    /// A layer starts at most one transition in a frame.
    void advance_layer(std::size_t index, double seconds) {
        LayerRun& layer = layers_[index];
        if (layer.current.state == none) {
            std::vector<const Link*> taken;
            layer.current = {destination(animator_->layers[index].entry, taken), ++visits_};
            use_triggers(taken);
            if (layer.current.state == none) return;
        }
        const double fading = layer.running == nullptr ? seconds : std::min(seconds, layer.duration - layer.elapsed);
        Choice choice = choose_link(index, fading);
        if (choice.link == nullptr && fading < seconds && !reading_.whole_frames) {
            play(layer, fading);
            seconds -= fading;
            choice = choose_link(index, seconds);
        } else if (choice.link == nullptr && fading < seconds) {
            return play(layer, seconds);
        }
        if (choice.link == nullptr) return play(layer, seconds);
        if (reading_.whole_frames) choice.after = seconds;
        const bool is_cut =
            reading_.silent_last_frame && layer.running == nullptr && choice.link->transition->duration == 0;
        is_cut ? play_state(layer.current, choice.after, 1, false) : play(layer, choice.after);
        begin(*choice.link, layer);
        play(layer, seconds - choice.after);
    }

    /// The top layer that keys a switch has the say, and within it the heaviest clip. Triggers last for all layers.
    void write_switches() {
        for (const std::size_t trigger : std::exchange(used_triggers_, {})) set_parameter(trigger, 0);
        for (std::size_t index = 0; index < layers_.size(); ++index) {
            const LayerRun& layer = layers_[index];
            if (layer.running != nullptr || layer.current.state == none ||
                !animator_->places[layer.current.state].resets)
                continue;
            for (const std::size_t each : animator_->layers[index].switches) set_switch(each, SwitchValue::at_rest);
            for (std::size_t each = 0; index == 0 && each < switches().size(); ++each)
                set_switch(each, SwitchValue::at_rest);
        }
        if (switches().empty()) return;
        std::vector<PlayingClip> rising = frame_->playing;
        std::ranges::stable_sort(rising, {}, [&](const PlayingClip& each) {
            return std::pair(animator_->states[animator_->uses[each.use].place].layer, each.weight);
        });
        for (const PlayingClip& each : rising) {
            for (const ClipSwitch& keyed : animator_->uses[each.use].clip->switches)
                set_switch(keyed.index, as_switch(keyed.value_at(each.time)));
        }
    }

    const AnimatorLayout* animator_;
    AnimatorReading reading_;
    std::vector<LayerRun> layers_;
    std::int64_t visits_ = 0;
    std::vector<std::size_t> used_triggers_;
    MachineFrame* frame_ = nullptr;  // during an advance
};

}  // namespace

Readings animator_readings(const Machine& machine) {
    const auto layout = std::make_shared<const AnimatorLayout>(machine);
    Readings readings;
    for (const AnimatorReading& reading :
         std::span(unity_readings).first(machine.engine == MachineEngine::unity ? unity_readings.size() : 1))
        readings.push_back(std::make_shared<AnimatorPlayer>(layout, reading));
    return readings;
}

}  // namespace animstep::machines
