#include <algorithm>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/channels.hpp>
#include <animstep/formats/gltf/draft.hpp>
#include <animstep/formats/gltf/key_store.hpp>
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

/// A channel of the file that the clip came from, and its sampler. A new one keeps all of both but the keys.
struct OldChannel {
    const GltfJson* channel = nullptr;
    const GltfJson* sampler = nullptr;
    bool bytes = false;  // its values are whole numbers, stored as such

    [[nodiscard]] bool has_own_data() const {
        return std::ranges::any_of(std::array{channel, sampler, &channel->at("target")}, [](const GltfJson* each) {
            return each->contains("extras") || each->contains("extensions");
        });
    }
};

struct OldChannels {
    std::map<GltfTarget, OldChannel> by_target;
    std::vector<OldChannel> unread;
};

OldChannels old_channels(GltfFile& origin, std::size_t index, const GltfJson& json) {
    OldChannels old;
    if (index >= origin.list("animations").size()) return old;
    const Node animation = origin.list("animations")[index];
    const std::vector<Node> samplers = animation.items("samplers");
    std::size_t at = 0;
    for (const Node& channel : animation.items("channels")) {
        const Node output = origin.item(sampler_of(samplers, channel).at("output"), "accessors");
        const bool normalized = output.find("normalized") && output.at("normalized").boolean();
        const OldChannel each{&json.at("channels").at(at++), &json.at("samplers").at(size_field(channel, "sampler")),
                              size_field(output, "componentType") == gltf_unsigned_byte && !normalized};
        if (const auto target = read_target(origin, animation, channel)) {
            old.by_target[*target] = each;
        } else {
            old.unread.push_back(each);
        }
    }
    return old;
}

