// Our entities inherit as glTF's do. FBX's other two ways are stated in those terms: while the parent's scale is the
// same on each axis, it can be divided out of the child's. Otherwise that would shear, so the child hangs from an added
// twin of the parent, which moves and turns as the parent does and has no scale.
#include <algorithm>
#include <animstep/formats/fbx/fit.hpp>
#include <animstep/formats/fbx/local_motion.hpp>
#include <animstep/formats/fbx/scene.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <set>

namespace animstep::fbx {
namespace {

/// Baked scales are rarely exact.
constexpr float scale_slack = 5e-5F;

/// What holds of a scale at rest and through every take.
struct ScaleTraits {
    bool unit = true;
    bool uniform = true;
    bool divides = true;  ///< it keeps away from 0

    void note(const Track& track) {
        for (std::size_t at = 0; at < track.values.size(); at += 3) {
            const float x = track.values[at];
            divides = divides && x * track.values[0] > 0 && std::abs(x) > 0.01F;
            for (std::size_t lane = at; lane < at + 3; ++lane) {
                unit = unit && std::abs(track.values[lane] - 1) <= scale_slack;
                uniform = uniform && std::abs(track.values[lane] - x) <= scale_slack * std::abs(x);
            }
        }
        // A cubic strays from its keys by less than a quarter of each tangent times its length.
        for (std::size_t at = 0; at + 3 < track.out_tangents.size(); ++at) {
            const std::size_t x = at / 3 * 3;
            const double reach = (track.times[at / 3 + 1] - track.times[at / 3]).seconds() / 4;
            const double stray =
                reach * std::max(std::abs(track.out_tangents[at]), std::abs(track.in_tangents[at + 3]));
            const double apart = reach * std::max(std::abs(track.out_tangents[at] - track.out_tangents[x]),
                                                  std::abs(track.in_tangents[at + 3] - track.in_tangents[x + 3]));
            unit = unit && stray <= scale_slack;
            uniform = uniform && apart <= scale_slack * std::abs(track.values[x]);
            divides = divides && stray < std::min(std::abs(track.values[at]), std::abs(track.values[at + 3]));
        }
    }
};

/// How one model is stated.
struct Plan {
    EntityId scale_source = no_entity;  ///< the ancestor whose gathered scale multiplies its own, axis by axis
    ScaleTraits own;
    ScaleTraits gathered;  ///< of its own times its source's
    bool on_twin = false;
    EntityId twin = no_entity;
    std::set<std::size_t>
        scaled_in;  ///< the takes in which its scale, or one that it makes up for, leaves the rest pose
};

/// A product of models' scales, or one over it.
struct ScaleProduct {
    std::vector<Animated> factors;
    bool inverse = false;

    [[nodiscard]] glm::dvec3 at(Time time) const {
        glm::dvec3 product(1);
        for (const Animated& factor : factors) product *= factor.scale_at(time);
        return inverse ? 1.0 / product : product;
    }
};

class TransformMaker {
public:
    TransformMaker(const Scene& scene, std::span<Sequence> clips)
        : scene_(&scene), clips_(clips), count_(scene.models.size()), plans_(count_), tracks_(count_) {}

    std::vector<Entity> run() {
        const std::vector<EntityId> order = rest_hierarchy(clips_[0]).order;
        for (EntityId model = 0; model < count_; ++model) list_takes(model);
        for_each_pairing([&](const Take& take, EntityId model, Parts& parts) {
            const LocalMotion motion(take, *scene_->models[model].object);
            for (std::size_t part = 0; part < transform_parts.size(); ++part)
                parts[part] = fitted(take, motion, transform_parts[part], {});
        });
        for (const EntityId model : order) study_scale(model);
        for (auto model = order.rbegin(); model != order.rend(); ++model) choose_parent(*model);
        for (const EntityId model : order) follow_parent(model);
        for_each_pairing([&](const Take& take, EntityId model, Parts& parts) { restate(take, model, parts); });
        std::vector<Entity> entities = make_entities();
        for (EntityId model = 0; model < count_; ++model) hand_over(model);
        return entities;
    }

private:
    using Parts = std::array<Track, 3>;

