// Which pictures a scene may show.
#include <fmt/format.h>
#include <algorithm>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/render/figure.hpp>
#include <animstep/sequence/geometry.hpp>
#include <animstep/sequence/scenery.hpp>

namespace animstep {
namespace {

std::vector<const Prop*> props_drawn_in(const Sequence& scene) {
    std::vector<const Prop*> props;
    for (std::size_t i = 0; scene.scenery && i < scene.scenery->parts.size(); ++i) {
        if (scene.scenery->parts[i].is_drawn) props.push_back(&scene.scenery->props->at(i));
    }
    return props;
}

std::vector<const SurfaceLook*> looks_in(const Sequence& scene) {
    std::vector<const SurfaceLook*> looks;
    for (std::size_t i = 0; scene.geometry && i < scene.geometry->meshes.size(); ++i) {
        for (const Surface& surface : scene.geometry->meshes[i]) looks.push_back(surface.look.get());
    }
    std::erase(looks, nullptr);
    return looks;
}

}  // namespace

bool has_decals(const Sequence& scene) {
    const std::vector<const Prop*> props = props_drawn_in(scene);
    // A rig in three dimensions is not shown by the shadow or the sign that it carries.
    const bool is_flat = scene.up == Up::minus_y || scene.left_handed ||
                         std::ranges::count(scene.entities, Shape::joint, &Entity::shape) < 8;
    return is_flat && std::ranges::any_of(props, [](const Prop* prop) { return prop->sprite || prop->polygon; });
}

bool has_pictures(const Sequence& scene) {
    return has_decals(scene) || std::ranges::any_of(looks_in(scene), [](const SurfaceLook* look) {
               return !look->colors.empty() || std::ranges::any_of(look->materials, [](const Material& each) {
                   return each.texture != nullptr;
               });
           });
}

std::vector<std::string> texture_problems(const Sequence& scene) {
    std::vector<const Texture*> textures;
    for (const SurfaceLook* look : looks_in(scene)) {
        for (const Material& material : look->materials) textures.push_back(material.texture.get());
    }
    for (const Prop* prop : props_drawn_in(scene)) {
        if (prop->polygon) textures.push_back(prop->polygon->sprite.sheet.get());
        if (prop->sprite && !prop->sprite->sprite.is_effect) textures.push_back(prop->sprite->sprite.sheet.get());
    }
    for (const Track& track : scene.tracks) {
        for (const std::string& text : track.texts) {
            if (scene.scenery && scene.scenery->sprites.contains(text))
                textures.push_back(scene.scenery->sprites.at(text).sheet.get());
        }
    }

    std::vector<std::string> problems;
    for (const Texture* texture : textures) {
        if (texture != nullptr && !texture->texels().image)
            problems.push_back("the texture " + quote(texture->name) + " " + texture->texels().problem);
    }
    sort_uniquely(problems);
    constexpr std::size_t most_said = 3;
    if (problems.size() > most_said + 1) {
        problems[most_said] = fmt::format("nor can {} more textures be drawn", problems.size() - most_said);
        problems.resize(most_said + 1);
    }
    return problems;
}

}  // namespace animstep
