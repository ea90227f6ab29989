#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/scene.hpp>
#include <animstep/sequence/deform.hpp>

namespace animstep::fbx {
namespace {

/// It moves the model's mesh, and not its children.
Affine geometric_transform(const Properties& model) {
    const glm::dmat3 axes = glm::mat3_cast(from_euler(model.lanes("GeometricRotation", glm::dvec3(0))));
    const glm::dvec3 scale = model.lanes("GeometricScaling", glm::dvec3(1));
    return {Vec3(axes[0] * scale.x), Vec3(axes[1] * scale.y), Vec3(axes[2] * scale.z),
            Vec3(model.lanes("GeometricTranslation", glm::dvec3(0)))};
}

using SharedMeshes = std::map<std::vector<const Object*>, std::size_t>;

/// Reads the mesh of one model.
class MeshReader {
public:
    MeshReader(const Scene& scene, EntityId entity, Geometry& geometry)
        : scene_(&scene),
          file_(&scene.file),
          model_(&scene.models[entity]),
          geometry_(&geometry),
          instance_{.entity = entity, .placement = geometric_transform(model_->object->properties)} {}

    /// Models share a mesh that has no skin, since a skin's matrices depend on the model. `by_look`, they also have to
    /// have the same materials.
    void read(SharedMeshes& shared, bool by_look) {
        const std::vector<const Object*> skins = model_->mesh->sources_of("Deformer", "Skin");
        instance_.mesh = geometry_->meshes.size();
        std::vector<const Object*> key =
            by_look ? model_->object->sources_of("Material") : std::vector<const Object*>();
        key.push_back(model_->mesh);
        if (skins.empty()) instance_.mesh = shared.emplace(key, instance_.mesh).first->second;
        if (instance_.mesh == geometry_->meshes.size()) {
            surface_.positions = read_points(*model_->mesh->record);
            read_triangles();
            read_morphs();
            if (!skins.empty()) read_skin(*skins[0]);
            if (skins.size() > 1) doubt("has more than one skin, and only the first is applied");
            geometry_->meshes.emplace_back().push_back(std::move(surface_));
        }
        const Surface& surface = geometry_->meshes[instance_.mesh][0];
        file_->numbers().spend(3 * (surface.positions.size() + surface.triangles.size()));
        geometry_->instances.push_back(instance_);
    }

private:
    void doubt(std::string_view what) {
        const std::string sentence =
            fmt::format("the mesh of {} {}", quote(scene_->entities[instance_.entity].id), what);
        if (geometry_->not_checked.empty() || geometry_->not_checked.back() != sentence)
            geometry_->not_checked.push_back(sentence);
    }

    [[nodiscard]] bool is_vertex(std::int64_t index) const {
        return index >= 0 && index < std::ssize(surface_.positions);
    }

    [[nodiscard]] std::vector<Vec3> read_points(const Record& owner) const {
        const std::vector<double> lanes = file_->reals(owner, "Vertices");
        if (lanes.size() % 3 != 0) file_->corrupt(owner, "has vertices that don't come in threes");
        return as_points(lanes);
    }

    /// A polygon's last corner is stored with its bits inverted. Each polygon becomes a fan.
    void read_triangles() {
        const Record& mesh = *model_->mesh->record;
        const std::vector<std::int64_t> corners = file_->integers(mesh, "PolygonVertexIndex");
        const std::size_t plain = model_->object->sources_of("Material").size();
        const Record* layer = plain > 1 ? mesh.child("LayerElementMaterial") : nullptr;
        const std::vector<std::int64_t> materials =
            layer != nullptr ? file_->integers(*layer, "Materials") : std::vector<std::int64_t>();
        const auto vertex_at = [&](std::size_t corner) {
            const std::int64_t index = corners[corner] < 0 ? ~corners[corner] : corners[corner];
            if (!is_vertex(index))
                file_->corrupt(mesh,
                               fmt::format("has a polygon with vertex {} of {}", index, surface_.positions.size()));
            return static_cast<std::uint32_t>(index);
        };
        for (std::size_t corner = 0, first = 0, polygon = 0; corner < corners.size(); ++corner) {
            const auto material =
                static_cast<std::size_t>(materials.empty() ? 0 : materials[std::min(polygon, materials.size() - 1)]);
            if (corner >= first + 2) {
                surface_.triangles.push_back({{vertex_at(first), vertex_at(corner - 1), vertex_at(corner)},
                                              static_cast<std::uint32_t>(std::min(material, plain)),
                                              corner > first + 2});
            }
            if (corners[corner] >= 0) continue;
            first = corner + 1;
            ++polygon;
        }
    }

    void read_morphs() {
        surface_.stages = stages_of(model_->channels);
        std::vector<std::string>& names = surface_.morph_names.emplace();
        for (const BlendChannel& channel : model_->channels) {
            const auto& [owner, property] = channel.percent;
            const std::string name = owner->type == "Deformer" ? owner->name : plain_text(*file_, property);
            for (std::size_t i = 0; i < std::max<std::size_t>(channel.shapes.size(), 1); ++i) {
                surface_.morphs.push_back(channel.shapes.empty() ? std::vector<Vec3>()
                                                                 : read_offsets(*channel.shapes[i], *owner));
                const bool between = i + 1 < channel.shapes.size();
                names.push_back(between ? fmt::format("{}@{:.0f}", name, 100 * channel.full_at[i]) : name);
            }
        }
    }

