#include <algorithm>
#include <animstep/sequence/hierarchy.hpp>
#include <animstep/sequence/scenery.hpp>
#include <set>

namespace animstep {
namespace {

/// For each entity. One with no parent may be any node of the scene, since a clip holds only what it depends on.
std::vector<std::size_t> props_of_entities(const Sequence& clip, const Scenery& scenery) {
    const std::vector<Prop>& props = *scenery.props;
    std::multimap<std::pair<std::size_t, std::string_view>, std::size_t> unclaimed;
    for (std::size_t prop = 0; prop < props.size(); ++prop) {
        unclaimed.emplace(std::pair(props[prop].parent, std::string_view(props[prop].name)), prop);
        if (props[prop].parent != no_prop)
            unclaimed.emplace(std::pair(no_prop, std::string_view(props[prop].name)), prop);
    }

    std::vector<std::size_t> found(clip.entities.size(), no_prop);
    std::vector<bool> is_claimed(props.size());
    for (EntityId entity = 0; entity < found.size(); ++entity) {
        const auto known = scenery.prop_of.find(clip.entities[entity].id);
        if (known != scenery.prop_of.end()) is_claimed[found[entity] = known->second] = true;
    }
    for (const EntityId entity : rest_hierarchy(clip).order) {
        const EntityId parent = clip.entities[entity].parent;
        if (parent != no_entity && found[parent] == no_prop) continue;
        const std::pair key(parent == no_entity ? no_prop : found[parent],
                            std::string_view(clip.entities[entity].name));
        auto each = unclaimed.lower_bound(key);
        for (; found[entity] == no_prop && each != unclaimed.end() && each->first == key;
             each = unclaimed.erase(each)) {
            if (!is_claimed[each->second]) is_claimed[found[entity] = each->second] = true;
        }
    }
    return found;
}

void mark_driven_props(const Sequence& clip, std::span<const std::size_t> prop_of, Scenery& scenery) {
    const std::vector<Prop>& props = *scenery.props;
    std::set<std::string_view> keyed;
    for (const Track& track : clip.tracks) {
        keyed.insert(without_lane(track.name));
        if (!has_target(track.kind) || prop_of[track.target] == no_prop) continue;
        Scenery::Part& part = scenery.parts[prop_of[track.target]];
        part.is_driven = true;
        part.is_toggled = part.is_toggled || track.kind == TrackKind::visible;
    }
    const auto has_any = [&](const std::vector<std::string>& names) {
        return std::ranges::any_of(names, [&](const std::string& name) { return keyed.contains(name); });
    };
    for (std::size_t prop = 0; prop < props.size(); ++prop) {
        Scenery::Part& part = scenery.parts[prop];
        const Scenery::Part above = props[prop].parent == no_prop ? Scenery::Part{} : scenery.parts[props[prop].parent];
        part.is_toggled = part.is_toggled || above.is_toggled;
        part.is_keyed = has_any(tracks_of_prop(props[prop]));
        part.is_driven = part.is_driven || part.is_keyed || above.is_driven ||
                         std::ranges::any_of(props[prop].colliders,
                                             [&](const Collider& each) { return has_any(tracks_of_collider(each)); });
        part.is_drawn = part.is_driven || above.is_drawn || prop == scenery.top;
    }
}

/// A script shows a hidden sprite before it plays a clip that turns its pages.
void show_what_plays(const Scenery& scenery, Sequence& clip) {
    std::set<std::string_view> changing;
    std::vector<bool> is_keyed(clip.entities.size());
    for (const Track& track : clip.tracks) {
        if (track.size() > 1 || track.kind == TrackKind::text) changing.insert(track.name);
        if (track.kind == TrackKind::visible) is_keyed[track.target] = true;
    }
    changing.erase("");
    const std::vector<Prop>& props = *scenery.props;
    std::vector<bool> plays(props.size());
    for (std::size_t prop = props.size(); prop-- > 0;) {
        const std::optional<SpriteView>& view = props[prop].sprite;
        if (view && (changing.contains(view->frame.track) || changing.contains(view->track))) plays[prop] = true;
        if (!plays[prop] && prop != scenery.top) continue;
        if (props[prop].parent != no_prop) plays[props[prop].parent] = true;
        const EntityId entity = scenery.parts[prop].entity;
        if (entity != no_entity && !is_keyed[entity]) clip.entities[entity].visible = true;
    }
}

}  // namespace

std::string_view without_lane(std::string_view track) {
    const bool has_lane = track.size() > 2 && (track[track.size() - 2] == ':' || track[track.size() - 2] == '.') &&
                          std::string_view("xyzwrgba").find(track.back()) != std::string_view::npos;
    return track.substr(0, track.size() - (has_lane ? 2 : 0));
}

std::vector<std::string> tracks_of_prop(const Prop& prop) {
    std::vector<std::string> names{prop.tint.track, prop.own_tint.track, prop.color.track, prop.is_enabled.track,
                                   prop.order.track};
    if (const std::optional<SpriteView>& view = prop.sprite) {
        names.insert(names.end(), {view->track, view->flipbook_track, view->cell_track, view->crops.track,
                                   view->crop.track, view->columns.track, view->rows.track, view->frame.track,
                                   view->is_centred.track, view->offset.track, view->flips_x.track, view->flips_y.track,
                                   view->stretched_to.value_or(Dial{}).track});
    }
    if (prop.polygon) names.insert(names.end(), {prop.polygon->offset.track, prop.polygon->uv_offset.track});
    std::erase(names, "");
    return names;
}

std::vector<std::string> tracks_of_collider(const Collider& collider) {
    const ColliderShape& shape = collider.shape;
    std::vector<std::string> names{collider.track, collider.offset.track, shape.size.track, shape.radius.track,
                                   shape.height.track};
    for (const auto& [dial, way] : collider.live_while) names.push_back(dial.track);
    std::erase(names, "");
    return names;
}

Sequence with_props(Sequence clip) {
    if (!clip.scenery || !clip.scenery->parts.empty()) return clip;
    const auto scenery = std::make_shared<Scenery>(*clip.scenery);
    const std::vector<Prop>& props = *scenery->props;
    const std::vector<std::size_t> prop_of = props_of_entities(clip, *scenery);
    scenery->parts.resize(props.size());
    mark_driven_props(clip, prop_of, *scenery);

    std::vector<bool> is_needed(props.size());
    for (EntityId entity = 0; entity < prop_of.size(); ++entity) {
        if (prop_of[entity] != no_prop) scenery->parts[prop_of[entity]].entity = entity;
    }
    for (std::size_t prop = props.size(); prop-- > 0;) {
        const Prop& each = props[prop];
        const bool shows = scenery->parts[prop].is_drawn && (each.sprite || each.polygon || !each.colliders.empty());
        for (std::size_t i = 0; shows && each.polygon && i < each.polygon->bones.size(); ++i) {
            for (std::size_t bone = each.polygon->bones[i].prop; bone != no_prop && !is_needed[bone];
                 bone = props[bone].parent)
                is_needed[bone] = true;
        }
        if (shows || scenery->parts[prop].entity != no_entity) is_needed[prop] = true;
        if (is_needed[prop] && each.parent != no_prop) is_needed[each.parent] = true;
    }

    std::vector<Entity>& entities = clip.entities.edit();
    std::vector<bool> hangs_from_prop(entities.size());
    for (EntityId entity = 0; entity < prop_of.size(); ++entity) {
        const EntityId parent = entities[entity].parent;
        hangs_from_prop[entity] = parent == no_entity || prop_of[parent] != no_prop;
    }
    for (std::size_t prop = 0; prop < props.size(); ++prop) {
        if (!is_needed[prop]) continue;
        EntityId& id = scenery->parts[prop].entity;
        if (id == no_entity) {
            id = static_cast<EntityId>(entities.size());
            entities.push_back({.name = props[prop].name, .shape = Shape::none});
        }
        Entity& entity = entities[id];
        entity.visible = entity.visible && props[prop].visible;
        if (id < hangs_from_prop.size() && !hangs_from_prop[id]) continue;  // but from a bone
        if (entity.rest == Transform{}) entity.rest = props[prop].rest;
        const bool hangs = props[prop].parent != no_prop && !props[prop].starts_afresh;
        entity.parent = hangs ? scenery->parts[props[prop].parent].entity : no_entity;
    }
    assign_ids(entities);
    show_what_plays(*scenery, clip);
    clip.scenery = scenery;
    return clip;
}

}  // namespace animstep
