// The nodes that a script steers by requests: OneShot and Transition.
#include <algorithm>
#include <animstep/machine/tree/player.hpp>
#include <cmath>
#include <utility>

namespace animstep::machines {

TreePlayer::NodeClock TreePlayer::run_one_shot(const TreeNode& node, NodeRun& own, const Step& step) {
    const TreeOptions& options = node.saved->tree;
    const auto request =
        static_cast<ShotRequest>(static_cast<int>(std::clamp(parameter(node.parameters[0]), 0.0, 4.0)));
    set_parameter(node.parameters[0], 0);
    bool starts = request == ShotRequest::fire;
    if (request == ShotRequest::abort || request == ShotRequest::fade_out) {
        if (own.is_firing) own.fade_out_left = options.fade_out;
        own.is_fading_out = request == ShotRequest::fade_out && (own.is_firing || own.is_fading_out);
        own.is_firing = false;
        own.fade_in_left = 0;
        own.until_restart.reset();
    } else if (own.until_restart && !own.is_firing && !own.is_fading_out && !step.seeks) {
        starts = (*own.until_restart -= std::abs(step.delta)) < -same_time || starts;
    }
    if (step.restarts()) own.is_fading_out = false;
    if (starts) {
        if (!own.is_firing) own.fade_in_left = options.fade_in;
        own.is_firing = true;
        own.is_fading_out = false;
    }
    if (!own.is_firing && !own.is_fading_out)
        return run_child(node, node.children[0], step, 1, Filtering::ignored, options.sync);

    const bool fades_in = own.fade_in_left > same_time;
    double share = fades_in ? 1 - own.fade_in_left / options.fade_in : 1;
    if (own.is_fading_out) share = options.fade_out > same_time ? own.fade_out_left / options.fade_out : 0;
    Step under = step;
    under.seeks = step.seeks && (options.adds || options.sync || fades_in || own.is_fading_out);
    const NodeClock main =
        run_child(node, node.children[0], under, options.adds ? 1 : 1 - share, Filtering::weighs, options.sync);
    Step over = step;
    over.seeks = step.seeks && !step.restarts();
    over.time = own.clock.position;
    const NodeClock shot = run_child(node, node.children[1], starts ? step.seeking(0) : over, std::max(share, faintest),
                                     Filtering::passes);

    const bool was_firing = own.is_firing;
    const double left = shot.left(options.breaks_loop);
    // The shot may be under a TimeScale, and fades go by the tree's time.
    const double pace =
        std::abs(step.delta) < same_time || std::abs(shot.delta) < same_time ? 1 : std::abs(shot.delta / step.delta);
    if (own.is_firing && !fades_in && !starts && left / pace <= options.fade_out + same_time) {
        own.is_firing = false;
        own.is_fading_out = true;
        own.fade_out_left = left / pace + std::abs(step.delta);
    }
    if (!step.seeks) {
        if (left <= same_time || (own.is_fading_out && own.fade_out_left <= same_time)) {
            own.is_firing = own.is_fading_out = false;
            own.until_restart = options.restart_after;
        }
        if (!starts) own.fade_in_left = std::max(own.fade_in_left - std::abs(step.delta), 0.0);
        own.fade_out_left = std::max(own.fade_out_left - std::abs(step.delta), 0.0);
    }
    return was_firing ? shot : main;
}

TreePlayer::NodeClock TreePlayer::run_choice(const TreeNode& node, NodeRun& own, const Step& step) {
    const TreeOptions& options = node.saved->tree;
    const std::vector<ChoiceInput>& inputs = options.inputs;
    if (inputs.empty()) return {};
    if (own.current == none)
        own.current = static_cast<std::size_t>(std::ranges::find(inputs, node.saved->first_state, &ChoiceInput::name) -
                                               inputs.begin());
    const double request = parameter(node.parameters[0]);
    set_parameter(node.parameters[0], -1);
    const std::size_t asked =
        request >= 0 && request < static_cast<double>(inputs.size()) ? static_cast<std::size_t>(request) : none;
    const bool switches = asked != none && asked != own.current;
    const bool again = asked == own.current && options.to_self;
    if (switches) {
        own.fading = std::exchange(own.current, asked);
        own.faded = 0;
    }
    if (step.restarts() || again) own.fading = none;
    const ChoiceInput& input = inputs[own.current];
    const Step onward = (again || (switches && !step.seeks)) && input.restarts ? step.seeking(0) : step;

    Step idle = step;
    idle.is_idle = true;
    for (std::size_t i = 0; options.sync && i < inputs.size(); ++i) {
        if (i != own.current && i != own.fading) run_child(node, node.children[i], idle, 0);
    }
    if (own.fading == none) {
        const NodeClock clock = run_child(node, node.children[own.current], onward, 1);
        if (input.goes_on && clock.left(input.breaks_loop) <= options.fade_in + same_time)
            set_parameter(node.parameters[0], static_cast<double>((own.current + 1) % inputs.size()));
        return clock;
    }
    const bool fades = options.fade_in > 0;
    const double share = fades ? std::min(own.faded / options.fade_in, 1.0) : 1;
    const NodeClock clock = run_child(node, node.children[own.current], onward, std::max(share, faintest));
    Step outgoing = step;
    outgoing.seeks = step.seeks && (fades || options.sync);
    run_child(node, node.children[own.fading], outgoing, fades ? std::max(1 - share, faintest) : 0);
    if (!step.seeks && own.faded >= options.fade_in - same_time) own.fading = none;
    if (!step.seeks) own.faded += std::abs(step.delta);
    return clock;
}

}  // namespace animstep::machines
