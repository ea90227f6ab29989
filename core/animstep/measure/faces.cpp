// Paired points are merged into sites, and a face is known by the sites at its corners. So order, welding and splitting
// make no difference. What is left over gets two more chances: as a polygon cut otherwise, and as blurred by
// quantising.
#include <algorithm>
#include <animstep/base/digest.hpp>
#include <animstep/measure/faces.hpp>
#include <animstep/measure/point_index.hpp>
#include <numeric>

namespace animstep {
namespace {

class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : above_(count) { std::iota(above_.begin(), above_.end(), 0); }

    std::uint32_t find(std::uint32_t item) {
        while (above_[item] != item) item = above_[item] = above_[above_[item]];
        return item;
    }
    void join(std::uint32_t a, std::uint32_t b) {
        const std::uint32_t root = find(b);
        above_[find(a)] = root;
    }

private:
    std::vector<std::uint32_t> above_;
};

/// From where a face is seen. The front is where its corners, in some agreed order, run anticlockwise.
struct Facing {
    bool front = false;
    bool back = false;
    bool may_be_both = false;  ///< the file doesn't say

    [[nodiscard]] bool both() const { return front && back; }
    [[nodiscard]] Facing reversed(bool reverse) const { return reverse ? Facing{back, front, may_be_both} : *this; }
    void add(const Facing& other) {
        *this = {front || other.front, back || other.back, may_be_both || other.may_be_both};
    }
    [[nodiscard]] bool agrees_with(const Facing& other) const {
        return (front == other.front && back == other.back) || (may_be_both && other.both()) ||
               (other.may_be_both && both());
    }
};

using Corners = std::array<std::uint32_t, 3>;

/// A triangle, or a line or point whose last corner is repeated.
struct Face {
    Corners sites{};  ///< rising
    std::uint8_t side = 0;
    Corners points{};  ///< in the file's order
    std::uint8_t corners = 3;
    bool continues_polygon = false;
    bool is_odd = false;  ///< `sites` run the other way round from `points`
    Facing facing;        ///< by the order of `points`
};

/// Whether both files have the very same faces on the very same points, as on most days.
bool has_untouched_faces(const SurfacePairing& pairing) {
    const auto is_same = [](const Patch& a, const Patch& b) {
        return a.point_of == b.point_of && a.mirrored == b.mirrored && a.surface->sides == b.surface->sides &&
               has_same_faces(*a.surface, *b.surface);
    };
    return pairing.pairs.size() == pairing.sides[0].points.size() &&
           std::ranges::all_of(pairing.pairs, [](const PointPair& pair) { return pair.expected == pair.actual; }) &&
           std::ranges::equal(pairing.sides[0].patches, pairing.sides[1].patches, is_same);
}

/// Calls `visit` with each run of items that `key` can't tell apart.
template <class Item, class Key, class Visit>
void for_each_run(std::vector<Item>& items, const Key& key, const Visit& visit) {
    std::ranges::stable_sort(items, {}, key);
    for (auto first = items.begin(); first != items.end();) {
        const auto end = std::find_if(
            first, items.end(), [&](const Item& each) { return std::invoke(key, each) != std::invoke(key, *first); });
        visit(std::span<const Item>(first, end));
        first = end;
    }
}

class FaceMatcher {
public:
    FaceMatcher(SurfacePairing& pairing, std::span<const EntityId> match,
                const std::function<bool(std::size_t, std::uint32_t)>& is_left_out)
        : pairing_(&pairing),
          match_(match),
          first_point_{0, static_cast<std::uint32_t>(pairing.sides[0].points.size())},
          left_out_(first_point_[1] + pairing.sides[1].points.size()),
          sites_(left_out_.size()) {
        for (const auto& [ours, theirs] : pairing.pairs) sites_.join(first_point_[1] + theirs, ours);
        for (std::size_t side = 0; side < 2; ++side) {
            for (std::uint32_t point = 0; point < pairing.sides[side].points.size(); ++point) {
                if (is_left_out(side, point)) left_out_[site_of(side, point)] = true;
            }
        }
    }

    void run() {
        std::vector<Face> faces;
        for (std::uint8_t side = 0; side < 2; ++side) {
            for (const Patch& patch : pairing_->sides[side].patches) add_faces(side, patch, faces);
        }
        for_each_run(faces, &Face::sites, [&](std::span<const Face> run) { match_copies(run); });
        match_polygons();
        for (std::size_t side = 0; side < 2; ++side) count_unmatched(side);
    }

private:
    std::uint32_t site_of(std::size_t side, std::uint32_t point) { return sites_.find(first_point_[side] + point); }
    [[nodiscard]] const MeshPoint& corner(const Face& face, std::size_t i) const {
        return pairing_->sides[face.side].points[face.points[i]];
    }
    [[nodiscard]] bool is_mirrored(const Face& face) const {
        return pairing_->sides[face.side].patch_of(face.points[0]).mirrored;
    }
    [[nodiscard]] PatchFate& fate_of(const Face& face) const {
        return pairing_->fates[face.side][corner(face, 0).patch];
    }
    [[nodiscard]] Vec3 centre_of(const Face& face) const {
        return (corner(face, 0).placed + corner(face, 1).placed + corner(face, 2).placed) / 3.0F;
    }

