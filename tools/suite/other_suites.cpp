#include "suite/other_suites.hpp"

#include <animstep/base/text.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/source.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

#include "suite/plan.hpp"

namespace animstep::cli {

namespace {

constexpr std::size_t largest_suite = std::size_t{4} << 20;

Path full_path(const Path& path) {
    const Path full = real_path(path);
    return full.has_filename() ? full : full.parent_path();
}

Path signatures_of(const Suite& suite) { return suite.goldens / ".suites"; }

/// Relative to the folder of goldens.
std::set<std::string> signed_suites(const Suite& suite) {
    const std::string text = exists(signatures_of(suite))
                                 ? decode_text(read_bytes(signatures_of(suite)), path_text(signatures_of(suite)))
                                 : "";
    std::set<std::string> names;
    for (const std::string_view line : split(text, '\n')) {
        if (!line.empty()) names.emplace(line);
    }
    return names;
}

/// Those that signed, and since an earlier release signed nothing, the files beside the goldens, beside this suite, and
/// in the folders next to each.
std::set<Path> possible_suites(const Suite& suite) {
    const Path goldens = full_path(suite.goldens);
    std::set<Path> files;
    for (const std::string& name : signed_suites(suite)) files.insert(full_path(goldens / name));
    for (const Path& folder : {goldens.parent_path(), full_path(suite.project.folder)}) {
        Diagnostics unreadable;
        const Project project{disk(), folder, {goldens}, &unreadable};
        for (const char* pattern : {"*.y*ml", "*.json", "*/*.y*ml"}) {
            for (const std::string& name : project.files(pattern)) files.insert(full_path(folder / name));
        }
    }
    files.erase(full_path(suite.file));
    return files;
}

std::optional<Suite> sharing_suite(const Path& file, const Suite& ours) {
    try {
        std::string text = decode_text(read_bytes(file, largest_suite), path_text(file));
        if (!contains(text, "inputs")) return {};
        Suite other = parse_suite(std::move(text), file);
        const Path way_down = full_path(other.goldens).lexically_relative(full_path(ours.goldens));
        return !way_down.empty() && *way_down.begin() != ".." ? std::optional(std::move(other)) : std::nullopt;
    } catch (const Error&) {
        return {};  // most such files are no suite
    }
}

void spare_goldens_of(const Suite& other, std::vector<std::string>& stale) {
    std::map<Path, std::vector<std::string>> by_folder;
    for (const std::string& file : stale) by_folder[full_path(file).parent_path()].push_back(file);
    std::set<std::string> spared;
    for (const std::string& file : by_folder[full_path(other.own_goldens())]) spared.insert(file);
    for (const Job& job : plan_suite(other).jobs) {
        const auto files = by_folder.find(full_path(job.goldens));
        if (files == by_folder.end()) continue;
        // Another suite's converter is not ours to run, so all that its file might own is kept.
        const auto names =
            job.entry->convert.empty() ? run_job(other, job, {.names_only = true}).goldens : std::nullopt;
        for (const std::string& file : files->second) {
            if (!names || std::ranges::count(*names, Path(file).filename().string()) > 0) spared.insert(file);
        }
    }
    std::erase_if(stale, [&](const std::string& file) { return spared.contains(file); });
}

}  // namespace

void sign_goldens(const Suite& suite) {
    const Path goldens = full_path(suite.goldens);
    if (goldens.parent_path() == full_path(suite.project.folder) || !is_directory(goldens)) return;
    std::set<std::string> names = signed_suites(suite);
    if (names.insert(full_path(suite.file).lexically_relative(goldens).generic_string()).second)
        write_file(signatures_of(suite), join(std::vector(names.begin(), names.end()), "\n") + "\n");
}

void spare_other_suites(const Suite& suite, std::vector<std::string>& stale) {
    for (const Path& file : stale.empty() ? std::set<Path>{} : possible_suites(suite)) {
        if (const auto other = sharing_suite(file, suite)) spare_goldens_of(*other, stale);
    }
}

}  // namespace animstep::cli
