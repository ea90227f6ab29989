// The closed world of FBX: what has no effect on motion, and all that isn't read elsewhere as data.
#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/fbx/animated.hpp>
#include <animstep/formats/fbx/scene.hpp>
#include <animstep/io/encoding.hpp>
#include <cmath>
#include <set>

namespace animstep::fbx {
namespace {

// What has no effect on motion. So it is with all outside `Objects`, but for the units, axes and connections.
constexpr std::string_view still_objects =
    "Material/*, *Texture/*, Video/*, Implementation/*, Binding*, Pose/*, Collection*, SelectionNode/*, Object/*, "
    "ObjectMetaData/*, MotionBuilder_*, Geometry/Line, Geometry/NurbsCurve";
constexpr std::string_view still_fields =
    "*Version, *Color, *BlindData, Type, TypeFlags, Name, Shading, Culling*, MultiLayer, MultiTake, Freeze, Lock*, "
    "Pickable, Transformable, Selection, Show*, *Display*, View*, *Size, AxisLen, Default*, ManipulationMode, LODBox, "
    "?*Visibility, *Shadows, *UpdateOffset, NegativePercentShapeSupport, mLayerID, Layer*, *Absolute*, *Filename, "
    "*Path";
constexpr std::string_view still_user_fields =
    "MaxHandle, filmboxTypeID, currentUVSet, notes, lockInfluenceWeights, liw, mr *, 3dsMax|*, Maya|*";
/// A camera's pose is its model's, and its lens is read as `fov`.
constexpr std::string_view still_camera_fields =
    "Position, Up, UpVector, LookAt, InterestPosition, CameraOrthoZoom, FieldOfView*, FocalLength, FilmWidth, "
    "FilmHeight, FilmAspectRatio, FilmFormatIndex, FilmSqueezeRatio, *Aspect*, ApertureMode, GateFit, Focus*, Back*, "
    "Front*, Foreground*, Frame*, 2D Magnifier*, Auto*, Use*, Motion Blur*";
/// Those of which only a user's own properties are data.
constexpr std::string_view read_objects =
    "Animation*, Geometry/Mesh, Geometry/Shape, Deformer/Skin, Deformer/Cluster, Deformer/BlendShape*, "
    "NodeAttribute/, NodeAttribute/Light, NodeAttribute/Null, NodeAttribute/Limb*, NodeAttribute/Root, "
    "NodeAttribute/Marker, NodeAttribute/LodGroup";
constexpr std::string_view read_model_fields =
    "Lcl *, PreRotation, PostRotation, Rotation*, Scaling*, Translation*, Geometric*, InheritType, Visibility*";

std::string kind_of(const Object& object) { return fmt::format("{}/{}", object.type, object.subtype); }

bool is_users(const Record& property) { return contains(property.text(3), "U"); }

bool is_number(const Record& property) { return property.field_count > 4 && property.fields[4].real(); }

bool is_keyed(const Take& take, const PropertyId& property) {
    const auto found = take.driven.find(property);
    return found != take.driven.end() && std::ranges::any_of(found->second, &CurveNode::is_keyed);
}

class FbxDataReader {
public:
    explicit FbxDataReader(const Scene& scene) : scene_(&scene), file_(&scene.file) {}

    DataBuilder data;

    void add_objects(const std::set<PropertyId>& driven) {
        for (const Object& object : scene_->objects.all()) {
            if (object.type.starts_with("Animation") || is_among(still_objects, kind_of(object))) continue;
            add_object(object, driven);
        }
        for (const std::string& doubt : scene_->objects.doubts()) data.add({"", "fault"}, {doubt});
    }

