#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/unity/controller.hpp>
#include <animstep/formats/unity/origin.hpp>
#include <animstep/project/unity/machines.hpp>
#include <animstep/sequence/references.hpp>
#include <animstep/system/files.hpp>

namespace animstep {
namespace {

void gather_clip_names(const MachineNode& node, std::set<std::string>& names) {
    if (node.kind == NodeKind::clip) names.insert(node.clip);
    for (const MachineNode& child : node.children) gather_clip_names(child, names);
}

void add_missing_parameters(const Machine& machine, const MachineNode& node, std::vector<Finding>& faults) {
    for (const Transition& transition : node.transitions) {
        for (const Condition& condition : transition.conditions) {
            if (condition.parameter.empty() ||
                std::ranges::count(machine.parameters, condition.parameter, &Parameter::name) > 0)
                continue;
            const std::string name = printable(fmt::format("the transition {} -> {}", transition.from, transition.to));
            faults.push_back({.check = checks::missing_reference,
                              .subject = name,
                              .message = fmt::format("{} tests the parameter {}, which the controller doesn't have",
                                                     name, quote(condition.parameter)),
                              .where = {machine.file, transition.line}});
        }
    }
    for (const MachineNode& child : node.children) add_missing_parameters(machine, child, faults);
}

/// Playing a machine takes no poses.
std::shared_ptr<const Sequence> without_poses(Sequence clip) {
    std::erase_if(clip.tracks,
                  [](const Track& track) { return moves_entity(track.kind) || track.kind == TrackKind::weights; });
    clip.data.clear();
    return std::make_shared<Sequence>(std::move(clip));
}

}  // namespace

void UnityMachines::add(UnityFile& file, const AssetNamer& namer, const Wanted& wanted, Source& user,
                        Content& content) {
    Setup& setup = content.setup;
    const NameAsset name_asset = namer.into(setup.references, true);
    Assets assets;
    const NameAsset name_and_keep = [&](const UnityRef& asset, const std::string& holder, std::uint32_t line) {
        return assets.emplace(name_asset(asset, holder, line), asset).first->first;
    };
    std::optional<Machine> machine;
    if (const UnityObject* controller = file.first_of(unity_class::controller)) {
        machine = read_controller(file, *controller, name_and_keep);
        add_machine_items(*machine, setup);
        for (const MachineLayer& layer : machine->layers) add_missing_parameters(*machine, layer.root, content.faults);
    } else if (const UnityObject* object = file.first_of(unity_class::override_controller)) {
        const Node fields = file.fields(*object);
        const std::string base =
            name_asset(reference_under(fields, "m_Controller"), "the override controller", fields.line());
        setup.items.push_back({"override controller", "", {{"Controller", base}}});
        for (const ClipOverride& each : read_overrides(fields)) {
            const FoundAsset original = namer.find(each.original, true);
            if (original.is_missing) continue;  // the pair stays in the file, and does nothing
            const std::string clip = name_asset(each.replacement, "the override of " + original.name, each.line);
            setup.items.push_back({"override of", original.name, {{"clip", clip}}, original.ids});
        }
        machine = overridden(file, user, assets);
    } else if (const UnityObject* tree = file.first_of(unity_class::blend_tree)) {
        add_machine_items(read_blend_tree(file, *tree, name_asset), setup);
    }
    if (!machine) return;

    std::set<std::string> names;
    for (const MachineLayer& layer : machine->layers) gather_clip_names(layer.root, names);
    for (const std::string& name : wanted.machine_clips ? names : std::set<std::string>{}) {
        if (auto clip = clip_of(assets.at(name), index_->root().name_of(file.name()), user))
            machine->clips[name] = std::move(clip);
    }
    content.machines.push_back(std::move(*machine));
}

/// The base controller's machine, with each clip as the outermost override has it.
std::optional<Machine> UnityMachines::overridden(UnityFile& file, Source& user, Assets& assets) {
    std::map<UnityRef, UnityRef> replacements;
    std::unique_ptr<UnityFile> base;
    std::string guid;
    try {
        for (std::size_t depth = 0; depth < limits::source_depth; ++depth) {
            UnityFile& at = base ? *base : file;
            const UnityObject* object = at.first_of(unity_class::override_controller);
            if (object == nullptr) break;
            for (const ClipOverride& each : read_overrides(at.fields(*object)))
                replacements.emplace(each.original, each.replacement);
            guid = reference_under(at.fields(*object), "m_Controller").guid;
            const std::string name = index_->file_of(guid, user);
            if (name.empty()) return {};
            base = std::make_unique<UnityFile>(index_->read(name, user), path_text(index_->path_of(name)));
        }
        const UnityObject* controller = base->first_of(unity_class::controller);
        if (controller == nullptr) return {};
        std::vector<Finding> faults;  // the base's own case has them
        const AssetNamer namer(*index_, user, base->name(), base.get(), faults);
        References references;
        const NameAsset name_asset = namer.into(references);
        return read_controller(
            *base, *controller, [&](const UnityRef& asset, const std::string& holder, std::uint32_t line) {
                const UnityRef original{asset.id, asset.guid.empty() ? guid : asset.guid};
                const bool is_replaced = replacements.contains(original);
                const UnityRef played = is_replaced ? replacements.at(original) : original;
                return assets.emplace(name_asset(is_replaced ? played : asset, holder, line), played).first->first;
            });
    } catch (const Error&) {
        return {};  // the base's own case says what is wrong with it
    }
}

std::shared_ptr<const Sequence> UnityMachines::clip_of(const UnityRef& clip, const std::string& own_file,
                                                       Source& user) {
    const std::string file = clip.guid.empty() ? own_file : index_->file_of(clip.guid, user);
    if (!is_among(".anim, .controller, .asset, .fbx", extension_of(file))) return nullptr;
    const auto clips = clips_.get(file, index_->root().source, user, [&](const std::shared_ptr<Source>& source) {
        std::map<std::string, std::shared_ptr<const Sequence>> by_key;
        try {
            Asset asset = load_asset(index_->path_of(file), {.source = source});
            for (std::size_t i = 0; i < asset.clips.size(); ++i) {
                const std::string key = asset.unity ? std::to_string(asset.unity->clips[i].id) : asset.clips[i].name;
                by_key[key] = without_poses(std::move(asset.clips[i]));
            }
        } catch (const Error&) {
            by_key.clear();  // its own case says what is wrong with it
        }
        return by_key;
    });
    if (extension_of(file) != ".fbx")
        return clips->contains(std::to_string(clip.id)) ? clips->at(std::to_string(clip.id)) : nullptr;
    const auto parts = index_->sub_assets(file, user);
    for (const auto& [name, each] : *clips) {
        const bool is_named = parts->names.contains(clip.id) && parts->names.at(clip.id) == name;
        if (is_named || model_object_id("AnimationClip", name) == clip.id ||
            (clips->size() == 1 && !parts->is_complete))
            return each;
    }
    return nullptr;
}

}  // namespace animstep
