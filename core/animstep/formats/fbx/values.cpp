#include <algorithm>
#include <animstep/formats/fbx/fit.hpp>
#include <animstep/formats/fbx/scene.hpp>
#include <set>

namespace animstep::fbx {
namespace {

/// FBX's visibility is a number, which counts as a whole one.
bool counts_as_visible(double value) { return std::abs(value) >= 1 - 1e-6; }

/// A model's properties that its transform and visibility tracks stand for.
bool poses_model(std::string_view property) {
    constexpr std::array<std::string_view, 10> names{
        "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation",  "PostRotation",
        "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot", "Visibility"};
    return std::ranges::count(names, property) > 0;
}

std::optional<float> usable_fov(double degrees) {
    return degrees > 0.001 && degrees < 179.9 ? std::optional(static_cast<float>(degrees)) : std::nullopt;
}

class ValueMaker {
public:
    ValueMaker(const Scene& scene, const Take& take, Sequence& clip) : scene_(&scene), take_(&take), clip_(&clip) {}

    void run() {
        for (EntityId entity = 0; entity < scene_->models.size(); ++entity) {
            add_visibility(entity);
            add_weights(entity);
            add_field_of_view(entity);
        }
        for (const auto& [property, nodes] : take_->driven) {
            if (weighed_.contains(property) || (property.first->type == "Model" && poses_model(property.second)))
                continue;
            add_property(*property.first, property.second, nodes);
        }
    }

private:
    [[nodiscard]] const Entity& entity_at(EntityId entity) const { return clip_->entities.read()[entity]; }

    [[nodiscard]] Track fitted(Track blank, std::span<const KeyCurve* const> curves,
                               const std::function<void(Time, std::span<double>)>& at) const {
        blank.where = {scene_->file.name()};
        const Allowance& keys = scene_->file.keys();
        return fit(std::move(blank), motion_in(*take_, curves, at, keys), scene_->settings.rate, keys);
    }

    [[nodiscard]] Track fitted(const Animated& property, std::size_t lanes) const {
        return fitted({.kind = lanes == 1 ? TrackKind::number : TrackKind::point, .lanes = lanes}, property.curves(),
                      [&](Time time, std::span<double> out) {
                          const glm::dvec3 value = property.at(time);
                          std::copy_n(std::array{value.x, value.y, value.z}.begin(), lanes, out.begin());
                      });
    }

    void add_named(const std::string& owner, std::string_view property, Track track) {
        track.name = owner + "." + plain_text(scene_->file, property);
        if (const int uses = ++name_uses_[track.name]; uses > 1) track.name += fmt::format("#{}", uses);
        clip_->tracks.push_back(std::move(track));
    }

    void add_visibility(EntityId entity) {
        const Object& model = *scene_->models[entity].object;
        const bool at_first = entity_at(entity).visible;
        if (!take_->driven.contains({&model, "Visibility"})) return;
        const Animated visibility(*take_, model, "Visibility", 1.0);
        Track amount = fitted(visibility, 1);
        Track track{.kind = TrackKind::visible, .target = entity, .lanes = 1, .where = amount.where};
        bool fades = false;
        const auto note = [&](Time time, double value) {
            const float state = counts_as_visible(value) ? 1 : 0;
            fades = fades || (state == 0 && value != 0);
            if (track.values.empty() || track.values.back() != state) add_key(track, time, std::array{state});
        };
        for (std::size_t key = 0; key < amount.size(); ++key) {
            note(amount.times[key], amount.values[key]);
            if (stretch_after(amount, key) == CurveKind::step) continue;
            const Time middle = amount.times[key] + (amount.times[key + 1] - amount.times[key]) / 2;
            note(amount.times[key] + jump_gap, visibility.at(take_->start + middle).x);
        }
        if (track.size() > 1 || (track.values[0] != 0) != at_first) clip_->tracks.push_back(std::move(track));
        if (fades) add_named(entity_at(entity).id, "Visibility", std::move(amount));
    }

