// Lint judges the keys that a file has, and not those that a reader puts between them.
#include "support/workspace.hpp"

namespace animstep {
namespace {

/// Degrees about Z, each at a frame of 30 a second.
using AngleKeys = std::vector<std::pair<double, double>>;

std::string listed_by(const AngleKeys& keys, const std::string& separator,
                      const std::function<std::string(double, double)>& text) {
    std::string list;
    for (const auto& [frame, degrees] : keys) list += (list.empty() ? "" : separator) + text(frame, degrees);
    return list;
}

std::string angles_as_fbx(const AngleKeys& keys) {
    const std::string count = std::to_string(keys.size());
    return "; FBX 7.5.0\nFBXHeaderExtension: {\nFBXVersion: 7500\n}\nGlobalSettings: {\nProperties70: {\n"
           "P: \"TimeMode\", \"enum\", \"\", \"\",6\n}\n}\nObjects: {\nModel: 1, \"Model::arm\", \"LimbNode\" {\n}\n"
           "Model: 2, \"Model::hand\", \"LimbNode\" {\nProperties70: {\nP: \"Lcl Translation\", \"\", \"\", "
           "\"A\",30,0,0\n}\n}\n"
           "AnimationStack: 4, \"AnimStack::turn\", \"\" {\n}\nAnimationLayer: 5, \"AnimLayer::\", \"\" {\n}\n"
           "AnimationCurveNode: 6, \"AnimCurveNode::\", \"\" {\n}\nAnimationCurve: 7, \"AnimCurve::\", \"\" {\n"
           "KeyTime: *" +
           count + " {\na: " +
           listed_by(keys, ",", [](double frame, double) { return std::to_string(std::llround(frame * 1539538600)); }) +
           "\n}\nKeyValueFloat: *" + count +
           " {\na: " + listed_by(keys, ",", [](double, double degrees) { return std::to_string(degrees); }) +
           "\n}\nKeyAttrFlags: *1 {\na: 4\n}\nKeyAttrDataFloat: *4 {\na: 0,0,0,0\n}\nKeyAttrRefCount: *1 {\na: " +
           count +
           "\n}\n}\n}\nConnections: {\nC: \"OO\",2,1\nC: \"OO\",5,4\nC: \"OO\",6,5\nC: \"OP\",6,1, \"Lcl "
           "Rotation\"\nC: \"OP\",7,6, \"d|Z\"\n}\n";
}

std::string angles_as_anim(const AngleKeys& keys) {
    return "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &1\nAnimationClip:\n  m_SampleRate: 30\n  "
           "m_EulerCurves:\n"
           "  - path: arm\n    curve:\n      m_Curve:\n" +
           listed_by(keys, "", [](double frame, double degrees) {
               return "      - {time: " + std::to_string(frame / 30) +
                      ", value: {x: 0, y: 0, z: " + std::to_string(degrees) +
                      "}, inSlope: {x: 0, y: 0, z: 0}, outSlope: {x: 0, y: 0, z: 0}}\n";
           });
}

std::string angles_as_scene(const AngleKeys& keys) {
    return "[gd_resource type=\"Animation\" format=3]\n[resource]\nlength = 1.0\nstep = 0.0333333\ntracks/0/type = "
           "\"value\"\n"
           "tracks/0/path = NodePath(\"arm:rotation_degrees\")\ntracks/0/keys = {\"times\": PackedFloat32Array(" +
           listed_by(keys, ",", [](double frame, double) { return std::to_string(frame / 30); }) + "), \"values\": [" +
           listed_by(keys, ",",
                     [](double, double degrees) { return "Vector3(10, 0, " + std::to_string(degrees) + ")"; }) +
           "]}\n";
}

class KeysInFile : public Workspace {
protected:
    /// In how many of the three formats the check speaks.
    int formats_with(const std::string& check, const AngleKeys& keys) const {
        write("a.fbx", angles_as_fbx(keys));
        write("a.anim", angles_as_anim(keys));
        write("a.tres", angles_as_scene(keys));
        int count = 0;
        for (const std::string name : {"a.fbx", "a.anim", "a.tres"}) {
            const Outcome outcome = shell("animstep lint " + name);
            EXPECT_LT(outcome.code, 2) << outcome.errors;
            count += (outcome.out + outcome.errors).find(check + ":") != std::string::npos ? 1 : 0;
        }
        return count;
    }

    /// Two degrees a frame, which pass 180 after frame 14.
    static AngleKeys steady_turn(double wrap) {
        AngleKeys keys;
        for (int frame = 0; frame <= 30; ++frame) keys.emplace_back(frame, 151 + 2 * frame - (frame > 14 ? wrap : 0));
        return keys;
    }
};

TEST_F(KeysInFile, AnAngleThatWrapsBetweenTwoFramesIsAFlip) { EXPECT_EQ(formats_with("flip", steady_turn(360)), 3); }

TEST_F(KeysInFile, TurnsThatAreMeantAreNoFlips) {
    EXPECT_EQ(formats_with("flip", steady_turn(0)), 0);
    EXPECT_EQ(formats_with("flip", {{0, 0}, {30, 720}}), 0);
    EXPECT_EQ(formats_with("flip", {{0, 0}, {5, 0}, {25, 330}, {30, 330}}), 0);
}

TEST_F(KeysInFile, OnlyTheFilesOwnKeysCanBeOffTheGrid) {
    EXPECT_EQ(formats_with("off-grid", {{0, 0}, {7, 170}, {30, -100}}), 0);
    AngleKeys keys = steady_turn(0);
    keys[9].first += 0.4;
    EXPECT_EQ(formats_with("off-grid", keys), 3);
}

}  // namespace
}  // namespace animstep