    [[nodiscard]] Parts& rest_of(EntityId model) { return tracks_[model].at(clips_.size()); }
    [[nodiscard]] EntityId parent_of(EntityId model) const { return scene_->entities[model].parent; }

    [[nodiscard]] Inheritance inheritance_of(EntityId model) const {
        return parent_of(model) == no_entity ? Inheritance::whole : scene_->models[model].inheritance;
    }

    /// In any other take it stays at rest, and needs no room. One that borrows another object's value may move in all.
    void list_takes(EntityId model) {
        const Object* object = scene_->models[model].object;
        const bool borrows =
            std::ranges::any_of(object->sources, [](const Link& link) { return !link.source_property.empty(); });
        for (std::size_t take = 0; take < clips_.size(); ++take) {
            const auto& driven = scene_->takes[take].driven;
            const auto first = driven.lower_bound({object, ""});
            if (borrows || (first != driven.end() && first->first.first == object)) tracks_[model].try_emplace(take);
        }
        tracks_[model].try_emplace(clips_.size());
    }

    /// Where a model's tracks make up for its parent's scale, it moves in the takes that change that scale.
    void follow_parent(EntityId model) {
        std::set<std::size_t>& takes = plans_[model].scaled_in;
        if (inheritance_of(model) != Inheritance::whole) takes = plans_[parent_of(model)].scaled_in;
        const bool makes_up = plans_[model].on_twin || inheritance_of(model) == Inheritance::not_from_parent;
        for (const std::size_t take : makes_up ? takes : std::set<std::size_t>())
            tracks_[model].try_emplace(take, rest_of(model));
        for (const auto& [take, parts] : tracks_[model]) {
            if (parts[2].values != rest_of(model)[2].values) takes.insert(take);
        }
    }

    /// Each model in each take that moves it, and at rest.
    void for_each_pairing(const std::function<void(const Take&, EntityId, Parts&)>& work) {
        for_each_index(scene_->file, count_, [&](std::size_t model) {
            for (auto& [take, parts] : tracks_[model])
                work(take < clips_.size() ? scene_->takes[take] : at_rest(), static_cast<EntityId>(model), parts);
        });
    }

    [[nodiscard]] Track fitted(const Take& take, const LocalMotion& motion, TrackKind kind,
                               const ScaleProduct& times) const {
        std::vector<const KeyCurve*> curves = motion.curves(kind);
        for (const Animated& factor : times.factors) add_curves(factor, curves);
        const auto at = [&](Time time, std::span<double> lanes) {
            if (kind == TrackKind::rotation) {
                const glm::dquat turn = motion.rotation(time);
                std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, lanes.begin());
                return;
            }
            const glm::dvec3 value =
                (kind == TrackKind::scale ? motion.scale(time) : motion.position(time)) * times.at(time);
            std::ranges::copy(std::array{value.x, value.y, value.z}, lanes.begin());
        };
        const Allowance& keys = scene_->file.keys();
        return fit({.kind = kind, .lanes = kind == TrackKind::rotation ? 4U : 3U}, motion_in(take, curves, at, keys),
                   scene_->settings.rate, keys);
    }

    /// Parents first.
    void study_scale(EntityId model) {
        Plan& plan = plans_[model];
        for (const auto& [take, parts] : tracks_[model]) plan.own.note(parts[2]);
        plan.gathered = plan.own;
        if (inheritance_of(model) == Inheritance::whole) return;
        const EntityId parent = parent_of(model);
        plan.scale_source = inheritance_of(model) == Inheritance::by_axis ? parent : plans_[parent].scale_source;
        if (plan.scale_source == no_entity) return;
        plan.gathered.unit = plan.own.unit && plans_[plan.scale_source].gathered.unit;
        plan.gathered.uniform = plan.own.uniform && plans_[plan.scale_source].gathered.uniform;
    }

