#include <algorithm>
#include <animstep/measure/lending.hpp>
#include <animstep/sequence/geometry.hpp>
#include <animstep/sequence/player.hpp>
#include <set>

namespace animstep {
namespace {

std::vector<std::string> entity_names(const Sequence& clip) {
    std::vector<std::string> names(clip.entities.size());
    std::ranges::transform(clip.entities, names.begin(), &Entity::name);
    return names;
}

using Partners = std::vector<std::optional<std::size_t>>;

/// How many of the clip's units are in one of the character's, where the bones' lengths say that those differ.
double unit_ratio(const Sequence& character, const Sequence& clip, const Partners& partners) {
    std::vector<double> ratios;
    for (std::size_t joint = 0; joint < partners.size(); ++joint) {
        const double length = distance_between(character.entities[joint].rest.position, {});
        if (partners[joint] && length > 1e-6)
            ratios.push_back(distance_between(clip.entities[*partners[joint]].rest.position, {}) / length);
    }
    std::ranges::sort(ratios);
    const double middle = ratios.empty() ? 1 : ratios[ratios.size() / 2];
    return middle > 2 || (middle > 0 && middle < 0.5) ? middle : 1;
}

}  // namespace

std::shared_ptr<const Geometry> lend_meshes(const Sequence& character, const Sequence& clip, const NameMap& map) {
    if (!character.geometry || clip.entities.empty()) return nullptr;
    const std::array names{entity_names(character), entity_names(clip)};
    if (names[0] == names[1]) return character.geometry;
    const Partners partners = pair_names(names[0], names[1], map);

    std::set<EntityId> needed;
    for (const MeshInstance& instance : character.geometry->instances) {
        if (instance.skin)
            needed.insert(character.geometry->skins[*instance.skin].joints.begin(),
                          character.geometry->skins[*instance.skin].joints.end());
    }
    const auto found = std::ranges::count_if(needed, [&](EntityId joint) { return partners[joint].has_value(); });
    const auto first = std::ranges::find_if(partners, [](const auto& partner) { return partner.has_value(); });
    if (first == partners.end() || 2 * found < std::ssize(needed)) return nullptr;

    const Sequence still = without_tracks(character);
    const std::vector<Affine> rest = world_transforms(still, Poser(still).at({}));
    const double ratio = unit_ratio(character, clip, partners);
    // The clip's entity that stands for one of the character's, and the way from that one's space to its own.
    const auto carry = [&](EntityId& entity, Affine& within) {
        EntityId holder = entity;
        while (holder != no_entity && !partners[holder]) holder = character.entities[holder].parent;
        if (holder == no_entity) holder = static_cast<EntityId>(first - partners.begin());
        const auto matrix = [](const Affine& affine) { return glm::dmat4(glm::dmat4x3(affine)); };
        const bool is_flat = glm::determinant(matrix(rest[holder])) == 0;
        const glm::dmat4 down =
            holder == entity || is_flat ? glm::dmat4(1) : glm::inverse(matrix(rest[holder])) * matrix(rest[entity]);
        within = Affine(glm::dmat4x3(down * matrix(within)) * ratio);
        entity = static_cast<EntityId>(partners[holder].value_or(0));
    };
    auto geometry = std::make_shared<Geometry>(*character.geometry);
    geometry->unread.clear();
    for (Skin& skin : geometry->skins) {
        for (std::size_t i = 0; i < skin.joints.size(); ++i) carry(skin.joints[i], skin.inverse_binds[i]);
    }
    for (MeshInstance& instance : geometry->instances) {
        const bool has_own = partners[instance.entity].has_value();
        const std::size_t weights = character.entities[instance.entity].weights.size();
        carry(instance.entity, instance.placement);
        if (has_own && clip.entities[instance.entity].weights.size() == weights) continue;
        for (Surface& surface : geometry->meshes[instance.mesh]) {
            surface.morphs.clear();
            surface.stages.clear();
            surface.morph_names.reset();
        }
    }
    return geometry;
}

}  // namespace animstep
