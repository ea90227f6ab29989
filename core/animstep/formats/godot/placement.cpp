#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/formats/godot/placement.hpp>

namespace animstep::godot {
namespace {

bool is_usable(const Variant& value) { return value.is_number() && std::abs(value.number) <= limits::magnitude; }

bool is_call_of_numbers(const Variant& value) {
    return value.type == Variant::Type::call && std::ranges::all_of(value.items, is_usable);
}

double unit_size(const Setter& setter) { return setter.unit == Setter::Unit::radians ? 180 / portable::pi : 1; }

}  // namespace

std::optional<Numbers> numbers_of(const Variant& value) {
    using Type = Numbers::Type;
    if (value.type == Variant::Type::boolean) return Numbers{{value.number, 0, 0, 0}, 1, Type::boolean};
    if (is_usable(value))
        return Numbers{{value.number, 0, 0, 0}, 1, value.type == Variant::Type::integer ? Type::whole : Type::real};
    constexpr std::array<Named<std::pair<std::size_t, Type>>, 7> known{{{"Vector2", {2, Type::real}},
                                                                        {"Vector3", {3, Type::real}},
                                                                        {"Vector2i", {2, Type::whole}},
                                                                        {"Vector3i", {3, Type::whole}},
                                                                        {"Color", {4, Type::color}},
                                                                        {"Quat", {4, Type::quaternion}},
                                                                        {"Quaternion", {4, Type::quaternion}}}};
    for (const auto& [name, form] : known) {
        if (value.text != name || value.items.size() != form.first || !is_call_of_numbers(value)) continue;
        Numbers numbers{.count = form.first, .type = form.second};
        for (int lane = 0; lane < std::ssize(value.items); ++lane) numbers.lanes[lane] = value.items[lane].number;
        if (numbers.type == Type::quaternion) numbers.lanes = unit_lanes(numbers.lanes);
        return numbers;
    }
    return {};
}

std::optional<Transform> transform_of(const Variant& value) {
    if (!is_call_of_numbers(value)) return {};
    const std::size_t count = value.items.size();
    const auto at = [&](std::size_t i) { return i < count ? static_cast<float>(value.items[i].number) : 0; };
    if (value.text == "Transform2D" && count == 6) {
        // A mirror goes into Y.
        const double sign = double{at(0)} * at(3) < double{at(1)} * at(2) ? -1 : 1;
        return Transform{{at(4), at(5), 0},
                         Quat(about_axis(2, portable::atan2(at(1), at(0)) * (180 / portable::pi))),
                         {distance_between({at(0), at(1), 0}, {}), sign * distance_between({at(2), at(3), 0}, {}), 1}};
    }
    if (value.text == "Basis" ? count != 9 : (value.text != "Transform" && value.text != "Transform3D") || count != 12)
        return {};
    Affine matrix({at(0), at(3), at(6)}, {at(1), at(4), at(7)}, {at(2), at(5), at(8)}, {at(9), at(10), at(11)});
    // A mirror goes into all three axes.
    if (decompose(matrix).scale.x >= 0) return decompose(matrix);
    for (int axis = 0; axis < 3; ++axis) matrix[axis] = -matrix[axis];
    Transform mirrored = decompose(matrix);
    mirrored.scale = -mirrored.scale;
    return mirrored;
}

bool is_sheared(const Variant& value) {
    if (!transform_of(value)) return false;
    const auto at = [&](std::size_t i) { return value.items[i].number; };
    const glm::dmat3 axes = value.items.size() == 6
                                ? glm::dmat3(at(0), at(1), 0, at(2), at(3), 0, 0, 0, 1)
                                : glm::dmat3(at(0), at(3), at(6), at(1), at(4), at(7), at(2), at(5), at(8));
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
        const glm::dvec3& next = axes[(axis + 1) % 3];
        return std::abs(glm::dot(axes[axis], next)) > 1e-3 * glm::length(axes[axis]) * glm::length(next);
    });
}

std::optional<Setter> setter_of(std::string_view property, const Numbers& value) {
    using Unit = Setter::Unit;
    constexpr std::array<Named<Setter>, 9> known{{{"position", {TrackKind::position}},
                                                  {"translation", {TrackKind::position}},
                                                  {"rect_position", {TrackKind::position}},
                                                  {"scale", {TrackKind::scale}},
                                                  {"rect_scale", {TrackKind::scale}},
                                                  {"rotation", {TrackKind::rotation, Unit::radians}},
                                                  {"rotation_degrees", {TrackKind::rotation, Unit::degrees}},
                                                  {"rect_rotation", {TrackKind::rotation, Unit::degrees}},
                                                  {"quaternion", {TrackKind::rotation, Unit::quaternion}}}};
    const std::string_view name = property.substr(0, property.find(':'));
    const std::string_view lane = property.substr(name.size());
    const auto* const row = std::ranges::find(known, name, &Named<Setter>::name);
    if (row == known.end() || value.type == Numbers::Type::boolean || value.type == Numbers::Type::color) return {};
    Setter setter = row->value;
    setter.count = static_cast<int>(value.count);
    if ((setter.unit == Unit::quaternion) != (value.type == Numbers::Type::quaternion)) return {};
    if (!lane.empty()) {
        if (value.count != 1 || (lane != ":x" && lane != ":y" && lane != ":z")) return {};
        setter.first = lane[1] - 'x';
    } else if (value.count == (setter.part == TrackKind::rotation ? 2 : 1)) {
        return {};
    } else if (value.count == 1) {
        setter.first = 2;
    }
    return setter;
}

void Placement::set(const Setter& setter, const Lanes& value) {
    if (setter.unit == Setter::Unit::quaternion) {
        quaternion = to_quat(value);
        return;
    }
    if (setter.part == TrackKind::rotation && quaternion) {
        degrees = to_euler(*quaternion, order);
        quaternion.reset();
    }
    glm::dvec3& part = setter.part == TrackKind::position ? position
                       : setter.part == TrackKind::scale  ? scale
                                                          : degrees;
    for (int lane = 0; lane < setter.count; ++lane) part[setter.first + lane] = value[lane] * unit_size(setter);
}

void Placement::set(const Transform& transform) {
    position = transform.position;
    quaternion = glm::dquat(transform.rotation);
    scale = transform.scale;
}

Lanes Placement::get(const Setter& setter) const {
    if (setter.unit == Setter::Unit::quaternion) return unit_lanes(to_lanes(rotation()));
    const glm::dvec3 part = setter.part == TrackKind::position ? position
                            : setter.part == TrackKind::scale  ? scale
                            : quaternion                       ? to_euler(*quaternion, order)
                                                               : degrees;
    Lanes value(0);
    for (int lane = 0; lane < setter.count; ++lane) value[lane] = part[setter.first + lane] / unit_size(setter);
    return value;
}

}  // namespace animstep::godot
