// Places a scene's sprites, polygons and collision shapes in a pose.
#include <fmt/format.h>
#include <algorithm>
#include <animstep/base/trig.hpp>
#include <animstep/render/figure.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/sequence/scenery.hpp>
#include <cmath>
#include <set>

namespace animstep {
namespace {

constexpr std::array<std::array<std::uint32_t, 3>, 2> quad_triangles{{{0, 1, 2}, {0, 2, 3}}};

/// Of a sprite whose sheet can't say.
constexpr float unknown_sprite_side = 64;

int whole_part(float value, int least, int most) {
    return value >= static_cast<float>(least) ? static_cast<int>(std::min(value + 0.001F, static_cast<float>(most)))
                                              : least;
}

/// Two half circles about the ends of a line, or two half spheres.
std::vector<Vec3> rounded_points(float radius, float half_line, int axis, bool is_solid) {
    std::vector<Vec3> points;
    for (int around = 0; around < (is_solid ? 180 : 1); around += 20) {
        const auto side = portable::sincos_degrees(around);
        for (int step = 0; step < 26; ++step) {
            const auto [sin, cos] = portable::sincos_degrees(15 * (step < 13 ? step : step - 1));
            Vec3& point = points.emplace_back(0);
            point[axis] = static_cast<float>(radius * sin + (step < 13 ? half_line : -half_line));
            point[axis == 0 ? 1 : 0] = static_cast<float>(radius * cos * side.cos);
            point[axis == 2 ? 1 : 2] = static_cast<float>(radius * cos * side.sin);
        }
    }
    return points;
}

class PropPlacer {
public:
    PropPlacer(const Shot& shot, const std::vector<bool>& shown)
        : shot_(&shot), shown_(&shown), scenery_(shot.scene->scenery.get()) {
        for (const Track& track : shot.scene->tracks) {
            keyed_.insert(without_lane(track.name));
            if (track.kind != TrackKind::text || !track.plays()) continue;
            // A golden's time may be a float's idea of its frame.
            texts_[track.name] = &track.texts[key_at(track, shot.time + nanoseconds(2000)).value_or(0)];
        }
    }

    void add_to(Figure& figure) const {
        const std::vector<Prop>& props = *scenery_->props;
        std::vector<Inherited> handed(props.size());
        std::vector<std::pair<SortKey, Figure::Decal>> decals;
        for (std::size_t i = 0; i < props.size(); ++i) {
            const Scenery::Part& part = scenery_->parts[i];
            if (part.entity == no_entity) continue;
            const auto [key, tint] = inherit(i, handed);
            if (!part.is_drawn) continue;
            for (const Collider& collider : props[i].colliders) add_hitbox(i, collider, figure);
            if (!(*shown_)[part.entity] || !is_on(props[i].is_enabled)) continue;

            const glm::vec4 color = glm::clamp(tint * value(props[i].own_tint) * value(props[i].color), 0.0F, 1.0F);
            Figure::Decal decal{.prop = i, .color = {color.x, color.y, color.z, color.w}, .is_driven = part.is_driven};
            if (const auto& view = props[i].sprite) place_sprite(*view, decal);
            if (const auto& view = props[i].polygon) place_polygon(*view, decal);
            if (!decal.triangles.empty()) decals.emplace_back(key, std::move(decal));
        }
        std::ranges::stable_sort(decals, {}, [](const auto& each) -> const SortKey& { return each.first; });
        for (auto& [key, decal] : decals) figure.decals.push_back(std::move(decal));
    }

private:
    using SortKey = std::vector<std::array<float, 4>>;

    /// What a prop hands to its children.
    struct Inherited {
        glm::vec4 tint{1};
        float order = 0;
        float place = 0;  // in the list, or just before its parent's
        bool is_behind = false;
        SortKey group;
    };