    /// A property that some take drives is data in each take that has no keys for it.
    void add_take(const Take& take, const std::set<PropertyId>& driven) {
        file_->numbers().spend(100 * driven.size());
        for (const auto& [object, name] : driven) {
            if (is_keyed(take, {object, name})) continue;
            const Record& property = *object->properties.find(name);
            const bool is_vector = contains(property.text(1), "Vector") || contains(property.text(1), "Color");
            const glm::dvec3 value =
                (is_vector ? Animated(take, *object, name, glm::dvec3(0)) : Animated(take, *object, name, 0.0)).at({});
            const std::array lanes{value.x, value.y, value.z};
            data.add(key_of(*object, name), {numbers_text(std::span(lanes).first(is_vector ? 3 : 1))});
        }
        if (take.stack != nullptr) add_object(*take.stack, {});
        for (const Layer& layer : take.layers) {
            add_object(*layer.object, {});
            // Any other layer's weight shows in the poses.
            if (layer.mode == Layer::Mode::replace && (layer.percent != 100 || layer.percent_curve != nullptr))
                add_weight(layer);
            const std::int64_t bypass = layer.object->properties.integer("BlendModeBypass", 0);
            if (bypass != 0 && take.layers.size() > 1)
                data.add(key_of(*layer.object, "BlendModeBypass"), {std::to_string(bypass)});
        }
    }

    /// What the mesh reader doesn't evaluate.
    void add_mesh(EntityId entity, bool has_faults) {
        const Model& model = scene_->models[entity];
        const std::string& id = scene_->entities[entity].id;
        const Record* layer = model.mesh->record->child("LayerElementHole");
        const std::vector<double> holes = layer != nullptr ? file_->reals(*layer, "Hole") : std::vector<double>();
        if (std::ranges::count(holes, 1.0) > 0) data.add({id, "list of faces that are holes"}, {numbers_text(holes)});
        const std::vector<const Object*> skins = model.mesh->sources_of("Deformer", "Skin");
        for (const Object* skin : skins) {
            const std::string label = skin == skins[0] ? "" : "further skin/";
            const std::string_view method = skin->record->child_text("SkinningType");
            const std::vector<double> shares =
                method == "Blend" ? file_->reals(*skin->record, "BlendWeights") : std::vector<double>();
            const bool blends = std::ranges::any_of(shares, [](double share) { return share != 0; });
            if (blends) add_arrays(*skin->record, {id, label + "skin"}, {"Indexes", "BlendWeights"});
            if (blends || !is_among("Linear, Blend, Rigid", method.empty() ? "Linear" : method))
                data.add({id, label + "skinning method"}, {plain_text(*file_, method)});
            for (const Object* cluster : skin->sources_of("Deformer", "Cluster")) {
                const std::vector<const Object*> joints = cluster->sources_of("Model");
                const DataKey key{id, label + "skin cluster " + (joints.empty() ? cluster->name : joints[0]->name)};
                if (cluster->record->child_text("Mode") == "Additive") {
                    data.add({id, key.path + "/Mode"}, {"Additive"});
                    add_arrays(*cluster->record, key, {"TransformAssociateModel"});
                }
                const auto is_negative = [](double weight) { return weight < -1e-6; };
                if (has_faults && (skin != skins[0] || joints.empty() ||
                                   std::ranges::any_of(file_->reals(*cluster->record, "Weights"), is_negative)))
                    add_arrays(*cluster->record, key, {"Indexes", "Weights", "Transform"});
            }
        }
    }

    [[nodiscard]] static bool is_data(const Object& object, const Record& property) {
        const std::string_view name = property.text(0);
        if (is_users(property)) return !is_among(still_user_fields, name);
        return !is_among(read_objects, kind_of(object)) && is_data_field(object, name);
    }

private:
    static bool is_data_field(const Object& object, std::string_view name) {
        const bool films = object.subtype.starts_with("Camera");
        return !is_among(still_fields, name) && !is_among(still_user_fields, name) &&
               !(films && is_among(still_camera_fields, name)) &&
               !(object.type == "Model" && is_among(read_model_fields, name));
    }

    /// An attribute or a geometry goes by its model, since exporters name those as they like.
    [[nodiscard]] DataKey key_of(const Object& object, std::string_view field) const {
        const std::string step = plain_text(*file_, field);
        if (object.type == "Model") return {scene_->id_of(object), "property " + step};
        if (object.type == "AnimationStack") return {"", "take's property " + step};
        const std::vector<const Object*> models = parents_of(object);
        const std::string subtype = plain_text(*file_, object.subtype);
        if (!models.empty()) return {scene_->id_of(*models[0]), lower(subtype) + "/" + step};
        const std::string type = object.type == "AnimationLayer" ? "layer" : lower(plain_text(*file_, object.type));
        return {"", fmt::format("{}{} {}/{}", subtype.empty() ? "" : subtype + " ", type, object.name, step)};
    }

