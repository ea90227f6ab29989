#include "suite/stale.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/system/files.hpp>

#include "cli/outputs.hpp"

namespace animstep::cli {

std::vector<std::string> find_stale(const Path& goldens, const OwnedGoldens& owned) {
    std::vector<std::string> stale;
    std::error_code ignored;
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(goldens, error), end; entry != end;
         entry.increment(error)) {
        if (entry->is_symlink(ignored) || !entry->is_regular_file(ignored)) continue;
        const Path& path = entry->path();
        if (const auto owner = owned.find(path.parent_path()); owner != owned.end()) {
            const auto& names = owner->second;
            if (!names || std::ranges::count(*names, path.filename().string()) > 0) continue;
        }
        if (is_temporary_file(path) ||
            ((extension_of(path) == ".json" || extension_of(path) == ".png") && is_golden(path)))
            stale.push_back(path_text(path));
    }
    if (error && error != std::errc::no_such_file_or_directory)
        fail_at({path_text(goldens)}, "can't look through all the goldens: {}; make each folder readable",
                error.message());
    std::ranges::sort(stale);
    return stale;
}

void prune(const Path& goldens, std::span<const std::string> stale) {
    for (const std::string& file : stale) {
        std::error_code error;
        std::filesystem::remove(file, error);
        if (error) fail_at({file}, "can't remove the stale golden: {}", error.message());
        // Removing a folder fails unless it is empty.
        Path folder = Path(file).parent_path();
        while (!folder.empty() && !equivalent(folder, goldens, error) && !error && remove(folder, error))
            folder = folder.parent_path();
    }
}

}  // namespace animstep::cli