    [[nodiscard]] glm::vec4 value(const Dial& dial) const {
        glm::vec4 lanes = dial.saved;
        const auto& values = shot_->pose.values;
        for (auto each = values.lower_bound(dial.track);
             !dial.track.empty() && each != values.end() && each->first.starts_with(dial.track); ++each) {
            const auto& [name, held] = *each;
            if (without_lane(name) != dial.track) continue;
            const std::size_t first = name == dial.track ? 0 : std::string_view("xyzwrgba").find(name.back()) % 4;
            for (std::size_t i = 0; i < held.lanes.size() && first + i < 4; ++i)
                lanes[static_cast<int>(first + i)] = held.lanes[i];
        }
        return lanes;
    }

    [[nodiscard]] bool is_on(const Dial& dial) const { return std::abs(value(dial).x) >= 0.5F; }

    /// What a text track's present text stands for; null if there is no such track, or it names nothing known.
    template <class Thing>
    [[nodiscard]] const Thing* named(const std::string& track, const std::map<std::string, Thing>& things) const {
        const auto text = texts_.find(track);
        if (text == texts_.end()) return nullptr;
        auto found = things.find(*text->second);
        if (found == things.end()) found = things.find(text->second->substr(0, text->second->rfind(" (at ")));
        return found == things.end() ? nullptr : &found->second;
    }

    [[nodiscard]] const Affine& world_of(std::size_t prop) const { return shot_->world[scenery_->parts[prop].entity]; }

    std::pair<SortKey, glm::vec4> inherit(std::size_t index, std::vector<Inherited>& handed) const {
        const Prop& prop = scenery_->props->at(index);
        Inherited own = prop.parent == no_prop ? Inherited{} : handed[prop.parent];
        own.tint *= value(prop.tint);
        own.order = (prop.adds_parents_order ? own.order : 0) + value(prop.order).x;
        own.place = prop.is_behind_parent ? own.place - 0.5F : own.is_behind ? own.place : static_cast<float>(index);
        own.is_behind = own.is_behind || prop.is_behind_parent;
        const float depth = world_of(index)[3].z * (shot_->scene->left_handed ? -1.0F : 1.0F);
        SortKey key = own.group;
        key.push_back({prop.layer, own.order, std::isfinite(depth) ? depth : 0, own.place});
        if (prop.is_group && key.size() < 16) own.group = key;
        handed[index] = own;
        return {std::move(key), own.tint};
    }

    /// Gives the decal its sheet, and returns the sprite's region from the top left.
    static glm::vec4 cut(const Sprite& sprite, Figure::Decal& decal) {
        decal.sheet = sprite.sheet->texels().image.get();
        decal.is_missing = decal.sheet == nullptr;
        decal.name = sprite.name.empty() ? sprite.sheet->name : sprite.name;
        if (sprite.name.empty() && !sprite.counts_from_bottom && !decal.is_missing && sprite.region.z > 0)
            decal.name += fmt::format(" at {} {}", sprite.region.x, sprite.region.y);
        const Vec2 whole =
            decal.is_missing ? Vec2(unknown_sprite_side) : Vec2(decal.sheet->width(), decal.sheet->height());
        glm::vec4 region = sprite.region;
        if (region.z <= 0) region.z = whole.x;
        if (region.w <= 0) region.w = whole.y;
        if (sprite.counts_from_bottom) region.y = whole.y - region.y - region.w;
        return region;
    }

    /// Returns the window's corner.
    static Vec2 open_window(const glm::vec4& region, Figure::Decal& decal) {
        if (decal.sheet == nullptr) return {region.x, region.y};
        const int x = whole_part(region.x, 0, decal.sheet->width() - 1);
        const int y = whole_part(region.y, 0, decal.sheet->height() - 1);
        decal.window = {x, y, whole_part(region.x + region.z + 0.99F, x + 1, decal.sheet->width()) - x,
                        whole_part(region.y + region.w + 0.99F, y + 1, decal.sheet->height()) - y};
        return {x, y};
    }

