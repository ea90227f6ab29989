#include "suite/cache.hpp"

#include <animstep/io/source.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/program.hpp>

namespace animstep::cli {
namespace {

constexpr std::size_t hash_length = 32;

}  // namespace

Cache::Cache(Path folder, Path suite_folder)
    : folder_(std::move(folder)), suite_folder_(std::move(suite_folder)), program_(disk()->hash(os::own_file())) {}

/// The folder is in it because the remembered paths and messages start with it.
std::string Cache::key_of(const Job& job) const {
    return hash_of(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", program_, path_text(suite_folder_), job.name,
                               job.traces->hash(), job.entry->settings, job.converter));
}

std::optional<JobResult> Cache::find(const Job& job) const {
    const Path path = folder_ / hash_of(job.name);
    if (std::error_code ignored; program_.empty() || !is_regular_file(path, ignored)) return {};
    try {
        // An entry is the hash of the key and the body together, and then the body.
        const std::string bytes = read_bytes(path);
        const std::string body = bytes.substr(std::min(bytes.size(), hash_length));
        if (!bytes.starts_with(hash_of(key_of(job) + body))) return {};
        const Document document = parse_json(body, path_text(path), true);
        JobResult result{.goldens = std::vector<std::string>{}};
        for (const auto& [file, hash] : document.root().at("read").members()) {
            if (disk()->hash(file.text()) != hash.text()) return {};
            result.read.emplace_back(file.text(), hash.text());
        }
        for (const Node& name : document.root().items("goldens")) result.goldens->push_back(name.string());
        for (const Node& name : document.root().items("clips")) result.clips.push_back(name.string());
        for (const Node& node : document.root().items("cases")) {
            CaseResult& each = result.cases.emplace_back(read_case(node));
            each.order = job.order;
            each.updated = false;
            each.cached = true;
        }
        return result;
    } catch (const Error&) {
        return {};
    }
}

void Cache::store(const Job& job, const JobResult& result) const {
    if (!result.complete || !result.goldens) return;
    Json read = Json::object();
    for (const auto& [file, hash] : result.read) read.set(path_text(file), hash);
    const std::string body = Json::object({{"read", read},
                                           {"goldens", Json::array(*result.goldens)},
                                           {"clips", Json::array(result.clips)},
                                           {"cases", Json::array(result.cases, case_json)}})
                                 .one_line();
    try {
        if (std::error_code ignored; !exists(folder_ / ".gitignore", ignored))
            write_file(folder_ / ".gitignore", "*\n");
        write_file(folder_ / hash_of(job.name), hash_of(key_of(job) + body) + body);
    } catch (const Error&) {
        return;  // a read-only checkout is only slower
    }
}

}  // namespace animstep::cli