    std::vector<Vec3> read_offsets(const Record& shape, const Object& channel) {
        const std::vector<std::int64_t> indices = file_->integers(shape, "Indexes");
        const std::vector<Vec3> moves = read_points(shape);
        if (indices.size() != moves.size()) file_->corrupt(shape, "has indices and vertices that differ in number");
        if (indices.empty()) return {};
        std::vector<double> percents =
            scene_->settings.by_blender ? file_->reals(*channel.record, "FullWeights") : std::vector<double>();
        if (percents.size() != indices.size()) percents.assign(indices.size(), 100);
        file_->numbers().spend(3 * surface_.positions.size());
        std::vector<Vec3> offsets(surface_.positions.size(), Vec3(0));
        for (std::size_t i = 0; i < indices.size(); ++i) {
            if (is_vertex(indices[i])) offsets[indices[i]] += moves[i] * static_cast<float>(percents[i] / 100);
            if (!is_vertex(indices[i])) doubt("has a blend shape that moves vertices which it doesn't have");
        }
        return offsets;
    }

    void doubt_method(const Object& skin) {
        const std::string_view method = skin.record->child_text("SkinningType");
        const auto is_used = [](double share) { return share != 0; };
        if (method == "DualQuaternion" ||
            (method == "Blend" && std::ranges::any_of(file_->reals(*skin.record, "BlendWeights"), is_used)))
            doubt("uses dual-quaternion skinning, which is not evaluated; it is skinned linearly");
    }

    /// From the mesh's model to the joint, as they stood when they were bound.
    [[nodiscard]] Affine bind_of(const Record& cluster) const {
        const std::vector<double> m = file_->reals(cluster, "Transform");
        if (m.empty()) return Affine(1);
        if (m.size() < 16) file_->corrupt(cluster, "has a Transform that is not a matrix");
        return Affine(m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10], m[12], m[13], m[14]);
    }

    using Pulls = std::vector<std::pair<std::size_t, Influence>>;  // each with its vertex

    void read_cluster(const Object& cluster, Skin& skin, Pulls& pulls) {
        file_->numbers().spend(16 + cluster.sources.size());
        const std::vector<std::int64_t> indices = file_->integers(*cluster.record, "Indexes");
        const std::vector<double> weights = file_->reals(*cluster.record, "Weights");
        if (indices.size() != weights.size())
            file_->corrupt(*cluster.record, "has indices and weights that differ in number");
        const std::vector<const Object*> joints = cluster.sources_of("Model");
        if (joints.empty()) {
            if (!indices.empty()) doubt("has skin weights for a joint that is not in the file");
            return;
        }
        if (cluster.record->child_text("Mode") == "Additive")
            doubt("has additive skin clusters, which are evaluated as ordinary ones");
        for (std::size_t i = 0; i < indices.size(); ++i) {
            const Influence pull{static_cast<std::uint32_t>(skin.joints.size()), static_cast<float>(weights[i])};
            if (!is_vertex(indices[i])) doubt("has skin weights for vertices which it doesn't have");
            if (is_vertex(indices[i]) && pull.weight > 0) pulls.emplace_back(indices[i], pull);
            if (pull.weight < -1e-6F) doubt("has negative skin weights, which are left out");
        }
        skin.joints.push_back(scene_->entity_of(*joints[0]));
        skin.inverse_binds.push_back(product(bind_of(*cluster.record), instance_.placement));
    }

    void read_skin(const Object& deformer) {
        doubt_method(deformer);
        Skin skin;
        Pulls pulls;
        for (const Object* cluster : deformer.sources_of("Deformer", "Cluster")) read_cluster(*cluster, skin, pulls);
        if (pulls.empty()) return;
        std::vector<std::size_t> counts(surface_.positions.size());
        for (const auto& [vertex, pull] : pulls) ++counts[vertex];
        // A vertex that no joint pulls goes with its model.
        const std::size_t pulled = pulls.size();
        for (std::size_t vertex = 0; vertex < counts.size(); ++vertex) {
            if (counts[vertex] == 0) pulls.push_back({vertex, {static_cast<std::uint32_t>(skin.joints.size()), 1}});
        }
        if (pulls.size() > pulled) {
            skin.joints.push_back(instance_.entity);
            skin.inverse_binds.push_back(instance_.placement);
        }
        surface_.influences_each = std::ranges::max(counts);
        file_->numbers().spend(2 * counts.size() * surface_.influences_each);
        surface_.influences.resize(counts.size() * surface_.influences_each);
        std::ranges::fill(counts, 0);
        for (const auto& [vertex, pull] : pulls)
            surface_.influences[vertex * surface_.influences_each + counts[vertex]++] = pull;
        instance_.skin = geometry_->skins.size();
        geometry_->skins.push_back(std::move(skin));
    }

    const Scene* scene_;
    const File* file_;
    const Model* model_;
    Geometry* geometry_;
    MeshInstance instance_;
    Surface surface_;
};

}  // namespace

Geometry read_geometry(const Scene& scene, bool by_look) {
    Geometry geometry;
    SharedMeshes shared;
    for (EntityId entity = 0; entity < scene.models.size(); ++entity) {
        const Model& model = scene.models[entity];
        if (model.mesh != nullptr) MeshReader(scene, entity, geometry).read(shared, by_look);
        for (const Object* shape : model.object->sources_of("Geometry")) {
            const bool is_curve = shape->subtype == "Line" || shape->subtype == "NurbsCurve";  // a rig's handles
            if (shape == model.mesh || is_curve) continue;
            geometry.not_checked.push_back(fmt::format("the {} geometry of {} is not read", printable(shape->subtype),
                                                       quote(scene.entities[entity].id)));
        }
    }
    return geometry;
}

}  // namespace animstep::fbx
