#include <algorithm>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/animation_writer.hpp>
#include <animstep/formats/gltf/channels.hpp>
#include <animstep/formats/gltf/draft.hpp>
#include <animstep/formats/gltf/nodes.hpp>
#include <animstep/formats/gltf/writer.hpp>
#include <animstep/formats/gltf_form.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/drivers.hpp>
#include <nlohmann/json.hpp>

namespace animstep {
namespace {

void set_transform(GltfJson& node, const Transform& rest) {
    const std::array<float, transform_lanes> lanes = write_lanes(rest);
    const auto set = [&](const char* key, std::size_t first, std::size_t count, bool usual) {
        node.erase(key);
        if (!usual) node[key] = as_gltf_json(Json::numbers(std::span(lanes).subspan(first, count)));
    };
    node.erase("matrix");
    set("translation", position_lane, 3, rest.position == Transform{}.position);
    set("rotation", rotation_lane, 4, rest.rotation == Transform{}.rotation);
    set("scale", scale_lane, 3, rest.scale == Transform{}.scale);
}

void remove_from_list(GltfJson& owner, const char* key, std::size_t index) {
    if (!owner.contains(key)) return;
    GltfJson& list = owner[key];
    list.erase(std::remove(list.begin(), list.end(), GltfJson(index)), list.end());
    if (list.empty()) owner.erase(key);
}

bool holds_rest_pose(const Track& track, const Entity& entity) {
    const std::array<float, transform_lanes> rest = write_lanes(entity.rest);
    return track.size() == 1 && track.styles.empty() && !is_in_degrees(track) &&
           std::ranges::equal(track.values, std::span(rest).subspan(first_lane(track.kind), track.lanes));
}

/// The positions, rotations and scales that some clip takes from the rest pose.
std::set<GltfTarget> moved_targets(std::span<const Sequence> clips) {
    std::set<GltfTarget> moved;
    for (const Sequence& clip : clips) {
        for (const Track& track : clip.tracks) {
            if (!moves_entity(track.kind) || !track.plays() || holds_rest_pose(track, clip.entities[track.target]))
                continue;
            for (const TrackKind part : transform_parts) {
                if (track.kind == part || track.kind == TrackKind::transform) moved.insert({part, track.target});
            }
        }
    }
    return moved;
}

/// Leaves out what a reader takes for granted, or finds in the animation itself.
void drop_defaults(GltfJson& overlay, const Sequence& clip, bool ends_on_last_key) {
    for (const char* list : {"entities", "tracks"}) {
        if (overlay[list].empty()) overlay.erase(list);
    }
    if (clip.timing.loop == Loop::once) overlay.erase("loop");
    if (valid_utf8(clip.name) == clip.name) overlay.erase("name");
    // With anything more, the duration tells whether an editor has made that out of date.
    const bool on_frame = frame_time(clip.rate, nearest_frame(clip.rate, clip.timing.duration)) == clip.timing.duration;
    if (overlay.size() == 2 && on_frame && ends_on_last_key) overlay.erase("duration");
}

bool names_a_file(const Node& json) {
    if (json.is_list()) return std::ranges::any_of(json.items(), names_a_file);
    if (const std::string_view uri = json.peek_text("uri"); !uri.empty() && !uri.starts_with("data:")) return true;
    return json.is_map() &&
           std::ranges::any_of(json.members(), [](const auto& member) { return names_a_file(member.second); });
}

class Writer {
public:
    Writer(std::span<const Sequence> clips, GltfFile* origin, const GltfPacking& packing, Diagnostics& warnings)
        : origin_(origin),
          draft_(origin, warnings, packing.compress),
          animations_(draft_, origin, packing.compress),
          spaced_(!packing.compress && !packing.small),
          warnings_(&warnings) {
        if (origin != nullptr) nodes_ = read_gltf_nodes(*origin);
        const bool has_every_clip = origin == nullptr || origin->list("animations").size() <= clips.size();
        const auto shares_rest = [&](const Sequence& clip) {
            return clip.scenes.empty() &&
                   std::ranges::equal(clip.entities, clips[0].entities, {}, &Entity::rest, &Entity::rest);
        };
        if (packing.omit_rest && has_every_clip && std::ranges::all_of(clips, shares_rest))
            moved_ = moved_targets(clips);
    }

    /// Makes the nodes from `first` on match the entities, adding those that are missing.
    void put_nodes(const std::vector<Entity>& entities, std::size_t first) {
        const std::size_t known = nodes_.size();
        nodes_.resize(std::max(known, first + entities.size()));
        for (std::size_t index = known; index < nodes_.size(); ++index) {
            nodes_[index].name = valid_utf8(entities[index - first].name);
            node(index) = GltfJson::object();
            if (!nodes_[index].name.empty()) node(index)["name"] = nodes_[index].name;
        }
        for (std::size_t index = first; index < first + entities.size(); ++index) {
            const Entity& entity = entities[index - first];
            if (entity.rest != nodes_[index].rest) set_transform(node(index), nodes_[index].rest = entity.rest);
            const EntityId parent =
                entity.parent == no_entity ? no_entity : static_cast<EntityId>(entity.parent + first);
            if (index < known && parent != nodes_[index].parent) detach(index);
            if (index >= known || parent != nodes_[index].parent) attach(index, parent);
        }
    }

