#include "reports/page_rows.hpp"

namespace animstep::cli {

Json rows_json(std::span<const TrackRow> rows, Packer& packer) {
    constexpr std::size_t most_unchanged = 40;
    const auto line_json = [&](const RowLine& line) {
        std::vector<float> times;
        for (const Time time : line.times) times.push_back(static_cast<float>(time.seconds()));
        return times.empty() ? Json()
                             : Json::object({{"times", packer.add(times)},
                                             {"values", packer.add(line.values)},
                                             {"texts", Json::array(line.texts)},
                                             {"end", line.end}});
    };
    const auto difference_json = [](const RowDifference& each) {
        return Json::object(
            {{"from", each.from}, {"until", each.until}, {"worst", each.worst}, {"was", each.was}, {"now", each.now}});
    };
    const std::size_t changed = std::ranges::count(rows, true, &TrackRow::is_changed);
    const std::span<const TrackRow> kept = rows.first(std::min(rows.size(), changed + most_unchanged));
    const Json list = Json::array(kept, [&](const TrackRow& row) {
        return Json::object(
            {{"name", row.name},
             {"subject", row.subject},
             {"kind", std::array{"curve", "switch", "sprite", "text"}[static_cast<std::size_t>(row.kind)]},
             {"changed", row.is_changed},
             {"isOfJoint", row.is_of_joint},
             {"before", row.is_changed ? line_json(row.lines[0]) : Json()},
             {"after", line_json(row.lines[1])},
             {"differences", Json::array(row.differences, difference_json)}});
    });
    return Json::object({{"rows", list}, {"leftOut", rows.size() - kept.size()}});
}

}  // namespace animstep::cli
