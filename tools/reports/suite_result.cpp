#include "reports/suite_result.hpp"

#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/files.hpp>
#include <limits>
#include <map>
#include <set>

#include "cli/command.hpp"
#include "reports/findings.hpp"

namespace animstep::cli {
namespace {

constexpr std::array<Named<Status>, 3> statuses{
    {{"passed", Status::passed}, {"failed", Status::failed}, {"error", Status::error}}};
constexpr std::int64_t largest = std::numeric_limits<std::int32_t>::max();

std::vector<std::string> read_strings(const Node& parent, std::string_view key) {
    std::vector<std::string> strings;
    for (const Node& item : parent.items(key)) strings.push_back(item.string());
    return strings;
}

SuiteResult read_suite_result(const std::string& file) {
    const Document document = parse_json(decode_text(read_bytes(file), file), file, true);
    const Node root = document.root();
    if (!root.is_map() || !root.find("shard")) root.fail("this is not what `animstep test --json` prints");
    SuiteResult result{.stale = read_strings(root, "stale"),
                       .pruned = root.at("pruned").boolean(),
                       .fingerprint = root.at("fingerprint").string(),
                       .strict = root.find("strict") && root.at("strict").boolean(),
                       .evidence = read_evidence(root)};
    result.shard.count = root.at("shard").at("count").integer(1, 100'000);
    result.shard.index = root.at("shard").at("index").integer(1, result.shard.count);
    for (const Node& node : root.at("cases").items()) result.cases.push_back(read_case(node));
    return result;
}

}  // namespace

std::string_view to_string(Status status) { return name_of(status, statuses); }

std::size_t SuiteResult::count(Status status) const { return std::ranges::count(cases, status, &CaseResult::status); }

int SuiteResult::exit_code() const {
    if (count(Status::error) > 0) return exit_bad_input;
    const bool has_gaps = !strays().empty() || !evidence.not_checked.empty();
    return count(Status::failed) > 0 || (strict && has_gaps) ? exit_found : exit_ok;
}

void hold_to_strict(CaseResult& result) {
    if (result.status == Status::passed && result.warned) {
        result.status = Status::failed;
        result.problems.push_back(
            {"the run is strict, and lint has a warning; mend the clip, or accept the finding under `lint`",
             result.file});
    }
    if (result.status != Status::passed || result.evidence.not_checked.empty()) return;
    result.status = Status::failed;
    result.problems.push_back({std::string(why_unproven({})), result.file});
}

Json case_json(const CaseResult& result) {
    Json json = Json::object({{"name", result.name},
                              {"status", to_string(result.status)},
                              {"file", result.file},
                              {"order", result.order},
                              {"updated", result.updated},
                              {"cached", result.cached}});
    const auto message_json = [](const Message& each) {
        return Json::object({{"message", each.text}, {"file", each.file}, {"line", each.line}});
    };
    json.set("problems", Json::array(result.problems, message_json));
    if (!result.remarks.empty())
        json.set("remarks", Json::array(result.remarks, message_json)).set("warned", result.warned);
    add_evidence(result.evidence, json);
    if (result.excess > 0) json.set("excess", static_cast<float>(result.excess));
    json.set("warnings", Json::array(result.warnings));
    if (!result.pictures.empty()) json.set("pictures", Json::array(result.pictures));
    return json;
}

CaseResult read_case(const Node& node) {
    CaseResult result{
        .name = node.at("name").string(),
        .file = node.at("file").string(),
        .order = static_cast<std::size_t>(node.at("order").integer(0, largest)),
        .status = node.at("status").as([](std::string_view name) { return choose("status", name, statuses); }),
        .updated = node.at("updated").boolean(),
        .cached = node.at("cached").boolean(),
        .warnings = read_strings(node, "warnings"),
        .pictures = read_strings(node, "pictures"),
        .evidence = read_evidence(node)};
    if (const auto excess = node.find("excess")) result.excess = try_number(excess->text()).value_or(0);
    for (const auto& [key, messages] :
         {std::pair("problems", &result.problems), std::pair("remarks", &result.remarks)}) {
        for (const Node& each : node.items(key))
            messages->push_back({each.at("message").string(), each.at("file").string(),
                                 static_cast<std::uint32_t>(each.at("line").integer(0, largest))});
    }
    result.warned = node.find("warned") && node.at("warned").boolean();
    return result;
}

Json suite_json(const SuiteResult& result) {
    Json json = Json::object({{"ok", result.exit_code() == exit_ok},
                              {"passed", result.count(Status::passed)},
                              {"failed", result.cases.size() - result.count(Status::passed)},
                              {"errors", result.count(Status::error)},
                              {"updated", std::ranges::count(result.cases, true, &CaseResult::updated)},
                              {"cached", std::ranges::count(result.cases, true, &CaseResult::cached)},
                              {"stale", Json::array(result.stale)},
                              {"pruned", result.pruned},
                              {"shard", Json::object({{"index", result.shard.index}, {"count", result.shard.count}})},
                              {"fingerprint", result.fingerprint},
                              {"strict", result.strict}});
    return json.set("not_checked", Json::array(result.evidence.not_checked))
        .set("cases",
             Json::array(result.cases, [](const CaseResult& each) { return Json::raw(case_json(each).one_line()); }));
}

SuiteResult merge_shards(std::span<const std::string> files) {
    SuiteResult whole;
    std::set<std::string> stale;
    std::set<std::string> pruned;
    std::map<std::int64_t, std::string> seen;
    std::int64_t count = 0;
    for (const std::string& file : files) {
        SuiteResult part = read_suite_result(file);
        if (!seen.empty() && (part.shard.count != count || part.fingerprint != whole.fingerprint)) {
            fail_at({file}, "this is a shard of another suite, filter or number of shards than {}", quote(files[0]));
        }
        count = part.shard.count;
        whole.fingerprint = part.fingerprint;
        whole.strict = whole.strict || part.strict;
        whole.evidence.add(part.evidence);
        if (part.pruned) pruned.insert(part.stale.begin(), part.stale.end());
        whole.pruned = whole.pruned || part.pruned;
        if (!seen.emplace(part.shard.index, file).second)
            fail_at({file}, "shard {}/{} is also in {}", part.shard.index, count, quote(seen[part.shard.index]));
        stale.insert(part.stale.begin(), part.stale.end());
        std::ranges::move(part.cases, std::back_inserter(whole.cases));
    }
    std::vector<std::string> missing;
    for (std::int64_t index = 1; index <= count && missing.size() < 20; ++index) {
        if (!seen.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
    }
    if (!missing.empty())
        fail("missing shard{} {}; pass every shard's JSON", missing.size() > 1 ? "s" : "", join(missing, ", "));
    std::ranges::stable_sort(whole.cases, {}, &CaseResult::order);
    if (whole.cases.empty()) fail("the shards hold no case between them, so nothing was tested; check their --filter");
    // What one shard removed, another may still have seen.
    if (stale != pruned) {
        std::erase_if(stale, [&](const std::string& file) { return pruned.contains(file); });
        whole.pruned = false;
    }
    whole.stale.assign(stale.begin(), stale.end());
    return whole;
}

}  // namespace animstep::cli