    void add_faces(std::uint8_t side, const Patch& patch, std::vector<Face>& faces) {
        const Surface& surface = *patch.surface;
        const auto add = [&](const Corners& vertices, std::uint8_t corners, bool continues_polygon) {
            Face face{.side = side, .corners = corners, .continues_polygon = continues_polygon, .facing = {true, true}};
            for (std::size_t i = 0; i < 3; ++i)
                face.sites[i] = site_of(side, face.points[i] = patch.point_of[vertices[i]]);
            const auto [a, b, c] = face.sites;
            const bool is_degenerate = (corners > 1 && a == b) || (corners > 2 && (b == c || c == a));
            if (is_degenerate || left_out_[a] || left_out_[b] || left_out_[c]) return;
            face.is_odd = ((a > b) != (b > c)) != (a > c);
            std::sort(face.sites.begin(), face.sites.begin() + std::min<std::size_t>(corners, 3));
            if (corners < 3) face.sites[2] = face.sites[1];
            if (corners == 3 && surface.sides != Sides::both)
                face.facing = {!patch.mirrored, patch.mirrored, surface.sides == Sides::unstated};
            faces.push_back(face);
        };
        for (const Triangle& triangle : surface.triangles) add(triangle.corners, 3, triangle.continues_polygon);
        for (const auto& [from, to] : surface.segments) add({from, to, to}, from == to ? 1 : 2, false);
        const bool all_points = surface.triangles.empty() && surface.segments.empty();
        for (std::uint32_t vertex = 0; all_points && vertex < surface.positions.size(); ++vertex)
            add({vertex, vertex, vertex}, 1, false);
    }

    void compare_facing(const Face& ours, const Facing& before, const Face& theirs, Facing after) const {
        // A mirror that takes the face elsewhere leaves it facing outwards, and is reported for moving it.
        after = after.reversed(is_mirrored(ours) != is_mirrored(theirs) &&
                               distance_between(centre_of(ours), centre_of(theirs)) > pairing_->sides[0].size / 1000);
        if (before.agrees_with(after)) return;
        ++(before.both() ? fate_of(ours).two_sided : after.both() ? fate_of(theirs).two_sided : fate_of(ours).flipped);
    }

    /// The faces on one set of sites, the expected file's first.
    void match_copies(std::span<const Face> run) {
        std::array<Facing, 2> facing;
        for (const Face& face : run) facing[face.side].add(face.facing.reversed(face.is_odd));
        if (run.front().side != run.back().side) return compare_facing(run.front(), facing[0], run.back(), facing[1]);
        left_.emplace_back(run[0]).facing = facing[run[0].side].reversed(run[0].is_odd);
    }

    /// Some of one side's leftovers, joined across the edges that the other side lacks.
    struct Piece {
        std::uint64_t outline = 0;  ///< a sum over its edges, in which the two directions of one cancel
        bool is_polygon = true;
        std::uint32_t face = 0;

        [[nodiscard]] std::uint64_t either_way() const { return std::min(outline, 0 - outline); }
    };

    /// Each piece names the face that stands for it in `joined`.
    std::vector<Piece> join_leftovers(DisjointSets& joined) {
        struct Edge {
            std::pair<std::uint32_t, std::uint32_t> sites;
            std::uint32_t face;
            bool is_diagonal;
        };
        std::vector<Edge> edges;
        std::vector<Piece> own(left_.size());
        for (std::uint32_t index = 0; index < left_.size(); ++index) {
            const Face& face = left_[index];
            for (std::size_t i = 0; i < 3 && face.corners == 3; ++i) {
                const std::uint32_t from = site_of(face.side, face.points[i]);
                const std::uint32_t to = site_of(face.side, face.points[(i + 1) % 3]);
                Digest edge;
                edge.add(std::array{std::min(from, to), std::max(from, to)});
                own[index].outline += from < to ? edge.value : 0 - edge.value;
                edges.push_back({std::minmax(from, to), index, i == 0 && face.continues_polygon});
            }
        }
        for_each_run(edges, &Edge::sites, [&](std::span<const Edge> run) {
            if (run.size() != 2 || left_[run[0].face].side != left_[run[1].face].side) return;
            joined.join(run[0].face, run[1].face);
            if (!run[0].is_diagonal && !run[1].is_diagonal) own[run[0].face].is_polygon = false;
        });
        std::vector<Piece> pieces(left_.size());
        for (std::uint32_t index = 0; index < left_.size(); ++index) {
            Piece& piece = pieces[joined.find(index)];
            piece = {piece.outline + own[index].outline, piece.is_polygon && own[index].is_polygon, joined.find(index)};
        }
        std::erase_if(pieces, [](const Piece& piece) { return piece.outline == 0; });
        return pieces;
    }

