#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/material_writer.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/io/encoding.hpp>
#include <nlohmann/json.hpp>

namespace animstep {
namespace {

GltfJson floats_json(std::initializer_list<float> numbers) { return as_gltf_json(Json::numbers(numbers)); }

int wrap_code(Wrap wrap) { return wrap == Wrap::clamp ? 33071 : wrap == Wrap::mirror ? 33648 : 10497; }

}  // namespace

std::size_t MaterialWriter::index_in(const char* list, GltfJson item) {
    const auto [known, is_new] = known_.try_emplace(list + item.dump(), draft_->root()[list].size());
    if (is_new) draft_->root()[list].push_back(std::move(item));
    return known->second;
}

std::optional<std::size_t> MaterialWriter::add_image(const Texture& texture) {
    const auto [known, is_new] = images_.try_emplace(&texture);
    if (!is_new) return known->second;
    try {
        std::string bytes = texture.bytes();
        // glTF has these two formats only.
        const bool is_jpeg = bytes.starts_with("\xFF\xD8\xFF");
        if (!is_jpeg && !is_png(bytes)) bytes = encode_png(decode_image(bytes));
        known->second = index_in("images", {{"name", valid_utf8(texture.name)},
                                            {"mimeType", is_jpeg ? "image/jpeg" : "image/png"},
                                            {"bufferView", draft_->add_view(bytes)}});
    } catch (const Error& error) {
        warn(*warnings_, {file_}, "the texture {} is left out: {}", quote(texture.name), error.message());
    }
    return known->second;
}

bool MaterialWriter::put_texture(const Material& material, const std::shared_ptr<const Texture>& texture,
                                 const char* key, GltfJson& owner) {
    const auto image = texture ? add_image(*texture) : std::nullopt;
    if (!image) return false;
    const std::size_t sampler =
        index_in("samplers", {{"wrapS", wrap_code(material.wrap[0])}, {"wrapT", wrap_code(material.wrap[1])}});
    owner[key]["index"] = index_in("textures", {{"sampler", sampler}, {"source", *image}});
    const UvTransform& uv = material.uv;
    if (uv.offset == Vec2(0) && uv.scale == Vec2(1) && uv.radians == 0) return true;
    owner[key]["extensions"]["KHR_texture_transform"] = {{"offset", floats_json({uv.offset.x, uv.offset.y})},
                                                         {"rotation", as_gltf_json(uv.radians)},
                                                         {"scale", floats_json({uv.scale.x, uv.scale.y})}};
    index_in("extensionsUsed", "KHR_texture_transform");
    return true;
}

std::size_t MaterialWriter::add(const Material& material, bool has_uvs) {
    GltfJson json = GltfJson::object();
    if (!material.name.empty()) json["name"] = valid_utf8(material.name);
    const LinearColor& color = material.color;
    GltfJson surface{{"baseColorFactor", floats_json({color.x, color.y, color.z, color.w})},
                     {"metallicFactor", 0},
                     {"roughnessFactor", as_gltf_json(material.roughness)}};
    if (has_uvs) put_texture(material, material.texture, "baseColorTexture", surface);
    json["pbrMetallicRoughness"] = std::move(surface);
    if (has_uvs) put_texture(material, material.normal_texture, "normalTexture", json);
    const bool glows = !material.emission_texture ||
                       (has_uvs && put_texture(material, material.emission_texture, "emissiveTexture", json));
    if (glows && material.emission != Vec3(0))
        json["emissiveFactor"] = floats_json({material.emission.x, material.emission.y, material.emission.z});
    if (material.alpha != Alpha::opaque) json["alphaMode"] = material.alpha == Alpha::blend ? "BLEND" : "MASK";
    return index_in("materials", std::move(json));
}

}  // namespace animstep
