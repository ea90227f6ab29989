#include <algorithm>

#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/draco.hpp>
#include <animstep/formats/gltf/materials.hpp>
#include <animstep/formats/gltf/mesh_digest.hpp>
#include <animstep/formats/gltf/nodes.hpp>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numeric>
#include <tuple>

namespace animstep {
namespace {

enum class DrawMode : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

/// One run of indices, all of which are in range.
void add_elements(DrawMode mode, std::span<const std::uint32_t> run, Surface& surface) {
    const std::size_t count = run.size();
    if (mode == DrawMode::points) {
        for (const std::uint32_t vertex : run) surface.segments.push_back({vertex, vertex});
    } else if (mode < DrawMode::triangles) {
        for (std::size_t i = 0; i + (mode == DrawMode::line_loop ? 0 : 1) < count;
             i += mode == DrawMode::lines ? 2 : 1) {
            if (run[i] != run[(i + 1) % count]) surface.segments.push_back({run[i], run[(i + 1) % count]});
        }
    } else {
        for (std::size_t i = 0; i + 2 < count; i += mode == DrawMode::triangles ? 3 : 1) {
            const std::size_t odd = mode == DrawMode::triangle_strip ? i % 2 : 0;
            surface.triangles.push_back(
                {{run[mode == DrawMode::triangle_fan ? 0 : i], run[i + 1 + odd], run[i + 2 - odd]}});
        }
    }
}

/// glTF has no field for them, and exporters agree on this one in `extras`.
std::vector<std::string> target_names(const Node& mesh, const Node& primitive, std::size_t count) {
    std::vector<std::string> names;
    for (const Node& owner : {mesh, primitive}) {
        const auto extras = owner.find("extras");
        const auto list = extras ? extras->peek("targetNames") : std::nullopt;
        if (!names.empty() || !list || !list->is_list()) continue;
        for (const Node& name : list->items()) names.push_back(name.is_scalar() ? name.string() : "");
    }
    names.resize(count);
    return names;
}

class GeometryReader {
public:
    GeometryReader(GltfFile& file, bool colors, Diagnostics& warnings)
        : file_(&file), colors_(colors), warnings_(&warnings), materials_(file, warnings) {}

    Geometry read() {
        try {
            for (const Node& mesh : file_->list("meshes")) geometry_.meshes.push_back(read_mesh(mesh));
            for (const Node& skin : file_->list("skins")) geometry_.skins.push_back(read_skin(skin));
            for (EntityId entity = 0; entity < file_->list("nodes").size(); ++entity) add_instances(entity);
        } catch (const Error& error) {
            geometry_ = {};
            leave_out("the surface", error);
        }
        if (!geometry_.not_checked.empty()) digest_unread();
        return std::move(geometry_);
    }

private:
    void digest_unread() {
        std::vector<bool> is_read(file_->list("nodes").size());
        for (const MeshInstance& each : geometry_.instances)
            is_read[each.entity] = !geometry_.meshes[each.mesh].empty();
        MeshDigester digester(*file_);
        for (EntityId entity = 0; entity < is_read.size(); ++entity) {
            const Node node = file_->list("nodes")[entity];
            if (!is_read[entity] && node.find("mesh")) geometry_.unread.push_back({entity, digester.of_node(node)});
        }
    }

