#include "suite/cache.hpp"

#include <algorithm>
#include <animstep/system/files.hpp>
#include <animstep/system/program.hpp>

#include "reports/suite_json.hpp"

namespace animstep::cli {
namespace {

constexpr std::size_t hash_length = 32;

JobResult read_entry(const Node& root) {
    JobResult result{.listed = {}};
    for (const Node& node : root.items("read"))
        result.read.files[node.at("file").text()] = {node.at("exists").boolean(), node.at("hash").string()};
    for (const Node& node : root.items("asked"))
        result.read.answers[{node.at("of").text(), node.at("question").string()}] = node.at("hash").string();
    for (const Node& node : root.items("listed")) {
        result.listed.push_back({node.at("name").string(), node.at("clip").string(), node.at("has_events").boolean()});
        for (const Node& line : node.items("machine_rules"))
            result.listed.back().machine_rules.push_back(static_cast<std::uint32_t>(line.integer(0, UINT32_MAX)));
    }
    for (const Node& node : root.items("cases")) result.cases.push_back(read_case(node));
    if (root.at("goldens").is_null()) return result;
    std::vector<std::string>& goldens = result.goldens.emplace();
    for (const Node& name : root.items("goldens")) goldens.push_back(name.string());
    return result;
}

Json entry_json(const JobResult& result) {
    const auto read_json = [](const auto& each) {
        return Json::object(
            {{"file", path_text(each.first)}, {"exists", each.second.exists}, {"hash", each.second.hash}});
    };
    const auto answer_json = [](const auto& each) {
        return Json::object(
            {{"of", path_text(each.first.first)}, {"question", each.first.second}, {"hash", each.second}});
    };
    const auto listing_json = [](const Listing& each) {
        return Json::object({{"name", each.name},
                             {"clip", each.clip},
                             {"has_events", each.has_events},
                             {"machine_rules", Json::array(each.machine_rules)}});
    };
    return Json::object({{"read", Json::array(result.read.files, read_json)},
                         {"asked", Json::array(result.read.answers, answer_json)},
                         {"listed", Json::array(result.listed, listing_json)},
                         {"goldens", result.goldens ? Json::array(*result.goldens) : Json()},
                         {"cases", Json::array(result.cases, case_json)}});
}

}  // namespace

Cache::Cache(const Path& folder, const Project& project)
    : folder_(folder.filename() == cache_folder_name ? folder : folder / cache_folder_name),
      project_(&project),
      program_(disk()->hash(os::own_file())) {}

/// The folder is in it because the remembered paths and messages start with it.
std::string Cache::key_of(const Job& job) const {
    return hash_of(fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", program_, path_text(project_->folder), job.name,
                               path_text(job.goldens), job.traces->hash(), job.entry->as_written, job.rests_on,
                               job.has_old_goldens));
}

std::optional<JobResult> Cache::find(const Job& job, const JobOptions& options) const {
    const Path path = folder_ / hash_of(job.name);
    if (!job.may_be_cached || program_.empty() || !disk()->has_file(path)) return {};
    try {
        // An entry is the hash of the key and the body together, and then the body.
        const std::string bytes = read_bytes(path);
        const std::string body = bytes.substr(std::min(bytes.size(), hash_length));
        if (!bytes.starts_with(hash_of(key_of(job) + body))) return {};
        JobResult result = read_entry(parse_json(body, path_text(path), true).root());
        for (CaseResult& each : result.cases) {
            each.order = job.order;
            each.strict = options.strict || job.entry->strict;
            each.updated = false;
            each.cached = true;
            if (!each.passed() || (options.updates() && each.outdated) || (options.pictures && each.has_warning()))
                return {};
        }
        return project_->is_unchanged(result.read) ? std::optional(std::move(result)) : std::nullopt;
    } catch (const Error&) {
        return {};
    }
}

void Cache::store(const Job& job, const JobResult& result) const {
    if (!job.may_be_cached || !result.loaded() || result.cases.size() != result.listed.size() ||
        !std::ranges::all_of(result.cases, &CaseResult::passed))
        return;
    const std::string body = entry_json(result).one_line();
    try {
        if (!disk()->has_file(folder_ / ".gitignore")) write_file(folder_ / ".gitignore", "*\n");
        write_file(folder_ / hash_of(job.name), hash_of(key_of(job) + body) + body);
    } catch (const Error&) {
        return;  // a read-only checkout is only slower
    }
}

}  // namespace animstep::cli
