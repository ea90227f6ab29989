#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/render/view.hpp>
#include <animstep/sequence/hierarchy.hpp>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace animstep {
namespace {

constexpr std::array<Named<View>, 6> views{{{"front", View::front},
                                            {"back", View::back},
                                            {"side", View::side},
                                            {"top", View::top},
                                            {"three-quarter", View::three_quarter},
                                            {"camera", View::camera}}};

/// Characters face +Z when Y is up, as in glTF, and -Y when Z is up. From the side they face right.
std::array<glm::dvec3, 3> axes_of(View view, Up up) {
    const auto yaw = portable::sincos_degrees(view == View::back            ? 180
                                              : view == View::side          ? -90
                                              : view == View::three_quarter ? -55
                                                                            : 0);
    const auto pitch = portable::sincos_degrees(view == View::top ? 90 : view == View::three_quarter ? 16 : 0);
    std::array<glm::dvec3, 3> axes{{{yaw.cos, 0, -yaw.sin},
                                    {-yaw.sin * pitch.sin, pitch.cos, -yaw.cos * pitch.sin},
                                    {yaw.sin * pitch.cos, pitch.sin, yaw.cos * pitch.cos}}};
    for (glm::dvec3& axis : axes) axis = up == Up::z ? glm::dvec3(axis.x, -axis.z, axis.y) : axis;
    for (glm::dvec3& axis : axes) axis = up == Up::minus_y ? glm::dvec3(axis.x, -axis.y, -axis.z) : axis;
    return axes;
}

struct FlatBounds {
    Point low{1e300};
    Point high{-1e300};