    [[nodiscard]] Track weights_of(EntityId entity) const {
        std::vector<Animated> percents;
        std::vector<const KeyCurve*> curves;
        for (const BlendChannel& channel : scene_->models[entity].channels)
            add_curves(
                percents.emplace_back(*take_, *channel.percent.first, channel.percent.second, channel.rest_percent),
                curves);
        return fitted({.kind = TrackKind::weights, .target = entity, .lanes = percents.size()}, curves,
                      [&](Time time, std::span<double> out) {
                          for (std::size_t lane = 0; lane < out.size(); ++lane)
                              out[lane] = percents[lane].at(time).x / 100;
                      });
    }

    void add_weights(EntityId entity) {
        if (scene_->models[entity].channels.empty()) return;
        for (const BlendChannel& channel : scene_->models[entity].channels) {
            // Some exporters key each weight a second time, as a property of the mesh.
            weighed_.insert({channel.percent, {scene_->models[entity].mesh, channel.percent.first->name}});
        }
        Track track = weights_of(entity);
        if (track.values != entity_at(entity).weights) clip_->tracks.push_back(std::move(track));
    }

    void add_field_of_view(EntityId entity) {
        const Object* camera = scene_->models[entity].camera;
        const FieldOfView lens = camera != nullptr ? field_of_view(*take_, *camera) : FieldOfView{};
        if (!lens.at) return;
        if (const auto fov = usable_fov(lens.at(take_->start)); fov != entity_at(entity).fov)
            clip_->entities[entity].fov = fov;
        if (lens.curves.empty()) return;
        add_named(entity_at(entity).id, "fov",
                  fitted({.kind = TrackKind::number, .lanes = 1}, lens.curves,
                         [&](Time time, std::span<double> out) { out[0] = lens.at(time); }));
    }

    /// A light, a camera or a mesh mostly has no name but its model's.
    [[nodiscard]] std::string owner_name(const Object& object) const {
        if (object.type == "Model") return scene_->id_of(object);
        for (const Link& link : object.destinations) {
            if (link.object->type == "Model" && (object.type == "NodeAttribute" || object.name.empty()))
                return scene_->id_of(*link.object);
        }
        return object.name.empty() ? plain_text(scene_->file, object.type) : object.name;
    }

    void add_property(const Object& object, std::string_view property, std::span<const CurveNode> nodes) {
        if (std::ranges::none_of(nodes, &CurveNode::is_keyed)) return;
        const std::size_t lanes = std::ranges::max(nodes, {}, &CurveNode::lanes).lanes;
        const Animated value =
            lanes == 1 ? Animated(*take_, object, property, 0.0) : Animated(*take_, object, property, glm::dvec3(0));
        add_named(owner_name(object), property, fitted(value, lanes));
    }

    const Scene* scene_;
    const Take* take_;
    Sequence* clip_;
    std::set<PropertyId> weighed_;
    std::map<std::string, int> name_uses_;
};

}  // namespace

void add_rest_values(const Scene& scene, std::vector<Entity>& entities) {
    for (EntityId index = 0; index < scene.models.size(); ++index) {
        const Model& model = scene.models[index];
        Entity& entity = entities[index];
        entity.visible = counts_as_visible(Animated(at_rest(), *model.object, "Visibility", 1.0).at({}).x);
        for (const BlendChannel& channel : model.channels) {
            const Animated percent(at_rest(), *channel.percent.first, channel.percent.second, channel.rest_percent);
            entity.weights.push_back(static_cast<float>(percent.at({}).x / 100) + 0.0F);
        }
        const FieldOfView lens = model.camera != nullptr ? field_of_view(at_rest(), *model.camera) : FieldOfView{};
        if (lens.at) entity.fov = usable_fov(lens.at({}));
    }
}

void add_values(const Scene& scene, const Take& take, Sequence& clip) { ValueMaker(scene, take, clip).run(); }

}  // namespace animstep::fbx