    /// The same in both encodings.
    [[nodiscard]] std::string fields_text(const Record& record, std::size_t first) const {
        std::vector<std::string> words;
        for (const Field& field :
             std::span(record.fields, record.field_count).subspan(std::min<std::size_t>(first, record.field_count))) {
            const auto number = field.real();
            words.push_back(number              ? numbers_text(std::array{std::abs(*number) < 1e-9 ? 0 : *number})
                            : field.type == 'R' ? fingerprint(field.bytes)
                                                : plain_text(*file_, field.bytes));
        }
        return join(words, " ");
    }

    void add_arrays(const Record& owner, const DataKey& key, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names)
            data.add({key.entity, fmt::format("{}/{}", key.path, plain_text(*file_, name))},
                     {numbers_text(file_->reals(owner, name))});
    }

    [[nodiscard]] std::string embedded_file(const Record& record) const {
        std::string bytes;
        for (std::size_t field = 0; field < record.field_count; ++field) bytes += record.text(field);
        try {
            return file_->is_binary() ? bytes : decode_base64(bytes);
        } catch (const Error&) {
            return bytes;
        }
    }

    void add_record(const Object& object, const Record& owner, const Record& record, const std::string& path) {
        if (record.name == "Properties70" || !is_data_field(object, record.name)) return;
        const std::string own = path + std::string(record.name);
        if (record.name == "Content") {
            data.add(key_of(object, own), {fingerprint(embedded_file(record))});
        } else if (record.field_count > 0) {
            data.add(key_of(object, own), {record.fields[0].is_array() ? numbers_text(file_->reals(owner, record.name))
                                                                       : fields_text(record, 0)});
        }
        for (const Record* child : record.children()) add_record(object, record, *child, own.substr(0, 300) + "/");
    }

    /// Exporters differ in which defaults they write for a node. One that has no template leaves only 0 to go by.
    [[nodiscard]] bool is_default(const Object& object, const Record& property) const {
        if (is_users(property) || (object.type != "Model" && object.type != "NodeAttribute")) return false;
        const Record* usual = object.properties.usual(property.text(0));
        const std::string text = fields_text(property, 4);
        return usual != nullptr ? fields_text(*usual, 4) == text : text.find_first_not_of("0 ") == std::string::npos;
    }

    void add_object(const Object& object, const std::set<PropertyId>& driven) {
        // A character's bones are its humanoid map, whether or not it drives them.
        const bool idle = object.type == "Constraint" &&
                          object.properties.integer("Active", object.subtype == "Character" ? 0 : 1) == 0 &&
                          !driven.contains({&object, "Active"});
        if (idle && object.subtype != "Character") return;
        for (const Link& link : object.sources) {
            if (link.object->type != "Model" || link.property.empty() || !link.source_property.empty()) continue;
            data.add(key_of(object, link.property), {scene_->id_of(*link.object), true});
        }
        if (idle) return;
        for (const Record* property : object.properties.own()) {
            const std::string_view name = property->text(0);
            if (property != object.properties.find(name)) continue;
            // The flags are such as "A+L4M1": after M, a digit with a bit for each muted lane.
            if (const std::size_t muted = property->text(3).find('M');
                muted != std::string_view::npos && driven.contains({&object, name}))
                data.add(key_of(object, std::string(name) + "/muted lanes"),
                         {plain_text(*file_, property->text(3).substr(muted + 1, 1))});
            if (!is_data(object, *property) || is_default(object, *property) ||
                (driven.contains({&object, name}) && is_number(*property)))
                continue;
            std::string text = fields_text(*property, 4);
            if (lower(name).ends_with("filename"))
                text.erase(0, text.find_last_of("/\\") + 1);  // the folder is the export's
            if (property->field_count > 4) data.add(key_of(object, name), {text});
        }
        if (object.type == "Model") add_model(object);
        if (is_among(read_objects, kind_of(object))) return;
        if (object.type != "Model" && object.type != "NodeAttribute")
            data.add(key_of(object, "type"), {plain_text(*file_, kind_of(object))});
        for (const Record* child : object.record->children()) add_record(object, *object.record, *child, "");
    }

