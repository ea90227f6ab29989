#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/formats/fbx/scene.hpp>

namespace animstep::fbx {
namespace {

const Object* first_source(const Object& object, std::string_view type, std::string_view subtype) {
    const std::vector<const Object*> found = object.sources_of(type, subtype);
    return found.empty() ? nullptr : found[0];
}

bool is_bone(const Model& model) {
    return model.object->subtype.starts_with("Limb") || model.object->subtype == "Root";
}

void read_models(Scene& scene) {
    const std::vector<const Object*> objects = scene.objects.of("Model");
    if (objects.size() > limits::entities) fail("there are more models than the limit of {}", limits::entities);
    scene.by_object.assign(scene.objects.all().size(), no_entity);
    for (const Object* object : objects) {
        scene.by_object[scene.objects.index(*object)] = static_cast<EntityId>(scene.models.size());
        Model model{object, static_cast<Inheritance>(object->properties.choice("InheritType", 2, 1)),
                    first_source(*object, "Geometry", "Mesh"), first_source(*object, "NodeAttribute", "Camera")};
        if (model.mesh != nullptr) model.channels = read_blend_channels(scene, *model.mesh, *object);
        scene.models.push_back(std::move(model));
    }
}

void make_entities(Scene& scene) {
    const bool has_bones = std::ranges::any_of(scene.models, is_bone);
    for (const Model& model : scene.models) {
        // With a skeleton, the other models are scaffolding.
        Entity entity{.name = model.object->name, .shape = has_bones && !is_bone(model) ? Shape::none : Shape::joint};
        if (const std::vector<const Object*> parents = parents_of(*model.object); !parents.empty())
            entity.parent = scene.entity_of(*parents[0]);
        scene.entities.push_back(std::move(entity));
    }
    assign_ids(scene.entities);
}

}  // namespace

Scene::Scene(std::string bytes, const std::string& name, Diagnostics& warnings)
    : file(std::move(bytes), name),
      objects(file),
      settings(read_settings(file, warnings)),
      curves(read_curves(file, objects, settings.time_of)),
      takes(read_takes(file, objects, curves, settings.time_of)) {
    if (takes.empty()) {
        warn(warnings, {name}, "the file has no takes; its rest pose stands in, as one clip of length 0");
        takes.emplace_back();
    }
    read_models(*this);
    make_entities(*this);
}

std::vector<const Object*> parents_of(const Object& model) {
    std::vector<const Object*> parents;
    for (const Link& link : model.destinations) {
        if (link.object->type == "Model" && link.property.empty() && link.source_property.empty())
            parents.push_back(link.object);
    }
    return parents;
}

FbxOrigin origin_of(const Scene& scene) {
    FbxOrigin origin{scene.settings.to_y_up, scene.settings.up};
    for (EntityId entity = 0; entity < scene.models.size(); ++entity) {
        if (auto stages = stages_of(scene.models[entity].channels); !stages.empty())
            origin.stages[entity] = std::move(stages);
    }
    return origin;
}

const Take& at_rest() {
    static const Take take;
    return take;
}

void add_curves(const Animated& property, std::vector<const KeyCurve*>& curves) {
    curves.insert(curves.end(), property.curves().begin(), property.curves().end());
}

}  // namespace animstep::fbx
