#include <animstep/formats/unity/timeline.hpp>

namespace animstep {
namespace {

/// What only serves the editor, or follows from the rest.
constexpr std::string_view idle_in_timeline =
    "m_Name, m_DisplayName, m_EditorSettings, m_Locked, m_Parent, m_ParentTrack, m_CustomPlayableFullTypename, "
    "m_Recordable, m_*ExtrapolationTime, m_Blend*Duration, m_ExposedParameterNames, exposedName, "
    "m_OpenClipOffsetRotation, "
    "m_Rotation, m_MatchTargetFields, m_UseTrackMatchFields, m_RotationOrder, m_Mix*Curve, m_Clips, m_Markers, "
    "m_Tracks, "
    "m_Children, m_MarkerTrack, m_Asset, m_bufferingTime";

constexpr std::array timeline_words{
    FieldWords{"m_Script", "type"},
    FieldWords{"m_Enabled", "Enabled", off_or_on, "1"},
    FieldWords{"m_Muted", "Mute", off_or_on},
    FieldWords{"m_Start", "start", {}, ""},
    FieldWords{"m_Duration", "duration", {}, ""},
    FieldWords{"m_Time", "time", {}, ""},
    FieldWords{"m_ClipIn", "Clip In"},
    FieldWords{"m_TimeScale", "Speed Multiplier", {}, "1"},
    FieldWords{"m_EaseInDuration", "Ease In Duration"},
    FieldWords{"m_EaseOutDuration", "Ease Out Duration"},
    FieldWords{"m_PreExtrapolationMode", "Pre-Extrapolate", "None,Hold,Loop,Ping Pong,Continue"},
    FieldWords{"m_PostExtrapolationMode", "Post-Extrapolate", "None,Hold,Loop,Ping Pong,Continue"},
    FieldWords{"m_Clip", "clip"},
    FieldWords{"m_InfiniteClip", "recorded clip"},
    FieldWords{"m_ApplyFootIK", "Foot IK", off_or_on, "1"},
    FieldWords{"m_InfiniteClipApplyFootIK", "recorded clip's Foot IK", off_or_on, "1"},
    FieldWords{"m_ApplyAvatarMask", "Apply Avatar Mask", off_or_on, "1"},
    FieldWords{"m_TrackProperties.volume", "volume", {}, "1"},
    FieldWords{"m_ClipProperties.volume", "volume", {}, "1"},
};

class TimelineReader {
public:
    TimelineReader(UnityFile& file, const NameAsset& name_asset) : file_(&file), name_asset_(&name_asset) {}

    UnityTimeline read() {
        for (const UnityObject& object : file_->objects()) {
            if (object.class_id != unity_class::script || !file_->fields(object).find("m_Tracks")) continue;
            const Node root = file_->fields(object);
            add_item({.kind = "timeline"}, {root}, 0);
            add_tracks(listed(root, "m_Tracks"), "timeline");
            if (const auto markers = root.find("m_MarkerTrack")) add_tracks({*markers}, "timeline");
        }
        return std::move(timeline_);
    }

private:
    /// Each object once, so that a damaged file can't lead round in a circle.
    std::optional<Node> visit(const UnityRef& reference) {
        const UnityObject* object = reference.guid.empty() ? file_->find(reference.id) : nullptr;
        return object != nullptr && seen_.insert(object->id).second ? std::optional(file_->fields(*object))
                                                                    : std::nullopt;
    }

    std::string add_item(SetupItem item, const std::vector<Node>& nodes, FileId track) {
        for (const Node& node : nodes) {
            UnityFields fields = flatten(node, idle_in_timeline);
            // Unless they are set by hand, Unity makes the curves of a blend anew.
            for (const std::string end : {"In", "Out"}) {
                const auto curve = node.find("m_Mix" + end + "Curve");
                if (!curve || number_under(node, "m_Blend" + end + "CurveMode") == 0) continue;
                for (const auto& [key, value] : flatten(*curve))
                    fields[fmt::format("m_Mix{}Curve.{}", end, key)] = value;
            }
            for (const auto& [key, value] : fields) {
                if (value.reference && !value.reference->is_none()) timeline_.played.emplace(track, *value.reference);
            }
            item.fields.merge(as_settings(fields, timeline_words, {*name_asset_, "the " + item.label(), node.line()}));
        }
        item.fields.erase("type");  // it can't be changed, and is in a package
        return timeline_.items.emplace_back(std::move(item)).label();
    }

    void add_tracks(const std::vector<Node>& references, const std::string& within) {
        std::vector<std::pair<Node, std::string>> waiting;
        waiting.reserve(references.size());
        for (const Node& reference : references) waiting.emplace_back(reference, within);
        for (std::size_t next = 0; next < waiting.size(); ++next) {
            const UnityRef id = read_reference(waiting[next].first);
            const auto track = visit(id);
            if (!track) continue;
            const std::string name = text_under(*track, "m_Name");
            const std::string label = add_item({"track", name, {}, {id.text()}, waiting[next].second}, {*track}, id.id);
            for (const Node& clip : listed(*track, "m_Clips")) {
                const UnityRef asset = reference_under(clip, "m_Asset");
                std::vector nodes{clip};
                if (const auto fields = visit(asset)) nodes.push_back(*fields);
                add_item({"timeline clip", name + "/" + text_under(clip, "m_DisplayName"), {}, {asset.text()}, label},
                         nodes, id.id);
                timeline_.items.back().fields["track"] = (*name_asset_)(id, label, clip.line());
            }
            const auto markers = track->find("m_Markers");
            for (const Node& marker :
                 markers && markers->is_map() ? listed(*markers, "m_Objects") : std::vector<Node>{}) {
                if (const auto fields = visit(read_reference(marker)))
                    add_item({"marker on", name, {}, {read_reference(marker).text()}, label}, {*fields}, id.id);
            }
            for (const Node& child : listed(*track, "m_Children")) waiting.emplace_back(child, label);
        }
    }

    UnityFile* file_;
    const NameAsset* name_asset_;
    std::set<FileId> seen_;
    UnityTimeline timeline_;
};

}  // namespace

UnityTimeline read_timeline(UnityFile& file, const NameAsset& name_asset) {
    return TimelineReader(file, name_asset).read();
}

}  // namespace animstep
