#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/parser.h>

#include <animstep/base/trig.hpp>
#include <animstep/formats/asset.hpp>
#include <sstream>

namespace animstep {
namespace {

std::string anim_curve(int joint, std::string_view lanes) {
    const auto each_lane = [&](double size, double phase) {
        std::string text;
        for (const char lane : lanes)
            text += fmt::format("{}{}: {}", text.empty() ? "{" : ", ", lane,
                                static_cast<float>(size * portable::sin(phase + lane)));
        return text + "}";
    };
    std::string text = "  - curve:\n      serializedVersion: 2\n      m_Curve:\n";
    for (int frame = 0; frame <= 120; ++frame) {
        const double phase = joint + frame / 15.0;
        text += fmt::format(
            "      - serializedVersion: 3\n        time: {0}\n        value: {1}\n        inSlope: {2}\n"
            "        outSlope: {2}\n        tangentMode: 0\n        weightedMode: 0\n        inWeight: {3}\n"
            "        outWeight: {3}\n",
            static_cast<float>(frame) / 30, each_lane(40, phase), each_lane(80, phase + portable::pi / 2),
            "{x: 0.33333334, y: 0.33333334, z: 0.33333334}");
    }
    return text + fmt::format("      m_PreInfinity: 2\n      m_PostInfinity: 2\n    path: joint{}\n", joint);
}

/// 3 MB, and the slowest kind: half is Euler curves, and there are no editor curves to pass over.
std::string large_anim() {
    std::string text = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:\n";
    for (const char* list : {"m_EulerCurves", "m_PositionCurves"}) {
        text += fmt::format("  {}:\n", list);
        for (int joint = 0; joint < 32; ++joint) text += anim_curve(joint, "xyz");
    }
    return text + "  m_SampleRate: 30\n  m_AnimationClipSettings:\n    m_StopTime: 4\n  m_Events: []\n";
}

struct IgnoreEvents final : YAML::EventHandler {
    using Mark = const YAML::Mark&;
    using Text = const std::string&;
    using Style = YAML::EmitterStyle::value;
    void OnDocumentStart(Mark /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(Mark /*mark*/, YAML::anchor_t /*anchor*/) override {}
    void OnAlias(Mark /*mark*/, YAML::anchor_t /*anchor*/) override {}
    void OnScalar(Mark /*mark*/, Text /*tag*/, YAML::anchor_t /*anchor*/, Text /*value*/) override {}
    void OnSequenceStart(Mark /*mark*/, Text /*tag*/, YAML::anchor_t /*anchor*/, Style /*style*/) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(Mark /*mark*/, Text /*tag*/, YAML::anchor_t /*anchor*/, Style /*style*/) override {}
    void OnMapEnd() override {}
};

/// The baseline.
void yaml_event_pass(benchmark::State& state) {
    const std::string text = large_anim();
    while (state.KeepRunning()) {
        std::istringstream stream(text);
        IgnoreEvents handler;
        benchmark::DoNotOptimize(YAML::Parser(stream).HandleNextDocument(handler));
    }
}

void read_anim(benchmark::State& state) {
    const std::string text = large_anim();
    while (state.KeepRunning()) benchmark::DoNotOptimize(parse_asset(text, "large.anim"));
    state.SetLabel(fmt::format("{} bytes", text.size()));
}

BENCHMARK(yaml_event_pass);
BENCHMARK(read_anim);

}  // namespace
}  // namespace animstep
