#include <algorithm>

#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/nodes.hpp>
#include <animstep/formats/png/png.hpp>
#include <cmath>
#include <numeric>

namespace animstep {
namespace {

constexpr std::size_t triangles_mode = 4;

constexpr std::size_t fan_mode = 6;  // and strips lie between

/// Linear light to sRGB, closely enough for a flat colour, with square roots alone.
float to_display(float linear) {
    const float root = std::sqrt(std::clamp(linear, 0.0F, 1.0F));
    return 0.62F * root + 0.38F * std::sqrt(root * std::sqrt(root));
}

struct Material {
    Color color{0.78F, 0.8F, 0.84F};
    const Image* texture = nullptr;
    std::size_t uv_set = 0;
};

class GeometryReader {
public:
    GeometryReader(GltfFile& file, Diagnostics& warnings) : file_(&file), warnings_(&warnings) {}

    Geometry read() {
        Geometry geometry;
        for (const Node& mesh : file_->list("meshes")) geometry.meshes.push_back(read_mesh(mesh));
        for (const Node& skin : file_->list("skins")) geometry.skins.push_back(read_skin(skin));
        const std::vector<Node>& nodes = file_->list("nodes");
        for (EntityId entity = 0; entity < nodes.size(); ++entity) {
            const auto mesh = nodes[entity].find("mesh");
            if (!mesh) continue;
            const auto skin = nodes[entity].find("skin");
            geometry.instances.push_back({entity, file_->index(*mesh, "meshes"),
                                          skin ? std::optional(file_->index(*skin, "skins")) : std::nullopt});
            for (const Surface& surface : geometry.meshes[geometry.instances.back().mesh])
                file_->spend(*mesh, 3 * (surface.positions.size() + surface.triangles.size()));
        }
        if (has_draco_)
            warn(*warnings_, {file_->root().where().file},
                 "Draco-compressed meshes are not decoded, so the skeleton is drawn in their place");
        return geometry;
    }

private:
    std::vector<Vec3> read_points(const Node& reference) {
        const std::vector<float> lanes = read_floats(*file_, reference, 3);
        std::vector<Vec3> points(lanes.size() / 3);
        for (std::size_t i = 0; i < points.size(); ++i) points[i] = {lanes[3 * i], lanes[3 * i + 1], lanes[3 * i + 2]};
        return points;
    }

    std::vector<Surface> read_mesh(const Node& mesh) {
        std::vector<Surface> surfaces;
        for (const Node& primitive : mesh.items("primitives")) {
            const auto position = primitive.at("attributes").find("POSITION");
            const bool draco = extension(primitive, "KHR_draco_mesh_compression") && position &&
                               !file_->item(*position, "accessors").find("bufferView");
            const std::size_t mode = primitive.find("mode") ? size_field(primitive, "mode") : triangles_mode;
            has_draco_ = has_draco_ || draco;
            if (draco || !position || mode < triangles_mode || mode > fan_mode) continue;
            try {
                surfaces.push_back(read_surface(primitive, *position, mode));
            } catch (const Error& error) {
                warn(*warnings_, error.where(), "{}; the skeleton is drawn in place of this mesh", error.message());
                return {};
            }
        }
        return surfaces;
    }

    Surface read_surface(const Node& primitive, const Node& position, std::size_t mode) {
        Surface surface{read_points(position)};
        const std::size_t vertices = surface.positions.size();
        for (const Node& target : primitive.items("targets")) {
            const auto offsets = target.find("POSITION");
            surface.morphs.push_back(offsets ? read_points(*offsets) : std::vector<Vec3>{});
            if (offsets && surface.morphs.back().size() != vertices)
                target.fail("the morph target and its mesh differ in size");
        }
        read_influences(primitive.at("attributes"), surface);

        std::vector<std::uint32_t> indices(vertices);
        std::iota(indices.begin(), indices.end(), 0);
        if (const auto reference = primitive.find("indices")) indices = read_indices(*file_, *reference, 1);
        if (std::ranges::max(indices) >= vertices)
            primitive.fail("an index is out of range: the mesh has {} vertices", vertices);
        for (std::size_t i = 0; i + 2 < indices.size(); i += mode == triangles_mode ? 3 : 1) {
            surface.triangles.push_back({{indices[mode == fan_mode ? 0 : i], indices[i + 1], indices[i + 2]}});
        }
        color_triangles(primitive, surface);
        return surface;
    }

