#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/machine/tree/player.hpp>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

namespace animstep::machines {
namespace {

/// Looking ahead into machines within machines doubles the work at each level.
constexpr std::int64_t most_steps_in_a_frame = 200'000;

}  // namespace

TreePlayer::TreePlayer(const std::shared_ptr<const TreeLayout>& layout, const TreeOddities& oddities)
    : MachinePlayer(layout),
      tree_(layout.get()),
      oddities_(oddities),
      is_settled_(layout->clips.switches.size(), !layout->mixer.resets_at_start) {}

TreePlayer::Step TreePlayer::Step::seeking(double to) const {
    Step step = *this;
    step.time = to;
    step.seeks = true;
    step.by_script = false;
    return step;
}

double TreePlayer::NodeClock::left(bool breaks_loop) const {
    if (is_endless || (loops && !breaks_loop)) return std::numeric_limits<double>::infinity();
    return (loops && ends_lap) || std::abs(length - position) < same_time ? 0 : length - position;
}

void TreePlayer::apply(const MachineMove& move) {
    const bool sets = move.op == MachineMove::Op::set;
    const auto named = tree_->steered.find(move.name);
    const std::size_t index = named != tree_->steered.end() ? named->second
                              : move.name.empty()           ? tree_->outermost
                                                            : none;
    const NodeKind kind = index == none ? NodeKind::empty : tree_->nodes[index].saved->kind;
    if (sets && (kind != NodeKind::choice || !move.value.empty())) return set_numbers(move);
    if (!sets && kind != NodeKind::machine)
        fail("the tree has no state machine{}",
             move.name.empty() ? " to travel in" : " whose playback is " + quote(move.name));
    const TreeNode& node = tree_->nodes[index];
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < node.children.size(); ++i) {
        if (names.emplace_back(sets ? node.saved->tree.inputs[i].name : node.saved->children[i].name) != move.to)
            continue;
        if (sets) return set_parameter(node.parameters[0], static_cast<double>(i));
        (move.op == MachineMove::Op::travel ? runs_[index].travel_to : runs_[index].start_at) = node.children[i];
        return;
    }
    fail("there is no {} {}{}", sets ? "input" : "state", quote(move.to), suggestion(move.to, names));
}

void TreePlayer::advance(double seconds, MachineFrame& frame) {
    frame = {};
    frame_ = &frame;
    std::int64_t work_left = most_steps_in_a_frame;
    work_left_ = &work_left;
    run(0,
        {.delta = seconds, .seeks = !std::exchange(has_begun_, true), .weights = std::vector(tree_->group_count, 1.0)});
    fire_events();
    write_switches();
    plays_.clear();
    work_left_ = nullptr;
}

std::string TreePlayer::state() const {
    std::string path;
    for (std::size_t index = 0; tree_->nodes[index].saved->kind == NodeKind::machine;) {
        const auto own = runs_.find(index);
        index = own == runs_.end() || own->second.current == none ? tree_->nodes[index].start : own->second.current;
        path += (path.empty() ? "" : "/") + tree_->nodes[index].saved->name;
    }
    return path;
}

TreePlayer::NodeClock TreePlayer::run(std::size_t index, Step step) {
    if (--*work_left_ < 0)
        fail("the tree takes more than the limit of {} steps for one frame; nest fewer machines",
             most_steps_in_a_frame);
    const TreeNode& node = tree_->nodes[index];
    NodeRun& own = runs_[index];
    if (step.by_script) step.delta = own.clock.position - step.time;
    if (!step.seeks) step.time = own.clock.position + step.delta;
    if (node.place != none) {
        if (own.visit == 0 || step.restarts()) own.visit = ++visits_;
        step.visit = own.visit;
        if (!step.is_idle) frame_->visits.push_back({node.place, own.visit});
    }
    switch (node.saved->kind) {
        case NodeKind::clip:
            return own.clock = run_clip(node, own, std::move(step));
        case NodeKind::machine:
            return own.clock = run_machine(node, own, step);
        case NodeKind::blend_1d:
        case NodeKind::blend_2d:
            return own.clock = run_space(node, own, std::move(step));
        case NodeKind::mix:
        case NodeKind::add:
        case NodeKind::subtract:
            return own.clock = run_mix(node, step);
        case NodeKind::one_shot:
            return own.clock = run_one_shot(node, own, step);
        case NodeKind::choice:
            return own.clock = run_choice(node, own, step);
        default:
            return own.clock = node.children.empty() ? NodeClock{} : run_timing(node, std::move(step));
    }
}

