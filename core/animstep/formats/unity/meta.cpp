#include <xxhash.h>

#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/unity/meta.hpp>
#include <animstep/io/encoding.hpp>

namespace animstep {
namespace {

constexpr int sprite_class = 213;
constexpr FileId ids_per_class = 100'000;  // in an old id, which starts with its class

/// What has no effect on motion, and what is read with the clips.
constexpr std::string_view idle_in_importer =
    "internalIDToNameTable, fileIDToRecycleName, externalObjects, materials, tangentSpace, referencedClips, userData, "
    "assetBundle*, remapMaterials*, clipAnimations, humanDescription, lastHumanDescriptionAvatarSource, *Errors, "
    "*Warnings, isReadable, lOD*, *MeshLod*, *meshLod*, meshCompression, addColliders, useSRGBMaterialColor, "
    "sortHierarchyByName, "
    "importCameras, importLights, importPhysicalCameras, fileIdsGeneration, nodeNameCollisionStrategy, swapUVChannels, "
    "*econdaryUV*, keepQuads, weldVertices, *ptimizeMesh*, meshOptimizationFlags, indexFormat, strictVertexDataChecks, "
    "optimizeBones, minBoneWeight, previousCalculatedGlobalScale, hasPreviousCalculatedGlobalScale, useFileUnits, "
    "autoGenerateAvatarMappingIfUnspecified, addHumanoidExtraRootOnlyWhenUsingAvatar, legacyGenerateAnimations, "
    "importMaterials, copyAvatar, avatarSetup, additionalBone, importBlendShapeDeformPercent, importUVs, "
    "importVertexColors";

constexpr std::array importer_words{
    FieldWords{"animationType", "Animation Type", "None,Legacy,Generic,Humanoid", ""},
    FieldWords{"importAnimation", "Import Animation", off_or_on, ""},
    FieldWords{"humanoidOversampling", "Oversampling", {}, "1"},
    FieldWords{"meshes.globalScale", "Scale Factor", {}, ""},
    FieldWords{"meshes.useFileScale", "Convert Units", off_or_on, "1"},
    FieldWords{"meshes.importBlendShapes", "Import BlendShapes", off_or_on, "1"},
    FieldWords{"meshes.importVisibility", "Import Visibility", off_or_on, "1"},
    FieldWords{"meshes.maxBonesPerVertex", "Max Bones/Vertex", {}, "4"},
    FieldWords{"meshes.bakeAxisConversion", "Bake Axis Conversion", off_or_on},
    FieldWords{"meshes.preserveHierarchy", "Preserve Hierarchy", off_or_on},
    FieldWords{"animations.resampleCurves", "Resample Curves", off_or_on, "1"},
    FieldWords{"animations.resampleRotations", "Resample Curves", off_or_on, "1"},
    FieldWords{"animations.animationCompression", "Anim. Compression",
               "Off,Keyframe Reduction,Keyframe Reduction and Compression,Optimal", ""},
    FieldWords{"animations.animationRotationError", "Rotation Error", {}, ""},
    FieldWords{"animations.animationPositionError", "Position Error", {}, ""},
    FieldWords{"animations.animationScaleError", "Scale Error", {}, ""},
    FieldWords{"animations.motionNodeName", "Root Motion Node"},
    FieldWords{"animations.optimizeGameObjects", "Optimize Game Objects", off_or_on},
};

/// The map under "TextureImporter" or the like.
std::optional<Node> importer_of(const Document& meta) {
    const std::vector<Node> parts = meta.root().items();
    if (parts.empty() || !parts[0].is_map()) fail_at({meta.file()}, "this is not a Unity .meta file; restore it");
    for (const auto& [key, value] : parts[0].members()) {
        if (key.text().ends_with("Importer") && value.is_map()) return value;
    }
    return {};
}

FileId id_in(const Node& node) { return try_integer(node.text()).value_or(0); }

std::vector<std::pair<Node, Node>> members_under(const Node& map, std::string_view key) {
    const auto value = map.find(key);
    return value && value->is_map() ? value->members() : std::vector<std::pair<Node, Node>>{};
}

/// These tables outlive what they name.
std::multimap<std::string, std::pair<int, FileId>> name_tables(const Node& importer) {
    std::multimap<std::string, std::pair<int, FileId>> table;
    for (const auto& [id, name] : members_under(importer, "fileIDToRecycleName")) {
        if (name.is_scalar())
            table.emplace(name.string(), std::pair(static_cast<int>(id_in(id) / ids_per_class), id_in(id)));
    }
    for (const Node& entry : listed(importer, "internalIDToNameTable")) {
        for (const auto& [class_id, id] : members_under(entry, "first"))
            table.emplace(text_under(entry, "second"), std::pair(static_cast<int>(id_in(class_id)), id_in(id)));
    }
    return table;
}

void add_avatar(const Node& importer, const FieldOwner& owner, SetupItem& item) {
    const auto description = importer.find("humanDescription");
    const double type = number_under(importer, "animationType");
    if (!description || !description->is_map() || type < 2) return;
    // The rest is then a copy, which Unity refreshes as it likes.
    if (number_under(importer, "avatarSetup") == 2 || number_under(importer, "copyAvatar") != 0) {
        item.fields["source avatar"] = owner.name_asset(reference_under(importer, "lastHumanDescriptionAvatarSource"),
                                                        owner.label, description->line());
        return;
    }
    if (const std::string root = text_under(*description, "rootMotionBoneName"); !root.empty())
        item.fields["Root node"] = root;
    if (type != 3) return;
    constexpr std::string_view idle = "human, skeleton, globalScale, rootMotionBone*, skeletonHasParents, hasExtraRoot";
    for (const auto& [key, value] : as_settings(flatten(*description, idle), {}, owner))
        item.fields["avatar's " + key] = value;
    std::map<std::string, std::string> roles;
    for (const Node& bone : listed(*description, "human")) {
        const std::string role = roles[text_under(bone, "boneName")] = text_under(bone, "humanName");
        std::string& text = item.fields["avatar's " + role] = text_under(bone, "boneName");
        const auto limit = bone.find("limit");
        if (limit && number_under(*limit, "modified") != 0)
            text += fmt::format(", from {} to {}", flatten(*limit)["min"].text, flatten(*limit)["max"].text);
    }
    for (const Node& bone : listed(*description, "skeleton")) {
        const auto role = roles.find(text_under(bone, "name"));
        if (role != roles.end()) item.fields[role->second + "'s T-pose"] = flatten(bone)["rotation"].text;
    }
}

}  // namespace

std::string guid_in_meta(std::string_view bytes) {
    const std::string decoded = has_utf16_mark(bytes) ? decode_text(std::string(bytes), {}) : "";
    const std::string_view text = decoded.empty() ? bytes : decoded;
    const std::size_t at = text.find("guid:");
    if (at == std::string_view::npos) return {};
    const std::string_view guid = trim(text.substr(at + 5, text.find('\n', at) - at - 5));
    return std::string(guid.size() > 2 && (guid[0] == '"' || guid[0] == '\'') ? guid.substr(1, guid.size() - 2) : guid);
}

FileId model_object_id(std::string_view type, std::string_view path) {
    const std::string text = fmt::format("Type:{}->{}0", type, path);
    return static_cast<FileId>(XXH64(text.data(), text.size(), 0));
}

SubAssets read_sub_assets(std::string bytes, const std::string& file) {
    constexpr std::array<std::string_view, 8> unread{"humanDescription", "userData",     "platformSettings",
                                                     "outline",          "physicsShape", "rigSpriteImportData",
                                                     "characterData",    "vertices"};
    const Document meta = parse_unity_yaml(std::move(bytes), file, unread);
    const auto importer = importer_of(meta);
    if (!importer) return {};
    SubAssets assets{.objects = name_tables(*importer)};
    const auto sheet = importer->find("spriteSheet");
    const auto animations = importer->find("animations");
    const bool is_sheet = sheet && sheet->is_map() && number_under(*importer, "spriteMode") == 2;
    const std::vector<Node> parts = is_sheet                             ? listed(*sheet, "sprites")
                                    : animations && animations->is_map() ? listed(*animations, "clipAnimations")
                                                                         : std::vector<Node>{};
    const int kind = animations ? unity_class::clip : sprite_class;
    if (is_sheet) {
        for (const auto& [name, id] : members_under(*sheet, "nameFileIdTable"))
            assets.objects.emplace(name.string(), std::pair(kind, id_in(id)));
    }
    // Types 5 and -1 are old ones that may have sprites too.
    const float type = number_under(*importer, "textureType", 8);
    const bool has_no_sprite =
        sheet && (number_under(*importer, "spriteMode", 1) == 0 || (type >= 0 && type != 5 && type != 8));
    const bool has_no_clip = animations && (number_under(*importer, "importAnimation", 1) == 0 ||
                                            number_under(*importer, "animationType", 2) == 0);
    if (has_no_sprite || has_no_clip) return {.is_complete = true, .objects = std::move(assets.objects)};
    if (sheet && number_under(*importer, "spriteMode") == 1)
        return {.names = {{lone_sprite_id, ""}}, .is_complete = true, .are_sprites = true};
    assets.is_complete = !parts.empty();
    assets.are_sprites = is_sheet;
    std::set<std::string> there;
    for (const Node& part : parts) {
        const std::string name = *there.insert(text_under(part, "name")).first;
        const FileId own = part.find("internalID") ? id_in(part.at("internalID")) : 0;
        if (own != 0) assets.names[own] = name;
        if (animations) assets.names.emplace(model_object_id("AnimationClip", name), name);
        for (const Node& event : listed(part, "events")) assets.methods[name].insert(text_under(event, "functionName"));
        assets.is_complete = assets.is_complete && (own != 0 || assets.objects.contains(name));
    }
    for (const auto& [name, entry] : assets.objects) {
        if (entry.first != kind || (sheet && !is_sheet)) continue;
        parts.empty() || there.contains(name) ? void(assets.names.emplace(entry.second, name))
                                              : void(assets.gone.insert(entry.second));
    }
    return assets;
}

std::map<std::string, Sprite> read_sprite_cuts(std::string bytes, const std::string& file) {
    constexpr std::array<std::string_view, 7> unread{
        "userData", "platformSettings", "outline", "physicsShape", "rigSpriteImportData", "characterData", "vertices"};
    const Document meta = parse_unity_yaml(std::move(bytes), file, unread);
    const auto importer = importer_of(meta);
    if (!importer) return {};
    const float texels = number_under(*importer, "spritePixelsToUnits", 100);
    const auto cut = [&](const Node& sprite, std::string_view pivot_key) {
        // Centre, then the top row, the middle's two sides and the bottom row; the last is a pivot of its own.
        constexpr std::array<std::array<float, 2>, 9> alignments{
            {{0.5, 0.5}, {0, 0}, {0.5, 0}, {1, 0}, {0, 0.5}, {1, 0.5}, {0, 1}, {0.5, 1}, {1, 1}}};
        const float alignment = number_under(sprite, "alignment");
        const auto [x, y] = alignments[alignment > 0 && alignment < 9 ? static_cast<std::size_t>(alignment) : 0];
        Sprite made{.counts_from_bottom = true, .pivot = Vec2(x, y), .texels_a_unit = texels > 0 ? texels : 100};
        if (const auto pivot = sprite.peek(pivot_key); pivot && alignment == 9)
            made.pivot = Vec2(number_under(*pivot, "x"), 1 - number_under(*pivot, "y"));
        if (const auto rect = sprite.peek("rect"))
            made.region = {number_under(*rect, "x"), number_under(*rect, "y"), number_under(*rect, "width"),
                           number_under(*rect, "height")};
        return made;
    };
    std::map<std::string, Sprite> cuts{{"", cut(*importer, "spritePivot")}};
    const auto sheet = importer->find("spriteSheet");
    for (const Node& sprite : sheet && sheet->is_map() ? listed(*sheet, "sprites") : std::vector<Node>{})
        cuts.emplace(text_under(sprite, "name"), cut(sprite, "pivot"));
    return cuts;
}

ModelImport read_model_import(std::string bytes, const std::string& file, const NameAsset& name_asset,
                              bool with_clips) {
    constexpr std::array<std::string_view, 4> unread{"fileIDToRecycleName", "internalIDToNameTable", "userData",
                                                     "clipAnimations"};
    const Document meta = parse_unity_yaml(std::move(bytes), file, std::span(unread).first(with_clips ? 3 : 4));
    const auto importer = importer_of(meta);
    if (!importer || !importer->find("animations")) return {};
    UnityFields fields = flatten(*importer, idle_in_importer);
    for (const char* key : {"meshes.globalScale", "importAnimation"}) fields.try_emplace(key, UnityValue{"1"});
    const auto number = [&](const char* key, double usual) {
        return fields.contains(key) ? try_number(fields.at(key).text).value_or(usual) : usual;
    };
    if (number("animations.animationCompression", 1) == 0)
        std::erase_if(fields, [](const auto& field) { return field.first.ends_with("Error"); });

    const FieldOwner owner{name_asset, "the model importer", importer->line()};
    SetupItem item{"model importer", "", as_settings(fields, importer_words, owner)};
    add_avatar(*importer, owner, item);
    std::vector items{std::move(item)};
    for (const Node& clip : with_clips ? listed(importer->at("animations"), "clipAnimations") : std::vector<Node>{})
        items.push_back({"imported clip", text_under(clip, "name"),
                         as_settings(flatten(clip, "name, internalID, maskType, transformMask"), {}, owner)});
    return {std::move(items), reference_under(*importer, "lastHumanDescriptionAvatarSource"),
            number("meshes.preserveHierarchy", 0) != 0, number("meshes.globalScale", 1),
            number("meshes.useFileScale", 1) != 0};
}

}  // namespace animstep
