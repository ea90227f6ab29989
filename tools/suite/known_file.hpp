// The findings and gaps that a team has accepted, kept beside one input's goldens.
#pragma once

#include <animstep/base/known.hpp>
#include <animstep/io/source.hpp>

#include "reports/suite_result.hpp"

namespace animstep::cli {

/// An entry's `clip` is the label of its case. It is empty for what belongs to the whole file, such as a mesh's fault.
class KnownFile {
public:
    KnownFile(const Path& folder, std::string owner);

    /// Throws Error for a damaged file, unless it is to be written anew.
    void read(Source& source, bool will_write, std::span<const Known> inherited = {});

    void add_those_of(Source& source, const Path& folder);

    /// Only if it has changed. One with no entry is removed.
    void write(Source& source) const;

    /// Those of the clip, and of its file.
    [[nodiscard]] std::vector<Known> of(const std::string& clip) const;

    /// Makes notes of what is known of the case. An update also records what it accepts, and forgets what has been
    /// mended; of the whole file's entries only if this case `speaks_for_file`.
    void settle(const std::string& clip, Accepting accepts, CaseResult& result, bool speaks_for_file = true);

    /// Makes known each of the findings that could fail, and that isn't yet.
    void adopt(const std::string& clip, Verdict verdict);

    /// By a clip's old label, its new one.
    void relabel(const std::map<std::string, std::string>& labels);

    /// Drops the entries of the clips that have gone.
    void forget(const std::function<bool(const std::string& clip)>& has_gone);

private:
    [[nodiscard]] std::string text() const;

    Path path_;
    std::string owner_;
    std::map<std::string, std::vector<Known>> by_clip_;
    std::string as_read_;
};

}  // namespace animstep::cli
