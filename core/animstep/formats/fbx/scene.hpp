// All that is read from a file before any clip is made, and the parts that make clips of it.
#pragma once

#include <animstep/formats/fbx/animated.hpp>
#include <animstep/formats/fbx/origin.hpp>

namespace animstep::fbx {

/// One blend shape weight of a mesh.
struct BlendChannel {
    PropertyId percent;
    double rest_percent = 0;
    std::vector<const Record*> shapes;
    std::vector<double> full_at;  ///< for each shape, the weight from 0 to 1 at which it is fully on
};

/// By the value of the `InheritType` property.
enum class Inheritance : std::uint8_t {
    by_axis,          ///< RrSs: the parent's scale multiplies the child's along the child's own axes
    whole,            ///< RSrs: a product of matrices, as in glTF
    not_from_parent,  ///< Rrs: Maya's "segment scale compensate"
};

/// Its index is its entity's.
struct Model {
    const Object* object = nullptr;
    Inheritance inheritance = Inheritance::whole;
    const Object* mesh = nullptr;
    const Object* camera = nullptr;
    std::vector<BlendChannel> channels;
};

struct Scene {
    Scene(std::string bytes, const std::string& name, Diagnostics& warnings);

    File file;
    Objects objects;
    Settings settings;
    std::vector<KeyCurve> curves;
    std::vector<Take> takes;  ///< at least one
    std::vector<Model> models;
    std::vector<Entity> entities;  ///< with their names, parents and shapes
    std::vector<EntityId> by_object;

    [[nodiscard]] EntityId entity_of(const Object& model) const { return by_object[objects.index(model)]; }
    [[nodiscard]] const std::string& id_of(const Object& model) const { return entities[entity_of(model)].id; }
};

/// More than one, for a model that is instanced.
[[nodiscard]] std::vector<const Object*> parents_of(const Object& model);

[[nodiscard]] FbxOrigin origin_of(const Scene& scene);

/// The take in which nothing is animated.
[[nodiscard]] const Take& at_rest();

[[nodiscard]] std::vector<BlendChannel> read_blend_channels(const Scene& scene, const Object& mesh,
                                                            const Object& model);

/// Empty if each channel is one shape that is fully on at 1.
[[nodiscard]] std::vector<MorphStage> stages_of(std::span<const BlendChannel> channels);

/// Gives the clips, one for each take, the tracks that move them. Returns the entities at rest, with any that it adds.
[[nodiscard]] std::vector<Entity> add_transforms(const Scene& scene, std::span<Sequence> clips);

/// Gives the entities their visibility, blend shape weights and fields of view at rest.
void add_rest_values(const Scene& scene, std::vector<Entity>& entities);

/// Gives a clip, which has those entities, the tracks for the same, and value tracks.
void add_values(const Scene& scene, const Take& take, Sequence& clip);

/// Degrees from top to bottom, as a function of time, and the curves that move it. No function for an orthographic
/// camera.
struct FieldOfView {
    std::function<double(Time)> at;
    std::vector<const KeyCurve*> curves;
};
[[nodiscard]] FieldOfView field_of_view(const Take& take, const Object& camera);

/// With no looks. `by_look`, models share a mesh only if they would share its look too.
[[nodiscard]] Geometry read_geometry(const Scene& scene, bool by_look);

/// Gives the clips, which have their geometry, all that is not read otherwise and may bear on motion.
void add_data(const Scene& scene, std::span<Sequence> clips);

/// Sentences naming what would move the take in another program, and is not evaluated here.
[[nodiscard]] std::vector<std::string> unevaluated(const Scene& scene, const Take& take, const Sequence& clip);

/// `curves`, and those that move `property`.
void add_curves(const Animated& property, std::vector<const KeyCurve*>& curves);

}  // namespace animstep::fbx
