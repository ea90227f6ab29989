// How a frame is drawn between the last two steps.
#pragma once

#include <animstep/base/color.hpp>
#include <animstep/base/transform.hpp>
#include <animstep/sequence/pose.hpp>
#include <optional>

namespace animstep {

/// A value that steps set and frames draw. It remembers what it was at the start of the step that last changed it.
template <class T>
class Smoothed {
public:
    explicit Smoothed(const T& value = {}) : value_(value), before_(value) {}

    void set(const T& value, std::int64_t step) {
        if (step != step_) before_ = value_;
        value_ = value;
        step_ = step;
    }

    [[nodiscard]] const T& value() const { return value_; }
    [[nodiscard]] const T& before() const { return before_; }
    [[nodiscard]] std::int64_t step() const { return step_; }

private:
    T value_;
    T before_;
    std::int64_t step_ = -1;
};

/// The step in which each entity last appeared, changed parent, was teleported or crossed a seam.
class Jumps {
public:
    void mark(EntityId entity, std::int64_t step);

    /// Whether the entity or one of its ancestors in `pose` jumped in that step.
    [[nodiscard]] bool jumped(const Pose& pose, EntityId entity, std::int64_t step) const;

private:
    std::vector<std::int64_t> steps_;
};

/// How one frame is drawn between the last two steps.
class StepBlend {
public:
    /// `amount` is 0 at the last step but one and 1 at the last. Without a view's width, points blend however far they
    /// go.
    StepBlend(double amount, std::int64_t last_step, std::optional<float> view_width = {});

    /// For frames outside play, and for what must not blend.
    [[nodiscard]] static StepBlend as_is(std::int64_t last_step = 0) { return {1, last_step}; }

    [[nodiscard]] double amount() const { return amount_; }
    [[nodiscard]] std::int64_t last_step() const { return last_step_; }
    [[nodiscard]] bool is_between() const { return amount_ < 1; }

    [[nodiscard]] float between(float from, float to) const;
    [[nodiscard]] double between(double from, double to) const;
    [[nodiscard]] Color between(const Color& from, const Color& to) const;

    /// A point that moves too far is drawn where it ends.
    [[nodiscard]] Vec2 between(const Vec2& from, const Vec2& to) const;
    [[nodiscard]] Vec3 between(const Vec3& from, const Vec3& to) const;

    /// More than a quarter of the view's width.
    [[nodiscard]] bool moves_too_far(const Vec3& from, const Vec3& to) const;

    /// In degrees, the short way round. More than 90 is drawn where it ends.
    [[nodiscard]] float turn(float from, float to) const;
    [[nodiscard]] Quat turn(const Quat& from, const Quat& to) const;

    /// These blend only a value that the last step changed.
    template <class T>
    [[nodiscard]] T of(const Smoothed<T>& value) const {
        return for_step(value.step()).between(value.before(), value.value());
    }
    template <class T>
    [[nodiscard]] T turn_of(const Smoothed<T>& value) const {
        return for_step(value.step()).turn(value.before(), value.value());
    }

    /// As-is for any step but the last.
    [[nodiscard]] StepBlend for_step(std::int64_t step) const { return step == last_step_ ? *this : as_is(last_step_); }

    /// As-is if the entity or an ancestor jumped in the last step.
    [[nodiscard]] StepBlend for_entity(EntityId entity, const Pose& pose, const Jumps& jumps) const {
        return jumps.jumped(pose, entity, last_step_) ? as_is(last_step_) : *this;
    }

private:
    double amount_;
    std::int64_t last_step_;
    std::optional<float> view_width_;
};

}  // namespace animstep
