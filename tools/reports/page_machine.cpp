// A golden holds a machine only as the items of its setup, so both versions' graphs are made from those.
#include "reports/page_machine.hpp"

#include <animstep/diff/setups.hpp>
#include <animstep/render/machine_play.hpp>

#include "reports/packing.hpp"

namespace animstep::cli {
namespace {

bool is_graph_node(const SetupItem& item) {
    return item.kind == "state" || item.kind == "state machine" || item.kind == "node";
}

/// A state or a transition of either version.
struct GraphPart {
    std::array<bool, 2> is_in{};
    std::string words;
    std::set<std::string> subjects;  // of the changes that are about it
};

struct MachineGraph {
    std::string start;  // of its nodes' names
    std::map<std::string, GraphPart> nodes;
    std::map<std::tuple<std::string, std::string, std::string>, GraphPart> edges;  // by their ends and a name
};

class GraphMaker {
public:
    /// `labels` has for each item the label that its changes go by, if that isn't its own.
    void add(std::size_t side, const Setup& setup, const Setup& labels) {
        side_ = side;
        items_.clear();
        for (const SetupItem& item : setup.items) items_[item.label()] = &item;
        for (std::size_t i = 0; i < setup.items.size(); ++i) add_item(setup.items[i], labels.items[i].label());
    }

    [[nodiscard]] Json json(const std::set<std::string>& changed) const {
        const auto part_json = [&](const GraphPart& part) {
            Json subjects = Json::array();
            for (const std::string& subject : part.subjects) {
                if (changed.contains(subject)) subjects.push(subject);
            }
            const char* status = !part.is_in[0]        ? "added"
                                 : !part.is_in[1]      ? "removed"
                                 : subjects.size() > 0 ? "changed"
                                                       : "same";
            return Json::object({{"status", status}, {"words", part.words}, {"subjects", subjects}});
        };
        Json all = Json::array();
        for (const auto& [name, graph] : graphs_) {
            Json nodes = Json::array();
            Json edges = Json::array();
            for (const auto& [id, node] : graph.nodes)
                nodes.push(part_json(node).set("id", id).set(
                    "name", id.substr(id.starts_with(graph.start) ? graph.start.size() : 0)));
            for (const auto& [ends, edge] : graph.edges)
                edges.push(part_json(edge).set("from", std::get<0>(ends)).set("to", std::get<1>(ends)));
            all.push(Json::object({{"name", name}, {"nodes", nodes}, {"edges", edges}}));
        }
        return all;
    }

    [[nodiscard]] bool empty() const { return graphs_.empty(); }

private:
    [[nodiscard]] const SetupItem* owner_of(const SetupItem& item) const {
        const auto found = items_.find(item.within);
        return found == items_.end() ? nullptr : found->second;
    }

    /// In Unity a layer is one graph, with its inner machines. In Godot each machine and blend tree is.
    MachineGraph& graph_within(const SetupItem* owner) {
        for (std::size_t depth = 0;
             owner->kind == "state machine" && owner_of(*owner) != nullptr && depth < limits::nesting; ++depth)
            owner = owner_of(*owner);
        MachineGraph& graph = graphs_[owner->name];
        const bool is_first_layer = owner->kind == "layer" && field_of(*owner, "index") == "0";
        graph.start = is_first_layer        ? owner->name.substr(0, owner->name.rfind('/') + 1)
                      : owner->name.empty() ? ""
                                            : owner->name + "/";
        return graph;
    }

    static std::string field_of(const SetupItem& item, const std::string& field) {
        const auto found = item.fields.find(field);
        return found == item.fields.end() ? "" : found->second;
    }

    static std::string fields_text(const SetupItem& item) {
        std::vector<std::string> lines;
        for (const auto& [field, value] : item.fields) lines.push_back(fmt::format("{}: {}", field, value));
        return join(lines, "\n");
    }

    void mark(GraphPart& part, const std::string& words, const std::string& subject) const {
        part.is_in[side_] = true;
        if (!words.empty()) part.words = words;
        if (!subject.empty()) part.subjects.insert(subject);
    }

    /// Entry, Any State and the like have no item, and are never news.
    void add_edge(MachineGraph& graph, const std::string& from, const std::string& to, const std::string& name,
                  const std::string& words, const std::string& subject) const {
        for (const std::string& end : {from, to}) {
            const bool has_item = items_.contains("state " + end) || items_.contains("state machine " + end) ||
                                  items_.contains("node " + end);
            if (!has_item) graph.nodes[end].is_in = {true, true};
        }
        mark(graph.edges[{from, to, name}], words, subject);
    }

