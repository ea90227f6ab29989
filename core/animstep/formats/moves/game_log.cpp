#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/moves/game_log.hpp>
#include <animstep/game/state_values.hpp>
#include <animstep/io/document.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/json.hpp>
#include <utility>

namespace animstep {

namespace {

constexpr std::size_t bytes_in_chunk = std::size_t{1} << 17;

struct GameLine {
    GameFrame frame;
    bool starts = false;
    bool timed = false;     // it has a `dt`
    bool answered = false;  // it has `steps`
    bool interpolates = true;
    bool is_variable = false;
    std::optional<Rate> hz;
    std::vector<std::string> pressed;  // for a start, the inputs that the game takes
    std::vector<std::string> acted;
};

std::optional<Node> find_given(const Node& line, std::string_view key) {
    const std::optional<Node> value = line.find(key);
    return value && !value->is_null() ? value : std::nullopt;
}

/// With keys in order, and whole numbers spelled one way, since languages promise neither.
void spell_state(const Node& node, std::string& name, std::string& state) {
    constexpr std::size_t longest_name = 200;  // since each item of a list repeats it
    const std::size_t length = name.size();
    const auto add = [&](std::string_view text) { append_state_value(name.empty() ? "state" : name, text, state); };
    if (node.is_null()) return add("null");
    if (node.is_scalar()) {
        std::string_view text = node.text();
        if (text.ends_with(".0") && try_number(text)) text.remove_suffix(2);
        return add(text == "-0" ? "0" : text.empty() ? "\"\"" : text);
    }
    if (length > longest_name) node.fail("a name in the `state` is longer than the limit of {} bytes", longest_name);
    if (node.is_list()) {
        const std::vector<Node> items = node.items();
        if (items.empty()) add("[]");
        for (std::size_t i = 0; i < items.size(); ++i) {
            spell_state(items[i], name.append(length == 0 ? "state[" : "[").append(std::to_string(i)).append("]"),
                        state);
            name.resize(length);
        }
        return;
    }
    std::vector<std::pair<Node, Node>> members = node.members();
    if (members.empty()) add("{}");
    std::ranges::stable_sort(members, {}, [](const auto& member) { return member.first.text(); });
    for (const auto& [key, value] : members) {
        spell_state(value, name.append(length == 0 ? "" : ".").append(key.text()), state);
        name.resize(length);
    }
}

/// Lua and others write an empty list as `{}`.
std::vector<std::string> read_input_names(const Node& line, std::string_view key) {
    const std::optional<Node> given = find_given(line, key);
    if (!given || (given->is_map() && given->members().empty())) return {};
    if (given->is_map()) given->fail(R"(`{}` is a list of names, such as ["jump"])", key);
    std::vector<std::string> names;
    for (const Node& name : given->is_scalar() ? std::vector{*given} : given->items()) names.push_back(name.string());
    return names;
}

Spot read_spot(const Node& node) {
    std::vector<Node> parts = node.is_list() ? node.items() : std::vector<Node>{};
    if (node.is_scalar()) parts = {node};
    for (const char* axis : {"x", "y", "z"}) {
        if (const auto part = node.peek(axis)) parts.push_back(*part);
    }
    if (parts.empty() || parts.size() > 3) node.fail("`drawn` is a position: one to three numbers, such as [0.5, 2]");
    if (std::ranges::any_of(parts, &Node::is_null))
        node.fail("`drawn` holds null, as JSON writes NaN and infinity; look for a division by a `dt` of 0");
    Spot spot{};
    for (std::size_t i = 0; i < parts.size(); ++i) spot[i] = std::clamp(parts[i].as(parse_number), -1e100, 1e100);
    return spot;
}

void read_start(const Node& node, GameLine& line) {
    constexpr std::size_t most_inputs = 32;
    if (const auto hz = find_given(node, "hz")) {
        line.is_variable = same_word(hz->text(), "variable");
        line.hz = line.is_variable ? Rate{60} : hz->as(parse_rate);
    }
    if (const auto interpolates = find_given(node, "interpolates")) line.interpolates = interpolates->boolean();
    line.pressed = read_input_names(node, "inputs");
    if (line.pressed.size() > most_inputs) node.fail("there are more `inputs` than the limit of {}", most_inputs);
}

/// `start_line` is the number of a game's first answer, where lines don't say what they are.
GameLine read_game_line(const Node& node, std::optional<std::uint32_t> start_line) {
    constexpr std::array<Named<bool>, 2> ops{{{"frame", false}, {"start", true}}};
    if (!node.is_map()) node.fail(R"(each line is one object, such as {{"op": "frame", "dt": 0.016, "steps": 1}})");
    GameLine line{.frame = {.line = node.line()},
                  .starts = start_line ? node.line() == *start_line : node.at("op").as([&](std::string_view name) {
                      return choose("op", name, ops);
                  })};
    if (line.starts) {
        read_start(node, line);
        return line;
    }
    line.pressed = read_input_names(node, "press");
    line.acted = read_input_names(node, "acted");
    if (const auto dt = find_given(node, "dt")) {
        line.timed = true;
        line.frame.delta = dt->as(parse_length, std::nullopt);
    }
    if (const auto steps = find_given(node, "steps")) {
        line.answered = true;
        line.frame.steps = steps->integer(0, limits::steps);
    }
    if (const auto alpha = find_given(node, "alpha")) line.frame.alpha = alpha->as(parse_number);
    if (const auto drawn = find_given(node, "drawn")) line.frame.drawn = read_spot(*drawn);
    // After a step, null is a state like any other: it is how JSON writes a NaN.
    if (const auto state = line.frame.steps > 0 || !line.answered ? node.find("state") : find_given(node, "state")) {
        std::string name;
        spell_state(*state, name, line.frame.state);
    }
    return line;
}

/// Calls `use` with each line in order. Parsing is most of the cost of judging, so that is done in parallel.
void for_each_game_line(std::string bytes, const std::string& file, const std::function<void(GameLine&)>& use,
                        std::optional<std::uint32_t> start_line = {}) {
    const std::string text = decode_text(std::move(bytes), file);
    std::vector<std::pair<std::string_view, std::uint32_t>> chunks;
    std::uint32_t first_line = 1;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view chunk = rest.substr(0, std::min(rest.find('\n', bytes_in_chunk), rest.size() - 1) + 1);
        chunks.emplace_back(chunk, first_line);
        first_line += std::ranges::count(chunk, '\n');
        rest.remove_prefix(chunk.size());
    }
    std::vector<std::vector<GameLine>> lines(chunks.size());
    parallel_for(chunks.size(), [&](std::size_t i) {
        for_each_json_line(
            chunks[i].first, file, [&](const Node& node) { lines[i].push_back(read_game_line(node, start_line)); },
            chunks[i].second);
    });
    for (std::vector<GameLine>& chunk : lines) {
        for (GameLine& line : std::exchange(chunk, {})) use(line);
    }
}

void begin_session(const GameLine& line, std::optional<Rate> hz, const std::string& file,
                   std::vector<Session>& sessions) {
    if (line.hz) hz = line.hz;
    const Location where{file, line.frame.line};
    if (!hz)
        fail_at(where,
                R"(the game's steps a second are not given; answer the start with "hz": 60, or with "hz": "variable")");
    const auto rate = [](Rate given, bool is_variable) {
        return is_variable ? "one step a frame" : to_string(given) + " Hz";
    };
    if (!sessions.empty() && rate(sessions[0].hz, sessions[0].is_variable) != rate(*hz, line.is_variable))
        fail_at(where, "the game ran at {}, and now at {}; judge one rate at a time",
                rate(sessions[0].hz, sessions[0].is_variable), rate(*hz, line.is_variable));
    sessions.push_back(
        {.hz = *hz, .is_variable = line.is_variable, .interpolates = line.interpolates, .inputs = line.pressed});
}

void add_game_frame(GameLine& line, const std::string& file, Session& session) {
    if (session.is_variable) line.frame.steps = 1;
    if (!line.answered && !session.is_variable)
        fail_at({file, line.frame.line},
                "the frame has no `steps`; add how many fixed steps the game ran in it, even if 0");
    for (std::string& name : line.pressed) session.presses.push_back({session.frames.size(), std::move(name)});
    for (std::string& name : line.acted) session.acts.push_back({session.frames.size(), std::move(name)});
    line.frame.total_steps = line.frame.steps + (session.frames.empty() ? 0 : session.frames.back().total_steps);
    if (session.hz.hz() * limits::trace_days * 86'400 < static_cast<double>(line.frame.total_steps))
        fail_at({file, line.frame.line}, "the steps add up to more than {} days; `steps` counts only the frame's own",
                limits::trace_days);
    session.frames.push_back(std::move(line.frame));
}

void require_dt(const GameLine& line, const std::string& file) {
    if (!line.starts && !line.timed) fail_at({file, line.frame.line}, "the frame has no `dt`, its length in seconds");
}

std::string name_of_run(const std::string& file, std::size_t index, std::size_t count) {
    return count == 1 ? file : fmt::format("run {} in {}", index + 1, file);
}

}  // namespace

std::string write_frames(std::span<const Pacing> pacings) {
    std::string text;
    for (const Pacing& pacing : pacings) {
        text += "{\"op\": \"start\"}\n";
        auto press = pacing.presses.begin();
        for (std::size_t i = 0; i < pacing.deltas.size(); ++i) {
            text.append(R"({"op": "frame", "dt": )").append(to_string(pacing.deltas[i]));
            if (press != pacing.presses.end() && press->frame == i) {
                Json names = Json::array();
                for (; press != pacing.presses.end() && press->frame == i; ++press) names.push(press->name);
                text.append(R"(, "press": )").append(names.one_line());
            }
            text.append("}\n");
        }
    }
    return text;
}

std::vector<Session> read_game_answers(std::string bytes, const std::string& name, std::span<const Pacing> pacings) {
    std::vector<Session> sessions;
    const auto is_complete = [&] {
        return sessions.empty() || sessions.back().frames.size() == pacings[sessions.size() - 1].deltas.size();
    };
    for_each_game_line(std::move(bytes), name, [&](GameLine& line) {
        const Location where{name, line.frame.line};
        if (is_complete() && sessions.size() == pacings.size())
            fail_at(where, "the game wrote more lines than it was sent");
        if (line.starts != is_complete())
            fail_at(where,
                    "this line doesn't answer the one that was sent; echo each line, in order, with its answers added");
        if (line.starts) {
            begin_session(line, {}, name, sessions);
            sessions.back().name = pacings[sessions.size() - 1].name;
            sessions.back().presses = pacings[sessions.size() - 1].presses;
            return sessions.back().frames.reserve(pacings[sessions.size() - 1].deltas.size());
        }
        // Loosely, because engines print their floats in few digits.
        const Time sent = pacings[sessions.size() - 1].deltas[sessions.back().frames.size()];
        if (line.timed && abs(line.frame.delta - sent) > nanoseconds(10'000) + sent / 1000)
            fail_at(where, "the frame that was sent had a `dt` of {}; echo it unchanged, and cap a copy",
                    to_string(sent));
        line.frame.delta = sent;
        line.pressed.clear();  // which need not be echoed
        add_game_frame(line, name, sessions.back());
    });
    if (sessions.size() != pacings.size() || !is_complete())
        fail_at({name}, "the answers stop early; echo every line, `start` too, and flush before exiting");
    return sessions;
}

Session read_own_loop_answers(std::string_view output, const std::string& name, const Pacing& pacing,
                              std::size_t early_frames) {
    // The game's other lines are blanked, so that messages keep their line numbers.
    std::string answers;
    std::optional<std::uint32_t> start_line;
    std::uint32_t number = 0;
    std::size_t count = 0;
    for (const std::string_view line : split(output, '\n')) {
        ++number;
        if (line.starts_with(own_loop_prefix) && count++ <= early_frames + pacing.deltas.size()) {
            answers.append(trim(line.substr(own_loop_prefix.size())).empty() ? "null"
                                                                             : line.substr(own_loop_prefix.size()));
            start_line = start_line.value_or(number);
        }
        answers += '\n';
    }
    std::vector<Session> sessions;
    const auto add = [&](GameLine& line) {
        line.pressed.resize(line.starts ? line.pressed.size() : 0);
        line.starts ? begin_session(line, {}, name, sessions) : add_game_frame(line, name, sessions.at(0));
    };
    for_each_game_line(std::move(answers), name, add, start_line);
    if (sessions.empty() || sessions[0].frames.size() != early_frames + pacing.deltas.size())
        fail_at({name}, "the answers stop early; the game has to run until it is stopped");
    Session& session = sessions[0];
    session.name = pacing.name;
    session.acts.clear();
    session.frames.erase(session.frames.begin(), session.frames.begin() + static_cast<std::ptrdiff_t>(early_frames));
    for (std::size_t i = 0; i < session.frames.size(); ++i) {
        session.frames[i].delta = pacing.deltas[i];
        if (session.is_variable) session.frames[i].total_steps = static_cast<std::int64_t>(i) + 1;
    }
    return std::move(session);
}

std::vector<Session> read_game_log(std::string bytes, const std::string& file, std::optional<Rate> hz) {
    std::vector<Session> sessions;
    Time total;
    for_each_game_line(std::move(bytes), file, [&](GameLine& line) {
        require_dt(line, file);
        if (line.starts || sessions.empty()) begin_session(line, hz, file, sessions);
        if ((total += line.frame.delta) > milliseconds(limits::trace_days * 86'400'000))
            fail_at({file, line.frame.line}, "the frames add up to more than {} days; `dt` is in seconds",
                    limits::trace_days);
        if (!line.starts) add_game_frame(line, file, sessions.back());
    });
    for (std::size_t i = 0; i < sessions.size(); ++i) {
        sessions[i].name = name_of_run(file, i, sessions.size());
        sessions[i].file = file;
    }
    std::erase_if(sessions, [](const Session& session) { return session.frames.empty(); });
    if (sessions.empty()) fail_at({file}, "the log has no frames");
    return sessions;
}

std::vector<Pacing> read_frames(std::string bytes, const std::string& file) {
    std::vector<Pacing> pacings;
    for_each_game_line(std::move(bytes), file, [&](GameLine& line) {
        require_dt(line, file);
        if (line.starts || pacings.empty()) pacings.emplace_back();
        if (line.starts) return;
        for (std::string& name : line.pressed)
            pacings.back().presses.push_back({pacings.back().deltas.size(), std::move(name)});
        pacings.back().deltas.push_back(line.frame.delta);
    });
    for (std::size_t i = 0; i < pacings.size(); ++i) pacings[i].name = name_of_run(file, i, pacings.size());
    std::erase_if(pacings, [](const Pacing& pacing) { return pacing.deltas.empty(); });
    if (pacings.empty()) fail_at({file}, "the file has no frames");
    return pacings;
}

}  // namespace animstep
