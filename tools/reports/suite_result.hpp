// What a suite's run came to, and that as JSON for shards and the cache.
#pragma once

#include <animstep/base/verdict.hpp>
#include <animstep/io/document.hpp>
#include <animstep/io/json.hpp>
#include <memory>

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

struct Message {
    std::string text;
    std::string file;
    std::uint32_t line = 0;

    // From a finding, for grouping by cause and for the page's timeline:
    std::string kind;
    std::string subject;
    std::string cause;
    std::string clip;
    std::optional<Time> time;
    std::optional<Time> until;
    double excess = 0;       ///< its error over the tolerance, if it has one
    bool updatable = false;  ///< it is a difference from a golden, which `--update` accepts
};

/// Kinds of message that no check makes.
namespace message_kinds {
inline constexpr std::string_view summary = "summary";  ///< of the messages after it
inline constexpr std::string_view missing_golden = "missing-golden";
inline constexpr std::string_view gap = "not-checked";
}  // namespace message_kinds

/// `message`, with the finding's check, subject, cause and times.
[[nodiscard]] inline Message with_finding(Message message, const Finding& finding) {
    message.kind = finding.check.id;
    message.subject = finding.subject;
    message.cause = finding.cause;
    message.clip = finding.clip;
    message.time = finding.time;
    message.until = finding.until;
    return message;
}

/// One clip of one file.
struct CaseResult {
    std::string name;
    std::string file;
    std::size_t order = 0;  ///< of its file in the whole suite
    Status status = Status::passed;
    bool updated = false;
    bool cached = false;
    std::vector<Message> problems;
    std::vector<std::string> warnings;
    std::vector<std::string> pictures;  ///< PNGs in base64, for the HTML report
    Evidence evidence;
    double excess = 0;  ///< the worst error over its tolerance, by which reports that must leave something out choose
    std::vector<Message> remarks;   ///< lint's warnings and notes
    bool warned = false;            ///< one of those is a warning
    std::vector<PageClip> players;  ///< one for each scene
    std::string input;              ///< its file, as the suite names it
    std::size_t clips_in_input = 1;
    bool lacked_golden = false;            ///< when the run began
    std::vector<std::string> old_goldens;  ///< those of the name that it had before
};

/// Fails a case that passed with gaps in its evidence, or with a lint warning.
void hold_to_strict(CaseResult& result);

struct Shard {
    std::int64_t index = 1;
    std::int64_t count = 1;
};

struct SuiteResult {
    std::vector<CaseResult> cases;
    std::vector<std::string> stale;
    bool pruned = false;
    Shard shard;
    std::string fingerprint;  ///< of the list of files and their settings, so that only one suite's shards merge
    bool strict = false;
    Evidence evidence;                      ///< gaps that belong to no one case
    std::vector<std::string> suite_words;   ///< what a command needs to run the same suite as strictly
    std::vector<std::string> filter_words;  ///< and to pick the same cases

    /// The goldens that no case owns, unless they were just removed.
    [[nodiscard]] std::span<const std::string> strays() const {
        return pruned ? std::span<const std::string>() : stale;
    }

    [[nodiscard]] std::size_t count(Status status) const;
    [[nodiscard]] int exit_code() const;
};

[[nodiscard]] Json case_json(const CaseResult& result);
[[nodiscard]] CaseResult read_case(const Node& node);

/// With `for_merging`, it also has what the review page plays.
[[nodiscard]] Json suite_json(const SuiteResult& result, bool for_merging);

/// Joins what `test --shard I/N --json` printed. Throws Error for a shard that is missing, repeated or of another
/// suite.
[[nodiscard]] SuiteResult merge_shards(std::span<const std::string> files);

}  // namespace animstep::cli