/// A child with no weight on any track stands still, unless it keeps time.
TreePlayer::NodeClock TreePlayer::run_child(const TreeNode& parent, std::size_t child, Step step, double weight,
                                            Filtering filtering, bool keeps_time) {
    for (std::size_t group = 0; group < step.weights.size(); ++group) {
        const bool is_weighed = filtering == Filtering::ignored || parent.filter.empty() || parent.filter[group];
        step.weights[group] *= is_weighed ? weight : filtering == Filtering::passes ? 0 : 1;
    }
    const auto is_nothing = [](double each) { return std::abs(each) < faintest; };
    if (!step.seeks && !keeps_time && std::ranges::all_of(step.weights, is_nothing)) step.delta = 0;
    return run(child, std::move(step));
}

/// What the node would answer, with no effect on anything.
TreePlayer::NodeClock TreePlayer::foresee(std::size_t index, Step step) const {
    TreePlayer rehearsal(*this);
    MachineFrame unseen;
    rehearsal.frame_ = &unseen;
    return rehearsal.run(index, std::move(step));
}

TreePlayer::NodeClock TreePlayer::run_mix(const TreeNode& node, const Step& step) {
    const double amount = parameter(node.parameters[0]);
    const auto input = [&](std::size_t i, double weight, Filtering filtering) {
        return run_child(node, node.children[i], step, weight, filtering, node.saved->tree.sync);
    };
    const bool mixes = node.saved->kind == NodeKind::mix;
    if (node.children.size() == 3) {
        const Filtering outer = mixes ? Filtering::ignored : Filtering::passes;
        const std::array clocks{input(0, std::max(-amount, 0.0), outer),
                                input(1, mixes ? 1 - std::abs(amount) : 1, Filtering::ignored),
                                input(2, std::max(amount, 0.0), outer)};
        return clocks[!mixes || std::abs(amount) <= 0.5 ? 1 : amount < 0 ? 0 : 2];
    }
    if (node.saved->kind == NodeKind::subtract) {
        input(1, -amount, Filtering::passes);
        return input(0, 1, Filtering::ignored);
    }
    const std::array clocks{input(0, mixes ? 1 - amount : 1, Filtering::weighs), input(1, amount, Filtering::passes)};
    return clocks[mixes && amount > 0.5 ? 1 : 0];
}

TreePlayer::NodeClock TreePlayer::run_space(const TreeNode& node, NodeRun& own, Step step) {
    const TreeOptions& options = node.saved->tree;
    const bool is_flat = node.parameters.size() == 2;
    const glm::dvec2 at(parameter(node.parameters[0]), is_flat ? parameter(node.parameters[1]) : 0);
    if (node.points.empty()) return {};
    BlendShares shares;
    const Step unchanged = step;
    if (options.blend_mode == SpaceMode::interpolated) {
        shares = is_flat ? shares_by_triangles(node.points, node.triangles, at) : shares_on_a_line(node.points, at.x);
    } else {
        const auto distance = [&](const glm::dvec2& point) { return glm::dot(point - at, point - at); };
        const auto nearest =
            static_cast<std::size_t>(std::ranges::min_element(node.points, {}, distance) - node.points.begin());
        if (nearest != own.current) {
            const bool carries = options.blend_mode == SpaceMode::carry && own.current != none;
            Step onward = step;
            onward.seeks = false;
            step = step.seeking(carries ? foresee(node.children[own.current], onward).position : step.time);
        }
        shares = {{own.current = nearest, 1}};
    }
    NodeClock heaviest;
    double most = -1;
    for (std::size_t i = 0; i < node.children.size(); ++i) {
        const auto share = std::ranges::find(shares, i, &BlendShare::part);
        if (share == shares.end()) {
            if (options.sync) run_child(node, node.children[i], unchanged, 0);
            continue;
        }
        const NodeClock clock = run_child(node, node.children[i], step, share->weight);
        if (share->weight > most) heaviest = clock;
        most = std::max(most, share->weight);
    }
    return heaviest;
}

/// Also a graph, which only hands the step on.
TreePlayer::NodeClock TreePlayer::run_timing(const TreeNode& node, Step step) {
    if (node.saved->kind == NodeKind::time_scale && !step.seeks) step.delta *= parameter(node.parameters[0]);
    if (node.saved->kind == NodeKind::time_seek && parameter(node.parameters[0]) >= 0) {
        step = step.seeking(parameter(node.parameters[0]));
        step.by_script = true;
        set_parameter(node.parameters[0], -1);
    }
    return run(node.children[0], std::move(step));
}

Readings tree_readings(const Machine& machine) {
    const auto layout = std::make_shared<const TreeLayout>(machine);
    return {std::make_shared<TreePlayer>(layout, TreeOddities{true, true, true, true, true, true}),
            std::make_shared<TreePlayer>(layout, TreeOddities{})};
}

}  // namespace animstep::machines
