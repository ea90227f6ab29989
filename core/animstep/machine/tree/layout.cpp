#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/machine/tree/layout.hpp>

namespace animstep::machines {
namespace {

constexpr std::size_t most_blend_points = 64;  // as in Godot

class TreeLayoutBuilder {
public:
    TreeLayoutBuilder(TreeLayout& layout, const Machine& machine) : layout_(&layout), machine_(&machine) {}

    void build() {
        static const MachineNode nothing;
        const MachineNode& root = machine_->layers.empty() ? nothing : machine_->layers[0].root;
        add_as_place(root, {.name = machine_->name.empty() ? "the tree" : machine_->name}, {});
        group_tracks();
    }

private:
    /// Where a node is in the tree.
    struct Surroundings {
        std::size_t place = none;
        std::string path;  // for names
        MachineMoves favour;
        double speed = 1;

        [[nodiscard]] std::string within(const std::string& name) const {
            return path.empty() ? name : path + "/" + name;
        }
    };

    std::size_t add_as_place(const MachineNode& node, Place place, Surroundings around) {
        place.line = node.line;
        place.parent = around.place;
        around.place = layout_->add_place(std::move(place));
        const std::size_t index = add(node, around);
        layout_->nodes[index].place = around.place;
        return index;
    }

    std::size_t add(const MachineNode& node, Surroundings around) {
        const std::size_t index = layout_->nodes.size();
        layout_->nodes.emplace_back();
        TreeNode built{&node};
        if (node.kind != NodeKind::machine) {
            for (const std::string& name : node.parameters) built.parameters.push_back(layout_->parameter(name));
        }
        if (node.kind == NodeKind::machine || node.kind == NodeKind::choice)
            layout_->steered[node.parameters[0]] = index;
        if (node.kind == NodeKind::machine && layout_->outermost == none) layout_->outermost = index;
        if (node.kind == NodeKind::unknown || node.tree.nesting == Nesting::grouped) {
            layout_->gaps.push_back(
                node.kind == NodeKind::unknown
                    ? fmt::format("what a node of the type {} plays", printable(node.settings.at("type")))
                    : "how a grouped machine's transitions join its parent's");
        }
        switch (node.kind) {
            case NodeKind::clip:
                add_clip(built, around);
                break;
            case NodeKind::machine:
                add_states(built, around);
                break;
            case NodeKind::one_shot:
                add_one_shot(built, around);
                break;
            case NodeKind::choice:
                add_choice(built, around);
                break;
            default:
                add_parts(built, std::move(around));
        }
        layout_->nodes[index] = std::move(built);
        return index;
    }

    void add_clip(TreeNode& built, const Surroundings& around) {
        built.use = layout_->add_use(built.saved->clip, around.place, around.favour);
        if (built.use == none) return;
        const std::optional<CustomTimeline>& timeline = built.saved->tree.timeline;
        const double seconds = (timeline ? timeline->length : layout_->uses[built.use].clip->length) / around.speed;
        for (std::size_t place = around.place; place != none; place = layout_->places[place].parent)
            layout_->places[place].seconds = std::max(layout_->places[place].seconds, seconds);
    }

    /// Only a node that has a graph of its own adds to the names within it.
    static Surroundings going_into(const MachineNode& child, Surroundings around) {
        if (!has_inputs(child.kind) && child.kind != NodeKind::clip && !child.name.empty())
            around.path = around.within(child.name);
        return around;
    }

