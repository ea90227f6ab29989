// What an animation channel drives, for the reader and the writer alike.
#pragma once

#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/file.hpp>
#include <animstep/sequence/track.hpp>

namespace animstep {

inline constexpr std::array<Named<CurveKind>, 3> gltf_interpolations{
    {{"LINEAR", CurveKind::linear}, {"STEP", CurveKind::step}, {"CUBICSPLINE", CurveKind::cubic}}};

inline constexpr std::array<Named<TrackKind>, 5> gltf_paths{
    {{"translation", TrackKind::position},
     {"rotation", TrackKind::rotation},
     {"scale", TrackKind::scale},
     {"weights", TrackKind::weights},
     {"extensions/KHR_node_visibility/visible", TrackKind::visible}}};

struct GltfTarget {
    TrackKind kind = TrackKind::position;
    std::optional<std::size_t> node;  ///< none for a value
    std::string name;                 ///< of a value: its pointer, with names for indices where they tell things apart

    friend auto operator<=>(const GltfTarget&, const GltfTarget&) = default;
};

/// A value's kind is `number` here, whatever its lanes. Nothing for a channel that is neither a node's nor a value,
/// which a bake passes through as it is.
[[nodiscard]] std::optional<GltfTarget> read_target(GltfFile& file, const Node& animation, const Node& channel);

/// A JSON pointer with names for its indices, so that an exporter may reorder its nodes, materials and lights.
[[nodiscard]] std::string pointer_with_names(const Node& root, std::string_view pointer);

/// Its pointer, with names as a value has them, or else its path.
[[nodiscard]] std::string unread_target_name(GltfFile& file, const Node& channel);

[[nodiscard]] Node sampler_of(std::span<const Node> samplers, const Node& channel);

/// What animstep wrote under `extras`, for what glTF has no place for.
[[nodiscard]] std::optional<Node> our_extras(const Node& object, std::string_view key = "animstep");

}  // namespace animstep