    void leave_out(const std::string& what, const Error& error) {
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
                file_->spend(*mesh,
                             3 * (surface.positions.size() + surface.triangles.size() + surface.segments.size()));
        }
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
                if (!primitive.at("attributes").find("POSITION")) continue;
                Surface& surface = surfaces.emplace_back(read_surface(primitive));
                surface.morph_names = target_names(mesh, primitive, surface.morphs.size());
            }
        } catch (const Error& error) {
            leave_out(fmt::format("mesh {}", geometry_.meshes.size()), error);
            return {};
        }
        return surfaces;
    }

    Surface read_surface(const Node& primitive) {
        const auto packing = draco_packing(*file_, primitive);
        draco_ = packing ? decode_draco(*file_, primitive, *packing) : DracoMesh{};
        Surface surface{.positions = as_points(read_attribute(primitive, "POSITION", 3)),
                        .sides = read_sides(primitive)};
        const std::size_t vertices = surface.positions.size();
        for (const Node& target : primitive.items("targets")) {
            const auto offsets = target.find("POSITION");
            surface.morphs.push_back(offsets ? as_points(read_floats(*file_, *offsets, 3)) : std::vector<Vec3>{});
            if (offsets && surface.morphs.back().size() != vertices)
                target.fail("the morph target and its mesh differ in size");
        }
        read_influences(primitive, surface);
        read_elements(primitive, packing.has_value(), surface);
        if (colors_) surface.look = read_look(primitive, surface.positions.size());
        return surface;
    }

    void read_elements(const Node& primitive, bool packed, Surface& surface) {
        const auto stated = packed ? std::nullopt : primitive.find("mode");
        const DrawMode mode = stated ? static_cast<DrawMode>(stated->integer(0, 6)) : DrawMode::triangles;
        const auto reference = primitive.find("indices");
        if (mode == DrawMode::points && !reference) return;
        const std::size_t vertices = surface.positions.size();
        std::vector<std::uint32_t> indices(vertices);
        std::iota(indices.begin(), indices.end(), 0);
        if (reference) indices = packed ? draco_.indices : read_indices(*file_, *reference, 1);
        for (auto first = indices.begin(); first != indices.end();) {
            const auto end = std::find_if(first, indices.end(), [&](std::uint32_t index) { return index >= vertices; });
            add_elements(mode, {first, end}, surface);
            if (end == indices.end()) break;
            const bool restarts = mode != DrawMode::triangles && (*end == 0xFF || *end == 0xFFFF || *end == 0xFFFFFFFF);
            if (!restarts) primitive.fail("an index is out of range: the mesh has {} vertices", vertices);
            first = end + 1;
        }
    }

    Sides read_sides(const Node& primitive) {
        try {
            const auto material = primitive.find("material");
            const auto both = material ? file_->item(*material, "materials").find("doubleSided") : std::nullopt;
            return both && both->boolean() ? Sides::both : Sides::front;
        } catch (const Error&) {
            return Sides::unstated;  // a broken material doesn't keep the vertices from being measured
        }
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

    std::shared_ptr<const SurfaceLook> read_look(const Node& primitive, std::size_t vertices) {
        const auto [material, uv_set] = materials_.of_primitive(primitive);
        auto look = std::make_shared<SurfaceLook>(SurfaceLook{.materials = {material}});
        const Node attributes = primitive.at("attributes");
        if (const std::string set = fmt::format("TEXCOORD_{}", uv_set); material.texture && attributes.find(set)) {
            const std::vector<float> lanes = read_attribute(primitive, set, 2);
            for (std::size_t i = 0; lanes.size() == 2 * vertices && i < vertices; ++i)
                look->uvs.emplace_back(lanes[2 * i], lanes[2 * i + 1]);
        }
        if (const auto colors = attributes.find("COLOR_0")) {
            const std::size_t each = component_count(file_->item(*colors, "accessors")) == 4 ? 4 : 3;
            const std::vector<float> lanes = read_attribute(primitive, "COLOR_0", each);
            for (std::size_t i = 0; lanes.size() == each * vertices && i < lanes.size(); i += each)
                look->colors.emplace_back(lanes[i], lanes[i + 1], lanes[i + 2], each == 4 ? lanes[i + 3] : 1);
        }
        return look;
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
    GltfMaterials materials_;
    Geometry geometry_;
    DracoMesh draco_;  // of the primitive being read
};

}  // namespace

Geometry read_gltf_geometry(GltfFile& file, bool colors, Diagnostics& warnings) {
    return GeometryReader(file, colors, warnings).read();
}

}  // namespace animstep
