#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/look.hpp>
#include <animstep/formats/png/texture.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/source.hpp>
#include <animstep/system/files.hpp>

namespace animstep::fbx {
namespace {

// The properties that a texture may be connected to: FBX's own, and those of Maya's and 3ds Max's physical materials.
constexpr std::string_view color_slots = "DiffuseColor, *|baseColor, *|TEX_color_map, *|base_color_map";
constexpr std::string_view normal_slots = "NormalMap, *|normalCamera, *|TEX_normal_map, *|norm_map";
constexpr std::string_view emission_slots = "EmissiveColor, *|emissionColor, *|TEX_emissive_map, *|emit_color_map";
constexpr std::string_view opacity_slots =
    "TransparentColor, TransparencyFactor, *|opacity, *|opacity_map, *|cutout_map";

/// Of several layers, the first.
const Object* texture_in(const Object& material, std::string_view slots) {
    for (const Link& link : material.sources) {
        if (!is_among(slots, link.property)) continue;
        if (link.object->type == "Texture") return link.object;
        if (const auto layers = link.object->sources_of("Texture"); !layers.empty()) return layers[0];
    }
    return nullptr;
}

std::string_view stated_name(const Record& record) {
    for (const char* field : {"RelativeFilename", "FileName", "Filename"}) {
        if (!record.child_text(field).empty()) return record.child_text(field);
    }
    return {};
}

/// The name was right on the artist's machine. Where it no longer is, the file mostly lies near the model.
std::string read_texture_file(Source& source, const Path& model, const std::string& name, bool outside_files) {
    const Path folder = model.parent_path();
    const std::string bare = name.substr(name.find_last_of("/\\") + 1);
    std::optional<Error> refusal;
    for (const std::string& each : {name, bare, path_text(model.stem()) + ".fbm/" + bare, "textures/" + bare,
                                    "Textures/" + bare, "../textures/" + bare, "../Textures/" + bare}) {
        if (each.starts_with("//") || each.starts_with("\\\\") || bare.empty()) continue;  // another machine's share
        if (!source.has_file(source.resolve({folder, each}))) continue;
        try {
            return source.read(source.resolve({folder, each, outside_files ? std::nullopt : std::optional(folder)}),
                               limits::file_bytes);
        } catch (const Error& error) {
            refusal = error;
        }
    }
    if (refusal) fail("{}", refusal->message());
    fail("there is no file {}; put it beside the FBX, or embed it when you export", quote(bare));
}

/// Exporters disagree on which of three properties says it.
float opacity_of(const Properties& material) {
    const double factor = material.real("TransparencyFactor", 0);
    const double clear =
        factor > 0 && factor < 1 ? factor : factor * material.lanes("TransparentColor", glm::dvec3(0)).x;
    return static_cast<float>(std::clamp(material.real("Opacity", 1 - clear), 0.0, 1.0));
}

}  // namespace

MaterialReader::MaterialReader(const Scene& scene, const LoadOptions& options) : scene_(&scene), options_(&options) {
    for (const Object* video : scene.objects.of("Video")) {
        if (!video->record->child_text("Content").empty() ||
            (video->record->child("Content") != nullptr && video->record->child("Content")->field_count > 1))
            embedded_.emplace(stated_name(*video->record), video->record->child("Content"));
    }
}

std::shared_ptr<const Texture> MaterialReader::open(const Object* texture) {
    if (texture == nullptr) return nullptr;
    std::string_view stated = stated_name(*texture->record);
    for (const Object* video : texture->sources_of("Video")) {
        if (stated.empty() || embedded_.contains(stated_name(*video->record))) stated = stated_name(*video->record);
    }
    const auto content = embedded_.find(stated);
    if (stated.empty() && content == embedded_.end()) return nullptr;
    const std::string name = plain_text(scene_->file, stated);
    std::shared_ptr<const Texture>& opened = opened_[name];
    if (opened) return opened;
    const std::string bare = name.substr(name.find_last_of("/\\") + 1);
    if (content == embedded_.end()) {
        return opened = open_texture(bare, [source = options_->source, model = scene_->file.name(), name,
                                            outside = options_->outside_files] {
                   return read_texture_file(*source, model, name, outside);
               });
    }
    const auto pieces = std::make_shared<std::vector<std::string>>();
    for (std::size_t i = 0; i < content->second->field_count; ++i) pieces->emplace_back(content->second->text(i));
    return opened = open_texture(bare, [pieces, binary = scene_->file.is_binary()] {
               std::string bytes;
               for (const std::string& piece : *pieces) bytes += binary ? piece : decode_base64(piece);
               return bytes;
           });
}

Material MaterialReader::read(const Object& object, std::string_view& uv_set) {
    const Properties& own = object.properties;
    const auto color_of = [&](std::string_view name, double otherwise) {
        return Vec3(glm::clamp(own.lanes(name, glm::dvec3(otherwise)), 0.0, 1.0));
    };
    const Object* painted = texture_in(object, color_slots);
    Material material{.name = object.name, .texture = open(painted)};
    material.normal_texture = open(texture_in(object, normal_slots));
    material.emission_texture = open(texture_in(object, emission_slots));
    // A texture takes a colour's place, where glTF would multiply the two.
    material.color = {material.texture ? Vec3(1) : color_of("DiffuseColor", 0.8), opacity_of(own)};
    material.emission = (material.emission_texture ? Vec3(1) : color_of("EmissiveColor", 0)) *
                        static_cast<float>(std::clamp(own.real("EmissiveFactor", 1), 0.0, 1.0));
    if (texture_in(object, opacity_slots) != nullptr) material.color.w = 1;
    if (material.color.w < 0.999F || (material.texture && texture_in(object, opacity_slots) != nullptr))
        material.alpha = Alpha::blend;
    // The width of a Blinn-Phong highlight.
    if (lower(object.record->child_text("ShadingModel")) == "phong")
        material.roughness =
            static_cast<float>(std::sqrt(std::sqrt(2 / (std::max(own.real("ShininessExponent", 20), 0.0) + 2))));
    if (painted == nullptr) return material;

    const Properties& placing = painted->properties;
    if (const Record* set = placing.find("UVSet"); set != nullptr && uv_set.empty()) uv_set = set->text(4);
    const Vec2 scale(placing.lanes("Scaling", glm::dvec3(1)));
    const Vec2 shift(placing.lanes("Translation", glm::dvec3(0)));
    material.uv = {.offset = {shift.x, 1 - scale.y - shift.y}, .scale = scale};
    material.wrap = {placing.integer("WrapModeU", 0) == 1 ? Wrap::clamp : Wrap::repeat,
                     placing.integer("WrapModeV", 0) == 1 ? Wrap::clamp : Wrap::repeat};
    return material;
}

}  // namespace animstep::fbx
