#include "reports/suite_json.hpp"

#include <algorithm>

#include "cli/command.hpp"
#include "reports/causes.hpp"
#include "reports/findings.hpp"
#include "reports/next_steps.hpp"

namespace animstep::cli {
namespace {

std::vector<std::string> read_strings(const Node& parent, std::string_view key) {
    std::vector<std::string> strings;
    for (const Node& item : parent.items(key)) strings.push_back(item.string());
    return strings;
}

bool is_set(const Node& parent, std::string_view key) { return parent.find(key) && parent.at(key).boolean(); }

using PartsById = std::map<std::string, std::shared_ptr<const PagePart>>;

Json player_json(const PageClip& clip) {
    return Json::object({{"name", clip.name},
                         {"packed", clip.packed},
                         {"parts", Json::array(clip.parts, [](const auto& part) { return Json(part->id); })}});
}

PageClip read_player(const Node& node, const PartsById& parts) {
    PageClip clip{node.at("name").string(), node.at("packed").string()};
    for (const Node& id : node.items("parts")) {
        const auto part = parts.find(id.string());
        if (part == parts.end()) id.fail("`page_parts` lacks this; pass the shard's JSON as it was printed");
        clip.parts.push_back(part->second);
    }
    return clip;
}

Json& add_steps(const NextSteps& steps, Json& object) {
    return object.set("show", steps.show).set("accept", steps.accept.empty() ? Json() : Json(steps.accept));
}

Json causes_json(const SuiteResult& result, const StepFinder& steps) {
    Json list = Json::array();
    for (const Trouble& trouble : troubles_of(result.cases)) {
        for (const Cause& cause : trouble.causes) {
            Json json = cause_json(cause, "cases").set("status", to_string(trouble.status));
            list.push(Json::raw(add_steps(steps.of(cause.cases()), json).one_line()));
        }
    }
    return list;
}

}  // namespace

Json case_json(const CaseResult& result) {
    Json remarks = Json::array();
    for (const Finding& finding : result.verdict.findings) {
        if (!finding.fails(result.strict)) remarks.push(finding_json(finding));
    }
    Json json = Json::object(
        {{"name", result.name},
         {"status", to_string(result.status())},
         {"file", result.file},
         {"input", result.input},
         {"order", result.order},
         {"clips_in_input", result.clips_in_input},
         {"strict", result.strict},
         {"updated", result.updated},
         {"cached", result.cached},
         {"outdated", result.outdated},
         {"problems", Json::array(result.problems(), [](const Finding* each) { return finding_json(*each); })},
         {"remarks", remarks},
         {"warnings", Json::array(result.warnings)}});
    if (!result.summary.empty()) json.set("summary", result.summary);
    if (!result.old_goldens.empty()) json.set("old_goldens", Json::array(result.old_goldens));
    if (!result.pictures.empty()) json.set("pictures", Json::array(result.pictures));
    return add_evidence(result.verdict.evidence, json);
}

CaseResult read_case(const Node& node) {
    const auto count = [&](std::string_view key) { return static_cast<std::size_t>(node.at(key).integer(0, 1 << 30)); };
    CaseResult result{.name = node.at("name").string(),
                      .file = node.at("file").string(),
                      .input = node.at("input").string(),
                      .order = count("order"),
                      .clips_in_input = count("clips_in_input"),
                      .strict = is_set(node, "strict"),
                      .verdict = {.evidence = read_evidence(node)},
                      .summary = node.find("summary") ? node.at("summary").string() : "",
                      .warnings = read_strings(node, "warnings"),
                      .updated = is_set(node, "updated"),
                      .cached = is_set(node, "cached"),
                      .outdated = is_set(node, "outdated"),
                      .old_goldens = read_strings(node, "old_goldens"),
                      .pictures = read_strings(node, "pictures")};
    for (const char* key : {"problems", "remarks"}) {
        for (const Node& each : node.items(key)) {
            Finding finding = read_finding(each);
            if (finding.check.family != CheckFamily::gap) result.verdict.findings.push_back(std::move(finding));
        }
    }
    return result;
}

Json suite_json(const SuiteResult& result, bool for_merging) {
    const StepFinder steps(result);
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
                              {"may_be_empty", result.may_be_empty}});
    if (!result.against.empty()) {
        const auto changed = std::ranges::count_if(result.cases, &CaseResult::has_change);
        json.set("against", result.against)
            .set("changed", changed)
            .set("same", changed == 0 && result.count(Status::error) == 0);
    }
    add_evidence(result.evidence, json).set("causes", causes_json(result, steps));
    PartsById parts;
    json.set("cases", Json::array(result.cases, [&](const CaseResult& each) {
                 Json one = case_json(each);
                 if (!each.passed()) add_steps(steps.of(std::array{&each}), one);
                 if (for_merging && !each.players.empty()) one.set("players", Json::array(each.players, player_json));
                 for (const PageClip& clip : each.players) {
                     for (const auto& part : clip.parts) parts[part->id] = part;
                 }
                 return Json::raw(one.one_line());
             }));
    json.set("suite_words", Json::array(result.suite_words)).set("filter_words", Json::array(result.filter_words));
    if (!for_merging) return json;
    return json.set("page_parts", Json::array(parts, [](const auto& part) {
                        return Json::object({{"id", part.first}, {"packed", part.second->packed}});
                    }));
}

SuiteResult read_suite_json(const Node& root) {
    SuiteResult result{.evidence = read_evidence(root),
                       .stale = read_strings(root, "stale"),
                       .pruned = is_set(root, "pruned"),
                       .fingerprint = root.at("fingerprint").string(),
                       .may_be_empty = is_set(root, "may_be_empty"),
                       .suite_words = read_strings(root, "suite_words"),
                       .filter_words = read_strings(root, "filter_words")};
    result.shard.count = root.at("shard").at("count").integer(1, 100'000);
    result.shard.index = root.at("shard").at("index").integer(1, result.shard.count);
    PartsById parts;
    for (const Node& node : root.items("page_parts")) {
        const std::string id = node.at("id").string();
        parts[id] = std::make_shared<PagePart>(PagePart{id, node.at("packed").string()});
    }
    for (const Node& node : root.at("cases").items()) {
        CaseResult& each = result.cases.emplace_back(read_case(node));
        for (const Node& player : node.items("players")) each.players.push_back(read_player(player, parts));
    }
    return result;
}

}  // namespace animstep::cli
