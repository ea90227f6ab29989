#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/keyed/cut.hpp>
#include <animstep/formats/unity/clip_parts.hpp>
#include <animstep/formats/unity/fields.hpp>
#include <animstep/formats/unity/model_meta.hpp>
#include <animstep/formats/unity/saved_yaml.hpp>
#include <animstep/io/files.hpp>
#include <animstep/io/source.hpp>

namespace animstep {
namespace {

constexpr std::array<std::string_view, 4> unread_meta_keys{"fileIDToRecycleName", "internalIDToNameTable",
                                                           "humanDescription", "userData"};

/// What is read of a clip's import settings, and what has no effect of its own. Any other is data.
constexpr std::string_view known_entry_fields =
    "serializedVersion, name, takeName, internalID, *Frame, wrapMode, orientationOffsetY, level, cycleOffset, "
    "hasAdditiveReferencePose, loopTime, loopBlend*, keepOriginal*, heightFromFeet, mirror, bodyMask, curves, events, "
    "transformMask, maskType, maskSource";

class TakeCutter {
public:
    TakeCutter(const Node& importer, std::span<const Time> starts, Asset& asset)
        : importer_(importer), starts_(starts), asset_(&asset) {}

    struct Slice {
        const Sequence* take = nullptr;
        Time from;
        Time length;
    };

    [[nodiscard]] Slice slice_of(const Node& entry) const {
        const std::size_t index = take_of(entry);
        const Sequence& take = asset_->clips[index];
        const Time first = time_of(entry.at("firstFrame"), take.rate);
        const Time last = time_of(entry.at("lastFrame"), take.rate);
        if (last < first) entry.at("lastFrame").fail("the clip ends before its `firstFrame`");
        return {&take, first - starts_[index], snap_to_frame(take.rate, last - first)};
    }

    [[nodiscard]] Sequence cut(const Node& entry) const {
        const auto [whole, from, length] = slice_of(entry);
        const Sequence& take = *whole;

        Sequence clip = without_tracks(take);
        clip.name = text_under(entry, "name");
        const bool legacy = number_under(importer_, "animationType") == 1;
        clip.timing = {length, unity_loop(length, legacy, wrap_mode(entry), number_under(entry, "loopTime"))};
        const Time frame = frame_time(take.rate, 1);
        if (from < -frame || from + length > take.timing.duration + frame) {
            warn(asset_->diagnostics, entry.where(), "the clip {} reaches outside the take {}, and holds still there",
                 quote(clip.name), quote(take.name));
        }
        for (const Track& track : take.tracks) {
            if (!track.values.empty()) clip.tracks.push_back(cut_track(track, from, length, take.rate));
        }
        const UnityTimes shares{take.rate, length, 0, std::max(length, nanoseconds(1)).seconds()};
        for (const Node& curve : listed(entry, "curves")) {
            Track track{
                .kind = TrackKind::number, .name = text_under(curve, "name"), .lanes = 1, .where = curve.where()};
            if (track.name.empty()) track.name = "(no name)";
            read_unity_curve(curve.at("curve"), shares, track);
            clip.tracks.push_back(std::move(track));
        }
        add_unity_events(listed(entry, "events"), shares, clip);
        add_unity_settings(entry, clip);
        add_mask(entry, clip);
        DataBuilder data;
        for (const auto& [key, value] : flatten(entry, known_entry_fields)) {
            if (!is_zero(value)) data.add({"", "import setting " + key}, {value.text});
        }
        if (legacy) add_wrap_mode(wrap_mode(entry), data);
        clip.data["Unity clip"] = data.finish();
        std::erase_if(clip.tracks, [](const Track& track) { return track.times.empty(); });
        return clip;
    }

private:
    static Time time_of(const Node& frame, Rate rate) {
        const Time exact = frame.blame([&] { return seconds(parse_number(frame.text()) / rate.hz()); });
        return snap_to_frame(rate, exact, frame_time(rate, 1) / 1000);  // Unity saves frame 30 as 29.999998
    }

    [[nodiscard]] std::size_t take_of(const Node& entry) const {
        const std::string name = text_under(entry, "takeName");
        const std::vector<Sequence>& takes = asset_->clips;
        const auto found = std::ranges::find(takes, name, &Sequence::name);
        if (found != takes.end()) return static_cast<std::size_t>(found - takes.begin());
        if (name.empty()) return 0;
        std::vector<std::string> names(takes.size());
        std::ranges::transform(takes, names.begin(), clip_label);
        fail_at(entry.where(),
                "the clip {} is cut from the take {}, which the model doesn't have{}\n"
                "Pick its take again in Unity, or read the takes as they are with --no-meta.",
                quote(text_under(entry, "name")), quote(name), suggestion(name, names));
    }

    [[nodiscard]] float wrap_mode(const Node& entry) const {
        const float own = number_under(entry, "wrapMode");
        const auto animations = importer_.find("animations");
        return own != 0 || !animations ? own : number_under(*animations, "animationWrapMode");
    }

    static void add_mask(const Node& entry, Sequence& clip) {
        std::vector<std::string> masked;
        for (const Node& part : listed(entry, "transformMask")) {
            if (number_under(part, "weight", 1) == 0) masked.push_back("/" + text_under(part, "path"));
        }
        std::ranges::sort(masked);
        if (!masked.empty()) clip.settings["masked out"] = join(masked, ", ");
        const std::string body = text_under(entry, "bodyMask");  // a little-endian word for each part
        if (std::ranges::count(body, '1') * 8 != std::ssize(body)) clip.settings["bodyMask"] = body;
        if (const UnityRef source = reference_under(entry, "maskSource"); !source.is_none())
            clip.settings["maskSource"] = source.text();
    }

    Node importer_;
    std::span<const Time> starts_;
    Asset* asset_;
};

}  // namespace

void cut_takes(std::string meta, const std::string& meta_file, std::span<const Time> starts, Asset& asset) {
    const Document document = parse_unity_yaml(std::move(meta), meta_file, unread_meta_keys);
    const std::vector<Node> objects = document.root().items();
    if (objects.empty() || !objects[0].is_map())
        fail_at({meta_file}, "this is not a Unity .meta file; restore it, or pass --no-meta");
    const auto importer = objects[0].find("ModelImporter");
    const auto animations = importer ? importer->find("animations") : std::nullopt;
    if (!animations) return;

    std::vector<Sequence> clips;
    std::size_t keys = 0;
    const TakeCutter cutter(*importer, starts, asset);
    for (const Node& entry : listed(*animations, "clipAnimations")) {
        const auto [take, from, length] = cutter.slice_of(entry);
        keys += take->entities.size();
        for (const Track& track : take->tracks) keys += 10 + times_within(track.times, from, length).size();
        if (keys > limits::keys) entry.fail("the clips hold more than the limit of {} keys", limits::keys);
    }
    for (const Node& entry : listed(*animations, "clipAnimations")) {
        clips.push_back(cutter.cut(entry));
        clips.back().index = clips.size() - 1;
    }
    if (!clips.empty()) asset.clips = std::move(clips);
    // These change every clip, cut or not.
    const auto meshes = importer->find("meshes");
    const float scale = meshes ? number_under(*meshes, "globalScale", 1) : 1;
    for (Sequence& clip : asset.clips) {
        if (scale != 1) clip.settings["globalScale"] = fmt::format("{}", scale);
        if (number_under(*importer, "importAnimation", 1) == 0) clip.settings["importAnimation"] = "0";
    }
}

}  // namespace animstep
