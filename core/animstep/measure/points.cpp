#include <algorithm>
#include <animstep/base/digest.hpp>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/measure/points.hpp>
#include <animstep/sequence/deform.hpp>
#include <unordered_map>

namespace animstep {

namespace {

Vec3 blended(std::span<const Influence> influences, std::span<const Affine> matrices, const glm::vec4& point) {
    Vec3 sum(0);
    for (const auto& [anchor, weight] : influences) {
        const Affine& matrix = matrices[anchor];
        sum += (matrix[0] * point.x + matrix[1] * point.y + matrix[2] * point.z + matrix[3] * point.w) * weight;
    }
    return sum;
}

std::vector<Affine> anchor_matrices(std::span<const Anchor> anchors, std::span<const Affine> world) {
    std::vector<Affine> matrices;
    matrices.reserve(anchors.size());
    for (const Anchor& anchor : anchors)
        matrices.push_back(anchor.entity == no_entity ? anchor.bind : product(world[anchor.entity], anchor.bind));
    return matrices;
}

/// What draws a vertex.
enum class Use : std::uint8_t { nothing, slivers, more };

std::vector<Use> uses_of(const Surface& surface) {
    const std::vector<Vec3>& at = surface.positions;
    std::vector uses(at.size(), surface.triangles.empty() && surface.segments.empty() ? Use::more : Use::nothing);
    Bounds box;
    for (const Vec3& position : at) box.add(position);
    const double thinnest = box.longest_side() / 4000.0;
    for (const Triangle& triangle : surface.triangles) {
        const auto [a, b, c] = triangle.corners;
        if (uses[a] == Use::more && uses[b] == Use::more && uses[c] == Use::more) continue;
        const Use use = height_of_triangle(at[a], at[b], at[c]) > thinnest ? Use::more : Use::slivers;
        for (const std::uint32_t corner : triangle.corners) uses[corner] = std::max(uses[corner], use);
    }
    for (const auto& [from, to] : surface.segments) uses[from] = uses[to] = Use::more;
    return uses;
}

/// A mesh that is scaled to nothing until a clip or the game shows it still has a shape to compare.
Pose rest_with_all_shown(const Sequence& clip) {
    Pose pose = rest_pose(clip);
    for (EntityState& entity : pose.entities) {
        for (int axis = 0; axis < 3; ++axis) {
            if (entity.local.scale[axis] == 0) entity.local.scale[axis] = 1;
        }
    }
    return pose;
}

class PointGatherer {
public:
    explicit PointGatherer(MeshPoints& mesh) : mesh_(&mesh), skin_anchors_(mesh.geometry->skins.size()) {}

    void add_patch(std::uint32_t instance, const Surface& surface) {
        const Geometry& geometry = *mesh_->geometry;
        Patch patch{instance, &surface, is_skinned(geometry, geometry.instances[instance], surface), mesh_->shapes,
                    static_cast<std::uint32_t>(mesh_->points.size())};
        mesh_->shapes += surface.morphs.size();
        rigid_anchor_.reset();
        std::unordered_map<std::uint64_t, std::uint32_t> known(surface.positions.size());
        const std::vector<Use> uses = uses_of(surface);
        patch.point_of.assign(uses.size(), no_point);
        for (std::size_t vertex = 0; vertex < uses.size(); ++vertex) {
            if (uses[vertex] == Use::nothing) continue;
            const auto index = static_cast<std::uint32_t>(mesh_->points.size());
            add_point(patch, vertex);
            const auto [twin, added] = known.try_emplace(hash_of_point(index), index);
            const bool repeats = !added && is_same_point(twin->second, index);
            if (repeats) drop_last_point();
            patch.point_of[vertex] = repeats ? twin->second : index;
            bool& only_in_slivers = mesh_->points[patch.point_of[vertex]].only_in_slivers;
            only_in_slivers = uses[vertex] == Use::slivers && (only_in_slivers || !repeats);
        }
        patch.points = mesh_->points.size() - patch.first_point;
        mesh_->patches.push_back(std::move(patch));
    }

private:
    /// Only anchors that some vertex hangs from are made.
    std::uint32_t anchor_for(std::optional<std::uint32_t>& made, const Anchor& anchor) {
        if (made) return *made;
        mesh_->anchors.push_back(anchor);
        return made.emplace(mesh_->anchors.size() - 1);
    }

