// What a suite's run came to.
#pragma once

#include <animstep/base/verdict.hpp>
#include <memory>
#include <span>

namespace animstep::cli {

/// Data for the review page that clips share, such as a mesh.
struct PagePart {
    std::string id;
    std::string packed;
};

/// What the review page needs to play one clip or scene. `packed` names its parts by id.
struct PageClip {
    std::string name;
    std::string packed;
    std::vector<std::shared_ptr<const PagePart>> parts;
};

enum class Status : std::uint8_t { passed, failed, error };

[[nodiscard]] std::string_view to_string(Status status);

/// What it takes for an update to accept a finding that fails.
enum class Accepting : std::uint8_t {
    nothing,
    changes,     ///< `--update`: changes and gaps
    warnings,    ///< `--update --prune`, which accepts a branch whole: lint's warnings too
    errors,      ///< `--accept-errors`: lint's errors and broken rules too
    bad_input,   ///< `init`: files that can't be read too
    impossible,  ///< what was asked for has to be judged
};

[[nodiscard]] Accepting needed_for(const Finding& finding);

/// One clip of one file.
struct CaseResult {
    std::string name;
    std::string file;
    std::string input;      ///< its file, as the suite names it
    std::size_t order = 0;  ///< of its file in the whole suite
    std::size_t clips_in_input = 1;
    bool strict = false;
    Verdict verdict;
    std::string summary;                ///< of its changes, if it has any
    std::vector<std::string> warnings;  ///< from reading its files
    bool updated = false;
    bool cached = false;
    bool outdated = false;                 ///< it passes, and an update would add to its golden
    bool lacked_golden = false;            ///< when the run began
    std::vector<std::string> old_goldens;  ///< those of the name that it had before
    std::vector<std::string> pictures;     ///< PNGs in base64, for the HTML report
    std::vector<PageClip> players;         ///< one for each scene

    [[nodiscard]] Status status() const;
    [[nodiscard]] bool passed() const { return verdict.passes(strict); }
    [[nodiscard]] bool has_warning() const;
    [[nodiscard]] bool has_change() const;

    /// The findings and gaps that make it fail.
    [[nodiscard]] std::vector<const Finding*> problems() const;
};

struct Shard {
    std::int64_t index = 1;
    std::int64_t count = 1;
};

struct SuiteResult {
    std::vector<CaseResult> cases;
    Evidence evidence;  ///< gaps that belong to no one case
    std::vector<std::string> stale;
    bool pruned = false;
    Shard shard;
    std::string fingerprint;    ///< of the list of files and their settings, so that only one suite's shards merge
    bool may_be_empty = false;  ///< because every file that the suite names was deleted
    /// What it was compared with, if that is another version and not the goldens. Then only cases with news are kept.
    std::string against;
    bool judges_changes = true;  ///< or else they are notes, and only findings fail

    std::vector<std::string> suite_words;   ///< what a command needs to run the same suite as strictly
    std::vector<std::string> filter_words;  ///< and to pick the same cases

    /// The goldens that no case owns, unless they were just removed.
    [[nodiscard]] std::span<const std::string> strays() const {
        return pruned ? std::span<const std::string>() : stale;
    }
    /// "passed", "failed", "error" or "changed".
    [[nodiscard]] std::string_view word_for(const CaseResult& result) const;

    [[nodiscard]] std::size_t count(Status status) const;
    [[nodiscard]] int exit_code() const;
};

}  // namespace animstep::cli
