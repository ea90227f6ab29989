// The Source of the machine's own files.
#include <xxhash.h>

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/source.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

namespace animstep {
namespace {

bool matches_name(std::string_view pattern, std::string_view name) {
    const auto folded = [](std::string_view text) {
        const std::size_t dot = std::min(text.rfind('.'), text.size());
        return std::string(text.substr(0, dot)) + lower(text.substr(dot));
    };
    return matches_pattern(pattern, name) || matches_pattern(folded(pattern), folded(name));
}

bool is_passed_over(std::string_view part, std::string_view name) {
    return (name.starts_with('.') && !part.starts_with('.')) || name == "node_modules";
}

bool matches_parts(const Path& folder, std::span<const std::string_view> parts, const FolderRules& rules,
                   std::span<const std::string_view> names) {
    if (parts.empty() || names.empty()) return parts.empty() && names.empty();
    const std::string_view part = parts[0];
    const Path next = folder / names[0];
    if (part.find_first_of("*?") == std::string_view::npos)
        return part == names[0] && matches_parts(next, parts.subspan(1), rules, names.subspan(1));
    if (part == "**" && parts.size() > 1 && matches_parts(folder, parts.subspan(1), rules, names)) return true;
    if (is_passed_over(part, names[0]) || (names.size() > 1 && rules.skips && rules.skips(next))) return false;
    if (part != "**")
        return matches_name(part, names[0]) && matches_parts(next, parts.subspan(1), rules, names.subspan(1));
    return names.size() == 1 ? parts.size() == 1 : matches_parts(next, parts, rules, names.subspan(1));
}

struct Search {
    Path folder;
    FolderRules rules;
    std::vector<std::string> found;

    /// What isn't there matches nothing, but what can't be looked at might have.
    void heed(const std::error_code& error, const Path& path) const {
        if (!error || error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) return;
        const std::string message =
            fmt::format("can't look in the folder: {}; fix that, or narrow the pattern", error.message());
        if (rules.unreadable == nullptr) throw Error({path_text(path.lexically_normal())}, message);
        warn(*rules.unreadable, {path_text(path.lexically_normal())}, "{}", message);
    }

    /// A link to a folder that the search is already inside would lead round and round.
    /// On Windows a link looks like a folder, and is known only by being one of those.
    [[nodiscard]] bool leads_back(const std::filesystem::directory_entry& entry, Path relative) const {
        std::error_code ignored;
        if (os::sees_links() && !entry.is_symlink(ignored)) return false;
        const Path target = entry.is_symlink(ignored) ? canonical(entry.path(), ignored) : Path();
        for (;; relative = relative.parent_path()) {
            const Path inside = root() / relative;
            const Path way_down = target.empty() ? Path() : canonical(inside, ignored).lexically_relative(target);
            if ((!way_down.empty() && *way_down.begin() != "..") || equivalent(entry.path(), inside, ignored))
                return true;
            if (!relative.has_relative_path()) return false;
        }
    }

    [[nodiscard]] Path root() const { return folder.empty() ? "." : folder; }

    void descend(const Path& relative, std::span<const std::string_view> parts) {
        std::error_code error;
        std::error_code ignored;
        const Path here = root() / relative;
        if (parts.empty()) {
            // A broken link counts, so that it is reported and not passed over.
            if (exists(symlink_status(here, error)) && !is_directory(here, ignored))
                found.push_back(relative.lexically_normal().generic_string());
            return heed(error, here.parent_path());
        }
        const std::string_view part = parts[0];
        if (part.find_first_of("*?") == std::string_view::npos) {
            // Otherwise a case's name would depend on the system, or one file could be two cases.
            if (relative.has_root_path() || !os::is_in_wrong_case(here / part))
                descend(relative / part, parts.subspan(1));
            return;
        }
        if (part == "**" && parts.size() > 1) descend(relative, parts.subspan(1));
        // A project has tens of thousands of files, so the last step takes no further look at each.
        std::string start = relative.lexically_normal().generic_string();
        start = start.empty() || start == "." ? "" : start.ends_with('/') ? start : start + "/";
        for (const auto& entry : std::filesystem::directory_iterator(here, error)) {
            const std::string name = entry.path().filename().string();
            const bool is_folder = entry.is_directory(ignored);
            if (is_passed_over(part, name) || (is_folder && rules.skips && rules.skips(entry.path()))) continue;
            if (part != "**" && !matches_name(part, name)) continue;
            if (!is_folder && parts.size() == 1) found.push_back(start + name);
            if (is_folder && part != "**") descend(relative / name, parts.subspan(1));
            if (is_folder && part == "**" && !leads_back(entry, relative)) descend(relative / name, parts);
        }
        heed(error, here);
    }
};

class Disk final : public Source {
public:
    std::string read(const Path& path, std::size_t limit) override { return read_bytes(path, limit); }

    bool has_file(const Path& path) override {
        std::error_code ignored;
        return is_regular_file(path, ignored);
    }

    bool has_folder(const Path& path) override {
        std::error_code ignored;
        return is_directory(path.empty() ? "." : path, ignored);
    }

    std::vector<std::string> find(const Path& folder, const std::string& pattern, const FolderRules& rules) override {
        Search search{folder, rules};
        const Path root = Path(pattern).root_path();  // a slash, with a drive's letter on Windows
        std::vector<std::string_view> parts = split(std::string_view(pattern).substr(root.native().size()), '/');
        std::erase(parts, "");
        search.descend(root, parts);
        sort_uniquely(search.found);
        return std::move(search.found);
    }

    /// As `hash_of` gives, but a piece at a time, since a trace may be larger than memory.
    std::string hash(const Path& path) override {
        const OpenFile file(has_file(path) ? os::open_file(path, os::Access::read) : nullptr);
        if (!file) return {};
        std::ignore = std::setvbuf(file.get(), nullptr, _IONBF, 0);
        const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(), XXH3_freeState);
        XXH3_128bits_reset(state.get());
        std::array<char, 1 << 16> buffer;
        while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get()))
            XXH3_128bits_update(state.get(), buffer.data(), count);
        const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
        return std::ferror(file.get()) != 0 ? "" : fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
    }

    Path identity(const Path& path) override { return real_path(path); }
};

}  // namespace

bool is_found_by(const Path& folder, const std::string& pattern, const FolderRules& rules, const std::string& name) {
    const std::string plain = Path(pattern).lexically_normal().generic_string();
    return matches_parts(folder.empty() ? "." : folder, split(plain, '/'), rules, split(name, '/'));
}

const std::shared_ptr<Source>& disk() {
    static const std::shared_ptr<Source> source = std::make_shared<Disk>();
    return source;
}

}  // namespace animstep