    /// Children first, since a twin has to be free of the scales above it too.
    void choose_parent(EntityId model) {
        if (inheritance_of(model) == Inheritance::whole) return;
        Plan& plan = plans_[model];
        Plan& parent = plans_[parent_of(model)];
        plan.on_twin = !parent.gathered.uniform || (plan.twin != no_entity && !parent.gathered.unit) ||
                       (inheritance_of(model) == Inheritance::not_from_parent && !parent.own.divides);
        if (plan.on_twin) parent.twin = 0;  // numbered later
    }

    [[nodiscard]] Animated scaling_of(const Take& take, EntityId model) const {
        return {take, *scene_->models[model].object, "Lcl Scaling", glm::dvec3(1)};
    }

    [[nodiscard]] ScaleProduct gathered_scale(const Take& take, EntityId model) const {
        ScaleProduct product;
        for (; model != no_entity; model = plans_[model].scale_source) {
            scene_->file.keys().spend(1);
            if (Animated scaling = scaling_of(take, model); !scaling.is_always(glm::dvec3(1)))
                product.factors.push_back(std::move(scaling));
        }
        return product;
    }

    void restate(const Take& take, EntityId model, Parts& parts) const {
        const Plan& plan = plans_[model];
        const Object& object = *scene_->models[model].object;
        if (plan.on_twin) {
            const LocalMotion motion(take, object);
            parts[0] = fitted(take, motion, TrackKind::position, gathered_scale(take, parent_of(model)));
            parts[2] = fitted(take, motion, TrackKind::scale, gathered_scale(take, plan.scale_source));
        } else if (inheritance_of(model) == Inheritance::not_from_parent) {
            const ScaleProduct undone{{scaling_of(take, parent_of(model))}, true};
            if (!undone.factors[0].is_always(glm::dvec3(1)))
                parts[2] = fitted(take, LocalMotion(take, object), TrackKind::scale, undone);
        }
    }

    std::vector<Entity> make_entities() {
        std::vector<Entity> entities = scene_->entities;
        for (EntityId model = 0, next = static_cast<EntityId>(count_); model < count_; ++model) {
            if (plans_[model].twin != no_entity) plans_[model].twin = next++;
        }
        for (EntityId model = 0; model < count_; ++model) {
            std::vector<float> lanes;
            for (const Track& part : rest_of(model)) lanes.insert(lanes.end(), part.values.begin(), part.values.end());
            Entity& entity = entities[model];
            entity.rest = read_lanes(lanes);
            if (plans_[model].on_twin) entity.parent = plans_[entity.parent].twin;
            if (plans_[model].twin == no_entity) continue;
            Entity twin{.name = entity.id + " (unscaled)",
                        .parent = entity.parent,
                        .rest = {entity.rest.position, entity.rest.rotation},
                        .shape = entity.shape};
            entities.push_back(std::move(twin));
        }
        assign_ids(entities);
        return entities;
    }

    /// What stays as it is at rest needs no track.
    void hand_over(EntityId model) {
        for (auto& [take, parts] : tracks_[model]) {
            for (std::size_t part = 0; part < transform_parts.size(); ++part) {
                Track& track = parts[part];
                if (track.values == rest_of(model)[part].values) continue;
                track.where = {scene_->file.name()};
                track.target = plans_[model].twin;
                if (track.target != no_entity && track.kind != TrackKind::scale) clips_[take].tracks.push_back(track);
                track.target = model;
                clips_[take].tracks.push_back(std::move(track));
            }
        }
    }

    const Scene* scene_;
    std::span<Sequence> clips_;
    std::size_t count_;
    std::vector<Plan> plans_;
    std::vector<std::map<std::size_t, Parts>> tracks_;  // for each model: by take, and then at rest
};

}  // namespace

std::vector<Entity> add_transforms(const Scene& scene, std::span<Sequence> clips) {
    return TransformMaker(scene, clips).run();
}

}  // namespace animstep::fbx
