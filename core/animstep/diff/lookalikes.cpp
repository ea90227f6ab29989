#include <animstep/diff/lookalikes.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/geometry.hpp>
#include <animstep/sequence/player.hpp>
#include <set>

namespace animstep {

namespace {

using Feature = Sketch::Feature;

/// Whether each entity has a mesh at or below it and is no joint. An optimiser may move those freely.
std::vector<bool> mesh_holders(const Sequence& clip) {
    std::vector<bool> holds(clip.entities.size());
    if (!clip.geometry) return holds;
    for (const MeshInstance& instance : clip.geometry->instances) {
        for (EntityId each = instance.entity; each != no_entity && !holds[each]; each = clip.entities[each].parent)
            holds[each] = true;
    }
    for (const Skin& skin : clip.geometry->skins) {
        for (const EntityId joint : skin.joints) holds[joint] = false;
    }
    return holds;
}

/// Never further apart than the vectors are.
double along_a_line(const Vec3& v) { return 0.48 * v.x + 0.6 * v.y + 0.64 * v.z; }

const Feature* find_feature(const Sketch& sketch, std::size_t key) {
    const auto found = std::ranges::lower_bound(sketch.features, key, {}, &Feature::key);
    return found != sketch.features.end() && found->key == key ? &*found : nullptr;
}

/// The largest difference in a feature that both have, as a share of its slack; above 1 as soon as that is plain.
double sketch_distance(const Sketch& a, const Sketch& b) {
    double most = 0;
    auto other = b.features.begin();
    for (const Feature& feature : a.features) {
        while (other != b.features.end() && other->key < feature.key) ++other;
        if (other == b.features.end() || most > 1) break;
        if (other->key == feature.key) most = std::max(most, std::abs(other->value - feature.value) / feature.slack);
    }
    return most;
}

}  // namespace

Sketch sketch_of(const Sequence& clip, const DiffOptions& options) {
    Sketch sketch;
    const auto add = [&](std::string_view name, std::size_t part, double value, double slack) {
        if (std::isfinite(value))
            sketch.features.push_back(
                {std::hash<std::string_view>()(name) * 64 + part, value, slack + 1e-5 * std::abs(value) + 1e-9});
    };
    const std::vector<Signal> signals = signals_of(clip);
    add("", 0, clip.timing.duration.seconds(), 0.001);
    std::map<std::string_view, std::pair<double, double>> events;
    for (const Signal& signal : signals) {
        auto& [sum, slack] = events[signal.name];
        sum += 1 + signal.time.seconds();
        slack += 2 * slack_at(signal.time).seconds();
    }
    for (const auto& [name, total] : events) add(name, 1, total.first, total.second);

    const double tolerance = options.tolerance.in_units(metres_per_unit(clip));
    const std::vector<EntityPair> pairs = pair_by_index(clip, options.reach.in_units(metres_per_unit(clip)));
    const std::vector<bool> holds = mesh_holders(clip);
    std::map<std::string_view, int> uses;
    for (const Entity& entity : clip.entities) ++uses[entity.name];
    Poser poser(clip);
    std::size_t part = 2;
    for (const std::int64_t share : {211, 503, 797}) {
        Time time = scaled(clip.timing.duration, share, 1009);
        if (options.rate) time = frame_time(*options.rate, frame_at(*options.rate, time));
        const Pose& pose = poser.at(time);
        const std::vector<Affine> world = world_transforms(clip, pose);
        for (EntityId entity = 0; entity < world.size(); ++entity) {
            const std::string& name = clip.entities[entity].name;
            if (name.empty() || uses[name] > 1 || holds[entity] || is_ignored(clip, entity, options)) continue;
            // Among the points at which the pose error is measured.
            add(name, part, along_a_line(transform_point(world[entity], pairs[entity].reach * Vec3(0.2F, 0.3F, 0.5F))),
                2 * tolerance);
        }
        for (const auto& [name, value] : pose.values) {
            if (value.kind != TrackKind::angle && !value.lanes.empty())
                add(name, part + 1, value.lanes[0], 2 * options.value_tolerance);
        }
        part += 2;
    }
    std::ranges::sort(sketch.features, {}, &Feature::key);
    return sketch;
}

Lookalikes::Lookalikes(std::vector<Sketch> sketches) : sketches_(std::move(sketches)) {
    if (sketches_.empty()) return;
    std::size_t most_apart = 0;
    for (const Feature& candidate : sketches_[0].features) {
        std::set<double> slots;
        const bool in_all = std::ranges::all_of(sketches_, [&](const Sketch& sketch) {
            const Feature* feature = find_feature(sketch, candidate.key);
            if (feature != nullptr) slots.insert(std::floor(feature->value / candidate.slack));
            return feature != nullptr;
        });
        if (!in_all || slots.size() <= most_apart) continue;
        most_apart = slots.size();
        axis_ = candidate.key;
    }
    for (std::size_t i = 0; i < sketches_.size(); ++i) free_.emplace(find_feature(sketches_[i], axis_)->value, i);
}

std::optional<std::size_t> Lookalikes::claim(const Sketch& sketch, const std::function<bool(std::size_t)>& is_match) {
    constexpr std::size_t most_weighed = 64;
    constexpr std::size_t most_offered = 8;
    const Feature* axis = find_feature(sketch, axis_);
    const auto end = axis == nullptr ? free_.end() : free_.upper_bound(axis->value + axis->slack);
    std::map<std::pair<double, std::size_t>, decltype(free_)::iterator> nearest;
    for (auto each = axis == nullptr ? free_.begin() : free_.lower_bound(axis->value - axis->slack);
         each != end && nearest.size() < most_weighed; ++each) {
        const double distance = sketch_distance(sketch, sketches_[each->second]);
        if (distance <= 1) nearest.emplace(std::pair(distance, each->second), each);
    }
    std::size_t offered = 0;
    for (const auto& [rank, place] : nearest) {
        if (++offered > most_offered) break;
        if (!is_match(rank.second)) continue;
        free_.erase(place);
        return rank.second;
    }
    return {};
}

}  // namespace animstep
