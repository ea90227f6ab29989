// A file as its engine sees it.
#pragma once

#include <animstep/base/finding.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/io/files.hpp>
#include <animstep/machine/machine.hpp>
#include <animstep/measure/names.hpp>

namespace animstep {

/// What is wanted of a file besides its own content. Each may take the reading of much of the project.
struct Wanted {
    bool rigs = false;
    bool faults = false;
    bool machine_clips = false;
    bool whole_scene = false;  ///< each clip with all of its scene, to be played; not only with what it depends on
    Path character;            ///< a file whose meshes are lent to clips that have none
    NameMap map;               ///< from its joints' names to theirs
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

    /// The clips' skeleton with a character's meshes, if they have none of their own. It is used as the rigs are.
    std::shared_ptr<const Sequence> character;

    [[nodiscard]] bool stages_clips() const { return !rigs.empty() || character; }

    /// A version of one of `clips`, on that one's rig and in the character's meshes.
    [[nodiscard]] Sequence staged(Sequence version, const Sequence& clip) const;
    [[nodiscard]] Sequence staged(const Sequence& clip) const { return staged(clip, clip); }
};

/// Sets `character`, unless the clips have meshes. Returns false if the two skeletons don't fit.
bool lend_character(const Sequence& character, const NameMap& map, Content& content);

/// Stages each clip for good.
void put_on_rigs(Content& content);

}  // namespace animstep
