#include <animstep/base/text.hpp>
#include <animstep/formats/unity/clip_parts.hpp>
#include <animstep/formats/unity/saved_yaml.hpp>
#include <tuple>

namespace animstep {
namespace {

/// Those that aren't at their defaults, since every event stores one of each type.
std::string event_arguments(const Node& event) {
    std::vector<std::string> parts;
    if (const std::string data = text_under(event, "data"); !data.empty()) parts.push_back("string " + data);
    if (const float number = number_under(event, "floatParameter"); number != 0)
        parts.push_back(fmt::format("float {}", number));
    if (const std::string whole = text_under(event, "intParameter"); !whole.empty() && whole != "0")
        parts.push_back("int " + whole);
    if (const UnityRef object = reference_under(event, "objectReferenceParameter"); !object.is_none())
        parts.push_back("object " + object.text());
    if (number_under(event, "messageOptions") != 0) parts.emplace_back("no receiver required");
    return join(parts, ", ");
}

}  // namespace

void add_unity_events(const std::vector<Node>& events, const UnityTimes& times, Sequence& clip) {
    if (events.empty()) return;
    Track track{.kind = TrackKind::event, .where = events[0].where()};
    for (const Node& event : events) {
        track.times.push_back(times.of(event.at("time")));
        std::ignore = event.at("functionName");  // it may be empty, but a file without it is cut off
        const std::string function = text_under(event, "functionName");
        track.cues.push_back({function.empty() ? "(no function)" : function});
        track.texts.push_back(event_arguments(event));
        track.lines.push_back(event.line());
    }
    clip.tracks.push_back(std::move(track));
}

void add_unity_settings(const Node& settings, Sequence& clip) {
    constexpr std::array<Named<float>, 13> defaults{{{"orientationOffsetY", 0},
                                                     {"level", 0},
                                                     {"cycleOffset", 0},
                                                     {"hasAdditiveReferencePose", 0},
                                                     {"loopBlend", 0},
                                                     {"loopBlendOrientation", 0},
                                                     {"loopBlendPositionY", 0},
                                                     {"loopBlendPositionXZ", 0},
                                                     {"keepOriginalOrientation", 0},
                                                     {"keepOriginalPositionY", 1},
                                                     {"keepOriginalPositionXZ", 0},
                                                     {"heightFromFeet", 0},
                                                     {"mirror", 0}}};
    for (const auto& [name, usual] : defaults) {
        // A .meta has "mirror" where an .anim has "m_Mirror".
        const std::string member = fmt::format("m_{}{}", static_cast<char>(name[0] - 'a' + 'A'), name.substr(1));
        const float value = number_under(settings, name, number_under(settings, member, usual));
        if (value != usual) clip.settings[std::string(name)] = fmt::format("{}", value);
    }
    if (number_under(settings, "hasAdditiveReferencePose") != 0)
        clip.settings["additiveReferencePoseFrame"] = text_under(settings, "additiveReferencePoseFrame");
    if (const UnityRef pose = reference_under(settings, "m_AdditiveReferencePoseClip"); !pose.is_none()) {
        const float time = number_under(settings, "m_AdditiveReferencePoseTime");
        clip.settings["additiveReferencePose"] = fmt::format("{} at {}", pose.text(), time);
    }
}

void add_wrap_mode(float wrap_mode, DataBuilder& data) {
    if (wrap_mode == 2 || wrap_mode == 4) return;
    data.add({"", "Wrap Mode"}, {wrap_mode == 8 ? "ClampForever" : wrap_mode == 0 ? "Default" : "Once"});
}

Loop unity_loop(Time duration, bool legacy, float wrap_mode, float loop_time) {
    if (duration <= Time{}) return Loop::once;
    if (legacy && wrap_mode == 4) return Loop::pingpong;
    return (legacy ? wrap_mode == 2 : loop_time != 0) ? Loop::loop : Loop::once;
}

}  // namespace animstep