    /// A file of polygons leaves it to each program how to cut them into triangles.
    void match_polygons() {
        DisjointSets joined(left_.size());
        std::vector<Piece> pieces = join_leftovers(joined);
        std::vector<bool> matched(left_.size());
        for_each_run(pieces, &Piece::either_way, [&](std::span<const Piece> run) {
            if (run.size() != 2 || left_[run[0].face].side == left_[run[1].face].side ||
                (!run[0].is_polygon && !run[1].is_polygon))
                return;
            const Face& ours = left_[run[left_[run[0].face].side].face];
            const Face& theirs = left_[run[left_[run[1].face].side].face];
            compare_facing(ours, ours.facing, theirs, theirs.facing.reversed(run[0].outline != run[1].outline));
            matched[run[0].face] = matched[run[1].face] = true;
        });
        for (std::uint32_t index = 0; index < left_.size(); ++index) {
            if (!matched[joined.find(index)]) unmatched_[left_[index].side].push_back(left_[index]);
        }
    }

    /// Whether two corners stay together, as far as they were together at rest.
    [[nodiscard]] bool move_alike(const Face& a, std::size_t i, const Face& b, std::size_t k, double blur) const {
        if (a.side > b.side) return move_alike(b, k, a, i, blur);
        const std::array<const MeshPoints*, 2> meshes{&pairing_->sides[a.side], &pairing_->sides[b.side]};
        const Vec3 mark = meshes[0]->morph_mark(a.points[i]);
        return weight_apart(meshes, a.side == b.side ? std::span<const EntityId>() : match_,
                            {a.points[i], b.points[k]}) < 0.02 &&
               distance_between(mark, meshes[1]->morph_mark(b.points[k])) <= 4 * blur + distance_between(mark, {}) / 50;
    }

    [[nodiscard]] bool coincide(const Face& a, std::size_t i, const Face& b, std::size_t k, double blur) const {
        return distance_between(corner(a, i).placed, corner(b, k).placed) < blur && move_alike(a, i, b, k, blur);
    }

    /// A triangle with no area at rest still shows if its corners part, as those between closed lips do.
    [[nodiscard]] bool never_shows(const Face& face, double blur) const {
        if (face.corners < 3) return face.corners == 2 && coincide(face, 0, face, 1, blur);
        return coincide(face, 0, face, 1, blur) || coincide(face, 1, face, 2, blur) ||
               coincide(face, 2, face, 0, blur) ||
               (height_of_triangle(corner(face, 0).placed, corner(face, 1).placed, corner(face, 2).placed) < blur &&
                move_alike(face, 0, face, 1, blur) && move_alike(face, 0, face, 2, blur));
    }

    [[nodiscard]] bool is_blurred_copy(const Face& a, const Face& b, double blur) const {
        std::array<std::size_t, 3> order{0, 1, 2};
        for (bool more = a.corners == b.corners; more; more = std::ranges::next_permutation(order).found) {
            bool fits = a.facing.agrees_with(b.facing.reversed(order[1] != (order[0] + 1) % 3));
            for (std::size_t i = 0; fits && i < a.corners; ++i) fits = coincide(a, i, b, order[i], blur);
            if (fits) return true;
        }
        return false;
    }

    /// Where vertices lie closer together than quantising moves them, some pair with their neighbour's partner.
    void count_unmatched(std::size_t side) const {
        const std::vector<Face>& others = unmatched_[1 - side];
        std::vector<glm::vec4> centres;
        centres.reserve(others.size());
        for (const Face& other : others) centres.emplace_back(centre_of(other), 0);
        const PointIndex index(std::move(centres));
        std::array<std::uint32_t, PointIndex::most_found> room{};
        for (const Face& face : unmatched_[side]) {
            // Floats can't tell a smaller blur from a mesh that is tiny at rest.
            const double blur =
                fate_of(face).blur > 1e-7 * distance_between(centre_of(face), {}) ? fate_of(face).blur : 0;
            const auto is_copy = [&](std::uint32_t other) { return is_blurred_copy(face, others[other], blur); };
            if (!never_shows(face, 2 * blur) &&
                std::ranges::none_of(index.around({centre_of(face), 0}, blur, room), is_copy))
                ++fate_of(face).unmatched;
        }
    }

    SurfacePairing* pairing_;
    std::span<const EntityId> match_;
    std::array<std::uint32_t, 2> first_point_;  // of each side, among all that `sites_` joins
    std::vector<bool> left_out_;                // by site
    DisjointSets sites_;
    std::vector<Face> left_;  // on sites where the other side has none
    std::array<std::vector<Face>, 2> unmatched_;
};

}  // namespace

bool has_same_faces(const Surface& a, const Surface& b) {
    return a.positions.size() == b.positions.size() && a.segments == b.segments &&
           std::ranges::equal(a.triangles, b.triangles, {}, &Triangle::corners, &Triangle::corners);
}

void match_faces(SurfacePairing& pairing, std::span<const EntityId> match,
                 const std::function<bool(std::size_t, std::uint32_t)>& is_left_out) {
    if (!has_untouched_faces(pairing)) FaceMatcher(pairing, match, is_left_out).run();
}

}  // namespace animstep
