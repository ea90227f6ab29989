#include <fmt/format.h>

#include <algorithm>
#include <animstep/sequence/setup.hpp>
#include <cmath>

namespace animstep {

std::string setup_number(double value) { return std::abs(value) < 1e-6 ? "0" : fmt::format("{:.6g}", value); }

void tidy(Setup& setup) {
    std::set<std::string> taken;
    std::map<std::string, int> uses;
    for (SetupItem& item : setup.items) {
        const std::string name = item.name;
        const std::string label = item.label();
        while (!taken.insert(item.label()).second) item.name = fmt::format("{} #{}", name, ++uses[label] + 1);
    }
    std::ranges::sort(setup.items, {}, &SetupItem::label);
}

}  // namespace animstep
