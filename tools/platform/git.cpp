#include "platform/git.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/source.hpp>
#include <animstep/system/command_line.hpp>
#include <animstep/system/files.hpp>
#include <set>

#include "platform/process.hpp"

namespace animstep::cli {
namespace {

constexpr std::string_view submodule_mode = "160000";
constexpr std::string_view link_mode = "120000";

std::string git(const Path& folder, std::vector<std::string> words, std::string input = {}) {
    constexpr Time patience = milliseconds(3'600'000);  // it may fetch
    words.insert(words.begin(), {"git", "--no-optional-locks"});
    return run_process({std::move(words), "the program", patience, std::move(input), folder, limits::file_bytes}).out;
}

/// Empty if git fails.
std::string git_answer(const Path& folder, std::vector<std::string> words) {
    try {
        return std::string(trim(git(folder, std::move(words))));
    } catch (const Error&) {
        return {};
    }
}

std::vector<std::string> git_rows(const Path& folder, std::vector<std::string> words) {
    const std::string text = git(folder, std::move(words));
    std::vector<std::string> rows;
    for (const std::string_view row : split(text, '\0')) {
        if (!row.empty()) rows.emplace_back(row);
    }
    return rows;
}

std::string commit_named(const Path& folder, const std::string& revision) {
    return git_answer(folder, {"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
}

bool is_shallow(const Path& top) { return git_answer(top, {"rev-parse", "--is-shallow-repository"}) == "true"; }

[[noreturn]] void refuse_revision(const Path& top, const std::string& revision) {
    const std::string list = git_answer(top, {"for-each-ref", "--format=%(refname:short)"});
    const std::vector<std::string_view> names = split(list, '\n');
    if (std::ranges::count(names, "origin/" + revision) > 0)
        fail("git has no revision {}; did you mean {}?", quote(revision), quote("origin/" + revision));
    const std::string branch = revision.substr(revision.starts_with("origin/") ? 7 : 0);
    const bool is_name = !branch.empty() && branch[0] != '-' && branch.find_first_of("~^: ") == std::string::npos;
    const std::string fetch = fmt::format(
        "git fetch {}origin{}", is_shallow(top) ? "--unshallow " : "",
        is_name ? " " + os::pasted_word(printable(fmt::format("{0}:refs/remotes/origin/{0}", branch))) : "");
    fail("git has no revision {}{}\nIf it is only on the remote, run `{}`{}.", quote(revision),
         suggestion(revision, names), fetch, is_name ? ", and name " + quote("origin/" + branch) : "");
}

std::string merge_base(const Path& top, const std::string& revision) {
    if (commit_named(top, "HEAD").empty()) fail("the repository has no commit yet to compare with; commit first");
    const std::string commit = commit_named(top, revision);
    if (commit.empty()) refuse_revision(top, revision);
    std::string base = git_answer(top, {"merge-base", commit, "HEAD"});
    if (!base.empty()) return base;
    if (is_shallow(top))
        fail(
            "this clone is too shallow to tell where the branch left {}; run `git fetch --unshallow`, or check out "
            "with a depth of 0",
            quote(revision));
    fail("the branch has no commit in common with {}; name the revision that it started from", quote(revision));
}

struct TreeRow {
    std::string mode;
    std::string object;
};

/// `ls-tree` gives "MODE TYPE OBJECT\tPATH", and `ls-files -st` "S MODE OBJECT STAGE\tPATH".
std::pair<std::string, TreeRow> read_tree_row(std::string_view row, bool of_index) {
    const std::size_t tab = row.find('\t');
    const std::vector<std::string_view> words = split(row.substr(0, tab), ' ');
    return {std::string(row.substr(tab + 1)), {std::string(words.at(of_index ? 1 : 0)), std::string(words.at(2))}};
}

/// What the base has at each path that the branch's commits, the index or the working tree have changed. The other
/// paths go to `unchanged`.
std::map<std::string, std::optional<TreeRow>> changes_since(const std::string& start, const std::string& base,
                                                            Branch& branch) {
    const Path repository = branch.top / start;
    std::array<std::vector<std::string>, 3> lists;
    const std::array<std::vector<std::string>, 3> commands{
        {{"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none"},
         {"diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", base, "HEAD", "--"},
         {"ls-tree", "-r", "-z", "--full-tree", base}}};
    parallel_for(lists.size(), [&](std::size_t i) { lists[i] = git_rows(repository, commands[i]); });
    std::map<std::string, std::optional<TreeRow>> changes;
    for (const std::string& row : lists[0]) changes[row.substr(3)];
    for (const std::string& name : lists[1]) changes[name];
    for (const std::string& row : lists[2]) {
        const std::string name = row.substr(row.find('\t') + 1);
        const auto change = changes.find(name);
        if (change == changes.end() && !row.starts_with(submodule_mode)) branch.unchanged.push_back(start + name);
        if (change != changes.end()) change->second = read_tree_row(row, false).second;
    }
    return changes;
}

void add_changes(const std::string& start, const std::string& base, Branch& branch);

void add_submodule(const std::string& path, const std::optional<TreeRow>& was, Branch& branch) {
    const Path folder = branch.top / path;
    const bool is_there = disk()->has_file(folder / ".git") || disk()->has_folder(folder / ".git");
    if (!is_there && !disk()->has_folder(folder))
        return branch.gaps.push_back(fmt::format("what the submodule {} had, since it was removed", quote(path)));
    if (!is_there)
        fail("the submodule {} has changed, and isn't checked out; run `git submodule update --init --recursive`",
             quote(path));
    if (was && commit_named(folder, was->object).empty()) {
        fail("the submodule {} lacks the commit that it was at before; run `git -C {} fetch origin {}`", quote(path),
             os::pasted_word(printable(path_text(folder))), was->object);
    }
    add_changes(path + "/",
                was ? was->object : std::string(trim(git(folder, {"hash-object", "-t", "tree", "--stdin"}))), branch);
}

/// `start` is the repository's path from the top, with its slash.
void add_changes(const std::string& start, const std::string& base, Branch& branch) {
    const Path repository = branch.top / start;
    std::set<std::string> submodules;
    const bool is_sparse = git_answer(repository, {"config", "--bool", "core.sparseCheckout"}) == "true";
    const bool has_submodules = disk()->has_file(repository / ".gitmodules");
    for (const std::string& row :
         is_sparse || has_submodules ? git_rows(repository, {"ls-files", "-stz"}) : std::vector<std::string>{}) {
        const auto [name, entry] = read_tree_row(row, true);
        if (entry.mode == submodule_mode) submodules.insert(name);
        if (row[0] != 'S' || entry.mode == submodule_mode || disk()->has_file(repository / name)) continue;
        branch.before[start + name] = branch.now[start + name] =
            GitFile{repository, entry.object, "HEAD", entry.mode == link_mode};
    }
    for (const auto& [name, was] : changes_since(start, base, branch)) {
        const bool was_submodule = was && was->mode == submodule_mode;
        if (was_submodule || submodules.contains(name) || name.ends_with('/')) {
            add_submodule(start + name.substr(0, name.size() - (name.ends_with('/') ? 1 : 0)),
                          was_submodule ? was : std::nullopt, branch);
            continue;
        }
        branch.changed.push_back(start + name);
        branch.before[start + name] =
            was ? std::optional(GitFile{repository, was->object, base, was->mode == link_mode}) : std::nullopt;
    }
}

}  // namespace

Branch compare_with_revision(const Path& folder, const std::string& revision) {
    Branch branch;
    try {
        branch.top = std::string(trim(git(folder, {"rev-parse", "--show-toplevel"})));
    } catch (const Error& error) {
        fail("--against needs git, and a folder in a repository: {}", error.message());
    }
    branch.base = merge_base(branch.top, revision);
    add_changes("", branch.base, branch);
    sort_uniquely(branch.changed);
    return branch;
}

std::vector<std::string> read_git_objects(const Path& repository, std::span<const std::string> objects) {
    constexpr const char* remedy =
        "; if this is a partial clone, let it reach its remote, or run `git fetch --refetch --no-filter`";
    std::string text;
    try {
        text = git(repository, {"cat-file", "--batch"}, join(objects, "\n") + "\n");
    } catch (const Error& error) {
        fail("git can't read an old file{}: {}", remedy, error.message());
    }
    // Each is "OBJECT blob SIZE", its bytes, and a line end.
    std::vector<std::string> contents;
    std::size_t at = 0;
    for (const std::string& object : objects) {
        const std::size_t end = text.find('\n', at);
        const auto size = end == std::string::npos
                              ? std::nullopt
                              : try_integer(split(std::string_view(text).substr(at, end - at), ' ').back());
        if (!size) fail("git lacks the object {}{}", object, remedy);
        contents.push_back(text.substr(end + 1, static_cast<std::size_t>(*size)));
        at = end + contents.back().size() + 2;
    }
    return contents;
}

bool is_lfs_pointer(std::string_view bytes) {
    return bytes.size() < 1024 && bytes.starts_with("version https://git-lfs");
}

std::string read_through_lfs(const Path& folder, const std::string& name, const std::string& pointer,
                             const std::string& commit) {
    std::string problem;
    try {
        std::string bytes = git(folder, {"lfs", "smudge", "--", name}, pointer);
        if (!is_lfs_pointer(bytes)) return bytes;
    } catch (const Error& error) {
        problem = "\n" + std::string(error.message());
    }
    if (git_answer(folder, {"lfs", "version"}).empty())
        fail_at({name},
                "the file is in Git LFS, which isn't installed; install git-lfs, and run `git lfs fetch origin {}`",
                commit);
    fail_at({name}, "Git LFS doesn't have this version of the file; run `git lfs fetch origin {}`{}", commit, problem);
}

}  // namespace animstep::cli