    void put_animation(const Sequence& clip, std::size_t first, const Sequence* chain) {
        GltfJson animation = animations_.start(chain == nullptr ? std::optional(clip.index) : std::nullopt);
        const auto has_channel = [&](const GltfTarget& target) { return animations_.had_channel(target); };
        GltfRoom room{std::span(nodes_).subspan(first, clip.entities.size()), has_channel};
        if (moved_) {
            room.can_omit = [&, &moved = *moved_](const GltfTarget& target) {
                return moves_entity(target.kind) && !moved.contains(target) && !animations_.had_own_data(target);
            };
        }
        GltfClip split = split_for_gltf(clip, room, *warnings_);
        if (clip.entities.empty()) put_nodes({Entity{}}, first);  // for the placeholder channel

        if (!clip.name.empty()) animation["name"] = valid_utf8(clip.name);
        for (const GltfChannel& channel : split.channels) {
            const std::size_t target = first + channel.drives.node.value_or(0);
            if (channel.drives.node && node(target).contains("matrix"))
                set_transform(node(target), nodes_[target].rest);  // glTF animates no matrix
            animations_.add_channel(channel, target);
        }

        // Extras name entities by the ids that a reader will give the nodes.
        if (chain != nullptr || base_.empty()) base_ = slice_entities(nodes_, first, clip.entities.size());
        const std::vector<Entity>& base = base_;
        for (std::size_t i = 0; i < base.size(); ++i) {
            if (split.rest.entities.read()[i].id != base[i].id) split.rest.entities[i].id = base[i].id;
        }
        // A glTF's own data passes through where it was, and an FBX's doesn't ship.
        std::erase_if(split.rest.data, [&](const auto& part) {
            return part.first != unread_tracks && part.first != source_axes_data &&
                   (origin_ != nullptr || part.second->empty());
        });
        GltfJson& extras = animation["extras"];
        if (!extras.is_object()) extras = GltfJson::object();
        extras["animstep"] = as_gltf_json(overlay_json(split.rest, base));
        drop_defaults(extras["animstep"], clip, !split.last_key);
        extras.erase("animstep_nodes");
        extras.erase("animstep_last_key");
        if (split.last_key) extras["animstep_last_key"] = as_gltf_json(split.last_key);
        if (chain != nullptr || clip.entities.empty())
            extras["animstep_nodes"] = {{"first", first}, {"count", clip.entities.size()}};
        if (chain != nullptr) extras["animstep_nodes"]["chain"] = valid_utf8(chain->name);
        animations_.end(animation);
    }

    [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }
    [[nodiscard]] std::string finish(bool binary) {
        const bool has_pointers = animations_.finish();
        return draft_.finish(binary, spaced_, has_pointers);
    }

private:
    GltfJson& node(std::size_t index) { return draft_.root()["nodes"][index]; }

    void detach(std::size_t index) {
        if (nodes_[index].parent != no_entity) return remove_from_list(node(nodes_[index].parent), "children", index);
        if (!draft_.root().contains("scenes")) return;
        for (GltfJson& scene : draft_.root()["scenes"]) remove_from_list(scene, "nodes", index);
    }

    void attach(std::size_t index, EntityId parent) {
        nodes_[index].parent = parent;
        if (parent != no_entity) return node(parent)["children"].push_back(index);
        GltfJson& root = draft_.root();
        const std::size_t scene =
            std::min<std::size_t>(root.value("scene", 0), std::max<std::size_t>(root["scenes"].size(), 1) - 1);
        root["scene"] = scene;
        root["scenes"][scene]["nodes"].push_back(index);
    }

    GltfFile* origin_;
    GltfDraft draft_;
    AnimationWriter animations_;
    bool spaced_;
    Diagnostics* warnings_;
    std::vector<Entity> nodes_;                  // as a reader would see the draft's nodes
    std::optional<std::set<GltfTarget>> moved_;  // if the others may be left out
    std::vector<Entity> base_;                   // the nodes of the latest clip
};

}  // namespace

bool is_packed(GltfFile& file) {
    return std::ranges::any_of(file.list("extensionsRequired"), [](const Node& name) {
        return std::ranges::count(meshopt_extensions, name.text()) > 0;
    });
}

bool is_self_contained(GltfFile& file) {
    const auto extensions = file.root().find("extensions");
    return std::ranges::none_of(file.list("buffers"), names_a_file) &&
           std::ranges::none_of(file.list("images"), names_a_file) && !(extensions && names_a_file(*extensions));
}

std::string write_gltf(std::span<const Sequence> clips, GltfFile* origin, bool binary, Diagnostics& warnings,
                       const GltfPacking& packing) {
    try {
        Writer writer(clips, origin, packing, warnings);
        for (const Sequence& clip : clips) {
            const Sequence* chain = clip.scenes.empty() ? nullptr : &clip;
            if (chain != nullptr)
                warn(warnings, {clip.file},
                     "other glTF players will show each scene as a separate animation, without meshes");
            for (const Sequence& scene : scenes_of(clip)) {
                const std::size_t first = chain != nullptr ? writer.node_count() : 0;
                writer.put_nodes(scene.entities, first);
                writer.put_animation(scene, first, chain);
            }
        }
        return writer.finish(binary);
    } catch (const nlohmann::json::exception& error) {
        // Parts that poses don't need are first looked at here.
        fail_at({clips[0].file}, "the glTF can't be passed through, because part of it is malformed: {}", error.what());
    }
}

}  // namespace animstep
