#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/clip_builder.hpp>
#include <animstep/formats/godot/track_keys.hpp>
#include <animstep/sequence/float_time.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <glm/geometric.hpp>
#include <set>

namespace animstep::godot {
namespace {

constexpr std::array whole_setters{
    Setter{TrackKind::position}, Setter{TrackKind::rotation, Setter::Unit::quaternion, 0, 4}, Setter{TrackKind::scale}};

/// A scene saves no property that is at its default. These are the ones that discrete tracks mostly drive.
constexpr std::array<Named<double>, 10> usual_defaults{{{"visible", 1},
                                                        {"monitoring", 1},
                                                        {"monitorable", 1},
                                                        {"disabled", 0},
                                                        {"emitting", 1},
                                                        {"playing", 0},
                                                        {"flip_h", 0},
                                                        {"flip_v", 0},
                                                        {"frame", 0},
                                                        {"z_index", 0}}};

Lanes part_lanes(const Transform& transform, TrackKind part) {
    if (part == TrackKind::rotation) return unit_lanes(to_lanes(glm::dquat(transform.rotation)));
    return {part == TrackKind::position ? transform.position : transform.scale, 0};
}

/// The editor's snapping step if it is a frame rate; otherwise what the keys suggest.
Rate rate_of(const Section& animation, std::span<const SavedTrack> tracks) {
    const double step = value_of(animation.properties, "step").number;
    if (step >= 0.001 && step <= 0.1 && std::abs(1 / step - std::floor(1 / step + 0.5)) < 0.01)
        return {std::llround(1 / step)};
    std::vector<float> times;
    for (const SavedTrack& track : tracks) {
        for (const SavedKey& key : track.keys) times.push_back(static_cast<float>(key.seconds));
    }
    sort_uniquely(times);
    return infer_rate(times);
}

Timing timing_of(const Section& animation, Rate rate) {
    const Variant length = value_of(animation.properties, "length");
    const double mode =
        value_of(animation.properties, "loop_mode").number + value_of(animation.properties, "loop").number;
    if (length.type != Variant::Type::null && !(length.is_number() && length.number >= 0))
        fail_at({animation.file->name, length.line}, "`length` must be a number of seconds, 0 or more");
    if (mode != 0 && mode != 1 && mode != 2) fail_at(animation.where(), "`loop_mode` must be 0, 1 or 2");
    const Time duration =
        located(animation.where(), [&] { return clip_time(length.is_number() ? length.number : 1, {.rate = rate}); });
    return {duration, duration == Time{} ? Loop::once : static_cast<Loop>(mode)};
}

/// Pictures show what the clip moves, what that carries, and what it hangs from. The rest of a scene is clutter.
void draw_only_what_moves(Sequence& clip) {
    std::vector<bool> moved(clip.entities.size());
    std::vector<bool> holds(clip.entities.size());
    for (const Track& track : clip.tracks) {
        if (!moves_entity(track.kind)) continue;
        moved[track.target] = true;
        if (const EntityId parent = clip.entities[track.target].parent; parent != no_entity) holds[parent] = true;
    }
    if (std::ranges::count(moved, true) == 0) return;
    for (const EntityId entity : rest_hierarchy(clip).order) {
        const EntityId parent = clip.entities[entity].parent;
        if (parent != no_entity && moved[parent]) moved[entity] = true;
        if (!moved[entity] && !holds[entity]) clip.entities[entity].shape = Shape::none;
    }
}

class ClipBuilder {
public:
    ClipBuilder(SceneTree& tree, RigBuilder& rig, std::optional<std::string> root, Sequence clip)
        : tree_(&tree), rig_(&rig), root_(std::move(root)), clip_(std::move(clip)) {}

    void add(const SavedTrack& track) {
        const std::string path = tree_->follow(root_.value_or(""), track.node);
        const bool fires = track.type == "method" || track.type == "audio" || track.type == "animation";
        if (!track.opaque && track.keys.empty()) return;
        if (track.enabled) note_if_missing(path);
        if (fires) return clip_.tracks.push_back(event_track(track, path, clip_));
        if (!track.enabled) return;
        if (track.opaque) return add_opaque(track, path, *track.opaque);
        if (clip_time(track.keys[0].seconds, clip_) > clip_.timing.duration) return;  // Godot never reaches it
        if (depends_on_the_way(track, clip_))
            data_.add({"", "update mode of " + value_name(track, path)}, {"Discrete"});
        if (track.type == "value" || track.type == "bezier" || track.type == "blend_shape")
            return add_value(track, path);
        add_pose(track, path);
    }

