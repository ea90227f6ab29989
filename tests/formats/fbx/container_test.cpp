#include <animstep/formats/readers.hpp>
#include <animstep/formats/sequence_file/writer.hpp>

#include "helpers.hpp"

namespace animstep {
namespace {

std::string keys_in(const std::string& bytes) {
    std::string text;
    for (const Sequence& clip : fbx_asset(bytes).clips) text += write_sequence_json(clip);
    return text;
}

std::string refusal(const std::string& bytes) {
    return error_of([&] { fbx_asset(bytes); });
}

TEST(FbxContainer, EveryEncodingReadsTheSame) {
    const std::string text = arm_text();
    const std::string keys = keys_in(text);
    ASSERT_THAT(keys, HasSubstr("elbow"));
    for (const FbxEncoding encoding : {FbxEncoding{7400}, {7500}, {7700, false}, {7400, true, true}})
        EXPECT_EQ(keys_in(binary_fbx(text, encoding)), keys) << encoding.version;
    EXPECT_EQ(keys_in(utf16(text)), keys);
    EXPECT_EQ(keys_in("\xEF\xBB\xBF" + text), keys);
    EXPECT_EQ(keys_in(replaced(text, "a: 0,-40,0", "a: 0, ; a comment with a }\r\n -4e1\r\n,+0")), keys);
}

TEST(FbxContainer, IsKnownByItsContent) {
    EXPECT_THAT(parse_asset(binary_fbx(arm_text()), "blob").clips, SizeIs(2));
    EXPECT_THAT(parse_asset(replaced(arm_text(), "; FBX 7.5.0", "; From a script"), "blob").clips, SizeIs(2));
    EXPECT_THAT(refusal("hello"), HasSubstr("not an FBX file"));
}

TEST(FbxContainer, OtherVersionsAreRefusedByName) {
    EXPECT_THAT(refusal(binary_fbx(arm_text(), {6100})), HasSubstr("FBX version 6.1"));
    EXPECT_THAT(refusal(replaced(arm_text(), "FBXVersion: 7500", "FBXVersion: 6100")), HasSubstr("FBX version 6.1"));
    EXPECT_THAT(refusal(binary_fbx(arm_text(), {8000})), HasSubstr("FBX version 8.0"));
}

TEST(FbxContainer, AFileCutAnywhereIsRefused) {
    for (const std::string& whole : {arm_text(), binary_fbx(arm_text())}) {
        for (std::size_t size = 30; size + 1 < whole.size(); size += size + 60 > whole.size() ? 1 : 23)
            ASSERT_THAT(refusal(whole.substr(0, size)), finds("cut short|corrupt")) << size;
    }
}

TEST(FbxContainer, CorruptionIsNamedWithItsPlace) {
    const std::string text = arm_text();
    const auto edited = [&](const char* from, const char* to) { return refusal(replaced(text, from, to)); };
    EXPECT_THAT(edited("a: 0,-40,0", "a: 0,-40"), finds("test.fbx:[0-9]+: .*KeyValueFloat doesn't have the 3"));
    EXPECT_THAT(edited("a: 0,-40,0", "a: 0,-4O,0"), HasSubstr("\"-4O\" where a number belongs"));
    EXPECT_THAT(edited("a: 0,-40,0", "a: 0,nan,0"), HasSubstr("isn't finite"));
    EXPECT_THAT(edited("a: 15395386000,38488465000", "a: 38488465000,15395386000"), HasSubstr("out of order"));
    EXPECT_THAT(edited("a: 0,2,-2", "a: 0,9,-2"), HasSubstr("vertex 9 of 4"));
    EXPECT_THAT(edited("\"\",4\n", "\"\",9\n"), HasSubstr("RotationOrder the unknown value 9"));
    EXPECT_THAT(edited("\"OO\",101,0", "\"OO\",101,103"), HasSubstr("cycle"));

    std::string binary = binary_fbx(text);
    binary[binary.find("KeyValueFloat") + 30] ^= 0x10;
    EXPECT_THAT(refusal(binary), finds("KeyValueFloat at byte [0-9]+ doesn't inflate"));
}

TEST(FbxContainer, LimitsApplyBeforeMemoryIsSetAside) {
    std::string binary = binary_fbx(arm_text());
    binary.replace(binary.find("KeyTime") + 8, 4, "\xFF\xFF\xFF\x7F");
    EXPECT_THAT(refusal(binary), HasSubstr("claims 2147483647 numbers"));
    EXPECT_THAT(refusal(replaced(arm_text(), "KeyTime: *3", "KeyTime: *4000000000")), HasSubstr("limit"));
    EXPECT_THAT(refusal(arm_text() + repeated("A: {", 100'000)), HasSubstr("nest deeper"));

    FbxText endless;
    endless.take("days", 0, 100'000'000);
    endless.animate(endless.model("a"), "Lcl Translation",
                    {{"X", {.by_frame = {{0, 0}, {1, 1}}, .more = "Post-Extrapolation: {\nType: R\n}\n"}}});
    EXPECT_THAT(refusal(endless.text()), finds("limit of [0-9]+ keys"));
}

TEST(FbxContainer, TakesBecomeClipsThatStartAtZero) {
    Asset asset{.file = "arm.fbx"};
    EXPECT_THAT(read_fbx_takes(arm_text(), {{}, {}, asset}), ElementsAre(frame_time({30}, 10), Time{}));
    const Sequence& wave = find_clip(asset, "wave");
    EXPECT_EQ(wave.timing.duration, seconds(1));
    EXPECT_EQ(wave.rate, Rate{30});
    EXPECT_EQ(wave.units, 0.01);
    EXPECT_EQ(wave.up, Up::z);
    EXPECT_THAT(wave.not_checked, IsEmpty());
}

TEST(FbxContainer, ATakeThatStatesNoSpanLastsAsLongAsItsKeys) {
    FbxText file;
    file.take("", 0, 0);
    file.animate(file.model("a &quot;b&quot;"), "Lcl Translation", {{"X", {{{30, 1}, {90, 3}}}}});
    const Sequence clip = clip_of(file);
    EXPECT_EQ(clip.timing.duration, seconds(2));
    EXPECT_THAT(world_of(clip, "a \"b\"", 1)[3], IsAt(2, 0, 0));
}

TEST(FbxContainer, TemplatesGiveDefaultsAndTheHeaderCanChangeTheTicks) {
    FbxText file;
    file.take("", 0, 30);
    file.model("a");
    const std::string text =
        file.text() + "Definitions: { ObjectType: \"Model\" { PropertyTemplate: \"FbxNode\" { Properties70: {\n" +
        FbxText::vector("Lcl Translation", "1,2,3") + "} } } }";
    const Sequence clip =
        fbx_asset(replaced(text, "FBXHeaderVersion: 1003", "FBXHeaderVersion: 1004 OtherFlags: { TCDefinition: 0 }"))
            .clips[0];
    EXPECT_THAT(clip.entities[0].rest.position, IsAt(1, 2, 3));
    EXPECT_NEAR(clip.timing.duration.seconds(), 46186158000.0 / 141120000, 1e-6);
}

}  // namespace
}  // namespace animstep
