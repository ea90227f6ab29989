#include <animstep/formats/godot/binary_file.hpp>
#include <bit>

#include "support/engines.hpp"

namespace animstep {
namespace {

/// Godot 3 saved these, by godot3/make.gd.
Path saved_by_godot3(const std::string& name) { return fixture("../tests/formats/godot/godot3/" + name); }

TEST(GodotBinary, AScenePackedOrNotHasTheClipsOfItsText) {
    const Asset text = load_asset(saved_by_godot3("door.tscn"));
    for (const char* name : {"door.scn", "packed.scn"}) {
        const Asset binary = load_asset(saved_by_godot3(name));
        ASSERT_THAT(binary.clips, SizeIs(2));
        for (const std::size_t clip : {0, 1})
            EXPECT_EQ(write_sequence_json(binary.clips[clip]), write_sequence_json(text.clips[clip])) << name;
        // The leaf is at (12.5, -3), and has turned a quarter.
        EXPECT_LT(distance_between(place_of(binary.clips[0], "Knob", 1), {12.5, 27, 0}), 1e-4);
        EXPECT_EQ(binary.clips[1].timing.duration, seconds(3.0 / 8));
    }
    EXPECT_THAT(cues_of(load_asset(saved_by_godot3("swing.anim")).clips[0]),
                ElementsAre("creak@0.7(7, 5000000000, 0.1, 'é', true, null, Vector3(1, 2, 3), Rect2(1, 2, 3, 4), "
                            "{'a': [1]}, PoolRealArray(0.5), NodePath('/a/b:c'))"));
}

/// A library of one animation, laid out as Godot 4 does it.
class Godot4Library {
public:
    explicit Godot4Library(bool has_doubles) {
        bytes = "RSRC";
        words({0, 0, 4, 4, 6});
        text("AnimationLibrary");
        words({0, 0, has_doubles ? 15U : 11U, 1 + 25 * 34, 0});
        text("MyLibrary");
        bytes.append(44, '\0');
        words({1});
        text("Arm");
        words({0, 2});
        std::array<std::size_t, 2> offsets{};
        for (std::size_t& offset : offsets) {
            text("local://Animation_x1y2z");
            offset = bytes.size();
            words({0, 0});
        }
        start("Animation", offsets[0], 4);
        property("length", 4);
        words(has_doubles ? std::vector{0U, 0x40000000U} : std::vector{std::bit_cast<std::uint32_t>(2.F)});
        property("tracks/0/type", 5);
        text("position_3d");
        property("tracks/0/path", 22);
        words({1, 0});
        property("tracks/0/keys", 33);
        words({10});
        for (const float number : {0, 1, 0, 0, 0, 2, 1, 8, 0, 0}) words({std::bit_cast<std::uint32_t>(number)});
        start("AnimationLibrary", offsets[1], 1);
        property("_data", 26);
        words({1, 44});
        text("reach");
        words({24, 2, 0});
    }

    std::string bytes;

private:
    void words(const std::vector<std::uint32_t>& numbers) {
        for (const std::uint32_t number : numbers) {
            for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
        }
    }

    void text(const std::string& letters, std::uint32_t mark = 0) {
        words({static_cast<std::uint32_t>(letters.size() + 1) | mark});
        bytes += letters + '\0';
    }

    void property(const std::string& name, std::uint32_t tag) {
        text(name, 1U << 31);
        words({tag});
    }

    void start(const std::string& type, std::size_t offset, std::uint32_t properties) {
        bytes[offset] = static_cast<char>(bytes.size());
        bytes[offset + 1] = static_cast<char>(bytes.size() >> 8);
        text(type);
        words({properties});
    }
};

TEST(GodotBinary, Godot4sFilesHaveUidsScriptClassesAndPerhapsDoubles) {
    for (const bool has_doubles : {false, true}) {
        const std::string bytes = Godot4Library(has_doubles).bytes;
        const Sequence clip = parse_asset(bytes, "moves.res").clips.at(0);
        EXPECT_EQ(clip.name, "reach");
        EXPECT_EQ(clip.timing.duration, seconds(2));
        EXPECT_EQ(place_of(clip, "Arm", 0.5).x, 2);
        EXPECT_EQ(godot::read_binary_heading(bytes, "").uid, "uid://0b");  // the digits 25 and 1
    }
}

TEST(GodotBinary, AFileCutOffAnywhereIsRefused) {
    for (const char* name : {"door.scn", "packed.scn"}) {
        const std::string bytes = read_bytes(saved_by_godot3(name));
        for (std::size_t size = 4; size + 8 < bytes.size(); size += 7)
            EXPECT_THAT(load_error(bytes.substr(0, size), "a.scn"), HasSubstr("cut off")) << size;
    }
    std::string huge = read_bytes(saved_by_godot3("packed.scn"));
    huge[15] = '\x7F';
    EXPECT_THAT(load_error(huge, "a.scn"), HasSubstr("more than the limit"));
}

}  // namespace
}  // namespace animstep
