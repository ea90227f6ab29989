#include <algorithm>
#include <animstep/base/power.hpp>
#include <animstep/formats/fbx/animated.hpp>

namespace animstep::fbx {
namespace {

/// A property may take its value from another object's.
PropertyId origin_of(PropertyId property) {
    for (int hop = 0; hop < 8; ++hop) {
        const std::vector<Link>& links = property.first->sources;
        const auto link = std::ranges::find_if(
            links, [&](const Link& each) { return !each.source_property.empty() && each.property == property.second; });
        if (link == links.end()) break;
        property = {link->object, link->source_property};
    }
    return property;
}

/// |base| to a power from 0 to 1, with the sign of `base`, and with the same bits everywhere.
double signed_power(double base, double power) {
    if (power == 0) return 1;
    if (power == 1 || base == 0 || !std::isfinite(base)) return base;
    return std::copysign(portable::power(std::abs(base), power), base);
}

}  // namespace

Animated::Animated(const Take& take, const Object& object, std::string_view property, const glm::dvec3& otherwise) {
    const PropertyId origin = origin_of({&object, property});
    rest_ = origin.first->properties.lanes(origin.second, otherwise);
    gather(take, origin);
}

Animated::Animated(const Take& take, const Object& object, std::string_view property, double otherwise) {
    const PropertyId origin = origin_of({&object, property});
    rest_.x = origin.first->properties.real(origin.second, otherwise);
    gather(take, origin);
}

void Animated::gather(const Take& take, const PropertyId& property) {
    const auto found = take.driven.find(property);
    if (found == take.driven.end()) return;
    for (const CurveNode& node : found->second) {
        const Layer& layer = take.layers[node.layer];
        if (layer.mode == Layer::Mode::replace) {
            parts_.clear();
            curves_.clear();
        }
        parts_.push_back({&layer,
                          &node,
                          {CurveReader(node.curves[0]), CurveReader(node.curves[1]), CurveReader(node.curves[2])},
                          CurveReader(layer.percent_curve)});
        const KeyCurve* weight = layer.mode == Layer::Mode::replace ? nullptr : layer.percent_curve;
        for (const KeyCurve* curve : {node.curves[0], node.curves[1], node.curves[2], weight}) {
            if (curve != nullptr && curve->moves) curves_.push_back(curve);
        }
    }
}

/// A lane of which the layer says nothing has the value that leaves it as it was: `unchanged`.
inline glm::dvec3 Animated::Part::value(Time time, const glm::dvec3& unchanged) const {
    const auto lane = [&](std::size_t index, double otherwise) {
        return lanes[index] ? lanes[index].at(time) : node->fixed[index].value_or(otherwise);
    };
    return {lane(0, unchanged.x), lane(1, unchanged.y), lane(2, unchanged.z)};
}

double Animated::Part::weight(Time time) const {
    return std::clamp((percent ? percent.at(time) : layer->percent) / 100, 0.0, 1.0);
}

glm::dvec3 Animated::Part::over(const glm::dvec3& below, Time time) const {
    if (layer->mode == Layer::Mode::replace) return value(time, below);
    return below +
           weight(time) * (layer->mode == Layer::Mode::add ? value(time, {0, 0, 0}) : value(time, below) - below);
}

glm::dvec3 Animated::at(Time time) const {
    glm::dvec3 result = rest_;
    for (const Part& part : parts_) result = part.over(result, time);
    return result;
}

glm::dvec3 Animated::scale_at(Time time) const {
    glm::dvec3 result = rest_;
    for (const Part& part : parts_) {
        if (part.layer->mode == Layer::Mode::replace || !part.layer->multiplies_scales) {
            result = part.over(result, time);
            continue;
        }
        const bool adds = part.layer->mode == Layer::Mode::add;
        const glm::dvec3 value = part.value(time, adds ? glm::dvec3(1) : result);
        const double weight = part.weight(time);
        for (int lane = 0; lane < 3; ++lane)
            result[lane] = signed_power(result[lane], adds ? 1 : 1 - weight) * signed_power(value[lane], weight);
    }
    return result;
}

glm::dquat Animated::turn_at(Time time, const RotationOrder& order) const {
    if (parts_.size() == 1 && parts_[0].layer->mode == Layer::Mode::replace)
        return from_euler(parts_[0].value(time, rest_), order);
    glm::dvec3 degrees = rest_;
    for (const Part& part : parts_) {
        if (part.layer->mode == Layer::Mode::replace || !part.layer->composes_turns) {
            degrees = part.over(degrees, time);
            continue;
        }
        const bool adds = part.layer->mode == Layer::Mode::add;
        const glm::dquat below = from_euler(degrees, order);
        const glm::dquat own = from_euler(part.value(time, adds ? glm::dvec3(0) : degrees), order);
        const glm::dquat turn = below * part_of(adds ? own : glm::conjugate(below) * own, part.weight(time));
        if (&part == &parts_.back()) return turn;
        degrees = to_euler(turn, order);
    }
    return from_euler(degrees, order);
}

}  // namespace animstep::fbx