    void add_parts(TreeNode& built, Surroundings around) {
        const MachineNode& node = *built.saved;
        const std::size_t count = node.children.size();
        const bool is_space = node.kind == NodeKind::blend_1d || node.kind == NodeKind::blend_2d;
        if (is_space && count > most_blend_points)
            fail_at({machine_->file, node.line}, "a blend space has at most {} points, and this has {}",
                    most_blend_points, count);
        if (node.kind == NodeKind::time_scale) {
            const double scale = layout_->parameters[built.parameters[0]].start;
            if (scale <= 0) around.favour.push_back(layout_->setting(built.parameters[0], 1));
            if (scale > 0) around.speed *= scale;
        }
        for (std::size_t i = 0; i < count; ++i) {
            const MachineNode& child = node.children[i];
            Surroundings own = going_into(child, around);
            const double amount = static_cast<double>(i) - (count == 3 ? 1 : 0);
            if (is_space) {
                built.points.emplace_back(child.position);
                own.favour.push_back(position_of(node, child));
            } else if (node.kind == NodeKind::mix ||
                       ((node.kind == NodeKind::add || node.kind == NodeKind::subtract) && amount != 0)) {
                own.favour.push_back(layout_->setting(built.parameters[0], amount));
            }
            built.children.push_back(add(child, own));
        }
        if (node.kind == NodeKind::time_seek || node.kind == NodeKind::time_scale)
            layout_->places[around.place].has_own_pace = false;
        if (node.kind != NodeKind::blend_2d) return;
        if (!node.tree.triangles) built.triangles = delaunay_triangles(built.points);
        for (std::size_t i = 0; node.tree.triangles && i + 2 < node.tree.triangles->size(); i += 3) {
            const std::vector<std::size_t>& corners = *node.tree.triangles;
            std::ranges::sort(built.triangles.emplace_back(Triangle{corners[i], corners[i + 1], corners[i + 2]}));
        }
    }

    static MachineMove position_of(const MachineNode& space, const MachineNode& point) {
        MachineMove move{.op = MachineMove::Op::set, .name = space.parameters[0], .value = {point.position.x}};
        if (space.kind == NodeKind::blend_2d) {
            move.name.erase(move.name.rfind(':'));
            move.value.push_back(point.position.y);
        }
        return move;
    }

    void add_one_shot(TreeNode& built, const Surroundings& around) {
        const MachineNode& node = *built.saved;
        const auto asking = [&](ShotRequest request) {
            return layout_->setting(built.parameters[0], static_cast<double>(request));
        };
        const std::string under = node.children[0].name;
        built.children = {
            add_as_place(node.children[0], {.name = around.within(under)}, going_into(node.children[0], around)),
            add_as_place(node.children[1],
                         {.name = around.within(node.name),
                          .ways = {{.request = asking(ShotRequest::abort)},
                                   {.request = asking(ShotRequest::fade_out), .fade = node.tree.fade_out}},
                          .jump = asking(ShotRequest::fire)},
                         going_into(node.children[1], around))};
        place_of(built.children[0])
            .ways.push_back({.to = layout_->nodes[built.children[1]].place,
                             .request = asking(ShotRequest::fire),
                             .fade = node.tree.fade_in});
    }

    void add_choice(TreeNode& built, const Surroundings& around) {
        const MachineNode& node = *built.saved;
        const std::size_t shared = layout_->shared_ways.size();
        layout_->shared_ways.emplace_back();
        for (std::size_t i = 0; i < node.children.size(); ++i) {
            const ChoiceInput& input = node.tree.inputs[i];
            const MachineMove request{.op = MachineMove::Op::set, .name = node.parameters[0], .to = input.name};
            const std::size_t child = add_as_place(
                node.children[i],
                {.name = around.within(node.name + "/" + input.name), .shared_ways = shared, .jump = request},
                going_into(node.children[i], around));
            built.children.push_back(child);
            if (!input.restarts) place_of(child).has_own_pace = false;
            layout_->shared_ways[shared].push_back(
                {.to = layout_->nodes[child].place, .request = request, .fade = node.tree.fade_in});
        }
    }

