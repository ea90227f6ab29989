// A state machine within a tree: travels, transitions and cross-fades.
#include <algorithm>
#include <animstep/machine/tree/player.hpp>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

namespace animstep::machines {
namespace {

/// The states on the way, last first; none if there is no route. A transition costs its length in the editor's graph
/// times its priority, and the search takes the first route that reaches the goal.
std::vector<std::size_t> travel_route(std::span<const TreeNode> nodes, std::size_t from, std::size_t goal) {
    const auto apart = [&](std::size_t a, std::size_t b) {
        return glm::length(glm::dvec2(nodes[a].saved->position) - glm::dvec2(nodes[b].saved->position));
    };
    std::map<std::size_t, std::pair<double, std::size_t>> reached{{from, {0, none}}};  // at what cost, and from where
    std::vector<std::size_t> open{from};
    while (!open.empty() && !reached.contains(goal)) {
        const auto best = std::ranges::min_element(
            open, {}, [&](std::size_t each) { return reached[each].first + apart(each, goal); });
        const std::size_t at = *best;
        open.erase(best);
        for (auto edge = nodes[at].edges.rbegin(); edge != nodes[at].edges.rend(); ++edge) {
            const std::pair way(
                reached[at].first + apart(at, edge->to) * std::max(edge->transition->tree.priority, 0.0), at);
            const auto [known, is_new] = reached.emplace(edge->to, way);
            if (is_new) open.push_back(edge->to);
            if (way.first < known->second.first) known->second = way;
        }
    }
    std::vector<std::size_t> route;
    for (std::size_t at = goal; reached.contains(goal) && at != from; at = reached[at].second) route.push_back(at);
    return route;
}

}  // namespace

/// Returns whether the machine jumps, with no transition.
bool TreePlayer::take_requests(const TreeNode& node, NodeRun& own, const Step& step) {
    const TreeOptions& options = node.saved->tree;
    bool jumps = step.restarts() || own.current == none;
    if (jumps && (options.nesting != Nesting::nested || own.current == none || own.current == node.end)) {
        own.route.clear();
        own.current = node.start;
    }
    if (own.start_at != none) {
        own.route.clear();
        own.current = std::exchange(own.start_at, none);
        jumps = true;
    }
    if (const std::size_t goal = std::exchange(own.travel_to, none); goal != none) {
        own.route = travel_route(tree_->nodes, own.current, goal);
        jumps = jumps || (goal == own.current ? options.to_self : own.route.empty());
        if (own.route.empty()) own.current = goal;
    }
    return jumps;
}

const TreeEdge* TreePlayer::next_edge(const NodeRun& own) const {
    for (const TreeEdge& edge : tree_->nodes[own.current].edges) {
        if (own.route.empty() ? edge.transition->tree.automatic && meets(edge.requirements)
                              : edge.to == own.route.back())
            return &edge;
    }
    return nullptr;
}

/// As many as need no time, but never back to a state of this frame. Returns whether the machine's end is next.
bool TreePlayer::take_transitions(const TreeNode& node, NodeRun& own, const Step& step) {
    own.restarts_fading = false;
    std::set<std::size_t> passed;
    const TreeEdge* edge = nullptr;
    while ((edge = next_edge(own)) != nullptr && own.fading == none) {
        const Transition& transition = *edge->transition;
        const bool waits = transition.tree.mode == SwitchMode::at_end && own.current != node.start &&
                           own.current_clock.left(transition.tree.breaks_loop) > transition.duration + same_time;
        if (waits) break;
        passed.insert(own.current);
        if (passed.contains(edge->to)) break;
        if (transition.duration > 0) {
            own.fading = own.current;
        } else if (own.restarts_current) {
            const std::size_t first = frame_->visits.size();
            run_child(node, own.current, step.seeking(0), 0);
            // One that is only passed on the way out of Start was never entered by any move.
            if (first < frame_->visits.size() && !step.restarts()) frame_->visits[first].is_skipped = true;
        }
        own.fade_length = transition.duration;
        own.faded = 0;
        if (!own.route.empty()) own.route.pop_back();
        own.current = edge->to;
        if (own.current == node.end) break;

        own.restarts_fading = std::exchange(own.restarts_current, transition.tree.restarts);
        own.fading_clock = own.current_clock;
        if (transition.tree.mode == SwitchMode::sync)
            run_child(node, own.current, step.seeking(own.current_clock.position), 0);
        Step ahead = step.seeking(0);
        ahead.seeks = transition.tree.restarts;
        own.current_clock = foresee(own.current, std::move(ahead));
        if (own.fading != none) break;
    }
    return edge != nullptr && edge->to == node.end;
}

/// A frame plays the current state, and then takes transitions.
TreePlayer::NodeClock TreePlayer::run_machine(const TreeNode& node, NodeRun& own, const Step& step) {
    const TreeOptions& options = node.saved->tree;
    if (take_requests(node, own, step)) {
        own.fading = none;
        own.restarts_current = true;
        own.current_clock = foresee(own.current, step.seeking(0));
        take_transitions(node, own, step);
    }

    if (own.fading != none && !step.seeks) own.faded += std::abs(step.delta);
    double share = own.fading == none ? 1 : std::clamp(own.faded / own.fade_length, faintest, 1.0);
    double outgoing = std::max(1 - share, faintest);
    // Start and End have no pose to fade with, unless they stand for RESET.
    if (!options.ends_reset && (own.fading == node.start || own.current == node.end)) {
        share = own.fading == node.start ? 1 : 0;
        outgoing = 1 - share;
    }
    own.current_clock =
        run_child(node, own.current, std::exchange(own.restarts_current, false) ? step.seeking(0) : step, share);
    if (own.fading != none) {
        own.fading_clock =
            run_child(node, own.fading, std::exchange(own.restarts_fading, false) ? step.seeking(0) : step, outgoing);
        if (own.faded >= own.fade_length - same_time) own.fading = none;
    }

    const bool ends = take_transitions(node, own, step) || own.current == node.end;
    if (ends || (options.nesting != Nesting::root && tree_->nodes[own.current].edges.empty())) {
        const bool outlasts = own.fading != none && own.fading_clock.left() >= own.current_clock.left() - same_time;
        return outlasts ? own.fading_clock : own.current_clock;
    }
    NodeClock clock = own.current_clock;
    clock.is_endless = true;
    return clock;
}

}  // namespace animstep::machines
