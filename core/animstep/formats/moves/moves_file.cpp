#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/moves/moves_file.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/json.hpp>
#include <utility>

namespace animstep {
namespace {

enum class Op : std::uint8_t { load, advance, seek };

Op read_op(const Node& line) {
    constexpr std::array<Named<Op>, 3> ops{{{"load", Op::load}, {"advance", Op::advance}, {"seek", Op::seek}}};
    if (!line.is_map()) line.fail(R"(each line is one object, such as {{"op": "advance", "dt": 0.1}})");
    return line.at("op").as([&](std::string_view name) { return choose("op", name, ops); });
}

/// Calls `use` with each line that isn't blank.
void for_each_line(std::string bytes, const std::string& file, const std::function<void(const Node&)>& use) {
    const std::string text = decode_text(std::move(bytes), file);
    std::uint32_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        if (trim(line).empty()) continue;
        if (trim(line) == "[" || trim(line) == "{")
            fail_at({file, number}, "moves are JSON Lines: one whole object on each line, and no list around them");
        const Document document = parse_json(line, file, false, number);
        use(document.root());
    }
}

std::shared_ptr<const Sequence> read_load(const Node& line) {
    auto clip = std::make_shared<Sequence>(Sequence{.file = line.where().file});
    clip->timing.duration = line.at("duration").as(parse_length, std::nullopt);
    if (const auto loop = line.find("loop")) clip->timing.loop = loop->as(parse_loop);
    if (const auto laps = line.find("laps")) clip->timing.laps = laps->integer(1, limits::laps);
    if (clip->timing.loop != Loop::once && clip->timing.duration == Time{})
        line.fail("a looping clip can't have length 0; give it a duration, or set \"loop\": \"once\"");
    Track& track = clip->tracks.emplace_back(Track{.kind = TrackKind::event, .where = {clip->file, line.line()}});
    for (const Node& key : line.items("keys")) {
        key.allow("a key", {"name", "time", "until"});
        const Time time = key.at("time").as(parse_length, std::nullopt);
        const auto until =
            key.find("until") ? std::optional(key.at("until").as(parse_length, std::nullopt)) : std::nullopt;
        if (time > clip->timing.duration) key.fail("the event lies outside the duration");
        if (until && *until < time) key.fail("the range ends before it begins");
        track.times.push_back(time);
        track.cues.push_back({key.at("name").string(), until});
    }
    return clip;
}

/// What the line says fired, or that the player couldn't make it. `move` is the line's, or the next one for a load.
void read_outcome(const Node& line, std::size_t move, Log& log) {
    if (log.unsupported) return;
    if (const auto reason = line.find("unsupported"); reason && reason->try_boolean().value_or(!reason->is_null())) {
        log.unsupported =
            reason->try_boolean() ? fmt::format("this kind of {}", line.at("op").text()) : reason->string();
        log.moves_made = move;
        std::erase_if(log.fired, [&](const Logged& each) { return each.move >= move; });
        return;
    }
    for (const Node& name : line.items("events")) log.fired.push_back({move, name.string()});
}

Json load_json(const Sequence& clip) {
    Json keys = Json::array();
    const std::vector<Signal> signals = signals_of(clip);
    for (const Signal& signal : signals) {
        if (signal.role == SignalRole::end) continue;
        Json key = Json::object({{"name", clip.tracks[signal.track].cues[signal.key].name}, {"time", signal.time}});
        if (signal.role == SignalRole::begin) key.set("until", signals[signal.partner].time);
        keys.push(std::move(key));
    }
    Json load =
        Json::object({{"op", "load"}, {"duration", clip.timing.duration}, {"loop", to_string(clip.timing.loop)}});
    if (clip.timing.laps && clip.timing.loop != Loop::once) load.set("laps", clip.timing.laps);
    return load.set("keys", std::move(keys));
}

}  // namespace

