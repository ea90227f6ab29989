#include "suite/moves.hpp"

#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/formats/sequence_file/setup_file.hpp>
#include <animstep/sequence/references.hpp>

#include "suite/golden_names.hpp"
#include "suite/migrations/old_goldens.hpp"
#include "suite/stale.hpp"

namespace animstep::cli {
namespace {

std::optional<StoredSetup> stored_in(Source& source, const Path& folder) {
    const Path path = folder / setup_golden_name;
    try {
        if (source.has_file(path)) return parse_setup_json(source.read(path, limits::text_bytes), path_text(path));
    } catch (const Error&) {
        return StoredSetup{};  // its own job says what is wrong with it
    }
    return {};
}

/// By id, the folders of goldens whose files are no longer at the names that they were recorded under.
std::multimap<std::string, Path> left_behind(const Suite& suite, const std::set<Path>& settled) {
    const Project& project = suite.project;
    const std::vector<std::string> files =
        project.source->find(suite.goldens, "**/" + std::string(setup_golden_name), {});
    std::vector<std::vector<std::string>> ids(files.size());
    parallel_for(files.size(), [&](std::size_t i) {
        const Path folder = (suite.goldens / files[i]).parent_path();
        if (settled.contains(folder)) return;
        StoredSetup stored = stored_in(*project.source, folder).value_or(StoredSetup{});
        const Path was = project.folder / stored.of;
        const bool is_elsewhere = files[i] != path_text(Path(stored.of) / setup_golden_name);
        if (is_elsewhere || !project.source->has_file(was) || !share_an_id(stored.ids, project.ids_of(was)))
            ids[i] = std::move(stored.ids);
    });
    std::multimap<std::string, Path> folders;
    for (std::size_t i = 0; i < files.size(); ++i) {
        for (const std::string& id : ids[i]) folders.emplace(id, (suite.goldens / files[i]).parent_path());
    }
    return folders;
}

void move_files(const Suite& suite, const Path& from, const Path& to) {
    std::vector<std::string> moved;
    for (const std::string& name : suite.project.source->find(from, "*", {})) {
        write_file(to / name, read_bytes(from / name));
        moved.push_back(path_text(from / name));
    }
    prune(suite.goldens, moved);
}

}  // namespace

std::vector<GoldenMove> follow_moves(const Suite& suite, std::span<Job> jobs) {
    Source& source = *suite.project.source;
    enum class Home : std::uint8_t { settled, unsettled, empty };
    std::vector<Home> homes(jobs.size(), Home::settled);
    parallel_for(jobs.size(), [&](std::size_t i) {
        Job& job = jobs[i];
        if (!suite.project.has_engine(job.path)) return;
        job.ids = suite.project.ids_of(job.path);
        const std::optional<StoredSetup> stored = stored_in(source, job.goldens);
        job.has_old_goldens = !stored && holds_old_goldens(source, job.goldens);
        if (!stored || !share_an_id(stored->ids, job.ids))
            homes[i] = stored || job.has_old_goldens ? Home::unsettled : Home::empty;
    });

    const bool any_old = std::ranges::any_of(jobs, &Job::has_old_goldens);
    std::set<Path> taken;
    bool any_to_find = false;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        if (homes[i] == Home::empty) jobs[i].has_old_goldens = any_old;
        if (homes[i] == Home::settled) taken.insert(jobs[i].goldens);
        any_to_find = any_to_find || (homes[i] != Home::settled && !jobs[i].ids.empty());
    }
    if (!any_to_find) return {};

    const std::multimap<std::string, Path> folders = left_behind(suite, taken);
    std::vector<GoldenMove> moves;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        for (const std::string& id : jobs[i].ids) {
            for (auto [found, end] = folders.equal_range(id); found != end && homes[i] != Home::settled; ++found) {
                if (!taken.insert(found->second).second) continue;
                moves.push_back({i, std::exchange(jobs[i].goldens, found->second)});
                jobs[i].has_old_goldens = false;
                homes[i] = Home::settled;
            }
        }
    }
    // A new file that has taken the name of one that moved doesn't get its goldens.
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        if (homes[i] == Home::settled || !taken.contains(jobs[i].goldens)) continue;
        moves.push_back({i, jobs[i].goldens});
        jobs[i].goldens += "@new";
    }
    return moves;
}

void move_goldens(const Suite& suite, std::span<const GoldenMove> moves, std::span<Job> jobs) {
    // Two files may have swapped their names, so all make way first.
    const auto aside = [&](const GoldenMove& move) { return Path(move.to) += "@moving"; };
    for (const GoldenMove& move : moves) move_files(suite, jobs[move.job].goldens, aside(move));
    for (const GoldenMove& move : moves) move_files(suite, aside(move), jobs[move.job].goldens = move.to);
}

}  // namespace animstep::cli