/// Its `extras` and `extensions`, less our own marks.
GltfJson shell_of(const GltfJson* object) {
    GltfJson shell = GltfJson::object();
    for (const char* key : {"extensions", "extras"}) {
        if (object != nullptr && object->contains(key)) shell[key] = object->at(key);
    }
    if (shell.contains("extras") && shell["extras"].is_object() && shell["extras"].erase("animstep") > 0 &&
        shell["extras"].empty())
        shell.erase("extras");
    return shell;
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

std::size_t bytes_of_keys(std::span<const Sequence> clips) {
    std::size_t bytes = 0;
    for (const Sequence& clip : clips) {
        for (const Track& track : clip.tracks) bytes += sizeof(float) * (track.size() + track.values.size());
    }
    return bytes;
}

class Writer {
public:
    Writer(std::span<const Sequence> clips, GltfFile* origin, const GltfPacking& packing, Diagnostics& warnings)
        : origin_(origin),
          draft_(origin, warnings, packing.compress),
          keys_(draft_, packing.compress, bytes_of_keys(clips)),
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
        const OldChannels old = origin_ != nullptr && chain == nullptr
                                    ? old_channels(*origin_, clip.index, draft_.old_animation(clip.index))
                                    : OldChannels{};
        const auto has_channel = [&](const GltfTarget& target) { return old.by_target.contains(target); };
        GltfRoom room{std::span(nodes_).subspan(first, clip.entities.size()), has_channel};
        if (moved_) {
            room.can_omit = [&, &moved = *moved_](const GltfTarget& target) {
                if (!moves_entity(target.kind) || moved.contains(target)) return false;
                const auto found = old.by_target.find(target);
                return found == old.by_target.end() || !found->second.has_own_data();
            };
        }
        GltfClip split = split_for_gltf(clip, room, *warnings_);
        samplers_.clear();
        if (clip.entities.empty()) put_nodes({Entity{}}, first);  // for the placeholder channel

        GltfJson animation = shell_of(chain != nullptr ? nullptr : &draft_.old_animation(clip.index));
        if (!clip.name.empty()) animation["name"] = valid_utf8(clip.name);
        for (const GltfChannel& channel : split.channels) {
            const auto found = old.by_target.find(channel.drives);
            put_channel(channel, first + channel.drives.node.value_or(0),
                        found == old.by_target.end() ? OldChannel{} : found->second, animation);
        }
        for (const OldChannel& each : old.unread) {
            animation["channels"].push_back(*each.channel);
            animation["channels"].back()["sampler"] = animation["samplers"].size();
            animation["samplers"].push_back(*each.sampler);
        }

        // Extras name entities by the ids that a reader will give the nodes.
        const std::vector<Entity> base = slice_entities(nodes_, first, clip.entities.size());
        for (std::size_t i = 0; i < base.size(); ++i) split.rest.entities[i].id = base[i].id;
        // A glTF's own data passes through where it was, and an FBX's doesn't ship.
        std::erase_if(split.rest.data, [&](const auto& part) {
            return part.first != unread_tracks && part.first != source_axes_data &&
                   (origin_ != nullptr || part.second->empty());
        });
        GltfJson& extras = animation["extras"];
        if (!extras.is_object()) extras = GltfJson::object();
        extras["animstep"] = as_gltf_json(overlay_json(split.rest, base));
        extras.erase("animstep_nodes");
        extras.erase("animstep_last_key");
        if (split.last_key) extras["animstep_last_key"] = as_gltf_json(split.last_key);
        if (chain != nullptr || clip.entities.empty())
            extras["animstep_nodes"] = {{"first", first}, {"count", clip.entities.size()}};
        if (chain != nullptr) extras["animstep_nodes"]["chain"] = valid_utf8(chain->name);
        draft_.root()["animations"].push_back(std::move(animation));
    }

    [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }
    [[nodiscard]] std::string finish(bool binary) {
        keys_.finish();
        return draft_.finish(binary);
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

    void put_channel(const GltfChannel& channel, std::size_t target, const OldChannel& old, GltfJson& animation) {
        const bool points = !moves_entity(channel.drives.kind) && channel.drives.kind != TrackKind::weights;
        if (channel.drives.node && node(target).contains("matrix"))
            set_transform(node(target), nodes_[target].rest);  // glTF animates no matrix
        GltfJson json = GltfJson::object();
        json["sampler"] = put_sampler(channel, points, old, animation["samplers"]);
        json["target"]["node"] = target;
        json["target"]["path"] = name_of(channel.drives.kind, gltf_paths);
        if (old.channel != nullptr) {
            // A pointer to a node's transform or weights becomes an ordinary channel, which every player has.
            if (points || old.channel->at("target").contains("node")) json["target"] = old.channel->at("target");
            json.update(shell_of(old.channel));
        }
        if ((!channel.teleports.empty() || channel.placeholder) && !json["extras"].is_object())
            json["extras"] = GltfJson::object();
        if (!channel.teleports.empty())
            json["extras"]["animstep"]["teleports"] = as_gltf_json(Json::array(channel.teleports));
        if (channel.placeholder) json["extras"]["animstep"]["placeholder"] = true;
        animation["channels"].push_back(std::move(json));
    }

    /// Returns its index. Channels with the same keys share one.
    std::size_t put_sampler(const GltfChannel& channel, bool points, const OldChannel& old, GltfJson& samplers) {
        const auto is_byte = [](float value) { return value >= 0 && value <= 255 && value == std::floor(value); };
        const bool held = channel.curve == CurveKind::step || channel.values.size() == channel.components ||
                          channel.drives.kind == TrackKind::visible;
        const bool bytes = points && old.bytes && std::ranges::all_of(channel.values, is_byte) &&
                           (held || old.sampler->value("interpolation", "") == "STEP");
        const std::size_t input = keys_.add_times(channel.times);
        const std::size_t output =
            bytes ? draft_.add_byte_accessor(channel.values, channel.components) : keys_.add_values(channel);
        const std::string_view interpolation = bytes ? "STEP" : name_of(channel.curve, gltf_interpolations);
        const GltfJson shell = shell_of(old.sampler);
        if (shell.empty()) {
            const auto [same, is_new] = samplers_.try_emplace({input, output, interpolation}, samplers.size());
            if (!is_new) return same->second;
        }
        GltfJson sampler = GltfJson::object();
        sampler["input"] = input;
        sampler["output"] = output;
        if (interpolation != "LINEAR") sampler["interpolation"] = interpolation;
        sampler.update(shell);
        samplers.push_back(std::move(sampler));
        return samplers.size() - 1;
    }

    GltfFile* origin_;
    GltfDraft draft_;
    KeyStore keys_;
    Diagnostics* warnings_;
    std::vector<Entity> nodes_;                  // as a reader would see the draft's nodes
    std::optional<std::set<GltfTarget>> moved_;  // if the others may be left out
    std::map<std::tuple<std::size_t, std::size_t, std::string_view>, std::size_t> samplers_;  // of the latest animation
};

}  // namespace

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
