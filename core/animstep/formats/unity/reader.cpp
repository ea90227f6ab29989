// Reads Unity's .anim files.
#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/keyed/motion.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/formats/unity/clip_parts.hpp>
#include <animstep/formats/unity/origin.hpp>
#include <animstep/formats/unity/saved_yaml.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/sequence/float_time.hpp>
#include <animstep/sequence/windows.hpp>
#include <map>
#include <tuple>

namespace animstep {
namespace {

/// Most of a file, and all of it a copy of the curves that play.
constexpr std::array<std::string_view, 4> editor_keys{"m_EditorCurves", "m_EulerEditorCurves", "m_ClipBindingConstant",
                                                      "m_MuscleClip"};
constexpr std::array<std::string_view, 7> curve_lists{
    "m_PositionCurves", "m_RotationCurves",          "m_EulerCurves", "m_ScaleCurves", "m_FloatCurves",
    "m_PPtrCurves",     "m_CompressedRotationCurves"};

/// What is read besides the curves, and what has no effect on motion. Any other field of a clip is data.
constexpr std::string_view known_clip_fields =
    "m_*Curves, m_Events, m_Name, m_SampleRate, m_WrapMode, m_Legacy, m_AnimationType, m_AnimationClipSettings, "
    "m_StartTime, m_StopTime, m_Loop*, m_Keep*, m_*AdditiveReferencePose*, m_OrientationOffsetY, m_Level, "
    "m_CycleOffset, "
    "m_HeightFromFeet, m_Mirror, serializedVersion, m_ObjectHideFlags, m_Prefab*, m_CorrespondingSourceObject, "
    "m_Compressed, m_UseHighQualityCurve, m_Bounds, m_ClipBindingConstant, m_HasGenericRootTransform";

int class_of(const Node& binding) {
    const auto id = binding.find("classID");
    return id ? static_cast<int>(id->integer(-1, std::numeric_limits<int>::max())) : unity_class::game_object;
}

/// "Arm/Sword:BoxCollider.m_Enabled". The component is there because two on one object may share an attribute.
std::string value_name(const Node& binding) {
    const int id = class_of(binding);
    std::string component(unity_class_name(id));
    if (id == unity_class::script) {
        // A library's scripts share one guid, and differ in their file ids.
        const auto script = binding.find("script");
        const std::string file_id = script ? text_under(*script, "fileID") : "";
        component = "Script-" + (script && file_id == "11500000" ? text_under(*script, "guid").substr(0, 8) : file_id);
    } else if (component.empty() && id != unity_class::game_object && id != unity_class::animator) {
        component = fmt::format("Class{}", id);
    }
    const std::string path = text_under(binding, "path");
    const std::string attribute = text_under(binding, "attribute");
    if (attribute.empty()) binding.fail("the curve has no `attribute`; the file is damaged or cut off");
    return (path.empty() ? "" : path + ":") + (component.empty() ? "" : component + ".") + attribute;
}

bool is_muscle(const Node& binding) {
    constexpr std::array<std::string_view, 10> words{" Front-Back", " Left-Right", " Down-Up", " In-Out", " Stretch",
                                                     ".Spread",     "Jaw Close",   " Up-Down", "FootT.",  "HandT."};
    const std::string attribute = text_under(binding, "attribute");
    return class_of(binding) == unity_class::animator &&
           std::ranges::any_of(words, [&](std::string_view word) { return contains(attribute, word); });
}

bool is_on_off(const Node& binding, const Track& track) {
    // A script's fields have no type in the file.
    return is_among("m_Enabled, m_IsActive, m_IsTrigger, m_Flip?, *.enabled", text_under(binding, "attribute")) ||
           (class_of(binding) == unity_class::script && is_switch(track) && !is_constant(track));
}

std::string all_text(const Node& node) {
    if (!node.is_map()) return node.is_scalar() ? node.string() + " " : "";
    std::string text;
    for (const auto& member : node.members()) text += all_text(member.second);
    return text;
}

class AnimReader {
public:
    AnimReader(const Node& root, const Reading& reading)
        : root_(root), clip_{.units = 1.0, .file = reading.asset.file, .left_handed = true} {
        clip_.name = text_under(root, "m_Name");
        if (clip_.name.empty()) clip_.name = Path(clip_.file).stem().string();
        clip_.index = reading.asset.clips.size();
        const auto rate = root.find("m_SampleRate");
        clip_.rate = reading.options.source_rate.value_or(rate && rate->number() > 0 ? rate->as(parse_rate) : Rate{60});
    }

