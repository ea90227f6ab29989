#include <animstep/base/fail.hpp>
#include <animstep/formats/godot/clip_list.hpp>
#include <animstep/formats/godot/sprite_frames.hpp>
#include <utility>

namespace animstep::godot {
namespace {

constexpr std::size_t keys_in_an_entity = 10;  // by the memory that it takes

}  // namespace

ClipList::ClipList(SceneTree& tree, const Catalogue& catalogue, SceneryReader& scenery)
    : tree_(&tree), catalogue_(&catalogue), scenery_(&scenery) {
    for (const ListedAnimation& each : catalogue.animations) ++uses_[each.animation];
}

void ClipList::count(std::size_t more) {
    if ((keys_ += more) > limits::keys) fail("the clips hold more than the limit of {} keys", limits::keys);
}

void ClipList::expect_entities(std::size_t each) {
    expected_ = each;
    count(keys_in_an_entity * each * catalogue_->animations.size());
}

Sequence ClipList::build(const ListedAnimation& listed, std::span<const SavedTrack> tracks, RigBuilder& rig) {
    Sequence clip = build_clip(*listed.animation, tracks, *tree_, rig, listed.root);
    clip.name = listed.name;
    scenery_->add_to(listed, tracks, rig, clip);
    const std::size_t entities = keys_in_an_entity * (clip.entities.size() - expected_);
    const std::size_t uses = std::exchange(uses_[listed.animation], 0);
    count(uses == 0 ? entities : uses * (count_keys(clip) + keys_in_an_entity * clip.tracks.size()) + entities);
    return clip;
}

void finish_clips(Asset& asset) {
    std::map<std::vector<Shape>, Rig> rigs;
    for (std::size_t index = 0; index < asset.clips.size(); ++index) {
        Sequence& clip = asset.clips[index];
        clip.index = index;
        clip.file = asset.file;
        std::vector<Shape> shapes;
        for (const Entity& entity : clip.entities.read()) shapes.push_back(entity.shape);
        if (const Rig& alike = rigs.try_emplace(std::move(shapes), clip.entities).first->second; alike == clip.entities)
            clip.entities = alike;
    }
}

void add_whole_scene_clips(SceneTree& tree, const Catalogue& catalogue, Asset& asset) {
    RigBuilder scene(tree);
    for (const std::string& path : catalogue.animations.empty() ? std::vector<std::string>{} : tree.own_paths()) {
        if (path.empty() || !is_placeless(tree.at(path))) scene.node(path);
    }
    SceneryReader scenery(tree, asset.diagnostics);
    ClipList list(tree, catalogue, scenery);
    list.expect_entities(scene.size());
    for (const ListedAnimation& each : catalogue.animations) {
        RigBuilder rig = scene;
        asset.clips.push_back(list.build(each, read_saved_tracks(*each.animation), rig));
    }
    add_sprite_clips(catalogue.sprite_frames, tree.resources().options(), {}, scenery, asset.clips);
    finish_clips(asset);
}

}  // namespace animstep::godot
