// What the linter works out about a skeleton before it looks at any motion: its size, its pairs, its feet.
#pragma once

#include <animstep/lint/motion/names.hpp>
#include <animstep/lint/settings.hpp>
#include <animstep/lint/thresholds.hpp>
#include <animstep/sequence/geometry.hpp>

namespace animstep {

struct Joint {
    Words name;
    std::vector<EntityId> children;
    std::size_t depth = 0;
    std::size_t first = 0;  ///< its place in depth-first order
    std::size_t count = 1;  ///< of itself and all below it
    EntityId twin = no_entity;
    bool is_bone = false;  ///< of a skeleton, and not a prop, a mesh or a group
    bool carries = false;  ///< vertices move with it
    bool matters = true;   ///< false for a control that moves nothing
    double reach = 0;      ///< to the furthest thing that it moves, in world units
    double lever = 0;      ///< that as a share of the rig's size, and less for a small part
    double scale = 1;      ///< world units in one unit of its position
    Affine rest{1};        ///< in the world
};

/// A point that follows joints as a vertex does.
struct Probe {
    struct Pull {
        EntityId joint = no_entity;
        Vec3 local{0};
        float weight = 1;
    };
    std::vector<Pull> pulls;
    EntityId owner = no_entity;  ///< the joint that pulls hardest
    Vec3 rest{0};
};

struct Foot {
    EntityId joint = no_entity;
    std::vector<Probe> probes;  ///< the outermost vertices of its mesh, or else its joints
    bool on_mesh = false;
    bool is_loose = false;  ///< it hangs from the root, as an IK foot does, and not from a leg
};

struct LintRig {
    std::vector<Joint> joints;    ///< one for each entity
    std::vector<EntityId> order;  ///< depth first
    double size = 1;              ///< its height if it stands, and otherwise its longest side
    bool has_mesh = false;
    bool has_skin = false;
    std::vector<Foot> feet;
    EntityId hips = no_entity;         ///< what carries the body along
    std::vector<std::string> unknown;  ///< a sentence for each foot or root that the user named and that isn't there

    /// False for the props and effects around a skinned character, which come and go as they please.
    [[nodiscard]] bool is_of_body(EntityId entity) const {
        return entity != no_entity && (!has_skin || joints[entity].is_bone);
    }

    /// Whether `entity` is `top` or hangs from it.
    [[nodiscard]] bool is_under(EntityId entity, EntityId top) const {
        return joints[entity].first - joints[top].first < joints[top].count;
    }
};

[[nodiscard]] LintRig make_rig(const Sequence& clip, const LintSettings& settings);

/// Whether `make_rig` gives the same for both, as it does for most clips of one file.
[[nodiscard]] bool shares_rig(const Sequence& a, const Sequence& b);

[[nodiscard]] inline int up_axis(const Sequence& clip) { return clip.up == Up::z ? 2 : 1; }

// The steps of make_rig that have files of their own.

/// For each joint, the vertices that it pulls hardest and that lie furthest out in some direction.
[[nodiscard]] std::vector<Probe> outermost_vertices(const Sequence& clip, LintRig& rig);
void find_twins(const Sequence& clip, LintRig& rig);
void find_feet(const Sequence& clip, const LintSettings& settings, std::span<const Probe> vertices, LintRig& rig);

}  // namespace animstep
