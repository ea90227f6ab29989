#include "suite/glob.hpp"

#include <animstep/base/text.hpp>
#include <set>

namespace animstep::cli {
namespace {

struct Search {
    Path folder;
    Path skipped;
    std::set<std::string> found;

    void descend(const Path& relative, std::span<const std::string_view> parts) {
        std::error_code ignored;
        const Path here = (folder.empty() ? "." : folder) / relative;
        if (parts.empty()) {
            // A broken link counts, so that it is reported and not passed over.
            if (!is_directory(here, ignored) && exists(symlink_status(here, ignored)))
                found.insert(relative.lexically_normal().generic_string());
            return;
        }
        const std::string_view part = parts[0];
        if (part.find_first_of("*?") == std::string_view::npos) return descend(relative / part, parts.subspan(1));
        if (part == "**")
            descend(relative, parts.size() == 1 ? std::span<const std::string_view>(everything) : parts.subspan(1));
        for (const auto& entry : std::filesystem::directory_iterator(here, ignored)) {
            const std::string name = entry.path().filename().string();
            const bool is_folder = entry.is_directory(ignored);
            if ((name.starts_with('.') && !part.starts_with('.')) || name == "node_modules") continue;
            if (is_folder && equivalent(entry.path(), skipped, ignored)) continue;
            if (part != "**" && matches_pattern(part, name)) descend(relative / name, parts.subspan(1));
            if (part == "**" && is_folder && !entry.is_symlink(ignored)) descend(relative / name, parts);
        }
    }

    static constexpr std::array<std::string_view, 1> everything{"*"};
};

}  // namespace

std::vector<std::string> find_files(const Path& folder, const std::string& pattern, const Path& skipped) {
    Search search{folder, skipped};
    std::vector<std::string_view> parts = split(pattern, '/');
    std::erase(parts, "");
    search.descend(pattern.starts_with('/') ? "/" : "", parts);
    return {search.found.begin(), search.found.end()};
}

}  // namespace animstep::cli