    void add_states(TreeNode& built, const Surroundings& around) {
        const MachineNode& node = *built.saved;
        const std::string playback = layout_->outermost + 1 == layout_->nodes.size() ? "" : node.parameters[0];
        std::map<std::string_view, std::size_t> states;
        std::vector<std::size_t> places;
        for (const MachineNode& state : node.children) {
            Surroundings own = around;
            own.path = around.within(state.name);
            const bool is_real = state.name != tree_start && state.name != tree_end;
            const MachineMove jump{.op = MachineMove::Op::start, .name = playback, .to = state.name};
            const std::size_t child =
                is_real ? add_as_place(state, {.name = own.path, .jump = jump}, own) : add(state, own);
            built.children.push_back(states[state.name] = child);
            if (is_real) places.push_back(layout_->nodes[child].place);
        }
        built.start = states.at(tree_start);
        built.end = states.at(tree_end);
        std::set<std::size_t> entered;
        std::set<std::size_t> left_unasked;
        for (const Transition& transition : node.transitions) {
            if (transition.muted || !states.contains(transition.from) || !states.contains(transition.to)) continue;
            TreeNode& from = layout_->nodes[states[transition.from]];
            const TreeEdge& edge = from.edges.emplace_back(
                TreeEdge{&transition, states[transition.to], layout_->requirements_of(transition.conditions)});
            const std::size_t to = layout_->nodes[edge.to].place;
            entered.insert(to);
            if (to != none && !transition.tree.restarts) layout_->places[to].has_own_pace = false;
            if (from.place == none) continue;
            add_way(edge, playback, left_unasked.contains(from.place), layout_->places[from.place]);
            if (transition.tree.automatic && transition.conditions.empty()) left_unasked.insert(from.place);
        }
        layout_->shared_ways.emplace_back();
        layout_->add_script_ways(places, layout_->shared_ways.size() - 1, entered);
    }

    /// An automatic transition that is outranked by one with no condition is only ever taken by a travel.
    void add_way(const TreeEdge& edge, const std::string& playback, bool is_outranked, Place& from) const {
        const Transition& transition = *edge.transition;
        Way way{.to = layout_->nodes[edge.to].place,
                .fade = transition.duration,
                .offset = transition.tree.restarts ? 0.0 : -1.0};
        if (transition.tree.mode == SwitchMode::at_end) way.due = 1;
        if (transition.tree.automatic && !is_outranked) {
            way.requirements = edge.requirements;
            way.is_instant = way.requirements.empty() && !way.due && way.fade == 0;
        } else {
            way.request = {.op = MachineMove::Op::travel, .name = playback, .to = transition.to};
            way.is_guess = transition.tree.automatic;
        }
        from.ways.push_back(std::move(way));
    }

    Place& place_of(std::size_t node) { return layout_->places[layout_->nodes[node].place]; }

    void group_tracks() {
        std::map<std::string, std::vector<std::size_t>> filters;  // that have each track
        for (std::size_t index = 0; index < layout_->nodes.size(); ++index) {
            const auto& filter = layout_->nodes[index].saved->tree.filter;
            if (!filter) continue;
            for (const std::string& path : *filter) filters[path].push_back(index);
        }
        std::map<std::vector<std::size_t>, std::size_t> groups;
        for (const auto& [path, owners] : filters)
            layout_->track_groups[path] = groups.emplace(owners, groups.size() + 1).first->second;
        layout_->group_count = groups.size() + 1;
        for (TreeNode& node : layout_->nodes) node.filter.resize(node.saved->tree.filter ? layout_->group_count : 0);
        for (const auto& [owners, group] : groups) {
            for (const std::size_t owner : owners) layout_->nodes[owner].filter[group] = true;
        }
    }

    TreeLayout* layout_;
    const Machine* machine_;
};

}  // namespace

TreeLayout::TreeLayout(const Machine& machine) : Layout(machine), mixer(machine.mixer) {
    zeroes_switches = mixer.deterministic && mixer.discrete == DiscreteMode::continuous;
    TreeLayoutBuilder(*this, machine).build();
}

std::size_t TreeLayout::group_of(const std::string& path) const {
    const auto found = track_groups.find(path);
    return found == track_groups.end() ? 0 : found->second;
}

}  // namespace animstep::machines