    Sequence read() {
        // Unity writes the events last, so a file that was cut off would lose them without a sign.
        if (root_.find("m_ObjectHideFlags") && !root_.find("m_Events"))
            root_.fail("the clip stops before its `m_Events`; the file is cut off");
        read_timing();
        read_hierarchy();
        read_transforms("m_PositionCurves", TrackKind::position, read_unity_curve);
        read_transforms("m_RotationCurves", TrackKind::rotation, read_unity_curve);
        read_transforms("m_EulerCurves", TrackKind::rotation, read_unity_euler_curve);
        read_transforms("m_ScaleCurves", TrackKind::scale, read_unity_curve);
        read_floats();
        read_references();
        read_packed();
        add_unity_events(listed(root_, "m_Events"), times_, clip_);
        std::erase_if(clip_.tracks, [](const Track& track) { return track.times.empty(); });
        add_other_fields(root_, "field ");
        clip_.data = {{"Unity clip", data_.finish()}, {unread_tracks, unread_.finish()}, {"Unity curves", written()}};
        return std::move(clip_);
    }

private:
    /// Even a curve that holds the rest pose has an effect: it undoes what a script or another state left there.
    [[nodiscard]] std::shared_ptr<const DataLeaves> written() const {
        auto leaves = std::make_shared<DataLeaves>();
        for (const Track& track : clip_.tracks) {
            if (moves_entity(track.kind))
                (*leaves)[{clip_.entities[track.target].id, fmt::format("{} curve", to_string(track.kind))}] = {
                    "keyed"};
        }
        return leaves;
    }

    /// A new version of Unity adds fields, which are 0 or empty until someone sets them.
    void add_other_fields(const Node& node, const std::string& path) {
        if (node.is_scalar() && !node.text().empty() && node.text() != "0")
            data_.add({"", path.substr(0, path.size() - 1)}, {node.string()});
        for (const Node& item : node.is_list() ? node.items() : std::vector<Node>{}) add_other_fields(item, path);
        if (!node.is_map()) return;
        for (const auto& [key, value] : node.members()) {
            const bool is_known =
                path == "field " && key.text() != "m_GenerateMotionCurves" && is_among(known_clip_fields, key.text());
            if (!is_known) add_other_fields(value, path.substr(0, 300) + key.string() + "/");
        }
    }

    /// For files from before clips stated their length.
    [[nodiscard]] double last_time() const {
        double last = 0;
        const auto reach = [&](const std::vector<Node>& keys) {
            for (const Node& key : keys) last = std::max(last, key.at("time").as(parse_number));
        };
        for (const std::string_view list : std::span(curve_lists).first(6)) {
            for (const Node& binding : listed(root_, list)) {
                const Node curve = binding.at("curve");
                reach(curve.is_map() ? listed(curve, "m_Curve") : curve.items());
            }
        }
        reach(listed(root_, "m_Events"));
        return last;
    }

    void read_timing() {
        const auto settings = root_.find("m_AnimationClipSettings");
        const bool legacy = number_under(root_, "m_Legacy") != 0 || number_under(root_, "m_AnimationType") == 1;
        const auto start = settings ? settings->find("m_StartTime") : std::nullopt;
        const auto stop = settings ? settings->find("m_StopTime") : std::nullopt;
        times_ = {.rate = clip_.rate, .start = start ? start->as(parse_number) : 0};
        const double end = stop ? stop->as(parse_number) : last_time();
        if (end < times_.start) stop.value_or(root_).fail("the clip stops before it starts");
        const Time length = root_.blame([&] { return seconds(end - times_.start); });
        times_.duration = snap_to_frame(clip_.rate, length, float_slack(length) * 2);
        clip_.timing = {times_.duration, unity_loop(times_.duration, legacy, number_under(root_, "m_WrapMode"),
                                                    settings ? number_under(*settings, "m_LoopTime") : 0)};
        if (legacy) data_.add({"", "kind of clip"}, {"legacy"});
        if (legacy) add_wrap_mode(number_under(root_, "m_WrapMode"), data_);
        if (!settings) return;
        add_unity_settings(*settings, clip_);
        add_other_fields(*settings, "field ");
    }