    [[nodiscard]] const Sprite* sprite_shown(const SpriteView& view) const {
        if (const Sprite* keyed = named(view.track, scenery_->sprites)) return keyed;
        if (!view.flipbooks) return &view.sprite;
        const std::vector<Sprite>* pages = named(view.flipbook_track, *view.flipbooks);
        if (pages == nullptr && view.flipbooks->contains(view.flipbook)) pages = &view.flipbooks->at(view.flipbook);
        if (pages == nullptr || pages->empty()) return nullptr;
        return &(*pages)[whole_part(value(view.frame).x, 0, static_cast<int>(pages->size()) - 1)];
    }

    void place_sprite(const SpriteView& view, Figure::Decal& decal) const {
        const Sprite* sprite = sprite_shown(view);
        if (sprite == nullptr || !sprite->sheet || (sprite->is_effect && !scenery_->parts[decal.prop].is_keyed)) return;
        glm::vec4 region = cut(*sprite, decal);
        glm::vec4 margin = sprite->margin;
        const int columns = whole_part(value(view.columns).x, 1, 1 << 14);
        const int rows = whole_part(value(view.rows).x, 1, 1 << 14);
        if (is_on(view.crops)) {
            const glm::vec4 crop = value(view.crop);
            decal.repeats = crop.z > region.z || crop.w > region.w;
            region = {region.x + crop.x, region.y + crop.y, crop.z, crop.w};
        } else if (decal.is_missing && sprite->region.z <= 0) {
            region *= glm::vec4(1, 1, columns, rows);
        }
        if (columns * rows > 1) {
            const int saved = whole_part(value(view.frame).x, 0, columns * rows - 1);
            const glm::vec4 cell = value({{saved % columns, saved / columns, 0, 0}, view.cell_track});
            const int column = whole_part(cell.x, 0, columns - 1);
            const int row = whole_part(cell.y, 0, rows - 1);
            const Vec2 size = Vec2(region.z, region.w) / Vec2(columns, rows);
            region = {Vec2(region) + size * Vec2(column, row), size};
            margin = glm::vec4(0);
            decal.name += fmt::format(" #{}", row * columns + column);
        }
        if (!(region.z > 0 && region.w > 0)) return;

        const Vec2 corner = open_window(decal.repeats ? glm::vec4(0, 0, 1e9, 1e9) : region, decal);
        const Vec2 frame(region.z + margin.z, region.w + margin.w);
        const Vec2 pivot =
            frame * sprite->pivot.value_or(is_on(view.is_centred) ? Vec2(0.5) : Vec2(0, view.y_is_up ? 1 : 0));
        const Vec2 flip(is_on(view.flips_x) ? -1 : 1, is_on(view.flips_y) ? -1 : 1);
        const Vec2 mirror = view.flips_in_place ? frame / 2.0F : pivot;
        const Vec2 unit =
            view.stretched_to ? Vec2(value(*view.stretched_to)) / frame : Vec2(view.scale / sprite->texels_a_unit);
        for (const Vec2& share : {Vec2(0, 0), Vec2(1, 0), Vec2(1, 1), Vec2(0, 1)}) {
            const Vec2 within = share * Vec2(region.z, region.w);
            const Vec2 place = mirror + (Vec2(margin) + within - mirror) * flip - pivot;
            const Vec2 local = (place * Vec2(1, view.y_is_up ? -1 : 1) + Vec2(value(view.offset))) * unit;
            decal.points.push_back(transform_point(world_of(decal.prop), Vec3(local, 0)));
            decal.uvs.push_back(Vec2(region) + within - corner);
        }
        decal.triangles = quad_triangles;
    }

