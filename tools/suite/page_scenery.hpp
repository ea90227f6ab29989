// Gives the clips on a review page their sprites. Only a file with something to show is read again for them.
#pragma once

#include "suite/job.hpp"

namespace animstep::cli {

/// Its arguments outlive it. A file that can't be read this way is shown without sprites.
class PageScenery {
public:
    PageScenery(const Suite& suite, const SuiteEntry& entry) : suite_(&suite), entry_(&entry) {}

    /// A clip of the file at `path`, as it is now.
    void add_to_clip(const Path& path, Sequence& clip);

    /// A golden's clip gets the sprites of its own revision if there is one. Otherwise it gets those of `now`, which
    /// has its own already and may be null.
    void add_to_golden(Asset& golden, const Path& path, const Sequence* now);

private:
    [[nodiscard]] std::shared_ptr<Source> source_of(std::size_t side) const;
    [[nodiscard]] std::shared_ptr<const Scenery> scenery_in(std::size_t side, const Path& path,
                                                            const std::string& label);

    const Suite* suite_;
    const SuiteEntry* entry_;
    std::map<std::pair<std::size_t, Path>, std::map<std::string, std::shared_ptr<const Scenery>>> read_;  // by label
};

}  // namespace animstep::cli