    /// In the order of their paths, so that the order of the curves changes no id.
    void read_hierarchy() {
        entities_[""] = 0;
        for (const std::string_view list : curve_lists) {
            for (const Node& binding : listed(root_, list)) {
                std::string path = text_under(binding, list == curve_lists.back() ? "m_Path" : "path");
                if (std::ranges::count(path, '/') > 1000) binding.fail("the path has more than 1000 parts");
                while (entities_.emplace(path, 0).second) path = parent_path(path);
            }
        }
        if (entities_.size() > limits::entities)
            root_.fail("there are more objects than the limit of {}", limits::entities);
        for (auto& [path, id] : entities_) {
            id = static_cast<EntityId>(clip_.entities.size());
            clip_.entities.push_back({.name = path.empty() ? "(root)" : path.substr(path.rfind('/') + 1),
                                      .parent = path.empty() ? no_entity : entities_.at(parent_path(path))});
        }
        assign_ids(clip_.entities);
    }

    static std::string parent_path(const std::string& path) {
        return contains(path, "/") ? path.substr(0, path.rfind('/')) : "";
    }

    Track& add_track(const Node& binding, TrackKind kind, std::size_t lanes) {
        Track track{.kind = kind, .lanes = lanes, .where = binding.where()};
        std::ignore = binding.at("path");
        if (has_target(kind)) {
            track.target = entities_.at(text_under(binding, "path"));
        } else {
            track.name = value_name(binding);
            if (const int use = ++uses_[track.name]; use > 1) track.name += fmt::format("#{}", use);
        }
        return clip_.tracks.emplace_back(std::move(track));
    }

    /// Curves nearly always hold their end values, which is mode 2.
    void note_wrapping(const Node& curve, const Track& track) {
        if (track.size() < 2) return;
        const std::vector<Node> keys = listed(curve, "m_Curve");
        const bool before = number_under(curve, "m_PreInfinity", 2) < 2 && times_.of(keys[0].at("time")) > Time{};
        const bool after =
            number_under(curve, "m_PostInfinity", 2) < 2 && times_.of(keys.back().at("time")) < times_.duration;
        if (!before && !after) return;
        const std::string& name = has_target(track.kind) ? clip_.entities[track.target].id : track.name;
        const std::string curve_name =
            has_target(track.kind) ? fmt::format("{} curve", to_string(track.kind)) : "curve " + name;
        for (const auto& [wraps, mode] : {std::pair(before, "m_PreInfinity"), {after, "m_PostInfinity"}}) {
            if (wraps)
                data_.add({has_target(track.kind) ? name : "", curve_name + "/" + mode}, {text_under(curve, mode)});
        }
        clip_.not_checked.push_back(fmt::format("how a curve of {} repeats beyond its keys", quote(name)));
    }

    void read_transforms(std::string_view list, TrackKind kind, decltype(&read_unity_curve) read_curve) {
        for (const Node& binding : listed(root_, list)) {
            Track& track = add_track(binding, kind, kind == TrackKind::rotation ? 4 : 3);
            read_curve(binding.at("curve"), times_, track);
            note_wrapping(binding.at("curve"), track);
        }
    }

    void read_floats() {
        bool humanoid = false;
        for (const Node& binding : listed(root_, "m_FloatCurves")) {
            const Node curve = binding.at("curve");
            read_unity_curve(curve, times_, add_track(binding, TrackKind::number, 1));
            note_wrapping(curve, clip_.tracks.back());
            if (is_on_off(binding, clip_.tracks.back())) clip_.tracks.back().type = ValueType::on_off;
            if (class_of(binding) == unity_class::game_object && text_under(binding, "attribute") == "m_IsActive")
                read_unity_curve(curve, times_, add_track(binding, TrackKind::visible, 1));
            humanoid = humanoid || is_muscle(binding);
        }
        if (humanoid) {
            clip_.not_checked.emplace_back(
                "the poses of this humanoid clip, which need Unity's avatar; its muscle curves are compared as values");
        }
    }

