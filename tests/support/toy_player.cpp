// An engine's event dispatch in miniature, in floating point, with one of the faults that real engines have shipped.
// It shares no code with animstep.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace {

using nlohmann::json;

struct ToyPlayer {
    std::string fault;
    json clip;
    double position = 0;  // with laps unrolled
    bool fresh = true;

    [[nodiscard]] json between(double from, double to) const {
        const double duration = clip["duration"];
        const int laps = clip["loop"] == "loop" ? static_cast<int>(to / duration) + 1 : 1;
        const bool includes_from = fault == "closed" || (fresh && fault != "skips-zero");
        json fired = json::array();
        for (int lap = std::min(laps - 1, std::max(0, static_cast<int>(from / duration) - 1)); lap < laps; ++lap) {
            for (const json& key : clip["keys"]) {
                const double due = lap * duration + key["time"].get<double>();
                const bool passed =
                    (includes_from ? due >= from : due > from) && (fault == "open" ? due < to : due <= to);
                const bool again = std::ranges::find(fired, key["name"]) != fired.end();
                if (passed && !(fault == "one-lap" && again)) fired.push_back(key["name"]);
            }
        }
        if (fault == "newest-first") std::reverse(fired.begin(), fired.end());
        return fired;
    }

    json play(json line) {
        const double from = position;
        if (line["op"] == "load") {
            *this = {fault, line};
            if (line["loop"] == "pingpong") line["unsupported"] = "ping-pong";
        } else if (line["op"] == "seek") {
            position = line["time"];
            if (fault == "seek-fires") line["events"] = between(from, position);
            fresh = false;
        } else {
            position += line["dt"].get<double>();
            const bool stalled = fault == "drops-stalls" && position - from > 0.25;
            line["events"] = between(stalled ? position - 0.25 : from, position);
            fresh = fault == "sticky-start" && position == 0;
        }
        return line;
    }
};

}  // namespace

int main(int argc, char** argv) try {
    ToyPlayer player{argc > 1 ? argv[1] : ""};
    for (std::string line; std::getline(std::cin, line);) std::cout << player.play(json::parse(line)) << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
