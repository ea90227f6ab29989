#include "suite/migrations/old_surfaces.hpp"

#include <algorithm>
#include <animstep/formats/gltf/draco.hpp>
#include <animstep/measure/faces.hpp>

namespace animstep::cli {
namespace {

/// Every second triangle of a strip was stored facing the other way. Its first two corners are then the last two of the
/// one before, which never happens in triangles that face one way.
void mend_strip(std::vector<Triangle>& triangles) {
    std::vector<Triangle> mended = triangles;
    std::size_t continued = 0;
    for (std::size_t i = 1, place = 0; i < triangles.size(); ++i) {
        const auto [a, b, c] = triangles[i].corners;
        place = a == triangles[i - 1].corners[1] && b == triangles[i - 1].corners[2] ? place + 1 : 0;
        if (place > 0) ++continued;
        if (place % 2 == 1) mended[i].corners = {a, c, b};
    }
    if (2 * continued >= triangles.size()) triangles = std::move(mended);
}

}  // namespace

void fill_in_old_surface(const Sequence& scene, StoredSurface& stored) {
    if (!stored.geometry || !scene.geometry) return;
    const auto geometry = std::make_shared<Geometry>(*stored.geometry);
    const auto& meshes = scene.geometry->meshes;
    for (std::size_t mesh = 0; mesh < geometry->meshes.size(); ++mesh) {
        for (std::size_t i = 0; i < geometry->meshes[mesh].size(); ++i) {
            Surface& then = geometry->meshes[mesh][i];
            const Surface* now = mesh < meshes.size() && i < meshes[mesh].size() ? &meshes[mesh][i] : nullptr;
            if (now == nullptr || !has_same_faces(then, *now)) mend_strip(then.triangles);
            if (now == nullptr || now->positions != then.positions || now->morphs.size() != then.morphs.size())
                continue;
            if (then.triangles.empty()) then.segments = now->segments;
            then.sides = now->sides;
            then.morph_names = now->morph_names;
        }
    }
    for (const auto& [entity, digest] : scene.geometry->unread) {
        const auto id = std::ranges::find(stored.ids, scene.entities[entity].id);
        if (id != stored.ids.end())
            geometry->unread.push_back({static_cast<EntityId>(id - stored.ids.begin()), digest});
    }
    stored.geometry = geometry;
}

std::optional<Sequence> without_draco(const Asset& asset, const Sequence& clip) {
    if (!clip.geometry || !asset.gltf) return {};
    const auto geometry = std::make_shared<Geometry>(*clip.geometry);
    bool any = false;
    for (std::size_t mesh = 0; mesh < geometry->meshes.size(); ++mesh) {
        std::vector<Surface>& surfaces = geometry->meshes[mesh];
        auto surface = surfaces.begin();
        for (const Node& primitive :
             surfaces.empty() ? std::vector<Node>{} : asset.gltf->list("meshes")[mesh].items("primitives")) {
            if (!primitive.at("attributes").find("POSITION")) continue;
            const bool packed = draco_packing(*asset.gltf, primitive).has_value();
            surface = packed ? surfaces.erase(surface) : surface + 1;
            any = any || packed;
        }
    }
    if (!any) return {};
    Sequence plain = clip;
    plain.geometry = geometry;
    return plain;
}

}  // namespace animstep::cli
