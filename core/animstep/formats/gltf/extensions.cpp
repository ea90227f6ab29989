#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/extensions.hpp>

namespace animstep {

namespace {

/// Those that are read, or that can't move a node.
constexpr std::string_view harmless_extensions =
    "*_materials_* *_texture_* *_lights_* *_meshopt_compression KHR_draco_mesh_compression KHR_mesh_quantization "
    "KHR_animation_pointer KHR_node_visibility KHR_node_selectability KHR_node_hoverability KHR_gaussian_splatting* "
    "KHR_xmp* KHR_techniques_webgl KHR_blend KHR_audio* EXT_mesh_* EXT_instance_features EXT_structural_metadata "
    "MSFT_packing_* MSFT_lod MSFT_audio_emitter CESIUM_primitive_outline FB_geometry_metadata GODOT_single_root "
    "GRIFFEL_bim_data AGI_stk_metadata MPEG_media MPEG_audio_spatial MPEG_viewport_recommended VRM VRMC_vrm "
    "VRMC_vrm_animation";

/// Those that move nodes while a clip plays, in the players that have them.
constexpr std::string_view moving_extensions =
    "KHR_interactivity KHR_physics_rigid_bodies OMI_physics_body AGI_articulations VRMC_springBone* "
    "VRMC_node_constraint "
    "EXT_property_animation MPEG_accessor_timed MPEG_animation_timing MPEG_scene_dynamic";

bool is_among(std::string_view patterns, std::string_view name) {
    return std::ranges::any_of(split(patterns, ' '),
                               [&](std::string_view pattern) { return matches_pattern(pattern, name); });
}

}  // namespace

std::vector<std::string> vet_extensions(const Node& root) {
    if (const auto least = root.at("asset").find("minVersion"); least && least->as(parse_number) > 2)
        least->fail("the file needs glTF {}, and animstep reads 2.0; export as glTF 2.0", printable(least->text()));
    for (const Node& name : root.items("extensionsRequired")) {
        if (!is_among(harmless_extensions, name.text()))
            name.fail(
                "the file requires the extension {}, which may change poses and is not supported; export without it",
                quote(name.text()));
    }
    std::vector<std::string> not_checked;
    for (const Node& name : root.items("extensionsUsed")) {
        if (is_among(moving_extensions, name.text()))
            not_checked.push_back(fmt::format("the motion that the extension {} adds; bake it to keys in the exporter",
                                              printable(name.text())));
    }
    return not_checked;
}

}  // namespace animstep