    void add(const Point& point) {
        if (!(std::abs(point.x) < 1e30 && std::abs(point.y) < 1e30)) return;
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    void add(const FlatBounds& other) {
        add(other.low);
        add(other.high);
    }
    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] Point size() const { return empty() ? Point(0) : high - low; }
    [[nodiscard]] double longest() const { return std::max(size().x, size().y); }
};

/// Around all that the clip may change, and around each of the other things in its scene.
struct ShotBounds {
    FlatBounds own;
    std::vector<FlatBounds> sprites;
    std::vector<FlatBounds> hitboxes;
};

/// Without the empty texels around a sprite, which are most of many a sheet's cell.
std::vector<Vec3> inked_corners(const Figure::Decal& decal) {
    if (decal.sheet == nullptr || decal.sheet->channels() != 4 || decal.repeats || decal.triangles.size() != 2 ||
        decal.points.size() != 4)
        return decal.points;
    const Rect& window = decal.window;
    const int stride = std::max(window.width, window.height) / 128 + 1;
    FlatBounds inked;
    for (int y = 0; y < window.height; y += stride) {
        for (int x = 0; x < window.width; x += stride) {
            if (decal.sheet->pixel(window.x + x, window.y + y)[3] >= 16) inked.add({x, y});
        }
    }
    const Point first(decal.uvs[0]);
    const Point size = Point(decal.uvs[2]) - first;
    if (inked.empty() || decal.uvs[0].y != decal.uvs[1].y || !(size.x > 0 && size.y > 0))
        return inked.empty() ? std::vector<Vec3>{} : decal.points;
    std::vector<Vec3> corners;
    for (const double x : {inked.low.x, inked.high.x + stride}) {
        for (const double y : {inked.low.y, inked.high.y + stride}) {
            const Vec2 share(glm::clamp((Point(x, y) - first) / size, 0.0, 1.0));
            corners.push_back(decal.points[0] + (decal.points[1] - decal.points[0]) * share.x +
                              (decal.points[3] - decal.points[0]) * share.y);
        }
    }
    return corners;
}

/// As it is, and counted from the root.
std::array<ShotBounds, 2> bounds_in_shot(const Shot& shot, View view, Parts parts) {
    const Figure figure = figure_of(shot, parts);
    std::vector<std::vector<Vec3>> inked(figure.decals.size());
    std::ranges::transform(figure.decals, inked.begin(), inked_corners);
    std::array<ShotBounds, 2> both;
    for (const bool follows : {false, true}) {
        const Lens lens({.view = view, .follows = follows}, shot, root_of(*shot.scene), {0, 0, 1, 1});
        ShotBounds& bounds = both[follows ? 1 : 0];
        const auto add = [&](std::span<const Vec3> points, FlatBounds& box) {
            for (const Vec3& point : points) box.add(lens.to_view(point));
        };
        add(figure.vertices, bounds.own);
        for (const Figure::Blob& blob : figure.blobs) add(blob.points, bounds.own);
        for (const Figure::Bone& bone : figure.bones) add(std::array{bone.from, bone.to}, bounds.own);
        for (std::size_t i = 0; i < inked.size(); ++i)
            add(inked[i], figure.decals[i].is_driven ? bounds.own : bounds.sprites.emplace_back());
        for (const Figure::Hitbox& hitbox : figure.hitboxes)
            add(hitbox.points, hitbox.is_switched ? bounds.own : bounds.hitboxes.emplace_back());
    }
    return both;
}

/// A character's other sprites belong in the picture, and a level's don't. Nor does an enemy's range of sight.
FlatBounds bounds_to_show(std::span<const std::array<ShotBounds, 2>> shots, std::size_t follows) {
    constexpr std::size_t most_in_a_character = 40;
    FlatBounds whole;
    for (const auto& shot : shots) whole.add(shot[follows].own);
    const auto add_near = [&](std::vector<FlatBounds> ShotBounds::*list, double most) {
        const FlatBounds core = whole;
        for (const auto& shot : shots) {
            for (const FlatBounds& each : shot[follows].*list) {
                FlatBounds both = core;
                both.add(each);
                const double growth = (shot[follows].*list).size() > most_in_a_character ? 1.5 : most;
                if (core.longest() == 0 || both.longest() <= growth * core.longest()) whole.add(each);
            }
        }
    };
    add_near(&ShotBounds::sprites, 6);
    add_near(&ShotBounds::hitboxes, 1.5);
    return whole;
}

/// The live one, or in a file that has cameras and no cuts, its first.
EntityId camera_of(const Shot& shot) {
    const std::vector<Entity>& entities = shot.scene->entities;
    const auto first = std::ranges::find_if(entities, [](const Entity& entity) { return !entity.lens.empty(); });
    return shot.pose.camera != no_entity || first == entities.end() ? shot.pose.camera
                                                                    : static_cast<EntityId>(first - entities.begin());
}

View usual_view(std::span<const Shot> shots) {
    bool flat = true;
    for (const Shot& shot : shots) {
        if (shot.pose.camera != no_entity) return View::camera;
        if (has_decals(*shot.scene)) return View::front;
        const std::vector<bool> cameras = cameras_in(*shot.scene);
        for (std::size_t entity = 0; entity < shot.world.size(); ++entity) {
            const Affine& world = shot.world[entity];
            const bool in_plane = world[3].z == 0 || (shot.scene->view && shot.scene->up != Up::z);
            flat = flat && (cameras[entity] || (in_plane && world[2].x == 0 && world[2].y == 0));
        }
        flat = flat && !shot.scene->geometry && shot.scene->up != Up::z;
    }
    return flat ? View::front : View::three_quarter;
}

/// To three digits of the frame's size, so that a tiny change of motion seldom moves the picture, and the printed
/// framing is the one that was used.
double tidy(double value, double size) {
    const double step = round_step(size / 200);
    return try_number(fmt::format("{:.9g}", std::round(value / step) * step)).value_or(0);
}

}  // namespace

View parse_view(std::string_view name) { return choose("view", name, views); }

std::string_view to_string(View view) { return name_of(view, views); }

std::string to_string(const Framing& framing) {
    return fmt::format("{},{},{},{},{}{}", to_string(framing.view), framing.centre.x + 0.0, framing.centre.y + 0.0,
                       framing.size.x, framing.size.y, framing.follows ? ",follow" : "");
}

Framing parse_framing(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != 5 && (parts.size() != 6 || trim(parts[5]) != "follow")) {
        fail("{} is not a framing; write VIEW,X,Y,WIDTH,HEIGHT as `strip` prints it, or name an earlier strip's PNG",
             quote(text));
    }
    const Framing framing{parse_view(parts[0]),
                          {parse_number(parts[1]), parse_number(parts[2])},
                          {parse_number(parts[3]), parse_number(parts[4])},
                          parts.size() == 6};
    if (!(framing.size.x > 1e-20 && framing.size.y > 1e-20)) fail("a framing's width and height must be above 0");
    return framing;
}