    void read_influences(const Node& attributes, Surface& surface) {
        while (attributes.find(fmt::format("JOINTS_{}", surface.influences_each / 4)) && surface.influences_each < 32)
            surface.influences_each += 4;
        surface.influences.resize(surface.positions.size() * surface.influences_each);
        for (std::size_t set = 0; set < surface.influences_each / 4; ++set) {
            const std::vector<std::uint32_t> joints =
                read_indices(*file_, attributes.at(fmt::format("JOINTS_{}", set)), 4);
            const std::vector<float> weights = read_floats(*file_, attributes.at(fmt::format("WEIGHTS_{}", set)), 4);
            if (joints.size() != 4 * surface.positions.size() || weights.size() != joints.size())
                attributes.fail("the joints, weights and positions differ in number");
            for (std::size_t i = 0; i < joints.size(); ++i)
                surface.influences[i / 4 * surface.influences_each + 4 * set + i % 4] = {joints[i], weights[i]};
        }
    }

    /// A texture that is missing or in another format leaves the material's plain colour.
    const Image* texture_image(const Node& reference) {
        const auto source = file_->item(reference, "textures").find("source");
        if (!source) return nullptr;
        const auto [slot, added] = images_.try_emplace(file_->index(*source, "images"));
        try {
            const Node image = file_->list("images")[slot->first];
            if (added)
                slot->second =
                    try_decode_image(image.find("uri") ? file_->fetch(image.at("uri"))
                                                       : std::string(file_->view_bytes(image.at("bufferView"))));
        } catch (const Error& error) {
            warn(*warnings_, error.where(), "{}; the mesh is drawn without this texture", error.message());
        }
        const std::optional<Image>& decoded = slot->second;
        return decoded ? &*decoded : nullptr;
    }

    Material read_material(const Node& primitive) {
        Material material;
        const auto reference = primitive.find("material");
        const auto pbr = reference ? file_->item(*reference, "materials").find("pbrMetallicRoughness") : std::nullopt;
        if (!pbr) return material;
        if (const auto texture = pbr->find("baseColorTexture");
            texture && !extension(*texture, "KHR_texture_transform")) {
            material.texture = texture_image(texture->at("index"));
            material.uv_set = size_field(*texture, "texCoord");
            if (material.texture != nullptr) material.color = {1, 1, 1};
        }
        if (const auto factor = pbr->find("baseColorFactor")) {
            const std::vector<float> lanes = factor->numbers(4, 4);
            material.color = {to_display(lanes[0]), to_display(lanes[1]), to_display(lanes[2])};
        }
        return material;
    }

    /// Each triangle takes the colour of the texel at its centre.
    void color_triangles(const Node& primitive, Surface& surface) {
        const Material material = read_material(primitive);
        const auto coordinates = primitive.at("attributes").find(fmt::format("TEXCOORD_{}", material.uv_set));
        const std::vector<float> uv =
            material.texture != nullptr && coordinates ? read_floats(*file_, *coordinates, 2) : std::vector<float>{};
        for (Triangle& triangle : surface.triangles) {
            triangle.color = material.color;
            if (material.texture == nullptr || uv.size() != 2 * surface.positions.size()) continue;
            const auto texel = [&](std::size_t lane, int size) {
                double mean = 0;
                for (const std::size_t corner : triangle.corners) mean += uv[2 * corner + lane] / 3.0;
                return std::min(static_cast<int>((mean - std::floor(mean)) * size), size - 1);
            };
            const std::uint8_t* pixel =
                material.texture->pixel(texel(0, material.texture->width()), texel(1, material.texture->height()));
            const auto tinted = [&](float part, int lane) { return part * static_cast<float>(pixel[lane]) / 255; };
            triangle.color = {tinted(material.color.r, 0), tinted(material.color.g, 1), tinted(material.color.b, 2)};
        }
    }

    Skin read_skin(const Node& node) {
        Skin skin;
        for (const Node& joint : node.items("joints"))
            skin.joints.push_back(static_cast<EntityId>(file_->index(joint, "nodes")));
        skin.inverse_binds.assign(skin.joints.size(), Affine(1));
        const auto reference = node.find("inverseBindMatrices");
        if (!reference) return skin;
        const std::vector<float> lanes = read_floats(*file_, *reference, 16);
        if (lanes.size() < 16 * skin.joints.size())
            reference->fail("there are fewer matrices than the skin's {} joints", skin.joints.size());
        for (std::size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_binds[i] = affine_from(&lanes[16 * i]);
        return skin;
    }

    GltfFile* file_;
    Diagnostics* warnings_;
    std::map<std::size_t, std::optional<Image>> images_;
    bool has_draco_ = false;
};

}  // namespace

Geometry read_gltf_geometry(GltfFile& file, Diagnostics& warnings) { return GeometryReader(file, warnings).read(); }

}  // namespace animstep
