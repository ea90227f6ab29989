#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/moves/moves_file.hpp>
#include <animstep/io/document.hpp>
#include <animstep/io/encoding.hpp>
#include <utility>

namespace animstep {
namespace {

using Op = Move::Op;

constexpr std::array<Named<CrossFade>, 2> cross_fades{{{"both", CrossFade::both}, {"incoming", CrossFade::incoming}}};

/// The key of each move's amount.
constexpr std::array<Named<Op>, 4> amount_keys{
    {{"dt", Op::advance}, {"time", Op::seek}, {"value", Op::speed}, {"fade", Op::play}}};

/// Nothing for a load.
std::optional<Op> read_op(const Node& line) {
    constexpr std::array<std::string_view, 6> names{"advance", "seek", "speed", "play", "stop", "load"};
    if (!line.is_map()) line.fail(R"(each line is one object, such as {{"op": "advance", "dt": 0.1}})");
    const std::size_t index = line.at("op").as([&](std::string_view name) { return choose_index("op", name, names); });
    return index < move_names.size() ? std::optional(move_names[index].value) : std::nullopt;
}

void allow_move_keys(const Node& line, std::optional<Op> op) {
    std::vector<std::string_view> keys{"op", "events", "unsupported"};
    if (!op || op == Op::play) keys.insert(keys.end(), {"duration", "loop", "laps", "keys"});
    if (!op) keys.insert(keys.end(), {"supports", "cross_fade"});
    if (op && op != Op::stop) keys.push_back(name_of(*op, amount_keys));
    line.allow(op ? "a move" : "a load", keys);
}

Time read_amount(const Node& line, Op op) {
    if (op == Op::stop || (op == Op::play && !line.find("fade"))) return {};
    const Node amount = line.at(name_of(op, amount_keys));
    if (op != Op::speed) return amount.as(op == Op::play ? parse_length : parse_time, std::nullopt);
    const double speed = amount.as(parse_number);
    if (std::abs(speed) > 1000) amount.fail("a speed is from -1000 to 1000, where 1 is the clip's own");
    return seconds(speed);
}

/// What an answer to a load says of the player. Moves that a later release may add are let be.
void read_abilities(const Node& load, Log& log) {
    for (const Node& name : load.items("supports")) {
        for (const auto& [known, op] : move_names) {
            if (needs_support(op) && same_word(known, name.text())) log.supports.insert(op);
        }
    }
    if (const auto policy = load.find("cross_fade"))
        log.cross_fade =
            policy->as([](std::string_view name) { return choose("cross-fade policy", name, cross_fades); });
}

bool spells_out_clip(const Node& line) { return line.find("duration") || line.find("keys") || line.find("loop"); }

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

Json clip_json(std::string_view op, const Sequence& clip) {
    Json keys = Json::array();
    const std::vector<Signal> signals = signals_of(clip);
    for (const Signal& signal : signals) {
        if (signal.role == SignalRole::end) continue;
        Json key = Json::object({{"name", clip.tracks[signal.track].cues[signal.key].name}, {"time", signal.time}});
        if (signal.role == SignalRole::begin) key.set("until", signals[signal.partner].time);
        keys.push(std::move(key));
    }
    Json load = Json::object({{"op", op}, {"duration", clip.timing.duration}, {"loop", to_string(clip.timing.loop)}});
    if (clip.timing.laps && clip.timing.loop != Loop::once) load.set("laps", clip.timing.laps);
    return load.set("keys", std::move(keys));
}

}  // namespace

MovesFile parse_moves(std::string bytes, const std::string& file, const std::shared_ptr<const Sequence>& clip) {
    MovesFile result;
    for_each_json_line(decode_text(std::move(bytes), file), file, [&](const Node& line) {
        const std::optional<Op> op = read_op(line);
        allow_move_keys(line, op);
        if (!op || result.scripts.empty()) {
            const bool spelled_out = !op && spells_out_clip(line);
            if (!spelled_out && !clip)
                line.fail(
                    "nothing is loaded; start with a `load` that has a duration, or name a sequence on the command "
                    "line");
            read_abilities(line, result.logs.emplace_back());
            result.scripts.push_back({.clip = spelled_out ? read_load(line) : clip,
                                      .file = file,
                                      .cross_fade = result.logs.back().cross_fade});
        }
        Script& script = result.scripts.back();
        const std::size_t move = script.moves.size();
        if (op && !result.logs.back().unsupported) {
            const Time amount = read_amount(line, *op);
            line.blame([&] {
                if (op != Op::play) return add_move(script, *op, amount, line.line());
                add_play(script,
                         spells_out_clip(line) ? read_load(line)
                         : clip                ? clip
                                               : script.clip,
                         amount, line.line());
            });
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

Json move_json(const Script& script, const Move& move, bool spell_out) {
    const bool names_clip = move.op == Op::play && (spell_out || script.others[move.clip] != script.clip);
    Json json = names_clip ? clip_json("play", *script.others[move.clip])
                           : Json::object({{"op", name_of(move.op, move_names)}});
    if (move.op < Op::play || move.amount != Time{}) json.set(name_of(move.op, amount_keys), move.amount);
    return json;
}

std::string write_moves(std::span<const Script> scripts, bool spell_out) {
    std::string text;
    const Sequence* loaded = nullptr;
    std::string load = R"({"op": "load"})";
    for (const Script& script : scripts) {
        if (spell_out && std::exchange(loaded, script.clip.get()) != script.clip.get())
            load = clip_json("load", *script.clip).one_line();
        text += load + "\n";
        for (const Move& move : script.moves) {
            // Nearly every line is an advance, and this is several times quicker.
            text += move.op == Op::advance ? R"({"op": "advance", "dt": )" + to_string(move.amount) + "}"
                                           : move_json(script, move, spell_out).one_line();
            text += '\n';
        }
    }
    return text;
}

std::vector<Log> read_player_log(std::string bytes, const std::string& name, std::span<const Script> scripts) {
    std::vector<Log> logs(scripts.size());
    std::size_t current = 0;
    std::size_t answered = 0;  // lines of the current script, its load included
    std::span<const Move> sent;
    for_each_json_line(decode_text(std::move(bytes), name), name, [&](const Node& line) {
        const std::optional<Op> op = read_op(line);
        if (answered == sent.size() + 1) {
            ++current;
            answered = 0;
        }
        if (current >= scripts.size()) line.fail("the log has more lines than the moves had");
        sent = scripts[current].moves;
        const std::size_t move = answered == 0 ? 0 : answered - 1;
        if (op != (answered == 0 ? std::nullopt : std::optional(sent[move].op)))
            line.fail(
                "this line doesn't answer the move that was sent; echo each line, in order, with \"events\" added");
        if (!op) read_abilities(line, logs[current]);
        if (const auto amount = op && op != Op::stop ? line.find(name_of(*op, amount_keys)) : std::nullopt) {
            // Loosely, because engines print their floats in few digits.
            const Time off = abs(amount->as(parse_time, std::nullopt) - sent[move].amount);
            if (off > nanoseconds(10'000) + abs(sent[move].amount) / 1000)
                amount->fail("the move that was sent had {}", to_string(sent[move].amount));
        }
        if (op || !sent.empty()) read_outcome(line, move, logs[current]);
        ++answered;
    });
    if (!scripts.empty() && (current + 1 != scripts.size() || answered != sent.size() + 1)) {
        fail_at({name}, "the log stops early; echo every line, `load` too, with \"events\" added");
    }
    return logs;
}

}  // namespace animstep