    /// What is data only while it is switched on.
    void add_model(const Object& model) {
        const Properties& properties = model.properties;
        for (const std::string part : {"Translation", "Rotation", "Scaling"}) {
            for (int edge = 0; edge < 6 && properties.integer(part + "Active", 0) != 0; ++edge) {
                const std::string side = part + (edge < 3 ? "Min" : "Max");
                const std::string name = side + "XYZ"[edge % 3];
                if (properties.integer(name, 0) == 0) continue;
                data.add({scene_->id_of(model), "limit " + name},
                         {numbers_text(std::array{properties.lanes(side, glm::dvec3(0))[edge % 3]})});
            }
        }
        if (properties.integer("Visibility Inheritance", 1) == 0)
            data.add(key_of(model, "Visibility Inheritance"), {"0"});
        const std::vector<const Object*> parents = parents_of(model);
        for (std::size_t i = 1; i < parents.size(); ++i)
            data.add({scene_->id_of(model), "further parent"}, {scene_->id_of(*parents[i]), true});
    }

    void add_weight(const Layer& layer) {
        std::vector<double> numbers{layer.percent};
        const KeyCurve* curve = layer.percent_curve;
        if (curve != nullptr) numbers = {curve->values[0]};
        for (std::size_t key = 0; curve != nullptr && key < curve->segments.size(); ++key) {
            const Time middle = curve->times[key] + (curve->times[key + 1] - curve->times[key]) / 3;
            numbers.insert(numbers.end(), {middle.seconds(), CurveReader(curve).at(middle),
                                           curve->times[key + 1].seconds(), curve->values[key + 1]});
        }
        if (numbers != std::vector{100.0}) data.add(key_of(*layer.object, "Weight"), {numbers_text(numbers)});
    }

    const Scene* scene_;
    const File* file_;
};

std::string axes_text(const glm::dmat3& to_y_up) {
    std::string text;
    for (int direction = 0; direction < 3; ++direction) {
        for (int axis = 0; axis < 3; ++axis) {
            if (to_y_up[axis][direction] == 0) continue;
            text += fmt::format(
                "{}{}{}", to_y_up[axis][direction] < 0 ? '-' : '+', "XYZ" [axis],
                std::array { " right, ", " up, ", " front" }[direction]);
        }
    }
    return text;
}

}  // namespace

void add_data(const Scene& scene, std::span<Sequence> clips) {
    Data shared{{axes_data,
                 std::make_shared<DataLeaves>(DataLeaves{{{"", "set of axes"}, {axes_text(scene.settings.to_y_up)}}})}};
    std::set<PropertyId> driven;
    for (const Take& take : scene.takes) {
        for (const auto& each : take.driven) driven.insert(each.first);
    }
    FbxDataReader objects(scene);
    objects.add_objects(driven);
    shared["FBX"] = objects.data.finish();
    if (const std::shared_ptr<const Geometry>& geometry = clips[0].geometry) {
        FbxDataReader skins(scene);
        for (EntityId entity = 0; entity < scene.models.size(); ++entity) {
            if (scene.models[entity].mesh != nullptr) skins.add_mesh(entity, !geometry->not_checked.empty());
        }
        shared["FBX skins"] = skins.data.finish();
    }
    std::erase_if(driven, [](const PropertyId& each) {
        const Record* property = each.first->properties.find(each.second);
        return property == nullptr || !is_number(*property) || is_among(still_objects, kind_of(*each.first)) ||
               !FbxDataReader::is_data(*each.first, *property);
    });
    for (std::size_t take = 0; take < clips.size(); ++take) {
        FbxDataReader reader(scene);
        reader.add_take(scene.takes[take], driven);
        clips[take].data = shared;
        clips[take].data["FBX take"] = reader.data.finish();
    }
}

}  // namespace animstep::fbx
