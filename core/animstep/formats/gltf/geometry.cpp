#include <algorithm>

#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/draco.hpp>
#include <animstep/formats/gltf/nodes.hpp>
#include <animstep/formats/png/png.hpp>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numeric>
#include <tuple>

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
    GeometryReader(GltfFile& file, bool colors, Diagnostics& warnings)
        : file_(&file), colors_(colors), warnings_(&warnings) {}

    Geometry read() {
        try {
            for (const Node& mesh : file_->list("meshes")) geometry_.meshes.push_back(read_mesh(mesh));
            for (const Node& skin : file_->list("skins")) geometry_.skins.push_back(read_skin(skin));
            for (EntityId entity = 0; entity < file_->list("nodes").size(); ++entity) add_instances(entity);
        } catch (const Error& error) {
            geometry_ = {};
            leave_out("the surface", error);
        }
        return std::move(geometry_);
    }

private:
    void leave_out(const std::string& what, const Error& error) {
        geometry_.complete = false;
        geometry_.not_checked.push_back(fmt::format("{}, which can't be read: {}", what, error.message()));
        if (colors_) warn(*warnings_, error.where(), "{}; the skeleton is drawn in place of the mesh", error.message());
    }

    /// One, or one for each that EXT_mesh_gpu_instancing places.
    std::vector<Affine> read_placements(const Node& node) {
        const auto instancing = extension(node, "EXT_mesh_gpu_instancing");
        if (!instancing) return {Affine(1)};
        std::vector<std::array<float, transform_lanes>> transforms;
        for (const auto& [name, first, lanes] :
             {std::tuple("TRANSLATION", position_lane, 3), {"ROTATION", rotation_lane, 4}, {"SCALE", scale_lane, 3}}) {
            const auto reference = instancing->at("attributes").find(name);
            if (!reference) continue;
            const std::vector<float> values = read_floats(*file_, *reference, lanes);
            if (transforms.empty()) transforms.assign(values.size() / lanes, write_lanes({}));
            if (values.size() != transforms.size() * lanes)
                reference->fail("the instances' attributes differ in number");
            for (std::size_t i = 0; i < values.size(); ++i) transforms[i / lanes][first + i % lanes] = values[i];
        }
        std::vector<Affine> placements(std::max<std::size_t>(transforms.size(), 1), Affine(1));
        for (std::size_t i = 0; i < transforms.size(); ++i) {
            const auto [position, rotation, scale] = read_lanes(transforms[i]);
            const glm::mat3 axes = glm::mat3_cast(rotation);
            placements[i] = {axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z, position};
        }
        return placements;
    }

    void add_instances(EntityId entity) {
        const Node node = file_->list("nodes")[entity];
        const auto mesh = node.find("mesh");
        if (!mesh) return;
        const auto skin = node.find("skin");
        for (const Affine& placement : read_placements(node)) {
            geometry_.instances.push_back({entity, file_->index(*mesh, "meshes"),
                                           skin ? std::optional(file_->index(*skin, "skins")) : std::nullopt,
                                           placement});
            file_->spend(*mesh, sizeof(MeshInstance) / sizeof(float));
            for (const Surface& surface : geometry_.meshes[geometry_.instances.back().mesh])
                file_->spend(*mesh, 3 * (surface.positions.size() + surface.triangles.size()));
        }
    }

    static std::vector<Vec3> as_points(const std::vector<float>& lanes) {
        std::vector<Vec3> points(lanes.size() / 3);
        for (std::size_t i = 0; i < points.size(); ++i) points[i] = {lanes[3 * i], lanes[3 * i + 1], lanes[3 * i + 2]};
        return points;
    }

    /// From the primitive's Draco data if that has it, and else from its accessor.
    std::vector<float> read_attribute(const Node& primitive, const std::string& name, std::size_t lanes) {
        const Node reference = primitive.at("attributes").at(name);
        const auto decoded = draco_.attributes.find(name);
        if (decoded == draco_.attributes.end()) return read_floats(*file_, reference, lanes);
        if (component_count(file_->item(reference, "accessors")) != lanes)
            reference.fail("this needs {} numbers an element", lanes);
        return decoded->second;
    }

    std::vector<Surface> read_mesh(const Node& mesh) {
        std::vector<Surface> surfaces;
        try {
            for (const Node& primitive : mesh.items("primitives")) {
                if (primitive.at("attributes").find("POSITION")) surfaces.push_back(read_surface(primitive));
            }
        } catch (const Error& error) {
            leave_out(fmt::format("mesh {}", geometry_.meshes.size()), error);
            return {};
        }
        return surfaces;
    }

    Surface read_surface(const Node& primitive) {
        const auto packing = extension(primitive, "KHR_draco_mesh_compression");
        const bool packed =
            packing && !file_->item(primitive.at("attributes").at("POSITION"), "accessors").find("bufferView");
        draco_ = packed ? decode_draco(*file_, primitive, *packing) : DracoMesh{};
        const std::size_t mode = primitive.find("mode") && !packed ? size_field(primitive, "mode") : triangles_mode;
        Surface surface{.positions = as_points(read_attribute(primitive, "POSITION", 3)), .was_draco = packed};
        const std::size_t vertices = surface.positions.size();
        for (const Node& target : primitive.items("targets")) {
            const auto offsets = target.find("POSITION");
            surface.morphs.push_back(offsets ? as_points(read_floats(*file_, *offsets, 3)) : std::vector<Vec3>{});
            if (offsets && surface.morphs.back().size() != vertices)
                target.fail("the morph target and its mesh differ in size");
        }
        read_influences(primitive, surface);
        if (mode < triangles_mode || mode > fan_mode) return surface;  // points and lines are measured, and not drawn

        std::vector<std::uint32_t> indices(vertices);
        std::iota(indices.begin(), indices.end(), 0);
        if (const auto reference = primitive.find("indices"))
            indices = packed ? draco_.indices : read_indices(*file_, *reference, 1);
        for (std::size_t i = 0; i + 2 < indices.size(); i += mode == triangles_mode ? 3 : 1) {
            const Triangle triangle{{indices[mode == fan_mode ? 0 : i], indices[i + 1], indices[i + 2]},
                                    Material{}.color};
            const std::uint32_t highest = std::ranges::max(triangle.corners);
            const bool restarts =
                mode != triangles_mode && (highest == 0xFF || highest == 0xFFFF || highest == 0xFFFFFFFF);
            if (highest >= vertices && !restarts)
                primitive.fail("an index is out of range: the mesh has {} vertices", vertices);
            if (highest < vertices) surface.triangles.push_back(triangle);
        }
        if (colors_) color_triangles(primitive, surface);
        return surface;
    }

    void read_influences(const Node& primitive, Surface& surface) {
        const Node attributes = primitive.at("attributes");
        while (attributes.find(fmt::format("JOINTS_{}", surface.influences_each / 4))) surface.influences_each += 4;
        file_->spend(attributes, 2 * surface.positions.size() * surface.influences_each);
        surface.influences.resize(surface.positions.size() * surface.influences_each);
        for (std::size_t set = 0; set < surface.influences_each / 4; ++set) {
            const std::vector<float> joints = read_attribute(primitive, fmt::format("JOINTS_{}", set), 4);
            const std::vector<float> weights = read_attribute(primitive, fmt::format("WEIGHTS_{}", set), 4);
            if (joints.size() != 4 * surface.positions.size() || weights.size() != joints.size())
                attributes.fail("the joints, weights and positions differ in number");
            for (std::size_t i = 0; i < joints.size(); ++i)
                surface.influences[i / 4 * surface.influences_each + 4 * set + i % 4] = {
                    static_cast<std::uint32_t>(std::clamp(joints[i], 0.0F, 1e9F)), weights[i]};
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
        const std::string coordinates = fmt::format("TEXCOORD_{}", material.uv_set);
        const std::vector<float> uv = material.texture != nullptr && primitive.at("attributes").find(coordinates)
                                          ? read_attribute(primitive, coordinates, 2)
                                          : std::vector<float>{};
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
    bool colors_;
    Diagnostics* warnings_;
    std::map<std::size_t, std::optional<Image>> images_;
    Geometry geometry_;
    DracoMesh draco_;  // of the primitive being read
};

}  // namespace

Geometry read_gltf_geometry(GltfFile& file, bool colors, Diagnostics& warnings) {
    return GeometryReader(file, colors, warnings).read();
}

}  // namespace animstep
