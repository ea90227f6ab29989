// A property's value through a take, with its layers put together.
#pragma once

#include <animstep/formats/fbx/take.hpp>
#include <animstep/formats/keyed/euler.hpp>
#include <animstep/render/sheet.hpp>

namespace animstep::fbx {

/// Times are on the file's timeline. It remembers its place in each curve, so each thread needs its own.
class Animated {
public:
    /// `otherwise` is for a file that gives no value at all. The take outlives it.
    Animated(const Take& take, const Object& object, std::string_view property, const glm::dvec3& otherwise);

    /// The same for a property of one lane, whose further fields are limits or labels.
    Animated(const Take& take, const Object& object, std::string_view property, double otherwise);

    [[nodiscard]] glm::dvec3 at(Time time) const;
    [[nodiscard]] glm::dvec3 scale_at(Time time) const;
    [[nodiscard]] glm::dquat turn_at(Time time, const RotationOrder& order) const;

    /// Those that move it, layers' weights included.
    [[nodiscard]] const std::vector<const KeyCurve*>& curves() const { return curves_; }

    [[nodiscard]] bool is_always(const glm::dvec3& value) const { return curves_.empty() && at({}) == value; }

private:
    struct Part {
        const Layer* layer = nullptr;
        const CurveNode* node = nullptr;
        mutable std::array<CurveReader, 3> lanes;
        mutable CurveReader percent;

        [[nodiscard]] glm::dvec3 value(Time time, const glm::dvec3& unchanged) const;
        [[nodiscard]] double weight(Time time) const;
        [[nodiscard]] glm::dvec3 over(const glm::dvec3& below, Time time) const;
    };

    void gather(const Take& take, const PropertyId& property);

    glm::dvec3 rest_{0};
    std::vector<Part> parts_;
    std::vector<const KeyCurve*> curves_;
};

}  // namespace animstep::fbx
