// A file as its engine sees it.
#pragma once

#include <animstep/base/finding.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/machine/machine.hpp>

namespace animstep {

/// What is wanted of a file besides its own content. Each may take the reading of much of the project.
struct Wanted {
    bool rigs = false;
    bool faults = false;
    bool machine_clips = false;
    bool whole_scene = false;  ///< each clip with all of its scene, to be played; not only with what it depends on
};

/// Unlike a plain asset, it may have no clips.
struct Content : Asset {
    std::vector<Machine> machines;
    Setup setup;  ///< with the machines' items

    /// For each clip, or for none: the rig that it is played on, if it doesn't bring its own. Clips are measured,
    /// linted and drawn on these, and stored without them.
    std::vector<Rig> rigs;

    /// What it names that isn't there. A fault's `clip` is a clip's label, or empty for the setup.
    std::vector<Finding> faults;
    bool has_faults_checked = false;  ///< the Project sets this

    /// Empty if the clip, which is one of `clips`, has none.
    [[nodiscard]] Rig rig_of(const Sequence& clip) const;
};

/// Gives each clip its rig for good.
void put_on_rigs(Content& content);

}  // namespace animstep
