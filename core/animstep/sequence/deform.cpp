#include <algorithm>
#include <animstep/sequence/deform.hpp>

namespace animstep {

namespace {

Vec3 skinned(const Surface& surface, std::size_t vertex, const Vec3& position, std::span<const Affine> joints) {
    Vec3 sum(0);
    float total = 0;
    for (const auto& [joint, weight] :
         std::span(surface.influences).subspan(vertex * surface.influences_each, surface.influences_each)) {
        if (weight == 0 || joint >= joints.size()) continue;
        sum += transform_point(joints[joint], position) * weight;
        total += weight;
    }
    return total > 0 ? sum / total : position;
}

/// Blends the two stages around the weight, of which the mesh itself is the one at 0. Beyond the ends it carries on.
void blend_stages(std::span<const MorphStage> stages, float weight, std::span<float> amounts) {
    float unused = 0;
    std::vector<std::pair<float, float*>> stops{{0, &unused}};
    for (std::size_t i = 0; i < stages.size(); ++i) {
        if (stages[i].full_at != 0) stops.emplace_back(stages[i].full_at, &amounts[i]);
    }
    if (stops.size() < 2) return;
    std::ranges::stable_sort(stops, {}, &std::pair<float, float*>::first);
    std::size_t next = 1;
    while (next + 1 < stops.size() && weight > stops[next].first) ++next;
    const float width = stops[next].first - stops[next - 1].first;
    *stops[next].second = width > 0 ? (weight - stops[next - 1].first) / width : 1;
    *stops[next - 1].second = 1 - *stops[next].second;
}

}  // namespace

Affine product(const Affine& a, const Affine& b) {
    return {transform_vector(a, b[0]), transform_vector(a, b[1]), transform_vector(a, b[2]),
            transform_vector(a, b[3]) + a[3]};
}

std::vector<float> morph_amounts(const Surface& surface, std::span<const float> weights) {
    std::vector<float> amounts(surface.morphs.size());
    const std::span<const MorphStage> stages = surface.stages;
    if (stages.empty()) std::copy_n(weights.begin(), std::min(weights.size(), amounts.size()), amounts.begin());
    for (std::size_t first = 0, end = 0; first < stages.size(); first = end) {
        const std::size_t weight = stages[first].weight;
        while (end < stages.size() && stages[end].weight == weight) ++end;
        if (weight < weights.size())
            blend_stages(stages.subspan(first, end - first), weights[weight], std::span(amounts).subspan(first));
    }
    return amounts;
}

std::vector<Vec3> deformed_vertices(const Geometry& geometry, const MeshInstance& instance, const Pose& pose,
                                    std::span<const Affine> world) {
    std::vector<Affine> joints;
    if (instance.skin) {
        const Skin& skin = geometry.skins[*instance.skin];
        for (std::size_t i = 0; i < skin.joints.size(); ++i)
            joints.push_back(product(world[skin.joints[i]], skin.inverse_binds[i]));
    }
    const Affine carried = product(world[instance.entity], instance.placement);
    std::vector<Vec3> vertices;
    for (const Surface& surface : geometry.meshes[instance.mesh]) {
        const std::vector<float> amounts = morph_amounts(surface, pose.entities[instance.entity].weights);
        const bool skins = is_skinned(geometry, instance, surface);
        for (std::size_t vertex = 0; vertex < surface.positions.size(); ++vertex) {
            Vec3 position = surface.positions[vertex];
            for (std::size_t shape = 0; shape < amounts.size(); ++shape) {
                if (amounts[shape] != 0 && !surface.morphs[shape].empty())
                    position += surface.morphs[shape][vertex] * amounts[shape];
            }
            vertices.push_back(skins ? skinned(surface, vertex, position, joints) : transform_point(carried, position));
        }
    }
    return vertices;
}

}  // namespace animstep
