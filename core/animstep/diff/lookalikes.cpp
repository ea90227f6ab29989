#include <animstep/base/digest.hpp>
#include <animstep/diff/lookalikes.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/sequence/player.hpp>

namespace animstep {

namespace {

using Feature = Sketch::Feature;

// For each clip, by each of the two ways of looking.
constexpr std::size_t most_weighed = 64;
constexpr std::size_t most_offered = 8;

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

/// From 1 to 2, and unrelated for each text and number.
double scattered(std::string_view text, std::uint64_t number = 0) {
    Digest digest{number};
    digest.add_text(text);
    return 1 + static_cast<double>(digest.value >> 11) * 0x1p-53;
}

/// One number for some lanes, which is the same for a quaternion and its negative.
double blend_of_lanes(std::span<const float> lanes, bool is_quaternion) {
    double sum = 0;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) sum += lanes[lane] / (1.37 + static_cast<double>(lane));
    return is_quaternion ? sum * sum : sum;
}

/// The area under each track, with later times counting for more, so that it hardly depends on where the keys are.
double summary_of(const Sequence& clip) {
    double sum = clip.timing.duration.seconds() + scattered(to_string(clip.timing.loop));
    for (const Entity& entity : clip.entities)
        sum += scattered(entity.name) * (1 + blend_of_lanes(write_lanes(entity.rest), false));
    for (const Track& track : clip.tracks) {
        double area = 0;
        double previous = 0;
        for (std::size_t key = 0; key < track.size(); ++key) {
            const double time = track.times[key].seconds();
            const double gap = key == 0 ? 0 : time - track.times[key - 1].seconds();
            double value = 0;
            if (!track.values.empty())
                value = blend_of_lanes(track.value(key), track.kind == TrackKind::rotation && track.lanes == 4);
            if (!track.texts.empty()) value += scattered(track.texts[key]);
            if (!track.cues.empty()) value += scattered(track.cues[key].name);
            value *= 1 + time;
            area += is_blended(track.kind) && track.size() > 1 ? (previous + value) / 2 * gap : value;
            previous = value;
        }
        const std::string& subject = track.target == no_entity ? track.name : clip.entities[track.target].name;
        sum += area * scattered(subject, static_cast<std::uint64_t>(track.kind));
    }
    return std::isfinite(sum) ? sum : 0;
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
    Sketch sketch{.summary = summary_of(clip)};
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
    for (std::size_t i = 0; i < sketches_.size(); ++i) {
        free_.emplace(sketches_[i].summary, i);
        for (const Feature& feature : sketches_[i].features) by_feature_[feature.key].emplace_back(feature.value, i);
    }
    std::erase_if(by_feature_, [&](const auto& each) { return each.second.size() != sketches_.size(); });
    for (auto& [key, values] : by_feature_) std::ranges::sort(values);
}

std::optional<std::size_t> Lookalikes::claim(const Sketch& sketch, const std::function<bool(std::size_t)>& is_match) {
    std::set<std::size_t> offered;
    for (const auto nearest : {&Lookalikes::nearest_by_summary, &Lookalikes::nearest_by_features}) {
        for (const std::size_t index : (this->*nearest)(sketch)) {
            if (!offered.insert(index).second || !is_match(index)) continue;
            free_.erase({sketches_[index].summary, index});
            return index;
        }
    }
    return {};
}

std::vector<std::size_t> Lookalikes::nearest_by_summary(const Sketch& sketch) const {
    std::vector<std::size_t> nearest;
    auto above = free_.lower_bound({sketch.summary, 0});
    auto below = std::make_reverse_iterator(above);
    for (std::size_t i = 0; i < std::min(free_.size(), most_weighed) && nearest.size() < most_offered; ++i) {
        const bool rises = below == free_.rend() ||
                           (above != free_.end() && above->first - sketch.summary <= sketch.summary - below->first);
        const std::size_t index = rises ? (above++)->second : (below++)->second;
        if (sketch_distance(sketch, sketches_[index]) <= 1) nearest.push_back(index);
    }
    return nearest;
}

std::vector<std::size_t> Lookalikes::nearest_by_features(const Sketch& sketch) const {
    // Any one feature rules out those that are far from it, so take the one that leaves the fewest.
    std::optional<std::span<const Valued>> fewest;
    for (const Feature& feature : sketch.features) {
        const auto found = by_feature_.find(feature.key);
        if (found == by_feature_.end()) continue;
        const std::span<const Valued> near(
            std::ranges::lower_bound(found->second, feature.value - feature.slack, {}, &Valued::first),
            std::ranges::upper_bound(found->second, feature.value + feature.slack, {}, &Valued::first));
        if (!fewest || near.size() < fewest->size()) fewest = near;
    }
    std::vector<Valued> nearest;
    for (const auto& [value, index] : fewest.value_or(std::span<const Valued>())) {
        const double distance = sketch_distance(sketch, sketches_[index]);
        if (distance <= 1 && free_.contains({sketches_[index].summary, index})) nearest.emplace_back(distance, index);
        if (nearest.size() == most_weighed) break;
    }
    std::ranges::sort(nearest);
    std::vector<std::size_t> indices(std::min(nearest.size(), most_offered));
    for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = nearest[i].second;
    return indices;
}

}  // namespace animstep
