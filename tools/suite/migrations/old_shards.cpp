#include "suite/migrations/old_shards.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/base/verdict.hpp>
#include <nlohmann/json.hpp>

namespace animstep::cli {
namespace {

using OldJson = nlohmann::json;

/// A line started with its severity and its check, unless it was a change or had none.
void make_finding(OldJson& line, bool is_bad_input) {
    std::string text = line.value("message", "");
    line["severity"] = text.starts_with("note: ") ? "note" : text.starts_with("warning: ") ? "warning" : "error";
    std::string kind = line.value("kind", "");
    for (const std::string& start : {line.value("severity", "") + ": ", kind + ": "}) {
        if (text.starts_with(start)) text.erase(0, start.size());
    }
    if (std::ranges::count(checks::all, kind, &Check::id) == 0)
        kind = is_bad_input                     ? checks::bad_input.id
               : line.value("updatable", false) ? checks::bytes.id
                                                : checks::limit.id;
    line.update({{"check", kind}, {"message", text}});
}

void add_gaps(OldJson& owner, const Check& check) {
    owner["gaps"] = OldJson::array();
    for (const OldJson& reason : owner.value("not_checked", OldJson::array()))
        owner["gaps"].push_back({{"check", check.id}, {"severity", to_string(check.severity)}, {"message", reason}});
}

}  // namespace

std::string migrated_shard(std::string text) {
    if (contains(text, "\"may_be_empty\":")) return text;
    try {
        OldJson shard = OldJson::parse(text);
        add_gaps(shard, checks::not_judged);
        for (OldJson& each : shard.at("cases")) {
            add_gaps(each, checks::not_checked);
            each.emplace("input", each.at("name"));
            each.emplace("clips_in_input", 1);
            OldJson lines = each.at("problems");
            for (const OldJson& remark : each.value("remarks", OldJson::array())) lines.push_back(remark);
            each["problems"] = each["remarks"] = OldJson::array();
            for (OldJson& line : lines) {
                if (line.value("kind", "") == "summary") {
                    each["summary"] = line.at("message");
                    continue;
                }
                make_finding(line, each.at("status") == "error");
                each["problems"].push_back(line);
            }
        }
        return shard.dump();
    } catch (const OldJson::exception&) {
        return text;  // whose reader says what is wrong with it
    }
}

}  // namespace animstep::cli
