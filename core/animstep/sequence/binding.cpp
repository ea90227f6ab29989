#include <animstep/sequence/binding.hpp>
#include <utility>

namespace animstep {

Sequence bind_to_rig(Sequence clip, const Rig& rig) {
    if (rig.empty() || clip.entities.empty()) return clip;
    const Rig own = std::exchange(clip.entities, rig);
    std::map<std::pair<EntityId, std::string_view>, EntityId> children;
    for (EntityId entity = 1; entity < rig.size(); ++entity)
        children.emplace(std::pair(rig[entity].parent, std::string_view(rig[entity].name)), entity);

    std::vector<EntityId> bound(own.size(), 0);
    for (EntityId entity = 1; entity < own.size(); ++entity) {
        const EntityId parent = own[entity].parent < entity ? bound[own[entity].parent] : no_entity;
        const auto found = children.find({parent, own[entity].name});
        bound[entity] = found != children.end() ? found->second : static_cast<EntityId>(clip.entities.size());
        if (found == children.end()) clip.entities.push_back({.name = own[entity].name, .parent = parent});
    }
    if (clip.entities.size() > rig.size()) assign_ids(clip.entities);

    for (Track& track : clip.tracks) {
        if (track.target != no_entity) track.target = bound[track.target];
    }
    std::map<std::string_view, std::string_view> ids{{"", ""}};
    for (EntityId entity = 0; entity < own.size(); ++entity)
        ids[own[entity].id] = std::as_const(clip.entities)[bound[entity]].id;
    for (auto& [part, leaves] : clip.data) {
        auto moved = std::make_shared<DataLeaves>();
        for (const auto& [key, value] : *leaves) (*moved)[{std::string(ids[key.entity]), key.path}] = value;
        leaves = std::move(moved);
    }
    return clip;
}

}  // namespace animstep
