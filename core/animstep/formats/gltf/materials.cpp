#include <animstep/formats/gltf/materials.hpp>
#include <animstep/formats/gltf/target.hpp>
#include <animstep/formats/png/texture.hpp>

namespace animstep {
namespace {

constexpr int gltf_nearest = 9728;
constexpr int gltf_clamp = 33071;
constexpr int gltf_mirror = 33648;

Wrap wrap_in_sampler(const Node& sampler, std::string_view key) {
    const std::size_t mode = size_field(sampler, key);
    return mode == gltf_clamp ? Wrap::clamp : mode == gltf_mirror ? Wrap::mirror : Wrap::repeat;
}

Vec2 pair_in_transform(const Node& transform, std::string_view key, float otherwise) {
    const auto pair = transform.find(key);
    const std::vector<float> lanes = pair ? pair->numbers(2, 2) : std::vector{otherwise, otherwise};
    return {lanes[0], lanes[1]};
}

}  // namespace

GltfMaterial GltfMaterials::of_primitive(const Node& primitive) {
    const auto reference = primitive.find("material");
    if (!reference) return {};
    try {
        const auto [slot, added] = materials_.try_emplace(file_->index(*reference, "materials"));
        if (added) slot->second = read(slot->first);
        return slot->second;
    } catch (const Error& error) {
        warn(*warnings_, error.where(), "{}; the mesh is drawn without this material", error.message());
        return {};
    }
}

GltfMaterial GltfMaterials::read(std::size_t index) {
    const Node node = file_->list("materials")[index];
    const std::string_view mode = node.peek_text("alphaMode");
    GltfMaterial read{{.name = std::string(node.peek_text("name")),
                       .is_lit = !extension(node, "KHR_materials_unlit"),
                       .alpha = mode == "MASK"    ? Alpha::mask
                                : mode == "BLEND" ? Alpha::blend
                                                  : Alpha::opaque}};
    if (const auto cutoff = node.find("alphaCutoff")) read.material.cutoff = static_cast<float>(cutoff->number());

    const bool is_animated = !file_->list("animations").empty();
    const std::string pointer =
        is_animated ? pointer_with_names(file_->root(), fmt::format("/materials/{}", index)) : "";
    const auto glossy = extension(node, "KHR_materials_pbrSpecularGlossiness");
    const std::string start = pointer + (glossy ? "/extensions/KHR_materials_pbrSpecularGlossiness/diffuse"
                                                : "/pbrMetallicRoughness/baseColor");
    read.material.tracks.color = start + "Factor";
    const auto base = glossy ? glossy : node.find("pbrMetallicRoughness");
    if (!base) return read;
    if (const auto texture = base->find(glossy ? "diffuseTexture" : "baseColorTexture"))
        read_texture(*texture, start + "Texture", read);
    if (const auto factor = base->find(glossy ? "diffuseFactor" : "baseColorFactor")) {
        const std::vector<float> lanes = factor->numbers(4, 4);
        read.material.color = {lanes[0], lanes[1], lanes[2], lanes[3]};
    } else if (read.material.texture) {
        read.material.color = LinearColor(1);
    }
    return read;
}

void GltfMaterials::read_texture(const Node& reference, const std::string& pointer, GltfMaterial& read) {
    Material& material = read.material;
    const Node texture = file_->item(reference.at("index"), "textures");
    const auto webp = extension(texture, "EXT_texture_webp");
    const auto source = webp && !texture.find("source") ? webp->find("source") : texture.find("source");
    if (!source) return;  // it is in a format for graphics cards alone
    material.texture = image(file_->index(*source, "images"));
    if (const auto named = texture.find("sampler")) {
        const Node sampler = file_->item(*named, "samplers");
        material.wrap = {wrap_in_sampler(sampler, "wrapS"), wrap_in_sampler(sampler, "wrapT")};
        material.is_sharp = size_field(sampler, "magFilter") == gltf_nearest;
    }

    read.uv_set = size_field(reference, "texCoord");
    const auto transform = extension(reference, "KHR_texture_transform");
    if (!transform) return;
    if (transform->find("texCoord")) read.uv_set = size_field(*transform, "texCoord");
    const auto turn = transform->find("rotation");
    material.uv = {pair_in_transform(*transform, "offset", 0), turn ? static_cast<float>(turn->number()) : 0,
                   pair_in_transform(*transform, "scale", 1)};
    const std::string start = pointer + "/extensions/KHR_texture_transform/";
    material.tracks = {material.tracks.color, start + "offset", start + "rotation", start + "scale"};
}

std::shared_ptr<const Texture> GltfMaterials::image(std::size_t index) {
    const auto [slot, added] = images_.try_emplace(index);
    if (!added) return slot->second;
    const Node node = file_->list("images")[index];
    const std::string_view uri = node.peek_text("uri");
    std::string name(uri.empty() || uri.starts_with("data:") ? node.peek_text("name") : uri);
    if (name.empty()) name = fmt::format("image {}", index);
    try {
        const auto bytes = std::make_shared<const std::string>(
            node.find("uri") ? file_->fetch(node.at("uri")) : std::string(file_->view_bytes(node.at("bufferView"))));
        return slot->second = open_texture(name, [bytes] { return *bytes; });
    } catch (const Error& error) {
        warn(*warnings_, error.where(), "{}; the mesh is drawn without this texture", error.message());
        return nullptr;
    }
}

}  // namespace animstep
