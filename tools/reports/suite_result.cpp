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
#include "reports/causes.hpp"
#include "reports/findings.hpp"
#include "reports/next_steps.hpp"

namespace animstep::cli {
namespace {

bool has_only_notes(const Evidence& evidence) {
    return std::ranges::all_of(evidence.gaps, [](const Finding& gap) { return gap.severity == Severity::note; });
}

constexpr std::array<Named<Status>, 3> statuses{
    {{"passed", Status::passed}, {"failed", Status::failed}, {"error", Status::error}}};
constexpr std::int64_t largest = std::numeric_limits<std::int32_t>::max();

std::vector<std::string> read_strings(const Node& parent, std::string_view key) {
    std::vector<std::string> strings;
    for (const Node& item : parent.items(key)) strings.push_back(item.string());
    return strings;
}

Json message_json(const Message& message) {
    Json json = Json::object({{"message", message.text}, {"file", message.file}, {"line", message.line}});
    for (const auto& [key, text] : {std::pair("kind", &message.kind), std::pair("subject", &message.subject),
                                    std::pair("cause", &message.cause), std::pair("clip", &message.clip)}) {
        if (!text->empty()) json.set(key, *text);
    }
    if (message.time) json.set("time", message.time);
    if (message.until) json.set("until", message.until);
    if (message.excess > 0) json.set("excess", static_cast<float>(message.excess));
    if (message.updatable) json.set("updatable", true);
    return json;
}

std::string string_or_empty(const Node& parent, std::string_view key) {
    const auto node = parent.find(key);
    return node ? node->string() : "";
}

double read_excess(const Node& parent) {
    const auto node = parent.find("excess");
    return node ? try_number(node->text()).value_or(0) : 0;
}

Message read_message(const Node& node) {
    const auto time = [&](std::string_view key) {
        const auto value = node.find(key);
        return value ? try_decimal_time(value->text(), Time{Time::per_second}) : std::nullopt;
    };
    return {.text = node.at("message").string(),
            .file = node.at("file").string(),
            .line = static_cast<std::uint32_t>(node.at("line").integer(0, largest)),
            .kind = string_or_empty(node, "kind"),
            .subject = string_or_empty(node, "subject"),
            .cause = string_or_empty(node, "cause"),
            .clip = string_or_empty(node, "clip"),
            .time = time("time"),
            .until = time("until"),
            .excess = read_excess(node),
            .updatable = node.find("updatable") && node.at("updatable").boolean()};
}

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
            Json json = Json::object(
                {{"kind", cause.worst().kind},
                 {"status", to_string(trouble.status)},
                 {"message", cause.text},
                 {"cases", Json::array(cause.cases(), [](const CaseResult* each) { return Json(each->name); })}});
            list.push(Json::raw(add_steps(steps.of(cause.cases()), json).one_line()));
        }
    }
    return list;
}

SuiteResult read_suite_result(const std::string& file) {
    const Document document = parse_json(decode_text(read_bytes(file), file), file, true);
    const Node root = document.root();
    if (!root.is_map() || !root.find("shard")) root.fail("this is not what `animstep test --json` prints");
    SuiteResult result{.stale = read_strings(root, "stale"),
                       .pruned = root.at("pruned").boolean(),
                       .fingerprint = root.at("fingerprint").string(),
                       .strict = root.find("strict") && root.at("strict").boolean(),
                       .evidence = read_evidence(root),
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

}  // namespace

std::string_view to_string(Status status) { return name_of(status, statuses); }

std::size_t SuiteResult::count(Status status) const { return std::ranges::count(cases, status, &CaseResult::status); }

int SuiteResult::exit_code() const {
    if (count(Status::error) > 0) return exit_bad_input;
    const bool has_gaps = !strays().empty() || !has_only_notes(evidence);
    return count(Status::failed) > 0 || (strict && has_gaps) ? exit_found : exit_ok;
}

void hold_to_strict(CaseResult& result) {
    if (result.status == Status::passed && result.warned) {
        result.status = Status::failed;
        result.problems.push_back(
            {"the run is strict, and lint has a warning; mend the clip, or accept the finding under `lint`",
             result.file});
    }
    if (result.status != Status::passed || has_only_notes(result.evidence)) return;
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
    json.set("input", result.input).set("clips_in_input", result.clips_in_input);
    if (!result.old_goldens.empty()) json.set("old_goldens", Json::array(result.old_goldens));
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
        .evidence = read_evidence(node),
        .excess = read_excess(node),
        .input = string_or_empty(node, "input"),
        .old_goldens = read_strings(node, "old_goldens")};
    // The first release didn't say which file a case is of.
    if (result.input.empty()) result.input = result.name;
    if (const auto clips = node.find("clips_in_input")) result.clips_in_input = clips->integer(0, largest);
    for (const Node& each : node.items("problems")) result.problems.push_back(read_message(each));
    for (const Node& each : node.items("remarks")) result.remarks.push_back(read_message(each));
    result.warned = node.find("warned") && node.at("warned").boolean();
    return result;
}

Json suite_json(const SuiteResult& result, bool for_merging) {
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
    const StepFinder steps(result);
    json.set("not_checked", Json::array(result.evidence.not_checked())).set("causes", causes_json(result, steps));
    PartsById parts;
    json.set("cases", Json::array(result.cases, [&](const CaseResult& each) {
                 Json one = case_json(each);
                 if (each.status != Status::passed) add_steps(steps.of(std::array{&each}), one);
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
        whole.suite_words = part.suite_words;
        whole.filter_words = part.filter_words;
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
    // Only the shard with a renamed clip knows whose those goldens were.
    for (const CaseResult& each : whole.cases) {
        for (const std::string& file : each.old_goldens) {
            stale.erase(file);
            pruned.erase(file);
        }
    }
    // What one shard removed, another may still have seen.
    if (stale != pruned) {
        std::erase_if(stale, [&](const std::string& file) { return pruned.contains(file); });
        whole.pruned = false;
    }
    whole.stale.assign(stale.begin(), stale.end());
    return whole;
}

}  // namespace animstep::cli
