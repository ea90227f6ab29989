#include "reports/stress_report.hpp"

#include <algorithm>
#include <animstep/formats/moves/moves_file.hpp>

#include "reports/findings.hpp"

namespace animstep::cli {
namespace {

/// Equal neighbours once, with their number, and of those only the last few.
std::string last_few(const std::vector<std::string>& items, std::string_view one) {
    constexpr std::size_t most = 8;
    std::vector<std::string> parts;
    std::size_t end = items.size();
    while (end > 0 && parts.size() < most) {
        std::size_t first = end - 1;
        while (first > 0 && items[first - 1] == items[end - 1]) --first;
        parts.push_back(end - first > 1 ? fmt::format("{} x {}", items[first], end - first) : items[first]);
        end = first;
    }
    if (end > 0) parts.push_back(counted(end, fmt::format("earlier {}", one)));
    std::ranges::reverse(parts);
    return join(parts, ", ");
}

}  // namespace

std::string moves_text(const Script& script) {
    std::vector<std::string> items(script.moves.size());
    std::ranges::transform(script.moves, items.begin(), [](const Move& move) { return describe(move); });
    return last_few(items, "move");
}

std::string frames_text(std::span<const Time> deltas) {
    std::vector<std::string> items(deltas.size());
    std::ranges::transform(deltas, items.begin(), [](Time delta) { return "dt " + to_string(delta); });
    return last_few(items, "frame");
}

Json failure_json(const Failure& failure) {
    return finding_json(failure.finding).set("moves", Json::array(failure.script.moves, [&](const Move& move) {
                                                 return move_json(failure.script, move, false);
                                             }));
}

std::vector<std::string> move_names_in(const std::set<Move::Op>& supports, bool listed) {
    std::vector<std::string> names;
    for (const auto& [name, op] : move_names) {
        if (needs_support(op) && supports.contains(op) == listed) names.emplace_back(name);
    }
    return names;
}

}  // namespace animstep::cli