    void add_skin_influences(std::size_t skin_index, const Surface& surface, std::size_t vertex) {
        const Skin& skin = mesh_->geometry->skins[skin_index];
        skin_anchors_[skin_index].resize(skin.joints.size());
        std::vector<Influence>& all = mesh_->influences;
        const std::size_t first = all.size();
        float total = 0;
        for (const auto& [joint, weight] :
             std::span(surface.influences).subspan(vertex * surface.influences_each, surface.influences_each)) {
            if (weight == 0 || joint >= skin.joints.size()) continue;
            all.push_back(
                {anchor_for(skin_anchors_[skin_index][joint], {skin.joints[joint], skin.inverse_binds[joint], joint}),
                 weight});
            total += weight;
        }
        if (total <= 0) {
            all.resize(first);
            return all.push_back({anchor_for(still_anchor_, {}), 1});
        }
        const std::span<Influence> own = std::span(all).subspan(first);
        for (Influence& influence : own) influence.weight /= total;
        std::ranges::sort(own, {}, [](const Influence& each) { return std::pair(-each.weight, each.joint); });
    }

    void add_point(const Patch& patch, std::size_t vertex) {
        const MeshInstance& instance = mesh_->geometry->instances[patch.instance];
        MeshPoint point{.position = patch.surface->positions[vertex],
                        .patch = static_cast<std::uint32_t>(mesh_->patches.size()),
                        .first_influence = static_cast<std::uint32_t>(mesh_->influences.size()),
                        .first_offset = static_cast<std::uint32_t>(mesh_->offsets.size())};
        if (patch.skinned) add_skin_influences(instance.skin.value_or(0), *patch.surface, vertex);
        if (!patch.skinned)
            mesh_->influences.push_back({anchor_for(rigid_anchor_, {instance.entity, instance.placement}), 1});
        for (std::uint32_t shape = 0; shape < patch.surface->morphs.size(); ++shape) {
            const std::vector<Vec3>& offsets = patch.surface->morphs[shape];
            if (!offsets.empty() && offsets[vertex] != Vec3(0))
                mesh_->offsets.push_back({patch.first_shape + shape, offsets[vertex]});
        }
        point.influences = mesh_->influences.size() - point.first_influence;
        point.offsets = mesh_->offsets.size() - point.first_offset;
        mesh_->points.push_back(point);
    }

    void drop_last_point() {
        mesh_->influences.resize(mesh_->points.back().first_influence);
        mesh_->offsets.resize(mesh_->points.back().first_offset);
        mesh_->points.pop_back();
    }

    [[nodiscard]] std::uint64_t hash_of_point(std::uint32_t point) const {
        Digest digest;
        digest.add(mesh_->points[point].position);
        digest.add_all(mesh_->influences_of(point));
        digest.add_all(mesh_->offsets_of(point));
        return digest.value;
    }

    [[nodiscard]] bool is_same_point(std::uint32_t a, std::uint32_t b) const {
        return mesh_->points[a].position == mesh_->points[b].position &&
               std::ranges::equal(mesh_->influences_of(a), mesh_->influences_of(b)) &&
               std::ranges::equal(mesh_->offsets_of(a), mesh_->offsets_of(b));
    }

