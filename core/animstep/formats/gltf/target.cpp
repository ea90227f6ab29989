#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/target.hpp>

namespace animstep {

namespace {

std::optional<TrackKind> kind_of_path(std::string_view path) {
    const auto* const row = std::ranges::find(gltf_paths, path, &Named<TrackKind>::name);
    return row != gltf_paths.end() ? std::optional(row->value) : std::nullopt;
}

std::string_view name_in(const Node& object) { return object.peek_text("name"); }

/// One number, or a vector, for each key.
bool is_plain_value(GltfFile& file, const Node& sampler) {
    const Node output = file.item(sampler.at("output"), "accessors");
    const std::size_t keys = size_field(file.item(sampler.at("input"), "accessors"), "count");
    const bool cubic = sampler.peek_text("interpolation") == "CUBICSPLINE";
    return !output.at("type").text().starts_with("MAT") && size_field(output, "count") <= keys * (cubic ? 3 : 1);
}

}  // namespace

std::string pointer_with_names(const Node& root, std::string_view pointer) {
    std::string named;
    std::optional<Node> at = root;
    for (std::string_view part : split(pointer.substr(pointer.starts_with('/') ? 1 : 0), '/')) {
        if (at && at->is_list()) {
            const std::vector<Node> items = at->items();
            const std::int64_t index = try_integer(part).value_or(-1);
            at = index >= 0 && index < std::ssize(items) ? std::optional(items[index]) : std::nullopt;
            const std::string_view name = at ? name_in(*at) : "";
            if (!name.empty() && !try_integer(name) && std::ranges::count(items, name, name_in) == 1) part = name;
        } else {
            at = at ? at->peek(part) : std::nullopt;
        }
        named.append("/").append(part);
    }
    return named;
}

std::optional<GltfTarget> read_target(GltfFile& file, const Node& animation, const Node& channel) {
    const Node target = channel.at("target");
    const auto pointing = extension(target, "KHR_animation_pointer");
    if (!pointing) {
        const Node path = target.at("path");
        const auto kind = kind_of_path(path.text());
        const auto node = target.find("node");
        if (node && !kind) path.fail("a channel that animates {} is not supported", quote(path.text()));
        return node && kind ? std::optional(GltfTarget{*kind, file.index(*node, "nodes")}) : std::nullopt;
    }
    const Node pointer = pointing->at("pointer");
    const std::string_view text = pointer.text();
    if (text.starts_with("/nodes/")) {
        const std::string_view rest = text.substr(7);
        const std::string_view path = rest.substr(rest.find('/') + 1);
        const auto node = try_integer(rest.substr(0, rest.find('/')));
        if (!node || *node < 0 || *node >= std::ssize(file.list("nodes")))
            pointer.fail("{} points at no node", quote(text));
        if (const auto kind = kind_of_path(path)) return GltfTarget{*kind, static_cast<std::size_t>(*node)};
        if (!path.starts_with("weights/") && !path.starts_with("ext"))
            pointer.fail("KHR_animation_pointer to {} is not supported; export ordinary channels", quote(text));
    }
    if (!is_plain_value(file, sampler_of(animation.items("samplers"), channel))) return {};
    return GltfTarget{TrackKind::number, {}, pointer_with_names(file.root(), text)};
}

std::string unread_target_name(GltfFile& file, const Node& channel) {
    const auto pointing = extension(channel.at("target"), "KHR_animation_pointer");
    return pointing ? pointer_with_names(file.root(), pointing->at("pointer").text())
                    : channel.at("target").at("path").string();
}

Node sampler_of(std::span<const Node> samplers, const Node& channel) {
    const Node reference = channel.at("sampler");
    const auto index = static_cast<std::size_t>(reference.integer(0, largest_gltf_size));
    if (index >= samplers.size())
        reference.fail("index {} is out of range: the animation has {} samplers", index, samplers.size());
    return samplers[index];
}

std::optional<Node> our_extras(const Node& object, std::string_view key) {
    const auto extras = object.find("extras");
    return extras ? extras->peek(key) : std::nullopt;
}

}  // namespace animstep
