// Boils a mesh down to the few vertices that can touch the floor or lie furthest from a joint.
#include <algorithm>
#include <animstep/lint/motion/rig.hpp>
#include <animstep/sequence/deform.hpp>
#include <glm/geometric.hpp>

namespace animstep {
namespace {

/// Towards the faces, edges and corners of a cube. Each stands for its opposite too.
constexpr std::array<std::array<float, 3>, 13> outward{{{1, 0, 0},
                                                        {0, 1, 0},
                                                        {0, 0, 1},
                                                        {1, 1, 0},
                                                        {1, -1, 0},
                                                        {1, 0, 1},
                                                        {1, 0, -1},
                                                        {0, 1, 1},
                                                        {0, 1, -1},
                                                        {1, 1, 1},
                                                        {1, 1, -1},
                                                        {1, -1, 1},
                                                        {1, -1, -1}}};

struct VertexPlace {
    const MeshInstance* instance = nullptr;
    const Surface* surface = nullptr;
    std::size_t index = 0;

    friend bool operator==(const VertexPlace&, const VertexPlace&) = default;
};

struct Furthest {
    float distance = std::numeric_limits<float>::lowest();
    VertexPlace place;
};

/// Fills a probe whose memory is reused. It has no owner if no joint pulls the vertex.
void fill_probe(const Geometry& geometry, const VertexPlace& place, const LintRig& rig, Probe& probe) {
    const Surface& surface = *place.surface;
    const Vec3& position = surface.positions[place.index];
    probe.pulls.clear();
    if (!is_skinned(geometry, *place.instance, surface)) {
        probe.pulls.push_back({place.instance->entity, transform_point(place.instance->placement, position)});
    } else {
        const Skin& skin = geometry.skins[place.instance->skin.value_or(0)];
        for (const auto& [joint, weight] :
             std::span(surface.influences).subspan(place.index * surface.influences_each, surface.influences_each)) {
            if (weight > 0 && joint < skin.joints.size())
                probe.pulls.push_back(
                    {skin.joints[joint], transform_point(skin.inverse_binds[joint], position), weight});
        }
    }
    float total = 0;
    for (const Probe::Pull& pull : probe.pulls) total += pull.weight;
    probe.rest = Vec3(0);
    for (Probe::Pull& pull : probe.pulls) {
        pull.weight /= total;
        probe.rest += transform_point(rig.joints[pull.joint].rest, pull.local) * pull.weight;
    }
    probe.owner = probe.pulls.empty() ? no_entity : std::ranges::max(probe.pulls, {}, &Probe::Pull::weight).joint;
}

}  // namespace

std::vector<Probe> outermost_vertices(const Sequence& clip, LintRig& rig) {
    if (!clip.geometry) return {};
    const Geometry& geometry = *clip.geometry;
    std::map<EntityId, std::array<Furthest, 2 * outward.size()>> furthest;
    Probe probe;
    for (const MeshInstance& instance : geometry.instances) {
        for (const Surface& surface : geometry.meshes[instance.mesh]) {
            for (VertexPlace place{&instance, &surface}; place.index < surface.positions.size(); ++place.index) {
                fill_probe(geometry, place, rig, probe);
                if (probe.owner == no_entity) continue;
                for (const Probe::Pull& pull : probe.pulls) rig.joints[pull.joint].carries = true;
                auto& best = furthest[probe.owner];
                for (std::size_t i = 0; i < outward.size(); ++i) {
                    const float along = glm::dot(probe.rest, Vec3(outward[i][0], outward[i][1], outward[i][2]));
                    if (along > best[2 * i].distance) best[2 * i] = {along, place};
                    if (-along > best[2 * i + 1].distance) best[2 * i + 1] = {-along, place};
                }
            }
        }
    }
    std::vector<Probe> probes;
    for (const auto& [owner, best] : furthest) {
        for (const Furthest& each : best) {
            if (each.place.surface != nullptr && &*std::ranges::find(best, each.place, &Furthest::place) == &each)
                fill_probe(geometry, each.place, rig, probes.emplace_back());
        }
    }
    return probes;
}

}  // namespace animstep