MovesFile parse_moves(std::string bytes, const std::string& file, const std::shared_ptr<const Sequence>& clip) {
    MovesFile result;
    for_each_line(std::move(bytes), file, [&](const Node& line) {
        const Op op = read_op(line);
        if (op == Op::load) line.allow("a load", {"op", "duration", "loop", "laps", "keys", "events", "unsupported"});
        if (op != Op::load) line.allow("a move", {"op", op == Op::seek ? "time" : "dt", "events", "unsupported"});
        if (op == Op::load || result.scripts.empty()) {
            const bool spelled_out =
                op == Op::load && (line.find("duration") || line.find("keys") || line.find("loop"));
            if (!spelled_out && !clip)
                line.fail(
                    "nothing is loaded; start with a `load` that has a duration, or name a sequence on the command "
                    "line");
            result.scripts.push_back({.clip = spelled_out ? read_load(line) : clip, .file = file});
            result.logs.emplace_back();
        }
        Script& script = result.scripts.back();
        const std::size_t move = script.moves.size();
        if (op != Op::load && !result.logs.back().unsupported) {
            const Time amount = line.at(op == Op::seek ? "time" : "dt").as(parse_time, std::nullopt);
            line.blame(
                [&] { add_move(script, op == Op::seek ? Move::Op::seek : Move::Op::advance, amount, line.line()); });
        }
        result.logged = result.logged || line.find("events") || line.find("unsupported");
        read_outcome(line, move, result.logs.back());
    });
    if (result.scripts.empty()) fail_at({file}, "the file has no moves");
    for (std::size_t i = 0; i < result.logs.size(); ++i)
        std::erase_if(result.logs[i].fired,
                      [&](const Logged& each) { return each.move >= result.scripts[i].moves.size(); });
    return result;
}

std::string write_moves(std::span<const Script> scripts, bool spell_out) {
    std::string text;
    const Sequence* loaded = nullptr;
    std::string load = R"({"op": "load"})";
    for (const Script& script : scripts) {
        if (spell_out && std::exchange(loaded, script.clip.get()) != script.clip.get())
            load = load_json(*script.clip).one_line();
        text += load + "\n";
        for (const Move& move : script.moves) {
            text += move.op == Move::Op::seek ? R"({"op": "seek", "time": )" : R"({"op": "advance", "dt": )";
            text += to_string(move.amount) + "}\n";
        }
    }
    return text;
}

std::vector<Log> read_player_log(std::string bytes, const std::string& name, std::span<const Script> scripts) {
    std::vector<Log> logs(scripts.size());
    std::size_t current = 0;
    std::size_t answered = 0;  // lines of the current script, its load included
    std::span<const Move> sent;
    for_each_line(std::move(bytes), name, [&](const Node& line) {
        const Op op = read_op(line);
        if (answered == sent.size() + 1) {
            ++current;
            answered = 0;
        }
        if (current >= scripts.size()) line.fail("the log has more lines than the moves had");
        sent = scripts[current].moves;
        const std::size_t move = answered == 0 ? 0 : answered - 1;
        const Op wanted = answered == 0 ? Op::load : sent[move].op == Move::Op::seek ? Op::seek : Op::advance;
        if (op != wanted)
            line.fail(
                "this line doesn't answer the move that was sent; echo each line, in order, with \"events\" added");
        if (const auto amount = line.find(op == Op::seek ? "time" : "dt"); amount && op != Op::load) {
            // Loosely, because engines print their floats in few digits.
            const Time off = abs(amount->as(parse_time, std::nullopt) - sent[move].amount);
            if (off > nanoseconds(10'000) + abs(sent[move].amount) / 1000)
                amount->fail("the move that was sent had {}", to_string(sent[move].amount));
        }
        if (op != Op::load || !sent.empty()) read_outcome(line, move, logs[current]);
        ++answered;
    });
    if (!scripts.empty() && (current + 1 != scripts.size() || answered != sent.size() + 1)) {
        fail_at({name}, "the log stops early; echo every line, `load` too, with \"events\" added");
    }
    return logs;
}

}  // namespace animstep