    void read_references() {
        for (const Node& binding : listed(root_, "m_PPtrCurves")) {
            Track& track = add_track(binding, TrackKind::text, 0);
            track.type = track.name.ends_with("m_Sprite") ? ValueType::sprite : ValueType::reference;
            std::optional<Time> previous;
            for (const Node& key : listed(binding, "curve")) {
                const Time time = times_.of(key.at("time"));
                if (time < previous) key.fail("key times are out of order");
                hold_text(track, *(previous = time), read_reference(key.at("value")).text());
            }
        }
    }

    void read_packed() {
        const std::vector<Node> packed = listed(root_, "m_CompressedRotationCurves");
        for (const Node& curve : packed)
            unread_.add({"", "track " + text_under(curve, "m_Path") + ":compressed rotation"},
                        {fingerprint(all_text(curve))});
        if (!packed.empty()) {
            clip_.not_checked.push_back(fmt::format("the poses that {} give; only their bytes are compared",
                                                    counted(packed.size(), "compressed rotation curve")));
        }
        if (!root_.find("m_MuscleClip")) return;
        data_.add({"", "field m_ClipBindingConstant"}, {text_under(root_, "m_ClipBindingConstant")});
        clip_.not_checked.emplace_back("`m_MuscleClip`, the packed curves of a clip taken from a built game");
    }

    Node root_;
    Sequence clip_;
    UnityTimes times_;
    DataBuilder data_;
    DataBuilder unread_;
    std::map<std::string, EntityId> entities_;  // by path
    std::map<std::string, int> uses_;
};

}  // namespace

std::vector<CurveTarget> curve_targets(const Node& clip) {
    std::vector<CurveTarget> targets;
    for (const std::string_view list : std::span(curve_lists).first(6)) {
        const bool moves = list != "m_FloatCurves" && list != "m_PPtrCurves";
        const char* part = list == "m_PositionCurves" ? "position" : list == "m_ScaleCurves" ? "scale" : "rotation";
        for (const Node& binding : listed(clip, list)) {
            targets.push_back({text_under(binding, "path"), moves ? unity_class::transform : class_of(binding),
                               reference_under(binding, "script"), moves ? part : text_under(binding, "attribute"),
                               binding.line()});
        }
    }
    return targets;
}

bool is_unity(std::string_view head, std::string_view /*bytes*/) {
    return (head.starts_with("%YAML") && contains(head.substr(0, 64), "%TAG !u!")) || head.starts_with("UnityFS") ||
           (head.starts_with("fileFormatVersion: 2") && contains(head, "guid: "));
}

void read_unity(std::string&& bytes, const Reading& reading) {
    const Location where{reading.asset.file};
    if (bytes.starts_with("UnityFS"))
        fail_at(where, "this is a Unity asset bundle; give the .anim files it was built from");
    if (bytes.starts_with("animVersion"))
        fail_at(where, "this is Maya's .anim format, not Unity's; export FBX instead");
    if (contains(bytes.substr(0, 24), "fileFormatVersion"))
        fail_at(where, "this is a Unity .meta file; give the file beside it, and an FBX's .meta is read with it");
    UnityFile file(std::move(bytes), where.file);
    auto origin = std::make_shared<UnityOrigin>();
    for (const UnityObject& object : file.objects()) {
        if (object.class_id != unity_class::clip || object.is_stripped) continue;
        const Node fields = file.fields(object, editor_keys);
        reading.asset.clips.push_back(AnimReader(fields, reading).read());
        origin->clips.push_back({object.id, curve_targets(fields)});
        file.forget(object);
    }
    if (reading.asset.clips.empty()) fail_at(where, "there is no Unity AnimationClip in this file");
    reading.asset.unity = std::move(origin);
}

}  // namespace animstep
