#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/scene.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <set>

namespace animstep::fbx {
namespace {

using Sentences = std::vector<std::string>;

bool moves(const Take& take, const Object& object, std::string_view property) {
    return take.driven.contains({&object, property}) && !Animated(take, object, property, 0.0).curves().empty();
}

void list_objects(const Scene& scene, const Take& take, Sentences& list) {
    for (const Object& object : scene.objects.all()) {
        if (object.type == "Constraint") {
            // A character that is only defined drives nothing until it is given an input.
            const std::int64_t usual = object.subtype == "Character" ? 0 : 1;
            if (object.properties.integer("Active", usual) != 0 || moves(take, object, "Active"))
                list.push_back(fmt::format("the {} constraint {} is not evaluated", printable(object.subtype),
                                           quote(object.name)));
        } else if (object.type == "Deformer" && contains(object.subtype, "Cache")) {
            list.push_back(fmt::format("the geometry cache {} is not evaluated", quote(object.name)));
        } else if (object.type == "Audio") {
            list.push_back(fmt::format("the audio clip {} is not read", quote(object.name)));
        }
    }
}

void list_layers(const Take& take, Sentences& list) {
    for (const Layer& layer : take.layers) {
        const bool weighted = layer.percent != 100 || (layer.percent_curve != nullptr && layer.percent_curve->moves);
        if (layer.mode == Layer::Mode::replace && weighted)
            list.push_back(
                fmt::format("the weight of the overriding layer {} is not evaluated", quote(layer.object->name)));
        if (layer.object->properties.integer("BlendModeBypass", 0) != 0 && take.layers.size() > 1)
            list.push_back(
                fmt::format("the blend mode bypass of the layer {} is not evaluated", quote(layer.object->name)));
    }
}

/// `limit` is "Translation", "Rotation" or "Scaling". Limits that no key breaks change nothing.
bool breaks_limits(const Properties& model, const std::string& limit, std::span<const CurveNode> nodes) {
    if (model.integer(limit + "Active", 0) == 0) return false;
    for (int lane = 0; lane < 3; ++lane) {
        const KeyCurve* curve = nodes[0].curves[lane];
        for (const double side : {-1, 1}) {
            const std::string name = limit + (side < 0 ? "Min" : "Max");
            if (curve == nullptr || model.integer(name + "XYZ"[lane], 0) == 0) continue;
            const double edge = model.lanes(name, glm::dvec3(0))[lane];
            if (std::ranges::any_of(curve->values, [&](float value) { return side * (value - edge) > 1e-3; }))
                return true;
        }
    }
    return false;
}

/// The flags are such as "A+L4M1": after M, a digit with a bit for each muted lane.
bool is_muted(const Record* property) { return property != nullptr && contains(property->text(3), "M"); }

void list_properties(const Scene& scene, const Take& take, Sentences& list) {
    for (const auto& [property, nodes] : take.driven) {
        const auto& [object, name] = property;
        if (object->type != "Model" || !moves(take, *object, name)) continue;
        const auto add = [&, &id = scene.id_of(*object)](const std::string& what) {
            list.push_back(fmt::format("{} of {} is not evaluated", what, quote(id)));
        };
        if (name.starts_with("Geometric") || name == "RotationOrder" || name == "InheritType" ||
            name == "RotationActive")
            add("the animated " + printable(name));
        if (is_muted(object->properties.find(name))) add("the muting of " + printable(name));
        if (name == "Lcl Rotation" && object->properties.integer("QuaternionInterpolate", 0) != 0)
            add("the quaternion interpolation between the keys");
        if (name.starts_with("Lcl ") && breaks_limits(object->properties, std::string(name.substr(4)), nodes))
            add(fmt::format("the limit on the {}", lower(printable(name.substr(4)))));
    }
}

void list_models(const Scene& scene, const Sequence& clip, Sentences& list) {
    std::vector<bool> hides(clip.entities.size());
    for (const Track& track : clip.tracks) {
        if (track.kind == TrackKind::visible) hides[track.target] = true;
    }
    for (const EntityId entity : rest_hierarchy(clip).order) {
        const Entity& own = clip.entities[entity];
        const bool hidden_above = own.parent != no_entity && hides[own.parent];
        hides[entity] = hides[entity] || hidden_above || !own.visible;
        if (entity >= scene.models.size()) continue;
        const Object& model = *scene.models[entity].object;
        if (hidden_above && scene.models[entity].mesh != nullptr &&
            model.properties.integer("Visibility Inheritance", 1) == 0)
            list.push_back(fmt::format("{} doesn't inherit visibility, and is hidden with its parent all the same",
                                       quote(own.id)));
        if (parents_of(model).size() > 1)
            list.push_back(fmt::format("{} has several parents, and is placed under the first alone", quote(own.id)));
        const auto target = std::ranges::find(model.sources, "LookAtProperty", &Link::property);
        if (target != model.sources.end())
            list.push_back(fmt::format("the look-at constraint of {} on {} is not evaluated", quote(own.id),
                                       quote(target->object->name)));
    }
}

}  // namespace

std::vector<std::string> unevaluated(const Scene& scene, const Take& take, const Sequence& clip) {
    Sentences list = scene.objects.doubts();
    scene.file.numbers().spend(scene.objects.all().size() + 100 * list.size());
    list_objects(scene, take, list);
    list_layers(take, list);
    list_properties(scene, take, list);
    list_models(scene, clip, list);
    std::set<std::string> seen;
    std::erase_if(list, [&](const std::string& sentence) { return !seen.insert(sentence).second; });
    return list;
}

}  // namespace animstep::fbx
