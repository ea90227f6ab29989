#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/project/unity/naming.hpp>
#include <animstep/project/unity/sprite_ids.hpp>
#include <animstep/sequence/references.hpp>

namespace animstep {
namespace {

/// The first "guid:fileID" in a text, and where it starts.
std::optional<std::pair<UnityRef, std::size_t>> reference_in(const std::string& text) {
    constexpr std::size_t length = 32;
    for (std::size_t colon = text.find(':', length); colon != std::string::npos; colon = text.find(':', colon + 1)) {
        const std::string guid = text.substr(colon - length, length);
        const auto id = try_integer(text.substr(colon + 1, text.find_first_of(", ", colon) - colon - 1));
        if (id && guid.find_first_not_of("0123456789abcdef") == std::string::npos)
            return {{{*id, guid}, colon - length}};
    }
    return {};
}

}  // namespace

FoundAsset AssetNamer::find(const UnityRef& asset, bool is_clip) const {
    if (!asset.guid.empty()) {
        FoundAsset found = index_->find(asset, is_clip, *user_);
        add_sprite_cut(asset.id, *index_, *user_, found);
        return found;
    }
    const UnityObject* object = own_ != nullptr ? own_->find(asset.id) : nullptr;
    if (object == nullptr) return {"a missing object", {"?" + asset.text()}, "", own_ != nullptr};
    constexpr std::array<std::string_view, 4> unread{"curve", "m_EditorCurves", "m_EulerEditorCurves",
                                                     "m_ClipBindingConstant"};
    const bool has_curves = object->class_id == unity_class::clip;
    const std::string name = text_under(own_->fields(*object, has_curves ? std::span<const std::string_view>(unread)
                                                                         : std::span<const std::string_view>()),
                                        "m_Name");
    return {name.empty() ? "an object of this file" : name, {asset.text()}};
}

NameAsset AssetNamer::into(References& references, bool of_clips, const std::string& clip) const {
    auto known = std::make_shared<std::map<UnityRef, FoundAsset>>();
    return [this, &references, of_clips, clip, known](const UnityRef& asset, const std::string& holder,
                                                      std::uint32_t line) {
        if (asset.is_none()) return std::string("none");
        const auto [entry, is_new] = known->try_emplace(asset);
        FoundAsset& found = entry->second;
        if (is_new) {
            found = find(asset, of_clips);
            found.name = add_reference(references, found.name, found.ids);
        }
        const auto is_said = [&](const Finding& fault) { return fault.subject == holder && fault.clip == clip; };
        if (found.is_missing && std::ranges::none_of(*faults_, is_said)) {
            faults_->push_back(
                {.check = checks::missing_reference,
                 .subject = holder,
                 .message = fmt::format("{} refers to {}; restore it with its .meta file, or pick another",
                                        printable(holder), printable(found.name)),
                 .where = {file_, line},
                 .clip = clip});
        }
        return found.name;
    };
}

void AssetNamer::name_all(Sequence& clip) const {
    const NameAsset name_asset = into(clip.references, false, clip_label(clip));
    const auto name_in = [&](std::string& text, const std::string& holder, std::uint32_t line) {
        const auto found = reference_in(text);
        if (!found) return;
        const std::size_t length = found->first.text().size();
        const std::string name = name_asset(found->first, holder, line);
        if (name != found->first.text())
            text.replace(found->second, length, length == text.size() ? name : "<" + name + ">");
    };
    for (Track& track : clip.tracks) {
        for (std::size_t key = 0; key < track.texts.size(); ++key) {
            const std::string holder =
                track.cues.empty() ? "a key of " + quote(track.name) : "the event " + quote(track.cues[key].name);
            name_in(track.texts[key], holder, key_location(track, key).line);
        }
    }
    // A mask that was copied into a clip's settings needn't be there any more.
    const std::size_t faults = faults_->size();
    for (auto& [name, value] : clip.settings) name_in(value, name, 0);
    faults_->resize(faults);
}

}  // namespace animstep