    MeshPoints* mesh_;
    std::vector<std::vector<std::optional<std::uint32_t>>> skin_anchors_;
    std::optional<std::uint32_t> rigid_anchor_;
    std::optional<std::uint32_t> still_anchor_;
};

}  // namespace

Vec3 MeshPoints::placed_offset(std::uint32_t point, const Vec3& offset) const {
    return blended(influences_of(point), rest, {offset, 0});
}

Vec3 MeshPoints::morph_mark(std::uint32_t point) const {
    Vec3 sum(0);
    for (const kernels::Offset& offset : offsets_of(point)) {
        const Vec3 placed = placed_offset(point, offset.by);
        sum += placed + glm::abs(placed) / 2.0F;
    }
    return sum;
}

double height_of_triangle(const Vec3& a, const Vec3& b, const Vec3& c) {
    const double longest = std::max({distance_between(a, b), distance_between(b, c), distance_between(c, a)});
    return longest > 0 ? glm::length(glm::cross(glm::dvec3(b - a), glm::dvec3(c - a))) / longest : 0;
}

std::size_t count_vertices(const Geometry& geometry) {
    std::size_t vertices = 0;
    for (const MeshInstance& instance : geometry.instances) {
        for (const Surface& surface : geometry.meshes[instance.mesh]) vertices += surface.positions.size();
    }
    return vertices;
}

bool note_unmeasured(const Geometry& geometry, Evidence& evidence) {
    for (const std::string& reason : geometry.not_checked) evidence.skip(reason);
    if (count_vertices(geometry) <= limits::measured_vertices) return true;
    evidence.skip(fmt::format("the surface, which has more than the limit of {} vertices", limits::measured_vertices));
    return false;
}

MeshPoints points_of(const Sequence& clip) {
    MeshPoints mesh{clip.geometry};
    PointGatherer gatherer(mesh);
    for (std::uint32_t instance = 0; instance < clip.geometry->instances.size(); ++instance) {
        for (const Surface& surface : clip.geometry->meshes[clip.geometry->instances[instance].mesh]) {
            if (!surface.positions.empty()) gatherer.add_patch(instance, surface);
        }
    }
    const std::vector<Affine> world = world_transforms(clip, rest_with_all_shown(clip));
    mesh.rest = anchor_matrices(mesh.anchors, world);
    for (Patch& patch : mesh.patches) {
        const Affine frame = product(world[mesh.carrier_of(patch)], clip.geometry->instances[patch.instance].placement);
        patch.mirrored = glm::determinant(glm::dmat3(frame[0], frame[1], frame[2])) < 0;
    }
    Bounds box;
    for (std::uint32_t i = 0; i < mesh.points.size(); ++i) {
        const Vec3& placed = mesh.points[i].placed =
            blended(mesh.influences_of(i), mesh.rest, {mesh.points[i].position, 1});
        if (!(distance_between(placed, {}) < 1e18))
            fail_at({clip.file}, "the mesh of {} overflows 32-bit floats; check its scale and bind matrices",
                    quote(clip.entities[mesh.carrier_of(mesh.patch_of(i))].id));
        box.add(placed);
    }
    mesh.size = box.longest_side();
    return mesh;
}

std::vector<Vec3> posed_points(const MeshPoints& mesh, const Sequence& clip, const Pose& pose) {
    const std::vector<Affine> matrices = anchor_matrices(mesh.anchors, world_transforms(clip, pose));
    std::vector<float> amounts;
    for (const Patch& patch : mesh.patches)
        std::ranges::copy(morph_amounts(*patch.surface, pose.entities[mesh.carrier_of(patch)].weights),
                          std::back_inserter(amounts));
    std::vector<Vec3> posed(mesh.points.size());
    for (std::uint32_t i = 0; i < posed.size(); ++i) {
        Vec3 position = mesh.points[i].position;
        for (const auto& [shape, by] : mesh.offsets_of(i)) position += by * amounts[shape];
        posed[i] = blended(mesh.influences_of(i), matrices, {position, 1});
    }
    return posed;
}

}  // namespace animstep
