#include "reports/page_props.hpp"

#include <animstep/render/texels.hpp>
#include <animstep/sequence/player.hpp>
#include <animstep/sequence/scenery.hpp>
#include <bit>

namespace animstep::cli {
namespace {

constexpr double stage_pixels = 640;  // about the most that a version gets
constexpr std::size_t framing_moments = 48;

/// `by` texels each way make one, and what is clear is black, which packs better.
std::shared_ptr<const PagePart> picture_part_of(const Figure::Decal& decal, int by) {
    const TexelWindow window{decal.sheet, decal.window};
    const int width = (decal.window.width + by - 1) / by;
    const int height = (decal.window.height + by - 1) / by;
    const int step = (by + 3) / 4;
    std::vector<std::uint32_t> pixels(static_cast<std::size_t>(width) * height);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        glm::vec4 sum(0);
        float count = 0;
        for (int y = 0; y < by; y += step) {
            for (int x = 0; x < by; x += step, ++count)
                sum += window.at(static_cast<int>(i % width) * by + x, static_cast<int>(i / width) * by + y);
        }
        for (int lane = 0; lane < 4 && sum.w > 0; ++lane)
            pixels[i] |= std::uint32_t{to_byte(sum[lane] / (lane == 3 ? count : sum.w))} << 8 * lane;
    }
    Packer packer;
    return packer.shared(
        Json::object({{"width", width}, {"height", height}, {"by", by}, {"pixels", packer.add(pixels)}}), picture_part);
}

class PropPacker {
public:
    PropPacker(const Sequence& clip, const std::optional<Framing>& framing, Packer& packer, PageClip& page)
        : clip_(&clip), framing_(framing), packer_(&packer), page_(&page) {}

    void add_moment(const Shot& shot) {
        Figure figure;
        add_props(shot, shown_entities(*clip_, shot.pose), figure);
        shown_.clear();
        points_.clear();
        for (const Figure::Decal& decal : figure.decals) {
            if (decal.is_driven || is_near(decal.points)) add(decal_json(decal), decal.prop, decal.points);
        }
        for (const Figure::Hitbox& hitbox : figure.hitboxes) {
            if (!hitbox.is_switched && !is_near(hitbox.points)) continue;
            const char* joining = std::array{"open", "closed", "hull"}[static_cast<std::size_t>(hitbox.joining)];
            add(Json::object({{"joining", joining}, {"live", hitbox.is_live}, {"switched", hitbox.is_switched}}),
                hitbox.prop, hitbox.points);
        }
        moments_.push(Json::array().push(packer_->add(shown_)).push(packer_->add(points_)));
    }

    [[nodiscard]] Json json() const {
        return known_.empty() ? Json() : Json::object({{"items", items_}, {"moments", moments_}});
    }

private:
    /// A level has thousands that no view of the clip would reach.
    [[nodiscard]] bool is_near(std::span<const Vec3> points) const {
        if (!framing_) return shown_.size() < 100;
        Bounds box;
        for (const Vec3& point : points) box.add(point);
        const Point centre = framing_->centre * Point(1, clip_->up == Up::minus_y ? -1 : 1);
        const double reach = std::max(framing_->size.x, framing_->size.y);
        return box.low.x < centre.x + reach && box.high.x > centre.x - reach && box.low.y < centre.y + reach &&
               box.high.y > centre.y - reach;
    }

    Json picture_of(const Figure::Decal& decal) {
        if (decal.sheet == nullptr) return {};
        const Rect& window = decal.window;
        std::string& id = pictures_[{decal.sheet, window.x, window.y, window.width, window.height}];
        if (!id.empty()) return id;
        // As many texels as the stage has pixels for, however small the sprite is just now.
        const auto [a, b, c] = decal.triangles[0];
        const double texels =
            glm::distance(decal.uvs[a], decal.uvs[b]) / distance_between(decal.points[a], decal.points[b]);
        const double spare = framing_ ? texels * std::max(framing_->size.x, framing_->size.y) / stage_pixels : 8;
        const int longest = std::max(window.width, window.height);
        int by = 1;
        while (longest / by > 1024 || (2 * by <= spare * 1.5 && longest / by > 256)) by *= 2;
        return id = page_->parts.emplace_back(picture_part_of(decal, by))->id;
    }

    Json decal_json(const Figure::Decal& decal) {
        std::vector<float> uvs;
        for (const Vec2& uv : decal.uvs) uvs.insert(uvs.end(), {uv.x, uv.y});
        const Prop& prop = clip_->scenery->props->at(decal.prop);
        Json json = Json::object({{"name", decal.name},
                                  {"picture", picture_of(decal)},
                                  {"missing", decal.is_missing},
                                  {"repeats", decal.repeats},
                                  {"color", to_string(decal.color)},
                                  {"uvs", packer_->add(uvs)}});
        std::vector<std::uint32_t> corners;
        for (const auto& triangle : decal.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
        if (prop.polygon) json.set("triangles", packer_->add(corners));
        if (prop.sprite && clip_->scenery->parts[decal.prop].is_keyed)
            json.set("tracks", Json::array().push(prop.sprite->track).push(prop.sprite->frame.track));
        return json;
    }

    void add(Json item, std::size_t prop, std::span<const Vec3> points) {
        item.set("entity", clip_->scenery->parts[prop].entity).set("points", points.size());
        const auto [known, is_new] = known_.try_emplace(item.one_line(), static_cast<std::uint32_t>(known_.size()));
        if (is_new) items_.push(std::move(item));
        shown_.push_back(known->second);
        for (const Vec3& point : points) {
            // The last byte is far below a pixel, and would be a third of the page.
            for (const float lane : {point.x, point.y, point.z})
                points_.push_back((std::bit_cast<std::uint32_t>(lane) + 0x80) & ~0xFFU);
        }
    }

    const Sequence* clip_;
    std::optional<Framing> framing_;
    Packer* packer_;
    PageClip* page_;
    std::map<std::tuple<const Image*, int, int, int, int>, std::string> pictures_;
    std::map<std::string, std::uint32_t> known_;
    Json items_ = Json::array();
    Json moments_ = Json::array();
    std::vector<std::uint32_t> shown_;
    std::vector<std::uint32_t> points_;
};

}  // namespace

std::optional<Framing> sprite_framing(std::span<const Sequence> clips, std::span<const Time> times) {
    if (std::ranges::none_of(clips, has_decals)) return {};
    std::vector<Shot> shots;
    for (const Sequence& clip : clips) {
        Poser poser(clip);
        for (std::size_t i = 0; i < times.size(); i += times.size() / framing_moments + 1)
            shots.push_back(make_shot(clip, poser.at(times[i]), times[i]));
    }
    return fit_framing(shots, {View::front, false});
}

Json props_json(const Sequence& clip, std::span<const Time> times, const std::optional<Framing>& framing,
                Packer& packer, PageClip& page) {
    if (!clip.scenery) return {};
    PropPacker props(clip, framing, packer, page);
    Poser poser(clip);
    for (const Time time : times)
        props.add_moment(
            make_shot(clip, poser.at(std::min(time, clip.timing.duration)), std::min(time, clip.timing.duration)));
    return props.json();
}

}  // namespace animstep::cli
