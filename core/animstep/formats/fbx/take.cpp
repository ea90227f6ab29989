#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/parallel.hpp>
#include <animstep/formats/fbx/take.hpp>
#include <animstep/render/sheet.hpp>

namespace animstep::fbx {
namespace {

/// A curve node's channels are "d|X", "d|Y" and "d|Z", or else one that is named after the property.
std::size_t lane_of(std::string_view channel) {
    if (channel.starts_with("d|")) channel.remove_prefix(2);
    return channel == "Y" ? 1 : channel == "Z" ? 2 : 0;
}

class TakeReader {
public:
    TakeReader(const File& file, const Objects& objects, std::span<const KeyCurve> curves, const TimeBase& time_of)
        : file_(&file), objects_(&objects), curves_(curves), time_of_(&time_of) {}

    [[nodiscard]] Take read(const Object& stack) const {
        Take take{.name = stack.name, .stack = &stack};
        const std::vector<const Object*> layers = stack.sources_of("AnimationLayer");
        const auto is_solo = [](const Object* layer) { return layer->properties.integer("Solo", 0) != 0; };
        const bool any_solo = std::ranges::any_of(layers, is_solo);
        for (const Object* layer : layers) {
            const bool base = layer == layers[0];
            if (layer->properties.integer("Mute", 0) != 0 || (any_solo && !base && !is_solo(layer))) continue;
            add_layer(*layer, base, take);
        }
        const auto [start, stop] = span_of(stack, take);
        take.start = start;
        take.duration = stop - start;
        if (take.duration.seconds() > limits::days * 86'400)
            fail("a take is longer than the limit of {} days", limits::days);
        return take;
    }

private:
    [[nodiscard]] CurveNode read_node(const Object& object, std::size_t layer) const {
        file_->keys().spend(1 + object.sources.size() + object.properties.own().size() + object.destinations.size());
        CurveNode node{.layer = layer};
        for (const Record* property : object.properties.own()) {
            const std::string_view channel = property->text(0);
            if (!channel.starts_with("d|") || property->field_count < 5 || property->fields[4].type == 'S') continue;
            node.fixed[lane_of(channel)] = object.properties.real(channel, 0);
            node.lanes = std::max(node.lanes, lane_of(channel) + 1);
        }
        for (const Link& link : object.sources) {
            const KeyCurve& curve = curves_[objects_->index(*link.object)];
            if (curve.times.empty()) continue;
            node.curves[lane_of(link.property)] = &curve;
            node.lanes = std::max(node.lanes, lane_of(link.property) + 1);
        }
        return node;
    }

    void add_layer(const Object& object, bool base, Take& take) const {
        const Properties& properties = object.properties;
        Layer layer{&object,
                    base ? Layer::Mode::replace : static_cast<Layer::Mode>(properties.choice("BlendMode", 2, 0)),
                    properties.integer("RotationAccumulationMode", 0) == 0,
                    properties.integer("ScaleAccumulationMode", 0) == 0, properties.real("Weight", 100)};
        file_->keys().spend(object.sources.size());
        for (const Object* source : object.sources_of("AnimationCurveNode")) {
            const CurveNode node = read_node(*source, take.layers.size());
            for (const Link& link : source->destinations) {
                if (link.property.empty()) continue;
                if (link.object->type == "AnimationLayer") {
                    if (link.object == &object && link.property == "Weight") layer.percent_curve = node.curves[0];
                    continue;
                }
                std::vector<CurveNode>& nodes = take.driven[{link.object, link.property}];
                if (nodes.empty() || nodes.back().layer != node.layer) nodes.push_back(node);
            }
        }
        take.layers.push_back(layer);
    }

    /// Exporters state it in up to three places, and some in none.
    [[nodiscard]] std::pair<Time, Time> span_of(const Object& stack, const Take& take) const {
        std::vector<std::pair<std::int64_t, std::int64_t>> stated;
        for (const std::string kind : {"Local", "Reference"})
            stated.emplace_back(stack.properties.integer(kind + "Start", 0),
                                stack.properties.integer(kind + "Stop", 0));
        if (const Record* takes = file_->root().child("Takes"); takes != nullptr && stated[0].second == 0) {
            file_->numbers().spend(takes->extent);
            for (const Record* each : takes->children()) {
                const Record* span = each->child("LocalTime");
                if (span != nullptr && plain_text(*file_, each->text(0)) == stack.name)
                    stated.emplace_back(file_->integer(*span, 0), file_->integer(*span, 1));
            }
        }
        for (const auto& [start, stop] : stated) {
            if (stop > start || (stop == start && start != 0)) return {(*time_of_)(start), (*time_of_)(stop)};
        }
        return span_of_keys(take);
    }

    static std::pair<Time, Time> span_of_keys(const Take& take) {
        std::optional<std::pair<Time, Time>> span;
        for (const auto& [property, nodes] : take.driven) {
            for (const CurveNode& node : nodes) {
                for (const KeyCurve* curve : node.curves) {
                    if (curve == nullptr) continue;
                    const auto [first, last] = span.value_or(std::pair(curve->times.front(), curve->times.back()));
                    span = {std::min(first, curve->times.front()), std::max(last, curve->times.back())};
                }
            }
        }
        return span.value_or(std::pair<Time, Time>());
    }

    const File* file_;
    const Objects* objects_;
    std::span<const KeyCurve> curves_;
    const TimeBase* time_of_;
};

}  // namespace

void for_each_index(const File& file, std::size_t count, const std::function<void(std::size_t)>& work) {
    if (file.size() > std::size_t{256} << 10) return parallel_for(count, work);
    for (std::size_t index = 0; index < count; ++index) work(index);
}

std::vector<KeyCurve> read_curves(const File& file, const Objects& objects, const TimeBase& time_of) {
    const std::vector<const Object*> sources = objects.of("AnimationCurve");
    std::vector<KeyCurve> curves(objects.all().size());
    constexpr std::size_t block = 24;
    for_each_index(file, (sources.size() + block - 1) / block, [&](std::size_t index) {
        LastTimes last;
        for (std::size_t i = index * block; i < std::min(sources.size(), (index + 1) * block); ++i)
            curves[objects.index(*sources[i])] = read_curve(file, *sources[i]->record, time_of, last);
    });
    return curves;
}

std::vector<Take> read_takes(const File& file, const Objects& objects, std::span<const KeyCurve> curves,
                             const TimeBase& time_of) {
    const TakeReader reader(file, objects, curves, time_of);
    std::vector<Take> takes;
    for (const Object* stack : objects.of("AnimationStack")) takes.push_back(reader.read(*stack));
    return takes;
}

}  // namespace animstep::fbx