    void add_item(const SetupItem& item, const std::string& subject) {
        const SetupItem* owner = owner_of(item);
        if (const std::string first = field_of(item, "default state"); !first.empty()) {
            MachineGraph& graph = graph_within(&item);
            add_edge(graph, item.kind == "layer" ? graph.start + "Entry" : item.name, graph.start + first, "default",
                     "the default state", "");
        }
        for (const auto& [field, value] : item.fields) {
            const bool is_output = field == "output's input";
            if (!(is_output || (field.starts_with("input") && owner != nullptr)) || value.size() < 2 ||
                value[0] != '\'')
                continue;
            MachineGraph& graph = graph_within(is_output ? &item : owner);
            add_edge(graph, graph.start + value.substr(1, value.size() - 2),
                     is_output ? graph.start + "output" : item.name, field, field, "");
        }
        if (owner == nullptr) return;

        const std::size_t arrow = item.name.find(" -> ");
        if (is_graph_node(item)) {
            mark(graph_within(owner).nodes[item.name], fields_text(item), subject);
        } else if (item.kind == "transition" && arrow != std::string::npos) {
            MachineGraph& graph = graph_within(owner);
            std::string to = graph.start + item.name.substr(arrow + 4);
            if (!items_.contains("state " + to)) to = to.substr(0, to.rfind(" #"));
            add_edge(graph, item.name.substr(0, arrow), to, item.name, fields_text(item), subject);
        } else if (item.kind == "motion" || item.kind == "blend point") {
            // A change within a blend shows on its state.
            for (std::size_t depth = 0; owner != nullptr && !is_graph_node(*owner) && depth < limits::nesting; ++depth)
                owner = owner_of(*owner);
            if (owner != nullptr && owner_of(*owner) != nullptr)
                mark(graph_within(owner_of(*owner)).nodes[owner->name], "", subject);
        }
    }

    std::size_t side_ = 0;
    std::map<std::string, const SetupItem*> items_;
    std::map<std::string, MachineGraph> graphs_;
};

Json play_json(const Counterexample& play) {
    const machines::PlayRecord record =
        machines::record_machine_play(*machines::readings_of(*play.machine)[0], play.moves, play.subject);
    const auto marks_json = [](const std::vector<machines::LaneMark>& marks) {
        return Json::array(marks, [](const machines::LaneMark& mark) {
            return Json::object(
                {{"time", static_cast<float>(mark.time)}, {"label", mark.label}, {"missed", mark.is_missed}});
        });
    };
    Json lanes = Json::array();
    for (const machines::PlayLane& lane : record.lanes) {
        std::vector<float> bars;
        for (const machines::LaneBar& bar : lane.bars) {
            const std::array<float, 3> next{static_cast<float>(bar.from), static_cast<float>(bar.to),
                                            static_cast<float>(bar.height)};
            const bool goes_on = !bars.empty() && bars[bars.size() - 2] == next[0] && bars.back() == next[2];
            goes_on ? void(bars[bars.size() - 2] = next[1]) : void(bars.insert(bars.end(), next.begin(), next.end()));
        }
        lanes.push(Json::object({{"label", lane.label},
                                 {"place", lane.place},
                                 {"isSwitch", lane.is_switch},
                                 {"bars", Json::array(bars)},
                                 {"marks", marks_json(lane.marks)}}));
    }
    return Json::object({{"machine", play.machine->name},
                         {"subject", play.subject},
                         {"seconds", static_cast<float>(record.seconds)},
                         {"lanes", lanes},
                         {"moves", marks_json(record.moves)}});
}

}  // namespace

std::vector<PageClip> page_machines(const Setup& before, const Setup& after, std::span<const Counterexample> plays) {
    GraphMaker graphs;
    graphs.add(0, as_renamed_in(before, after), before);
    graphs.add(1, after, after);
    if (graphs.empty() && plays.empty()) return {};
    std::set<std::string> changed;
    for (const Finding& change : diff_setups(before, after).findings) changed.insert(change.subject);

    const Packer packer;
    const std::shared_ptr<const PagePart> part = packer.shared(graphs.json(changed));
    std::vector<PageClip> scenes;
    if (!changed.empty() || plays.empty())
        scenes.push_back({"what changed", packer.packed(Json::object({{"graphs", part->id}})), {part}});
    for (const Counterexample& play : plays)
        scenes.push_back(
            {play.message, packer.packed(Json::object({{"graphs", part->id}, {"play", play_json(play)}})), {part}});
    return scenes;
}

}  // namespace animstep::cli
