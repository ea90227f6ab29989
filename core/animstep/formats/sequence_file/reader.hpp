// Reads animstep's own YAML and JSON.
#pragma once

#include <animstep/formats/asset.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/document.hpp>
#include <functional>
#include <unordered_map>

namespace animstep {

/// The newest version of the sequence and suite formats.
inline constexpr int format_version = 1;

/// Fails for a file from a later release.
void check_format_version(const Node& root);

/// Whether YAML or JSON mentions what a sequence would, and isn't a golden.
[[nodiscard]] bool is_like_sequence_file(std::string_view bytes);

void read_sequence_file(std::string&& bytes, const Reading& reading);

/// Lays a sequence file's settings, entities, tracks and rules over those that `sequence` already has.
void overlay_sequence(const Node& root, Sequence& sequence, Diagnostics& warnings);

/// Finds entities by id.
class EntityIndex {
public:
    explicit EntityIndex(const std::vector<Entity>& entities);

    /// `no_entity` for null. `phrase` starts the error: "track targets".
    [[nodiscard]] EntityId find(const Node& node, std::string_view phrase) const;

    [[nodiscard]] const Entity& operator[](EntityId entity) const { return entities_[entity]; }

private:
    std::span<const Entity> entities_;
    std::vector<std::string_view> ids_;
    std::unordered_map<std::string_view, EntityId> by_id_;
};

[[nodiscard]] Track read_track(const Node& node, Rate rate, const EntityIndex& entities, Diagnostics& warnings);
[[nodiscard]] Rule read_rule(const Node& node, Rate rate, const EntityIndex& entities);

/// Two or three numbers; the third is 0.
[[nodiscard]] Vec3 read_position(const Node& node);

/// A quaternion as written, or degrees about Z.
[[nodiscard]] std::vector<float> read_rotation_lanes(const Node& node);

/// One number for all axes, or two, or three; the third is 1.
[[nodiscard]] Vec3 read_scale(const Node& node);

/// "#rrggbb", or three or four numbers from 0 to 1.
[[nodiscard]] Color read_color(const Node& node);

}  // namespace animstep