    Sequence finish() {
        for (const auto& [target, writers] : writers_) add_moving_track(target.first, target.second, writers);
        clip_.entities = rig_->entities();
        draw_only_what_moves(clip_);
        const bool flat = !moves_in_3d_ && !rig_->is_3d();
        clip_.units = flat ? metres_per_pixel : 1;
        clip_.up = flat ? Up::minus_y : Up::y;
        clip_.not_checked.assign(not_checked_.begin(), not_checked_.end());
        rig_->add_data(clip_.entities.read(), data_);
        clip_.data = {{"Godot scene", data_.finish()}, {unread_tracks, unread_.finish()}};
        return std::move(clip_);
    }

private:
    struct Writer {
        Setter setter;
        Motion motion;
        Location where;
        TrackOrigin origin;
    };

    static std::string value_name(const SavedTrack& track, const std::string& path) {
        const std::string property = (track.type == "blend_shape" ? "blend_shapes/" : "") + track.property;
        return path.empty() && !property.empty() ? property : path + ":" + property;
    }

    void note_if_missing(const std::string& path) {
        const SceneNode& node = tree_->at(path);
        if (root_ && !node.is_made && node.unread == nullptr &&
            not_checked_.insert(fmt::format("what the tracks of {} do, since the scene has no such node", quote(path)))
                .second)
            data_.add({"", "track with no node"}, {path});
    }

    void add_opaque(const SavedTrack& track, const std::string& path, const std::string& content) {
        unread_.add({"", fmt::format("track {} ({})", value_name(track, path), track.type)}, {content});
        not_checked_.insert(
            fmt::format("what tracks of the type {} do; only their saved data is compared", quote(track.type)));
    }

    EntityId moved(const std::string& path, const std::string& bone = "") {
        if (const Opened* scene = tree_->at(path).unread; scene != nullptr && root_) {
            const std::string gap = fmt::format(
                "the rest pose and the bones' parents from {}, which {}; the tracks themselves are compared",
                quote(scene->file_name()), scene->problem);
            if (not_checked_.insert(gap).second) add_unread_file(*scene, data_);
        }
        return bone.empty() ? rig_->node(path) : rig_->bone(path, bone);
    }

    void write(EntityId entity, const Setter& setter, const SavedTrack& track, std::span<const Lanes> values,
               Numbers form) {
        form.count = setter.count;
        if (setter.unit == Setter::Unit::quaternion) form.type = Numbers::Type::quaternion;
        writers_[{entity, setter.part}].push_back(
            {setter, blended_motion(track, values, form, rig_->placement(entity).get(setter), clip_), track.where,
             origin_of(track, clip_)});
    }

    void write_parts(EntityId entity, const SavedTrack& track, std::span<const Transform> poses,
                     std::span<const Setter> parts) {
        for (const Setter& setter : parts) {
            std::vector<Lanes> values;
            for (const Transform& pose : poses) values.push_back(part_lanes(pose, setter.part));
            write(entity, setter, track, values, {});
        }
    }

    /// Godot 4's position, rotation and scale tracks, and Godot 3's transform track.
    void add_pose(const SavedTrack& track, const std::string& path) {
        const EntityId entity = moved(path, track.property);
        const bool whole = track.type == "transform";
        const std::size_t part = track.type == "rotation_3d" ? 1 : track.type == "scale_3d" ? 2 : 0;
        std::vector<Transform> poses;
        for (const SavedKey& key : track.keys) {
            std::array<float, transform_lanes> lanes = write_lanes({});
            std::ranges::transform(key.value.items, &lanes[std::array{position_lane, rotation_lane, scale_lane}[part]],
                                   [](const Variant& lane) { return static_cast<float>(lane.number); });
            if (squared_length(quat_from(&lanes[rotation_lane])) < 1e-12)
                fail("the key at {} s is a zero quaternion", key.seconds);
            poses.push_back(whole ? posed(rig_->bone_rest(entity), read_lanes(lanes)) : read_lanes(lanes));
        }
        write_parts(entity, track, poses, std::span(whole_setters).subspan(part, whole ? 3 : 1));
        moves_in_3d_ = true;
    }

