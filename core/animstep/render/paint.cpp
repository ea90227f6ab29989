#include <fmt/core.h>

#include <algorithm>
#include <animstep/base/trig.hpp>
#include <animstep/render/paint.hpp>
#include <animstep/render/palette.hpp>
#include <animstep/sequence/scenery.hpp>
#include <cmath>
#include <glm/geometric.hpp>
#include <set>

namespace animstep {
namespace {

void paint_blob(Canvas& canvas, const Lens& lens, const Figure::Blob& blob, const Ink& ink) {
    std::vector<Point> points;
    for (const Vec3& point : blob.points) {
        const auto projected = lens.project(point);
        if (!projected) return;
        points.emplace_back(*projected);
    }
    const std::vector<Point> hull = convex_hull(std::move(points));
    const Color color = ink.tint.value_or(blob.color);
    canvas.polygon(hull, palette::faded(color, ink.opacity));
    const Color edge = palette::faded(mix(color, palette::black, 0.3F), ink.opacity * color.a);
    for (std::size_t i = 0; i < hull.size(); ++i) canvas.line(hull[i], hull[(i + 1) % hull.size()], 1, edge);
}

/// Wide at the parent and narrow at the child. `nearness`, from 0 to 1, tells the near limbs from the far.
void paint_bone(Canvas& canvas, const Lens& lens, const Figure::Bone& bone, double girth, double nearness,
                const Ink& ink) {
    const auto from = lens.project(bone.from);
    const auto to = lens.project(bone.to);
    if (!from || !to) return;
    const Color full = ink.tint.value_or(bone.color);
    const Color color =
        palette::faded(mix(full, palette::panel, static_cast<float>(0.5 * (1 - nearness))), ink.opacity);
    const Point a(*from);
    const Point b(*to);
    if (const double length = glm::distance(a, b); length > 0.01) {
        const Point side = Point(a.y - b.y, b.x - a.x) / length * girth;
        canvas.polygon(std::array{a + side, b + side * 0.5, b - side * 0.5, a - side}, color);
        canvas.disc(a, girth, color);
    }
    if (bone.ends_in_joint)
        canvas.disc(b, bone.from == bone.to ? girth * 1.6 : girth * 1.05,
                    mix(color, palette::faded(palette::ink, color.a), 0.35F));
}

/// The lowest and highest that a number track's keys go.
std::pair<float, float> range_of(const Sequence& scene, const std::string& name) {
    std::pair<float, float> range{0, 0};
    for (const Track& track : scene.tracks) {
        if (!is_value(track.kind) || track.name != name) continue;
        for (const float value : track.values) range = {std::min(range.first, value), std::max(range.second, value)};
    }
    return range;
}

void paint_gauge(Canvas& canvas, const Rect& box, const Value& value, std::pair<float, float> range) {
    const std::vector<float>& lanes = value.lanes;
    const Point middle(box.x + box.width / 2.0, box.y + box.height / 2.0);
    const double radius = box.height / 2.0;
    const auto share = [&](float lane) {
        return range.second > range.first ? std::clamp((lane - range.first) / (range.second - range.first), 0.0F, 1.0F)
                                          : 0;
    };
    if (value.kind == TrackKind::angle) {
        const auto [sin, cos] = portable::sincos_degrees(lanes[0]);
        canvas.disc(middle, radius, palette::rule);
        canvas.line(middle, middle + Point(cos, -sin) * radius, 2, palette::vermilion);
    } else if (value.kind == TrackKind::color) {
        canvas.fill(box, palette::rule);
        canvas.fill({box.x + 1, box.y + 1, box.width - 2, box.height - 2}, {lanes[0], lanes[1], lanes[2], lanes[3]});
    } else if (value.kind == TrackKind::point) {
        canvas.fill(box, palette::rule);
        canvas.disc(
            middle + Point((share(lanes[0]) - 0.5) * (box.width - 4), (0.5 - share(lanes[1])) * (box.height - 4)), 2,
            palette::vermilion);
    } else {
        canvas.fill({box.x, box.y + 4, box.width, box.height - 8}, palette::rule);
        canvas.fill(
            {box.x, box.y + 4, static_cast<int>(share(lanes[0]) * static_cast<float>(box.width)), box.height - 8},
            palette::blue);
    }
}

/// The values that a picture of the scene's props shows already, or that never change.
std::set<std::string, std::less<>> values_needing_no_gauge(const Sequence& scene) {
    std::set<std::string, std::less<>> names;
    for (const Prop& prop : *scene.scenery->props) {
        for (std::string& name : tracks_of_prop(prop)) names.insert(std::move(name));
        for (const Collider& collider : prop.colliders) {
            for (std::string& name : tracks_of_collider(collider)) names.insert(std::move(name));
        }
    }
    for (const Track& track : scene.tracks) {
        if (is_value(track.kind) && (is_constant(track) || track.name.ends_with("m_IsActive")))
            names.insert(track.name);
    }
    return names;
}

std::string gauge_text(const Value& value) {
    const std::vector<float>& lanes = value.lanes;
    if (value.kind == TrackKind::color) return to_string(Color{lanes[0], lanes[1], lanes[2], lanes[3]});
    std::string text;
    for (const float lane : lanes) text += fmt::format("{}{:.4g}", text.empty() ? "" : ", ", lane + 0.0F);
    return text;
}

}  // namespace

/// Andrew's monotone chain.
std::vector<Point> convex_hull(std::vector<Point> points) {
    std::ranges::sort(points, {}, [](const Point& p) { return std::pair(p.x, p.y); });
    std::vector<Point> hull;
    for (int half = 0; half < 2 && !points.empty(); ++half) {
        const std::size_t start = hull.size();
        for (const Point& p : points) {
            while (hull.size() >= start + 2) {
                const Point a = hull.back() - hull[hull.size() - 2];
                const Point b = p - hull.back();
                if (a.x * b.y - a.y * b.x > 0) break;
                hull.pop_back();
            }
            hull.push_back(p);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull;
}

void paint_figure(Canvas& canvas, const Lens& lens, const Figure& figure, const Ink& ink) {
    paint_decals(canvas, lens, figure, ink);
    paint_facets(canvas, lens, figure, ink);
    paint_hitboxes(canvas, lens, figure, ink);
    struct Item {
        double depth;
        std::size_t index;  // blobs, then bones
    };
    std::vector<Item> items;
    const auto add = [&](const Vec3& centre) {
        const double depth = lens.to_view(centre).z;
        items.push_back({std::isfinite(depth) ? depth : 0, items.size()});
    };
    for (const Figure::Blob& blob : figure.blobs) add(blob.centre);
    for (const Figure::Bone& bone : figure.bones) add((bone.from + bone.to) / 2.0F);
    if (items.empty()) return;
    std::ranges::stable_sort(items, {}, &Item::depth);

    const double depths = std::max(items.back().depth - items.front().depth, lens.span() * 0.1);
    const double size = std::min(canvas.area().height, 360) / 220.0;
    const double girth =
        size * (!figure.pieces.empty() || !figure.decals.empty() || figure.bones.size() > 80 ? 1.2 : 2.3);
    for (const auto& [depth, index] : items) {
        if (index < figure.blobs.size()) {
            paint_blob(canvas, lens, figure.blobs[index], ink);
        } else {
            paint_bone(canvas, lens, figure.bones[index - figure.blobs.size()], girth,
                       1 - (items.back().depth - depth) / depths, ink);
        }
    }
}

void paint_ground(Canvas& canvas, const Lens& lens, View view, Up up) {
    const double step = round_step(lens.span() / 7);
    const bool edge_on = view != View::top && view != View::three_quarter;
    const int across = up != Up::z ? 2 : 1;  // the ground's other axis, besides X
    const glm::dvec3 middle = lens.ground_point(up, edge_on);
    const auto stroke = [&](const glm::dvec3& from, const glm::dvec3& to, double drop) {
        const auto a = lens.project(from);
        const auto b = lens.project(to);
        if (a && b) canvas.line(Point(*a), Point(*b) + Point(0, drop), 1, palette::rule);
    };
    constexpr int lines = 9;
    for (const int axis : {0, across}) {
        glm::dvec3 along(0);
        along[axis == 0 ? across : 0] = lines * step;
        const bool runs_across_view = (view == View::side) == (axis == 0);
        if (edge_on && runs_across_view) stroke(middle - along, middle + along, 0);
        for (int i = -lines; i <= lines && !(edge_on && runs_across_view); ++i) {
            glm::dvec3 point = middle;
            point[axis] = (std::floor(middle[axis] / step) + i) * step;
            edge_on ? stroke(point, point, 6) : stroke(point - along, point + along, 0);
        }
    }
}

void paint_gauges(Canvas& canvas, const Shot& shot) {
    const Rect& area = canvas.area();
    int y = area.y + 5;
    const bool has_sprites = has_decals(*shot.scene);
    const auto needless = has_sprites ? values_needing_no_gauge(*shot.scene) : std::set<std::string, std::less<>>{};
    for (const auto& [name, value] : shot.pose.values) {
        if (y + 16 > area.y + (has_sprites ? std::min(area.height, 44) : area.height)) break;
        if (needless.contains(name) || needless.contains(without_lane(name))) continue;
        paint_gauge(canvas, {area.x + 5, y, 28, 16}, value, range_of(*shot.scene, name));
        canvas.text(area.x + 38, y + 10, fit_text(name + " " + gauge_text(value), area.width - 42, Font::small),
                    palette::ink, Font::small);
        y += 19;
    }
}

}  // namespace animstep
