#include "reports/suite_result.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/files.hpp>
#include <limits>
#include <map>
#include <set>

#include "cli/command.hpp"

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
                       .fingerprint = root.at("fingerprint").string()};
    result.shard.count = root.at("shard").at("count").integer(1, 100'000);
    result.shard.index = root.at("shard").at("index").integer(1, result.shard.count);
    for (const Node& node : root.at("cases").items()) result.cases.push_back(read_case(node));
    return result;
}

}  // namespace

std::string_view to_string(Status status) { return name_of(status, statuses); }

std::size_t SuiteResult::count(Status status) const { return std::ranges::count(cases, status, &CaseResult::status); }

int SuiteResult::exit_code() const {
    return count(Status::error) > 0 ? exit_bad_input : count(Status::failed) > 0 ? exit_found : exit_ok;
}

Json case_json(const CaseResult& result) {
    Json json = Json::object({{"name", result.name},
                              {"status", to_string(result.status)},
                              {"file", result.file},
                              {"order", result.order},
                              {"updated", result.updated},
                              {"cached", result.cached}});
    json.set("problems", Json::array(result.problems, [](const Message& each) {
                 return Json::object({{"message", each.text}, {"file", each.file}, {"line", each.line}});
             }));
    if (!result.warnings.empty()) json.set("warnings", Json::array(result.warnings));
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
        .pictures = read_strings(node, "pictures")};
    for (const Node& each : node.items("problems")) {
        result.problems.push_back({each.at("message").string(), each.at("file").string(),
                                   static_cast<std::uint32_t>(each.at("line").integer(0, largest))});
    }
    return result;
}

Json suite_json(const SuiteResult& result) {
    return Json::object({{"passed", result.count(Status::passed)},
                         {"failed", result.cases.size() - result.count(Status::passed)},
                         {"errors", result.count(Status::error)},
                         {"updated", std::ranges::count(result.cases, true, &CaseResult::updated)},
                         {"cached", std::ranges::count(result.cases, true, &CaseResult::cached)},
                         {"stale", Json::array(result.stale)},
                         {"pruned", result.pruned},
                         {"shard", Json::object({{"index", result.shard.index}, {"count", result.shard.count}})},
                         {"fingerprint", result.fingerprint}})
        .set("cases",
             Json::array(result.cases, [](const CaseResult& each) { return Json::raw(case_json(each).one_line()); }));
}

SuiteResult merge_shards(std::span<const std::string> files) {
    SuiteResult whole;
    std::set<std::string> stale;
    std::map<std::int64_t, std::string> seen;
    std::int64_t count = 0;
    for (const std::string& file : files) {
        SuiteResult part = read_suite_result(file);
        if (!seen.empty() && (part.shard.count != count || part.fingerprint != whole.fingerprint)) {
            fail_at({file}, "this is a shard of another suite, filter or number of shards than {}", quote(files[0]));
        }
        count = part.shard.count;
        whole.fingerprint = part.fingerprint;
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
    whole.stale.assign(stale.begin(), stale.end());
    return whole;
}

}  // namespace animstep::cli