    /// Those that shear are left as text: cubic ones in Godot 4, and in Godot 3 flat ones with an uneven scale.
    bool add_matrices(SavedTrack track, const std::string& path) {
        const bool cubic = !is_discrete(track) && track.interpolation > 0 && track.interpolation % 2 == 0;
        if ((track.property != "transform" && track.property != "basis") || (cubic && !track.file->godot3))
            return false;
        std::vector<Transform> poses;
        for (const SavedKey& key : track.keys) {
            const auto pose = transform_of(key.value);
            if (!pose) return false;
            const bool uneven = std::abs(pose->scale.x - pose->scale.y) > 1e-5;
            if (uneven && track.file->godot3 && key.value.is_call("Transform2D") && !is_discrete(track)) return false;
            poses.push_back(*pose);
        }
        for (const SavedKey& key : track.keys) {
            if (is_sheared(key.value))
                data_.add({"", "sheared key of " + value_name(track, path)}, {spell(key.value, *track.file)});
        }
        track.interpolation = std::min(track.interpolation, 1);
        write_parts(moved(path), track, poses, std::span(whole_setters).subspan(track.property == "basis" ? 1 : 0));
        moves_in_3d_ = moves_in_3d_ || !track.keys[0].value.is_call("Transform2D");
        return true;
    }

    [[nodiscard]] std::optional<Lanes> rest_value(const SavedTrack& track, const std::string& path,
                                                  const Numbers& form) const {
        const auto saved = numbers_of(value_of(tree_->at(path).properties, track.property));
        if (saved && saved->count == form.count) return saved->lanes;
        const bool known = root_ && tree_->at(path).declared && tree_->at(path).unread == nullptr;
        for (const auto& [name, usual] : usual_defaults) {
            if (known && name == track.property && form.count == 1) return Lanes(usual, 0, 0, 0);
        }
        if (known && track.property.ends_with("modulate") && form.count == 4) return Lanes(1);
        return {};
    }

    void add_value(const SavedTrack& track, const std::string& path) {
        const std::string name = value_name(track, path);
        const auto form = common_numbers(track);
        if (!form && add_matrices(track, path)) return;
        const auto setter = form && track.type != "blend_shape" ? setter_of(track.property, *form) : std::nullopt;
        if (!form || (!setter && form->type == Numbers::Type::quaternion)) {
            clip_.tracks.push_back(text_track(track, name, clip_));
            return add_key_times(track, name, true);
        }

        std::vector<Lanes> values;
        for (const SavedKey& key : track.keys) {
            values.push_back(track.type == "value" ? numbers_of(key.value).value_or(Numbers{}).lanes
                                                   : Lanes(key.value.items[0].number, 0, 0, 0));
        }
        if (setter) {
            moves_in_3d_ = moves_in_3d_ || setter->count > 2 || track.property.ends_with(":z") ||
                           (setter->part == TrackKind::rotation && contains(track.property, ":"));
            return write(moved(path), *setter, track, values, *form);
        }
        auto rest = rest_value(track, path, *form);
        const bool shows = track.property == "visible" && form->type == Numbers::Type::boolean;
        const TrackKind kind = form->count == 1   ? TrackKind::number
                               : form->count == 4 ? TrackKind::color
                                                  : TrackKind::point;
        Track keys{.kind = shows ? TrackKind::visible : kind,
                   .name = shows ? "" : name,
                   .target = shows ? rig_->node(path) : no_entity,
                   .lanes = form->count,
                   .where = track.where,
                   .origin = origin_of(track, clip_)};
        for (int lane = 0; rest && lane < static_cast<int>(form->count); ++lane)
            keys.origin.in_scene.push_back(static_cast<float>((*rest)[lane]));
        // Any other switch is most likely the other way from its first key.
        if (!rest && form->type == Numbers::Type::boolean) rest = Lanes(1 - form->lanes.x, 0, 0, 0);
        if (!shows && form->type == Numbers::Type::boolean) keys.type = ValueType::on_off;
        if (track.property == "frame" && kind == TrackKind::number) keys.type = ValueType::sprite;
        fit_keys(blended_motion(track, values, *form, rest, clip_), clip_.timing.duration, clip_.rate, keys);
        if (shows) keys.styles.clear();
        clip_.tracks.push_back(std::move(keys));
        add_key_times(track, name, rest.has_value());
    }

