#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/moves/machine_moves.hpp>
#include <animstep/io/document.hpp>
#include <animstep/io/encoding.hpp>
#include <cmath>

namespace animstep::machines {
namespace {

/// In the order of MachineMove::Op, and then `load`.
constexpr std::array<std::string_view, 5> machine_ops{"set", "travel", "start", "advance", "load"};

void read_value(const Node& value, MachineMove& move) {
    if (value.is_list() && value.items().size() != 2) value.fail("a position is a list of two numbers");
    for (const Node& each : value.is_list() ? value.items() : std::vector{value}) {
        move.is_flag = each.text() == "true" || each.text() == "false";
        const auto number = move.is_flag ? std::optional(each.text() == "true" ? 1.0 : 0.0) : try_number(each.text());
        if (number ? std::abs(*number) > limits::magnitude : value.is_list())
            each.fail("{} is not a number within range", quote(each.text()));
        if (number) move.value.push_back(*number);
        if (!number) move.to = each.string();
    }
}

MachineMove read_machine_move(const Node& line, MachineMove::Op op) {
    MachineMove move{.op = op, .where = line.where()};
    if (op == MachineMove::Op::advance) {
        line.allow("an advance", {"op", "dt", "state", "events", "values"});
        move.dt = line.at("dt").as(parse_length, std::nullopt);
    } else if (op == MachineMove::Op::set) {
        line.allow("a set", {"op", "name", "value"});
        move.name = line.at("name").string();
        read_value(line.at("value"), move);
    } else {
        line.allow("a travel", {"op", "name", "to"});
        move.name = line.peek_text("name");
        move.to = line.at("to").string();
    }
    return move;
}

Json machine_move_json(const MachineMove& move) {
    Json json = Json::object({{"op", machine_ops[static_cast<std::size_t>(move.op)]}});
    if (move.op == MachineMove::Op::advance) return json.set("dt", move.dt);
    if (!move.name.empty()) json.set("name", move.name);
    if (move.op != MachineMove::Op::set) return json.set("to", move.to);
    if (move.value.size() != 1) return json.set("value", move.value.empty() ? Json(move.to) : Json::array(move.value));
    return json.set("value", move.is_flag ? Json(move.value[0] != 0) : Json(move.value[0]));
}

void add_answer(MachinePlayer& player, Time dt, Json& line) {
    MachineFrame frame;
    player.advance(dt.seconds(), frame);
    const Layout& layout = player.layout();
    if (const std::string state = player.state(); !state.empty()) line.set("state", state);
    line.set("events", Json::array(frame.fired, [&](const Firing& each) {
                 return Json(layout.uses[each.use].clip->events[each.event].name);
             }));
    Json values = Json::object();
    for (std::size_t index = 0; index < player.switches().size(); ++index) {
        const SwitchValue value = player.switches()[index];
        values.set(layout.clips.switches[index].name,
                   value == SwitchValue::at_rest ? Json() : Json(value == SwitchValue::on));
    }
    line.set("values", std::move(values));
}

}  // namespace

std::vector<MachinePlay> parse_machine_moves(std::string bytes, const std::string& file) {
    std::vector<MachinePlay> plays;
    for_each_json_line(decode_text(std::move(bytes), file), file, [&](const Node& line) {
        if (!line.is_map()) line.fail(R"(each line is one object, such as {{"op": "advance", "dt": 0.1}})");
        const std::size_t op =
            line.at("op").as([](std::string_view name) { return choose_index("machine's op", name, machine_ops); });
        if (op + 1 == machine_ops.size()) {
            line.allow("a load", {"op", "machine"});
            return plays.push_back({std::string(line.peek_text("machine"))});
        }
        if (plays.empty()) plays.emplace_back();
        plays.back().moves.push_back(read_machine_move(line, static_cast<MachineMove::Op>(op)));
    });
    if (plays.empty())
        fail_at({file}, R"(there are no moves; each line is one, such as {{"op": "advance", "dt": 0.1}})");
    return plays;
}

Json machine_moves_json(const MachineMoves& moves) {
    Json list = Json::array();
    for (const MachineMove& move : moves) {
        for (std::int64_t count = 0; count < move.frames; ++count) list.push(machine_move_json(move));
    }
    return list;
}

std::string write_machine_moves(std::span<const MachinePlay> plays, const Readings& starts) {
    std::string text;
    for (std::size_t index = 0; index < plays.size(); ++index) {
        const MachinePlay& play = plays[index];
        Json load = Json::object({{"op", "load"}});
        if (!play.machine.empty()) load.set("machine", play.machine);
        if (index > 0 || !play.machine.empty()) text += load.one_line() + "\n";
        const std::unique_ptr<MachinePlayer> player = starts.empty() ? nullptr : starts[index]->copy();
        for (const MachineMove& move : play.moves) {
            for (std::int64_t count = 0; count < move.frames; ++count) {
                Json line = machine_move_json(move);
                if (player)
                    move.op == MachineMove::Op::advance ? add_answer(*player, move.dt, line) : player->apply(move);
                text += line.one_line() + "\n";
            }
        }
    }
    return text;
}

}  // namespace animstep::machines
