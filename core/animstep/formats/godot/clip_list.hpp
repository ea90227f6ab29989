// Makes the clips of all the animations that a file lists.
#pragma once

#include <animstep/formats/godot/catalogue.hpp>
#include <animstep/formats/godot/clip_builder.hpp>
#include <animstep/formats/godot/scenery.hpp>

namespace animstep::godot {

/// One animation may be listed any number of times, and each has a rig, so this keeps count of what they hold.
class ClipList {
public:
    ClipList(SceneTree& tree, const Catalogue& catalogue, SceneryReader& scenery);

    /// The rig gains the nodes and bones that the tracks move.
    [[nodiscard]] Sequence build(const ListedAnimation& listed, std::span<const SavedTrack> tracks, RigBuilder& rig);

    /// Counts that many entities for each clip, ahead of making any.
    void expect_entities(std::size_t each);

private:
    void count(std::size_t more);

    SceneTree* tree_;
    const Catalogue* catalogue_;
    SceneryReader* scenery_;
    std::map<const Section*, std::size_t> uses_;
    std::size_t keys_ = 0;
    std::size_t expected_ = 0;
};

/// Numbers the clips, and lets those with the same entities share them.
void finish_clips(Asset& asset);

/// Each with every node of the scene, as that was saved.
void add_whole_scene_clips(SceneTree& tree, const Catalogue& catalogue, Asset& asset);

}  // namespace animstep::godot