    /// For keys that the value doesn't show: those that start something each time, and a late first one if nothing
    /// different comes before it.
    void add_key_times(const SavedTrack& track, const std::string& name, bool rest_is_known) {
        const bool restarts =
            track.property == "playing" || track.property == "emitting" || (track.file->godot3 && track.update == 2);
        const bool late = clip_time(track.keys[0].seconds, clip_) > Time{};
        const bool unseen =
            starts_late(track, clip_) ? !rest_is_known : late && is_discrete(track) && clip_.tracks.back().size() == 1;
        if (!restarts && !unseen) return;
        std::vector<std::string> times;
        for (const SavedKey& key : std::span(track.keys).first(restarts ? track.keys.size() : 1))
            times.push_back(fmt::format("{:.5g} s", key.seconds));
        unread_.add({"", "track " + name + " (keyed at)"}, {join(times, ", ")});
    }

    /// Several tracks may each set one lane.
    void add_moving_track(EntityId entity, TrackKind part, const std::vector<Writer>& writers) {
        const Placement& rest = rig_->placement(entity);
        const bool turns = part == TrackKind::rotation;
        const bool in_plane = turns && !rest.quaternion && rest.degrees.x == 0 && rest.degrees.y == 0 &&
                              std::ranges::all_of(writers, [](const Writer& each) { return each.setter.first == 2; });
        Motion motion;
        for (const Writer& writer : writers)
            motion.breaks.insert(motion.breaks.end(), writer.motion.breaks.begin(), writer.motion.breaks.end());
        motion.at = [&](Time time) {
            Placement now = rest;
            for (const Writer& writer : writers) now.set(writer.setter, writer.motion.at(time));
            if (in_plane) return Lanes(now.degrees.z, 0, 0, 0);
            return turns ? unit_lanes(to_lanes(now.rotation()))
                         : Lanes(part == TrackKind::position ? now.position : now.scale, 0);
        };
        Track track{.kind = part,
                    .target = entity,
                    .lanes = in_plane ? 1U
                             : turns  ? 4U
                                      : 3U,
                    .where = writers[0].where};
        if (writers.size() == 1) track.origin = writers[0].origin;
        for (const Writer& writer : writers) track.origin.outlasts_key |= writer.origin.outlasts_key;
        fit_keys(motion, clip_.timing.duration, clip_.rate, track);
        clip_.tracks.push_back(std::move(track));
    }

    SceneTree* tree_;
    RigBuilder* rig_;
    std::optional<std::string> root_;
    Sequence clip_;
    std::map<std::pair<EntityId, TrackKind>, std::vector<Writer>> writers_;
    std::set<std::string> not_checked_;
    DataBuilder data_;
    DataBuilder unread_;
    bool moves_in_3d_ = false;
};

/// Named moments, from Godot 4.4, at which a script may start or stop the clip.
void add_markers(const Section& animation, Sequence& clip) {
    for (const Variant& marker : value_of(animation.properties, "markers").items) {
        const Variant* name = marker.find("name");
        const Variant* time = marker.find("time");
        if (name == nullptr || time == nullptr)
            fail_at({animation.file->name, marker.line}, "a marker needs a name and a time");
        clip.settings["marker " + name->name()] = fmt::format("{:.6g} s", time->number);
    }
}

}  // namespace

Sequence build_clip(const Section& animation, std::span<const SavedTrack> tracks, SceneTree& tree, RigBuilder& rig,
                    const std::optional<std::string>& root) {
    const Rate rate = tree.resources().options().source_rate.value_or(rate_of(animation, tracks));
    Sequence clip{.timing = timing_of(animation, rate), .rate = rate};
    add_markers(animation, clip);
    ClipBuilder builder(tree, rig, root, std::move(clip));
    for (const SavedTrack& track : tracks) located(track.where, [&] { builder.add(track); });
    return builder.finish();
}

}  // namespace animstep::godot
