// A game loop in miniature: `toy-game ARITHMETIC CAP [FAULT] [HZ]`. It shares only the adapter header with animstep.

#include <algorithm>
#include <animstep/timestep/game_adapter.hpp>
#include <cstdlib>
#include <deque>
#include <numeric>
#include <utility>

namespace {

std::string cap;
std::string fault;
double hz = 60;
int starts = 0;

/// `Number` counts in units of which a second has `PerSecond`.
template <class Number, std::int64_t PerSecond>
struct ToyGame {
    Number bank = 0;
    double before = 0;
    double position = fault == "no-reset" ? starts++ : 0;
    double timer = 0;
    double alpha = 0;
    std::deque<double> recent = std::deque<double>(4, 1 / hz);

    static Number units(double seconds) {
        return static_cast<Number>(std::is_integral_v<Number> ? std::round(seconds * PerSecond) : seconds);
    }

    double measured(double dt) {
        if (cap == "smoothed" || cap == "delta") dt = std::min(dt, cap == "delta" ? 0.25 : 0.1);
        if (cap == "snapped" && std::abs(dt - 1 / hz) < 0.0002) dt = 1 / hz;
        if (fault == "whole-ms") dt = std::floor(dt * 1000) / 1000;
        recent.push_back(dt);
        recent.pop_front();
        return cap == "smoothed" ? std::accumulate(recent.begin(), recent.end(), 0.0) / 4 : dt;
    }

    animstep::GameAnswer frame(double dt) {
        const Number step = units(fault == "short-step" ? 0.016 : 1 / hz);
        const std::int64_t most = cap == "snapped" ? 8 : std::atoi(cap.c_str());
        bank += units(measured(dt));
        if (cap == "bank") bank = std::min<Number>(bank, step * 5);
        if (fault == "prior-per-frame" && bank >= step) before = position;
        std::int64_t steps = 0;
        for (; bank >= step && (most == 0 || steps < most); bank -= step) {
            if (fault != "prior-per-frame") before = position;
            position += 3 * (fault == "uses-dt" ? dt : 1 / hz);
            if (fault == "input-once" && steps == 0) position += 0.001;
            if (fault == "rare" && dt > 0.9 && dt < 2) position += 1;
            ++steps;
        }
        if (fault == "frame-timer") timer += dt;
        if (fault == "drops-rest" && steps > 0) bank = 0;
        if (fault != "backlog" && bank >= step) bank = static_cast<Number>(std::fmod(bank, step));

        const double stale = std::exchange(alpha, static_cast<double>(bank) / static_cast<double>(step));
        const double told = fault == "alpha-seconds" ? alpha / hz
                            : fault == "alpha-early" ? alpha + static_cast<double>(steps)
                            : fault == "alpha-stale" ? stale
                                                     : alpha;
        const double blend = fault == "no-blend"  ? 1
                             : fault == "swapped" ? 1 - alpha
                             : fault == "ahead"   ? 1 + alpha
                                                  : alpha;
        return {steps,
                fault == "backlog" ? std::min(told, 1.0) : told,
                {position, timer},
                {before + (position - before) * blend}};
    }
};

template <class Game>
int serve() {
    return animstep::serve_game<Game>(hz, [](Game& game, double dt) { return game.frame(dt); });
}

}  // namespace

int main(int argc, char** argv) {
    const std::string arithmetic = argc > 1 ? argv[1] : "double";
    cap = argc > 2 ? argv[2] : "5";
    fault = argc > 3 ? argv[3] : "";
    hz = argc > 4 ? std::atof(argv[4]) : hz;
    if (arithmetic == "float") return serve<ToyGame<float, 1>>();
    if (arithmetic == "us") return serve<ToyGame<std::int64_t, 1'000'000>>();
    return arithmetic == "ns" ? serve<ToyGame<std::int64_t, 1'000'000'000>>() : serve<ToyGame<double, 1>>();
}
