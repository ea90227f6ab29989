// Holds a clip against the objects that it is played on: which of them is its rig, and what it names that none has.
#pragma once

#include <animstep/project/unity/players.hpp>
#include <animstep/project/unity/scripts.hpp>

namespace animstep {

struct ClipToStage {
    const Sequence* clip = nullptr;
    std::span<const CurveTarget> targets;
    std::string guid;
    std::function<bool(FileId)> has_id;
};

struct StagedClip {
    Rig rig;  ///< of the stage that has most of what the clip moves; empty if it moves nothing, or is played nowhere
    std::vector<Finding> faults;
};

/// A clip may be played on several stages, and a name need be in only one.
[[nodiscard]] StagedClip stage_clip(const ClipToStage& clip, const Wanted& wanted, UnityIndex& index,
                                    UnityPlayers& players, UnityScripts& scripts, Source& user);

}  // namespace animstep
