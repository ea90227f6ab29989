// A player with ranges, speeds and cross-fades, in floating point: `toy-mixer [FAULT]`. It shares no code with
// animstep.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace {

using nlohmann::json;

struct ToyVoice {
    json clip;
    double position = 0;  // with laps unrolled
    bool fresh = true;
    std::set<std::string> open;

    void advance(double dt, json& events) {
        const double duration = clip["duration"];
        const int last_lap = clip["loop"] == "loop" ? static_cast<int>((position + dt) / duration) : 0;
        std::vector<std::tuple<double, int, std::string, std::string>> passed;
        for (int lap = std::clamp(static_cast<int>(position / duration) - 1, 0, last_lap); lap <= last_lap; ++lap) {
            for (const json& key : clip["keys"]) {
                for (const char* field : {"time", "until"}) {
                    const double due = lap * duration + key.value(field, -1e9);
                    if ((fresh ? due < 0 : due <= position) || due > position + dt) continue;
                    passed.emplace_back(due, lap,
                                        !key.contains("until") ? ""
                                        : field[0] == 't'      ? ".begin"
                                                               : ".end",
                                        key["name"]);
                }
            }
        }
        std::ranges::sort(passed);
        for (const auto& [due, lap, suffix, name] : passed) {
            if (suffix == ".begin") open.insert(name);
            if (suffix != ".end" || open.erase(name) > 0) events.push_back(name + suffix);
        }
        position += dt;
        fresh = false;
    }

    void seek(double time, json& events) {
        position = time;
        fresh = false;
        for (const json& key : clip["keys"]) {
            const bool inside = key["time"] <= time && time < key.value("until", 0.0);
            if (!inside && open.erase(key["name"]) > 0) events.push_back(key["name"].get<std::string>() + ".end");
        }
    }
};

struct ToyMixer {
    std::string fault;
    std::optional<ToyVoice> playing;
    std::optional<ToyVoice> outgoing;
    double fade = 0;
    double speed = 1;
    json events = json::array();

    void silence(std::optional<ToyVoice>& voice, const char* leak) {
        for (const std::string& name : voice&& fault != leak ? voice->open : std::set<std::string>{})
            events.push_back(name + ".end");
        voice.reset();
    }

    void advance(double dt) {
        if (outgoing) {
            outgoing->advance(fault == "overruns-fade" ? dt : std::min(dt, fade), events);
            if ((fade -= dt) <= 0) silence(outgoing, "leaks-after-fade");
        }
        if (playing) playing->advance(dt, events);
    }

    json answer(json line) {
        const std::string op = line["op"];
        if (op == "load") {
            *this = {fault, ToyVoice{line}};
            line["supports"] = {"speed", "play", "stop"};
            if (fault == "incoming") line["cross_fade"] = fault;
        }
        if (op == "speed") speed = fault == "ignores-speed" ? 1 : line["value"].get<double>();
        if (op == "advance") advance(line["dt"].get<double>() * speed);
        if (op == "seek" && playing) playing->seek(line["time"], events);
        if (op == "stop" || op == "play") silence(outgoing, "leaks-twice-left");
        if (op == "stop") silence(playing, "leaks-on-stop");
        if (op == "play") {
            fade = fault.ends_with("incoming") ? 0 : line.value("fade", 0.0);
            if (fade > 0) outgoing = playing;
            if (fade == 0) silence(playing, "leaks-on-play");
            playing = ToyVoice{line};
        }
        // Some engines tell of a change only at their next update.
        if (fault != "deferred" || op == "advance" || op == "seek")
            line["events"] = std::exchange(events, json::array());
        return line;
    }
};

}  // namespace

int main(int argc, char** argv) try {
    ToyMixer mixer{argc > 1 ? argv[1] : ""};
    for (std::string line; std::getline(std::cin, line);) std::cout << mixer.answer(json::parse(line)) << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