    void place_polygon(const PolygonView& view, Figure::Decal& decal) const {
        const Affine& world = world_of(decal.prop);
        std::vector<Affine> pulls;
        for (const PolygonView::Bone& bone : view.bones) {
            const Affine into_skeleton(glm::inverse(glm::mat4(world_of(view.skeleton))));
            pulls.push_back(product(product(world_of(bone.prop), bone.inverse_rest), product(into_skeleton, world)));
        }
        const Vec2 offset(value(view.offset));
        for (std::size_t i = 0; i < view.points.size(); ++i) {
            const Vec3 point(view.points[i] + offset, 0);
            Vec3 sum(0);
            float total = 0;
            for (std::size_t bone = 0; bone < pulls.size(); ++bone) {
                sum += transform_point(pulls[bone], point) * view.bones[bone].weights[i];
                total += view.bones[bone].weights[i];
            }
            decal.points.push_back(total > 0 ? sum / total : transform_point(world, point));
        }
        decal.triangles = view.triangles;
        if (!view.sprite.sheet) return;
        open_window(cut(view.sprite, decal), decal);
        decal.repeats = view.repeats;
        const Vec2 shift = Vec2(value(view.uv_offset)) * view.uv_scale;
        for (const Vec2& uv : view.uvs) decal.uvs.push_back(uv + shift);
    }

    [[nodiscard]] std::vector<Vec3> shape_outline(const ColliderShape& shape) const {
        using enum ColliderShape::Form;
        const Vec3 half = Vec3(value(shape.size)) * (shape.is_by_halves ? 1.0F : 0.5F);
        const float radius = shape.form == pill ? half[1 - shape.axis] : value(shape.radius).x;
        const float reach = shape.form == pill ? half[shape.axis] : shape.form == ball ? 0 : value(shape.height).x / 2;
        if (shape.form == ball || shape.form == capsule || shape.form == pill)
            return rounded_points(radius, std::max(reach - (shape.is_by_halves ? 0 : radius), 0.0F), shape.axis,
                                  shape.is_solid);

        std::vector<Vec3> points = shape.points;
        for (int around = 0; shape.form == cylinder && around < 360; around += 15) {
            const auto [sin, cos] = portable::sincos_degrees(around);
            for (const float y : {-reach, reach}) points.emplace_back(radius * cos, y, radius * sin);
        }
        for (int i = 0; shape.form == box && i < (shape.is_solid ? 8 : 4); ++i)
            points.push_back(half * Vec3((i + 1) % 4 < 2 ? -1 : 1, i % 4 < 2 ? -1 : 1,
                                         !shape.is_solid ? 0
                                         : i < 4         ? -1
                                                         : 1));
        return points;
    }

    void add_hitbox(std::size_t prop, const Collider& collider, Figure& figure) const {
        using enum Figure::Hitbox::Joining;
        const ColliderShape* keyed = named(collider.track, scenery_->shapes);
        const ColliderShape& shape = keyed != nullptr ? *keyed : collider.shape;
        const auto holds = [&](const auto& each) { return is_on(each.first) == each.second; };
        Figure::Hitbox hitbox{
            prop, shape_outline(shape),
            shape.is_solid                            ? hull
            : shape.form == ColliderShape::Form::line ? open
                                                      : closed,
            (collider.lives_unseen || (*shown_)[scenery_->parts[prop].entity]) &&
                std::ranges::all_of(collider.live_while, holds) &&
                (collider.live_if_any.empty() ||
                 std::ranges::any_of(collider.live_if_any, [&](const Dial& each) { return is_on(each); })),
            (scenery_->parts[prop].is_toggled && !collider.lives_unseen) ||
                std::ranges::any_of(tracks_of_collider(collider),
                                    [&](const std::string& name) { return keyed_.contains(name); })};
        const Vec3 offset(value(collider.offset));
        for (Vec3& point : hitbox.points) point = transform_point(world_of(prop), point + offset);
        if (hitbox.points.size() > 1 && (hitbox.is_live || hitbox.is_switched))
            figure.hitboxes.push_back(std::move(hitbox));
    }

    const Shot* shot_;
    const std::vector<bool>* shown_;
    const Scenery* scenery_;
    std::map<std::string_view, const std::string*> texts_;
    std::set<std::string_view> keyed_;
};

}  // namespace

void add_props(const Shot& shot, const std::vector<bool>& shown, Figure& figure) {
    if (shot.scene->scenery && !shot.scene->scenery->parts.empty()) PropPlacer(shot, shown).add_to(figure);
}

}  // namespace animstep
