#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/placement.hpp>
#include <animstep/formats/godot/sprite_frames.hpp>
#include <animstep/formats/keyed/motion.hpp>

namespace animstep::godot {
namespace {

double frames_number(const Variant& holder, std::string_view name, double otherwise, const ResourceFile& file) {
    const Variant* value = holder.find(name);
    if (value == nullptr) return otherwise;
    if ((!value->is_number() && value->type != Variant::Type::boolean) || !(value->number >= 0 && value->number < 1e9))
        fail_at({file.name, value->line}, R"(a SpriteFrames' "{}" must be a number, 0 or more)", name);
    return value->number;
}

std::string animation_name(const Variant& animation, const ResourceFile& file) {
    const Variant* name = animation.find("name");
    if (name == nullptr || animation.find("frames") == nullptr)
        fail_at({file.name, animation.line}, R"(a SpriteFrames' animation needs a "name" and "frames")");
    return name->name();
}

Sequence sprite_clip(const Variant& animation, const ListedFrames& listed, const LoadOptions& options,
                     const NamerFor& namer_for) {
    const ResourceFile& file = *listed.frames->file;
    const Location where{file.name, animation.line};
    const double saved_speed = frames_number(animation, "speed", 5, file);
    // One that stands still is a set of pictures for a script to pick from. They are laid out a second apart.
    const double speed = saved_speed > 0 ? saved_speed : 1;
    const bool is_whole = speed == std::floor(speed) && speed <= 1000;
    Sequence clip{.name = animation_name(animation, file),
                  .rate = options.source_rate.value_or(is_whole ? Rate{std::llround(speed)} : Rate{60}),
                  .units = metres_per_pixel,
                  .up = Up::minus_y};
    if (saved_speed == 0) clip.settings["speed"] = "0";

    const std::string node = listed.sprite.value_or("").empty() ? "" : *listed.sprite + ":";
    Track numbers{.kind = TrackKind::number, .name = node + "frame", .lanes = 1, .where = where};
    Track pictures{.kind = TrackKind::text, .name = node + "texture", .where = where};
    numbers.type = pictures.type = ValueType::sprite;
    const ResourceNamer namer = namer_for ? namer_for(clip.references) : ResourceNamer();
    double elapsed = 0;
    const auto now = [&] { return located(where, [&] { return snap_to_frame(clip.rate, seconds(elapsed / speed)); }); };
    for (const Variant& frame : animation.find("frames")->items) {
        const Variant* texture = frame.find("texture");  // old files list bare ones
        add_key(numbers, now(), std::array{static_cast<float>(numbers.size())}, {{CurveKind::step}});
        hold_text(pictures, now(), spell(texture != nullptr ? *texture : frame, file, namer));
        constexpr double least_duration = 0.01;  // as Godot has it
        elapsed += std::max(frames_number(frame, "duration", 1, file), least_duration);
    }
    const double mode = frames_number(animation, "loop", 1, file);
    clip.timing = {now(), mode == 0 ? Loop::once : mode == 2 ? Loop::pingpong : Loop::loop};
    clip.tracks = {std::move(numbers), std::move(pictures)};

    DataBuilder data;
    for (std::size_t i = 0; i < animation.items.size(); i += 2) {
        const std::string key = animation.items[i].name();
        if (!is_among("frames, loop, name, speed", key)) data.add({"", key}, {spell(animation.items[i + 1], file)});
    }
    clip.data[sprite_frames_data] = data.finish();
    return clip;
}

}  // namespace

std::vector<std::string> sprite_animation_names(const Section& frames) {
    if (!frames.properties.contains("animations")) return {"default"};
    std::vector<std::string> names;
    for (const Variant& animation : value_of(frames.properties, "animations").items)
        names.push_back(animation_name(animation, *frames.file));
    return names;
}

void add_sprite_clips(std::span<const ListedFrames> listed, const LoadOptions& options, const NamerFor& namer_for,
                      SceneryReader& scenery, std::vector<Sequence>& clips) {
    std::set<std::string> taken;
    for (const Sequence& clip : clips) taken.insert(clip.name);
    for (const ListedFrames& each : listed) {
        for (const Variant& animation : value_of(each.frames->properties, "animations").items) {
            const std::string name = animation_name(animation, *each.frames->file);
            if (animation.find("frames")->items.empty()) continue;
            clips.push_back(sprite_clip(animation, each, options, namer_for));
            scenery.add_to(each, animation.find("frames")->items, clips.back());
            const std::string owner = each.sprite.value_or("").empty() ? "frames" : *each.sprite;
            if (!taken.insert(name).second) clips.back().name = path_under(owner, name);
        }
    }
}

}  // namespace animstep::godot
