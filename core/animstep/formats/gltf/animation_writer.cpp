#include <fmt/compile.h>

#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/animation_writer.hpp>
#include <nlohmann/json.hpp>

namespace animstep {
namespace {

bool has_own_data(const Node& object) { return object.find("extras") || object.find("extensions"); }

/// The object's members, each after a comma.
std::string members_text(const GltfJson& object) {
    if (object.empty()) return "";
    std::string text = object.dump();
    text.front() = ',';
    text.pop_back();
    return text;
}

}  // namespace

GltfJson AnimationWriter::shell_of(const Node& object) const {
    GltfJson shell = GltfJson::object();
    for (const char* key : {"extensions", "extras"}) {
        if (const auto part = object.find(key)) shell[key] = draft_->copy(*part);
    }
    if (shell.contains("extras") && shell["extras"].is_object() && shell["extras"].erase("animstep") > 0 &&
        shell["extras"].empty())
        shell.erase("extras");
    return shell;
}

GltfJson AnimationWriter::start(std::optional<std::size_t> old_index) {
    animations_.emplace_back();
    old_.clear();
    unread_.clear();
    samplers_.clear();
    if (origin_ == nullptr || !old_index || *old_index >= origin_->list("animations").size()) return GltfJson::object();
    const Node animation = origin_->list("animations")[*old_index];
    const std::vector<Node> samplers = animation.items("samplers");
    for (const Node& channel : animation.items("channels")) {
        const OldChannel each{channel, sampler_of(samplers, channel)};
        if (const auto target = read_target(*origin_, animation, channel)) {
            old_.insert_or_assign(*target, each);
        } else {
            unread_.push_back(each);
        }
    }
    return shell_of(animation);
}

bool AnimationWriter::had_own_data(const GltfTarget& target) const {
    const auto found = old_.find(target);
    if (found == old_.end()) return false;
    const auto& [channel, sampler] = found->second;
    return has_own_data(channel) || has_own_data(sampler) || has_own_data(channel.at("target"));
}

void AnimationWriter::add_channel(const GltfChannel& channel, std::size_t node) {
    const auto found = old_.find(channel.drives);
    const OldChannel* old = found == old_.end() ? nullptr : &found->second;
    const bool points = !moves_entity(channel.drives.kind) && channel.drives.kind != TrackKind::weights;
    std::string& text = animations_.back().channels;
    fmt::format_to(std::back_inserter(text), FMT_COMPILE(",{{\"sampler\":{},\"target\":"),
                   add_sampler(channel, points, old));
    // A pointer to a node's transform or weights becomes an ordinary channel, which every player has.
    const auto target = old != nullptr ? std::optional(old->channel.at("target")) : std::nullopt;
    if (target && (points || (has_own_data(*target) && target->find("node")))) {
        text += draft_->copy(*target).dump();
        has_pointers_ = has_pointers_ || target->peek_text("path") == "pointer";
    } else {
        fmt::format_to(std::back_inserter(text), FMT_COMPILE("{{\"node\":{},\"path\":\"{}\"}}"), node,
                       name_of(channel.drives.kind, gltf_paths));
    }
    const bool is_marked = !channel.teleports.empty() || channel.placeholder;
    if (is_marked || (old != nullptr && has_own_data(old->channel))) {
        GltfJson shell = old != nullptr ? shell_of(old->channel) : GltfJson::object();
        if (is_marked && !shell["extras"].is_object()) shell["extras"] = GltfJson::object();
        if (!channel.teleports.empty())
            shell["extras"]["animstep"]["teleports"] = as_gltf_json(Json::array(channel.teleports));
        if (channel.placeholder) shell["extras"]["animstep"]["placeholder"] = true;
        text += members_text(shell);
    }
    text += '}';
}

/// Returns its index. Channels with the same keys share one.
std::size_t AnimationWriter::add_sampler(const GltfChannel& channel, bool points, const OldChannel* old) {
    bool whole = false;
    if (points && old != nullptr) {
        const Node output = origin_->item(old->sampler.at("output"), "accessors");
        const bool normalized = output.find("normalized") && output.at("normalized").boolean();
        const auto is_byte = [](float value) { return value >= 0 && value <= 255 && value == std::floor(value); };
        const bool held = channel.curve == CurveKind::step || channel.values.size() == channel.components ||
                          channel.drives.kind == TrackKind::visible ||
                          old->sampler.peek_text("interpolation") == "STEP";
        whole = size_field(output, "componentType") == gltf_unsigned_byte && !normalized && held &&
                std::ranges::all_of(channel.values, is_byte);
    }
    NewSampler sampler{keys_.add_times(channel.times), keys_.add_values(channel, whole)};
    const std::string_view interpolation = whole ? "STEP" : name_of(channel.curve, gltf_interpolations);
    std::vector<NewSampler>& samplers = animations_.back().samplers;
    const std::string shell = old != nullptr && has_own_data(old->sampler) ? members_text(shell_of(old->sampler)) : "";
    if (shell.empty()) {
        const auto [same, is_new] =
            samplers_.try_emplace({sampler.input, sampler.output, interpolation}, samplers.size());
        if (!is_new) return same->second;
    }
    if (interpolation != "LINEAR") sampler.rest = fmt::format(",\"interpolation\":\"{}\"", interpolation);
    sampler.rest += shell;
    samplers.push_back(std::move(sampler));
    return samplers.size() - 1;
}

void AnimationWriter::end(const GltfJson& fields) {
    Animation& animation = animations_.back();
    animation.fields = members_text(fields);
    for (const OldChannel& each : unread_) {
        GltfJson channel = draft_->copy(each.channel);
        channel["sampler"] = animation.samplers.size();
        animation.channels += "," + channel.dump();
        has_pointers_ = has_pointers_ || each.channel.at("target").peek_text("path") == "pointer";
        GltfJson sampler = draft_->copy(each.sampler);
        sampler.erase("input");
        sampler.erase("output");
        animation.samplers.push_back(
            {size_field(each.sampler, "input"), size_field(each.sampler, "output"), true, members_text(sampler)});
    }
}

bool AnimationWriter::finish() {
    const std::vector<std::size_t> accessors = keys_.finish(*draft_);
    const std::map<std::size_t, std::size_t> moved = draft_->close_gaps();
    for (const Animation& animation : animations_) {
        std::string text = fmt::format("{{{},\"channels\":[{}],\"samplers\":[", animation.fields.substr(1),
                                       std::string_view(animation.channels).substr(1));
        for (const NewSampler& sampler : animation.samplers) {
            const auto index = [&](std::size_t of) {
                return !sampler.is_old ? accessors[of] : moved.contains(of) ? moved.at(of) : of;
            };
            fmt::format_to(std::back_inserter(text), FMT_COMPILE("{{\"input\":{},\"output\":{}{}}},"),
                           index(sampler.input), index(sampler.output), sampler.rest);
        }
        text.back() = ']';
        draft_->root()["animations"].push_back(verbatim_json(text += '}'));
    }
    return has_pointers_;
}

}  // namespace animstep
