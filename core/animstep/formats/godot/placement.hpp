// The properties through which Godot places a node, and how they add up to a position, a rotation and a scale.
#pragma once

#include <animstep/formats/godot/variant.hpp>
#include <animstep/formats/keyed/euler.hpp>
#include <animstep/formats/keyed/turns.hpp>

namespace animstep::godot {

/// Godot's physics takes a pixel for a centimetre.
inline constexpr double metres_per_pixel = 0.01;

/// A value that can be blended.
struct Numbers {
    enum class Type : std::uint8_t { real, whole, boolean, color, quaternion };

    Lanes lanes{0};
    std::size_t count = 1;
    Type type = Type::real;
};

/// Nothing for any other value, or one that isn't finite.
[[nodiscard]] std::optional<Numbers> numbers_of(const Variant& value);

/// From a Transform2D, a Transform3D or a Basis. Shear is lost.
[[nodiscard]] std::optional<Transform> transform_of(const Variant& value);

/// Whether it is one of those, with axes that aren't at right angles.
[[nodiscard]] bool is_sheared(const Variant& value);

/// What a property such as `position:x` sets.
struct Setter {
    enum class Unit : std::uint8_t { plain, radians, degrees, quaternion };

    TrackKind part = TrackKind::position;
    Unit unit = Unit::plain;
    int first = 0;  ///< lane; an angle in the plane is lane 2
    int count = 3;
};

/// Nothing if the property places no node, or doesn't hold such a value.
[[nodiscard]] std::optional<Setter> setter_of(std::string_view property, const Numbers& value);

/// A node's local transform. Like Godot, it keeps Euler angles once it has them, so that one can be set alone.
struct Placement {
    glm::dvec3 position{0};
    glm::dvec3 scale{1};
    glm::dvec3 degrees{0};
    std::optional<glm::dquat> quaternion;  ///< in place of the angles
    RotationOrder order{2, 0, 1};          ///< Godot's "YXZ", which turns about Z first

    void set(const Setter& setter, const Lanes& value);
    void set(const Transform& transform);
    [[nodiscard]] Lanes get(const Setter& setter) const;
    [[nodiscard]] glm::dquat rotation() const { return quaternion ? *quaternion : from_euler(degrees, order); }
    [[nodiscard]] Transform transform() const { return {position, normalised(Quat(rotation())), scale}; }
};

}  // namespace animstep::godot
