#include <algorithm>
#include <animstep/game/simpler.hpp>
#include <set>
#include <tuple>

namespace animstep {

namespace {

using Deltas = std::vector<Time>;

auto intricacy(const Deltas& deltas) {
    const std::set<Time> lengths(deltas.begin(), deltas.end());
    std::size_t digits = 0;
    for (const Time length : lengths) digits += to_string(length).size();
    return std::tuple(deltas.size(), lengths.size(), digits);
}

/// Without one part, for parts from a half down to a single frame; and with the part as one frame.
void add_cuts(const Deltas& deltas, std::set<Deltas>& out) {
    const std::ptrdiff_t size = std::ssize(deltas);
    for (std::ptrdiff_t parts = 2; parts <= 16; parts *= 2) {
        for (std::ptrdiff_t part = 0; part < parts; ++part) {
            const std::ptrdiff_t first = size * part / parts;
            const std::ptrdiff_t end = size * (part + 1) / parts;
            Deltas rest = deltas;
            rest.erase(rest.begin() + first, rest.begin() + end);
            out.insert(rest);
            Time sum;
            for (std::ptrdiff_t i = first; i < end; ++i) sum += deltas[i];
            rest.insert(rest.begin() + first, sum);
            out.insert(std::move(rest));
        }
    }
}

Time rounded_to(Time time, Time unit) { return unit * floor_div(time + unit / 2, unit); }

void add_rounder(const Deltas& deltas, std::set<Deltas>& out) {
    const std::set<Time> lengths(deltas.begin(), deltas.end());
    for (Time unit = milliseconds(100); unit >= nanoseconds(1000); unit = unit / 10) {
        Deltas all = deltas;
        for (Time& delta : all) delta = rounded_to(delta, unit);
        out.insert(std::move(all));
        for (const Time length : lengths.size() <= 8 ? lengths : std::set<Time>{}) {
            Deltas one = deltas;
            std::ranges::replace(one, length, rounded_to(length, unit));
            out.insert(std::move(one));
        }
    }
}

/// A slow drift shows in fewer frames if they are longer, and most faults show on a few equal ones.
void add_steady(const Deltas& deltas, Rate hz, std::set<Deltas>& out) {
    std::set<Time> lengths{deltas.back()};
    for (const std::int64_t tenths : {4, 6, 9, 13, 15, 19, 25, 29, 39, 69, 139})
        lengths.insert(frame_time(hz, tenths) / 10);
    for (const Time length : lengths) {
        for (const std::size_t count :
             {std::size_t{1}, std::size_t{2}, std::size_t{4}, std::size_t{6}, deltas.size() / 2, deltas.size()})
            out.emplace(count, length);
    }
}

}  // namespace

bool are_simpler(const Deltas& these, const Deltas& those) { return intricacy(these) < intricacy(those); }

std::vector<Deltas> simpler_frames(const Deltas& deltas, Rate hz) {
    std::set<Deltas> found;
    add_cuts(deltas, found);
    add_rounder(deltas, found);
    add_steady(deltas, hz, found);
    std::erase_if(found, [&](const Deltas& each) { return each.empty() || !are_simpler(each, deltas); });
    found.insert(deltas);
    return {found.begin(), found.end()};
}

}  // namespace animstep