Lens::Lens(const Framing& framing, const Shot& shot, EntityId followed, const Rect& area)
    : axes_(axes_of(framing.view, shot.scene->up)),
      centre_(framing.centre),
      middle_(area.x + area.width / 2.0, area.y + area.height / 2.0),
      scale_(std::min(area.width / framing.size.x, area.height / framing.size.y)),
      span_(area.width / scale_) {
    if (const EntityId seer = camera_of(shot); framing.view == View::camera && seer != no_entity) {
        const Affine& camera = shot.world[seer];
        for (int axis = 0; axis < 3; ++axis) axes_[axis] = glm::normalize(glm::dvec3(camera[axis]));
        origin_ = camera[3];
        const auto fov = shot.scene->entities[seer].fov;
        if (!fov) return;
        const auto [sin, cos] = portable::sincos_degrees(*fov / 2);
        perspective_ = true;
        centre_ = {};
        scale_ = area.height / 2.0 * cos / sin;
    } else if (framing.follows && followed != no_entity) {
        origin_ = shot.world[followed][3];
        origin_[shot.scene->up != Up::z ? 1 : 2] = 0;
    }
}

glm::dvec3 Lens::to_view(const glm::dvec3& world) const {
    const glm::dvec3 offset = world - origin_;
    return {glm::dot(offset, axes_[0]), glm::dot(offset, axes_[1]), glm::dot(offset, axes_[2])};
}

std::optional<glm::dvec3> Lens::project(const glm::dvec3& world) const {
    const glm::dvec3 view = to_view(world);
    if (perspective_ && view.z > -1e-6) return {};
    const double nearness = perspective_ ? -1 / view.z : 1;
    const glm::dvec3 result(middle_.x + (view.x * nearness - centre_.x) * scale_,
                            middle_.y - (view.y * nearness - centre_.y) * scale_, perspective_ ? nearness : view.z);
    return std::abs(result.x) + std::abs(result.y) + std::abs(result.z) < 1e30 ? std::optional(result) : std::nullopt;
}

glm::dvec3 Lens::ground_point(Up up, bool edge_on) const {
    const int height = up != Up::z ? 1 : 2;
    glm::dvec3 point = origin_ + axes_[0] * centre_.x + axes_[1] * centre_.y;
    if (!edge_on) point -= axes_[2] * (point[height] / axes_[2][height]);
    if (perspective_) point -= axes_[2] * span_;
    point[height] = 0;
    return point;
}

EntityId root_of(const Sequence& scene) {
    std::vector<bool> travels(scene.entities.size());
    for (const Track& track : scene.tracks) {
        const bool places = track.kind == TrackKind::position || track.kind == TrackKind::transform;
        if (places && track.plays() && !is_constant(track)) travels[track.target] = true;
    }
    const std::vector<bool> cameras = cameras_in(scene);
    for (const EntityId entity : rest_hierarchy(scene).order) {
        if (travels[entity] && !cameras[entity]) return entity;
    }
    return scene.entities.empty() ? no_entity : 0;
}

Framing fit_framing(std::span<const Shot> shots, const FramingRequest& request) {
    Framing framing{.view = request.view.value_or(usual_view(shots)), .follows = request.follow.value_or(false)};
    const Sequence& first = *shots[0].scene;
    if (first.view && (framing.view == View::camera || (framing.view == View::front && !framing.follows))) {
        framing.size = *first.view;
        return framing;
    }
    std::vector<std::array<ShotBounds, 2>> bounds(shots.size());
    parallel_for(shots.size(),
                 [&](std::size_t i) { bounds[i] = bounds_in_shot(shots[i], framing.view, request.parts); });
    const std::array whole{bounds_to_show(bounds, 0), bounds_to_show(bounds, 1)};
    const bool is_rig = std::ranges::count(first.entities, Shape::joint, &Entity::shape) >= 8;
    if (!request.follow && framing.view != View::camera)
        framing.follows = is_rig && whole[0].longest() > 1.5 * whole[1].longest();
    const FlatBounds& box = whole[framing.follows ? 1 : 0];
    if (box.empty()) return framing;
    const double longest = box.longest() > 1e-12 ? box.longest() : 1;
    // A camera shows what is in front of it in the middle.
    const Point middle = framing.view == View::camera ? Point(0) : (box.low + box.high) / 2.0;
    const Point size =
        glm::max(glm::max(box.high - middle, middle - box.low) * 2.0 + longest * 0.12, Point(longest * 0.3));
    framing.centre = {tidy(middle.x, longest), tidy(middle.y, longest)};
    framing.size = {tidy(size.x, longest), tidy(size.y, longest)};
    return framing;
}

}  // namespace animstep
