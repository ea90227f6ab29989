#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/look.hpp>
#include <animstep/sequence/geometry.hpp>

namespace animstep::fbx {
namespace {

/// A layer's numbers, and the names of its two arrays.
struct LayerKind {
    const char* values;
    const char* indices;
    std::size_t lanes;
};

class LookReader {
public:
    LookReader(const Scene& scene, const Model& model, Diagnostics& warnings)
        : file_(&scene.file),
          model_(&model),
          warnings_(&warnings),
          corners_(file_->integers(*model.mesh->record, "PolygonVertexIndex")) {}

    SurfaceLook read(MaterialReader& materials) {
        SurfaceLook look;
        std::string_view uv_set;
        for (const Object* material : model_->object->sources_of("Material")) {
            look.materials.push_back({.name = material->name});
            tolerating("a material", [&] { look.materials.back() = materials.read(*material, uv_set); });
        }
        look.materials.emplace_back();  // for polygons that name none
        // A row for each corner of each polygon, which are fans as the triangles are.
        for (std::uint32_t corner = 0, first = 0; corner < corners_.size(); ++corner) {
            if (corner >= first + 2) look.rows.push_back({first, corner - 1, corner});
            if (corners_[corner] < 0) first = corner + 1;
        }
        tolerating("the normals", [&] {
            look.normals = read_layer<Vec3>(layer("LayerElementNormal"), {"Normals", "NormalsIndex", 3},
                                            [](const double* at) { return Vec3(at[0], at[1], at[2]); });
        });
        tolerating("the UVs", [&] {
            look.uvs = read_layer<Vec2>(layer("LayerElementUV", uv_set), {"UV", "UVIndex", 2},
                                        [](const double* at) { return Vec2(at[0], 1 - at[1]); });
        });
        tolerating("the vertex colours", [&] {
            look.colors = read_layer<LinearColor>(
                layer("LayerElementColor"), {"Colors", "ColorIndex", 4},
                [](const double* at) {
                    const glm::vec4 shown(glm::clamp(glm::dvec4(at[0], at[1], at[2], at[3]), 0.0, 1.0));
                    return to_linear({shown.x, shown.y, shown.z, shown.w});
                },
                LinearColor(1));
        });
        return look;
    }

private:
    void tolerating(std::string_view what, const std::function<void()>& work) const {
        try {
            work();
        } catch (const Error& error) {
            warn(*warnings_, {file_->name()}, "{} of {} can't be read: {}", what, quote(model_->object->name),
                 error.message());
        }
    }

    /// The one of that name, or else the first.
    [[nodiscard]] const Record* layer(std::string_view kind, std::string_view name = {}) const {
        for (const Record* each : model_->mesh->record->children()) {
            if (each->name == kind && !name.empty() && each->child_text("Name") == name) return each;
        }
        return model_->mesh->record->child(kind);
    }

    /// A value for each corner. One that the layer leaves out gets `unset`.
    template <class Value, class Convert>
    std::vector<Value> read_layer(const Record* layer, const LayerKind& kind, const Convert& convert,
                                  Value unset = Value(0)) const {
        const std::vector<double> numbers =
            layer != nullptr ? file_->reals(*layer, kind.values) : std::vector<double>();
        std::vector<Value> values(numbers.size() / kind.lanes);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = convert(&numbers[i * kind.lanes]);
        if (values.empty()) return {};
        const std::string_view mapping = layer->child_text("MappingInformationType");
        const bool by_corner = mapping == "ByPolygonVertex";
        const bool by_vertex = mapping.starts_with("ByVert") || mapping == "ByControlPoint";
        const bool by_polygon = mapping == "ByPolygon";
        if (!by_corner && !by_vertex && !by_polygon && mapping != "AllSame") return {};
        const std::vector<std::int64_t> indices = layer->child_text("ReferenceInformationType").starts_with("Index")
                                                      ? file_->integers(*layer, kind.indices)
                                                      : std::vector<std::int64_t>();
        file_->numbers().spend(corners_.size() * kind.lanes);
        std::vector<Value> rows(corners_.size(), unset);
        for (std::int64_t corner = 0, polygon = 0; corner < std::ssize(corners_); ++corner) {
            const std::int64_t vertex = corners_[corner] < 0 ? ~corners_[corner] : corners_[corner];
            std::int64_t at = by_corner ? corner : by_vertex ? vertex : by_polygon ? polygon : 0;
            if (!indices.empty()) at = at < std::ssize(indices) ? indices[at] : -1;
            if (at >= 0 && at < std::ssize(values)) rows[corner] = values[at];
            if (corners_[corner] < 0) ++polygon;
        }
        return rows;
    }

    const File* file_;
    const Model* model_;
    Diagnostics* warnings_;
    std::vector<std::int64_t> corners_;
};

}  // namespace

void add_looks(const Scene& scene, const LoadOptions& options, Geometry& geometry, Diagnostics& warnings) {
    MaterialReader materials(scene, options);
    for (const MeshInstance& instance : geometry.instances) {
        Surface& surface = geometry.meshes[instance.mesh][0];
        if (!surface.look)
            surface.look = std::make_shared<SurfaceLook>(
                LookReader(scene, scene.models[instance.entity], warnings).read(materials));
    }
}

}  // namespace animstep::fbx
