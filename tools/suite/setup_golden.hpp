// The golden of an input's identity and setup, and the case that compares that setup.
#pragma once

#include <animstep/formats/sequence_file/setup_file.hpp>

#include "suite/baseline.hpp"

namespace animstep::cli {

/// What known findings call the setup, where they would have a clip's label.
inline constexpr const char* setup_label = "@setup";

/// Only a file that an engine reads, or that has a machine, has one. Its arguments outlive it.
class SetupGolden {
public:
    SetupGolden(JobRun& run, const Content& content);

    /// By each clip's id, the label that its goldens have.
    [[nodiscard]] const std::map<std::string, std::string>& labels() const { return stored_.clips; }

    [[nodiscard]] const Setup& stored() const { return stored_.setup; }

    /// Whether there is a setup to compare, on either side.
    [[nodiscard]] bool has_case() const;
    [[nodiscard]] std::string case_name() const;

    /// Whether the file or a clip goes by another name or id than the golden has.
    [[nodiscard]] bool has_moved(std::span<const NamedClip> clips) const;

    /// Gives each renamed clip's goldens and known findings its new label.
    void follow_renames(std::span<NamedClip> clips);

    void compare(CaseResult& result) const;

    /// Records the identities, and if `accepts` the setup too.
    void write(std::span<const NamedClip> clips, bool accepts);

    /// Whether the job owns the file.
    [[nodiscard]] bool is_kept() const { return is_engines_ && (has_case() || !content_->clips.empty()); }

private:
    JobRun* run_;
    const Content* content_;
    Path path_;
    bool is_engines_;
    std::string bytes_;  // empty if there is no file
    StoredSetup stored_;
    std::optional<Finding> damage_;
};

}  // namespace animstep::cli
