// Gives clips the sprites and collision shapes of their scene, if they are read for drawing.
#pragma once

#include <animstep/formats/godot/catalogue.hpp>
#include <animstep/formats/godot/props.hpp>
#include <animstep/formats/godot/rig_builder.hpp>
#include <animstep/formats/godot/saved_track.hpp>

namespace animstep::godot {

/// What can't be read is left out with a warning, since no verdict rests on it.
class SceneryReader {
public:
    SceneryReader(SceneTree& tree, Diagnostics& warnings)
        : tree_(&tree), warnings_(&warnings), cutter_(tree.resources()) {}

    void add_to(const ListedAnimation& listed, std::span<const SavedTrack> tracks, const RigBuilder& rig,
                Sequence& clip);

    /// `frames` are those of the clip's animation, and its first track has a key for each.
    void add_to(const ListedFrames& listed, std::span<const Variant> frames, Sequence& clip);

private:
    using Children = std::map<std::string, std::vector<std::string>>;

    void attempt(const std::function<void()>& work);
    [[nodiscard]] Scenery scenery_at(const std::string& path);
    void list_nodes(const ResourceFile& file, const std::string& under, std::size_t depth, std::set<std::string>& seen,
                    Children& children);
    void read_props();
    [[nodiscard]] Prop read_prop(const std::string& path);
    void read_bones(const std::string& path, PolygonView& view);

    SceneTree* tree_;
    Diagnostics* warnings_;
    SpriteCutter cutter_;
    std::shared_ptr<std::vector<Prop>> props_;
    std::map<std::string, std::size_t> by_path_;
    std::size_t listed_ = 0;
    bool has_warned_ = false;
};

}  // namespace animstep::godot
