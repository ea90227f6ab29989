#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/project/unity/staging.hpp>

namespace animstep {
namespace {

/// Every script has these.
constexpr std::string_view behaviour_methods =
    "*Invoke, StartCoroutine, Stop*Coroutine*, *SendMessage*, BroadcastMessage, set_*, (no function)";

/// By what is missing, the finding that says so.
using Lacks = std::map<std::string, Finding>;

class StageChecker {
public:
    StageChecker(const ClipStage& stage, UnityIndex& index, UnityScripts& scripts, Source& user)
        : stage_(&stage), index_(&index), scripts_(&scripts), user_(&user) {}

    /// The object, or else the deepest that was found and the length of the path up to the end of the missing name.
    [[nodiscard]] std::pair<std::size_t, std::size_t> follow(const std::string& path) const {
        std::size_t object = stage_->object;
        for (std::size_t start = 0; start < path.size();) {
            // A name may have a slash in it.
            std::size_t end = start;
            std::size_t child = no_object;
            while (child == no_object && end < path.size()) {
                end = std::min(path.find('/', end + 1), path.size());
                child = tree().child_named(object, std::string_view(path).substr(start, end - start));
            }
            if (child == no_object) return {object, std::min(path.find('/', start), path.size())};
            object = child;
            start = end + 1;
        }
        return {object, std::string::npos};
    }

    /// Empty if it is there, or may be. Else the finding's subject, and what the stage lacks.
    [[nodiscard]] std::pair<std::string, std::string> lack_of(const CurveTarget& target) const {
        const auto [object, missing_end] = follow(target.path);
        if (is_unsure(object)) return {};
        const GameObject& found = tree().objects[object];
        if (missing_end != std::string::npos) {
            const std::string path = target.path.substr(0, missing_end);
            if (may_be_in_model(object, path.substr(path.rfind('/') + 1))) return {};
            return {path, "no object " + quote(path)};
        }
        const std::string on = target.path.empty() ? "" : " on " + quote(target.path);
        if (target.class_id == unity_class::script) return lack_in_scripts(found, target, on);
        const std::string_view component = unity_class_name(target.class_id);
        if (found.is_of_model || component.empty() || component.ends_with("Transform") || found.has(target.class_id))
            return {};
        return {fmt::format("{}:{}", target.path, component), fmt::format("no {}{}", component, on)};
    }

    [[nodiscard]] bool may_receive(const std::string& method) const {
        const auto has_it = [&](const ScriptClass& script) {
            return script.is_open || script.methods.contains(method);
        };
        return is_unsure(stage_->object) || any_script(tree().objects[stage_->object], has_it);
    }

    [[nodiscard]] std::string name() const {
        return fmt::format("{} in {}", quote(tree().objects[stage_->object].name), printable(stage_->file));
    }

private:
    [[nodiscard]] const ObjectTree& tree() const { return *stage_->tree; }

    /// An object that wasn't read may be anything, so its name and what hangs on it aren't known.
    [[nodiscard]] bool is_unsure(std::size_t object) const {
        const auto is_open = [&](std::size_t each) { return tree().objects[each].is_open; };
        if (std::ranges::any_of(tree().objects[object].children, is_open)) return true;
        for (; object != no_object && !tree().objects[object].is_removed; object = tree().objects[object].parent) {
            if (is_open(object)) return true;
            if (object == stage_->object) break;
        }
        return false;
    }

    /// The importer drops an empty top node, and numbers the names that repeat.
    [[nodiscard]] bool may_be_in_model(std::size_t object, const std::string& name) const {
        if (!tree().objects[object].is_of_model) return false;
        const auto is_like = [&](std::size_t each) {
            const std::string& own = tree().objects[each].name;
            return tree().objects[each].is_of_model && (name == own || name.starts_with(own + " "));
        };
        return tree().objects[object].children.size() == 1 || std::ranges::any_of(tree().under(object), is_like);
    }

    [[nodiscard]] bool any_script(const GameObject& object, const std::function<bool(const ScriptClass&)>& test) const {
        return std::ranges::any_of(object.components, [&](const UnityComponent& each) {
            return each.class_id == unity_class::script && !each.is_removed && test(*scripts_->of(each.script, *user_));
        });
    }

    [[nodiscard]] std::pair<std::string, std::string> lack_in_scripts(const GameObject& object,
                                                                      const CurveTarget& target,
                                                                      const std::string& on) const {
        const std::string file = index_->file_of(target.script.guid, *user_, AssetKind::script);
        const std::string script_name = file.ends_with(".cs") ? Path(file).stem().string() : "";
        const auto is_it = [&](const ScriptClass& script) {
            return script.files.contains(file) || (script.is_open && script_name.empty());
        };
        if (!any_script(object, is_it)) {
            if (scripts_->added_in_play(*user_)->files.contains(file)) return {};
            return {target.path + ":" + (script_name.empty() ? target.attribute : script_name),
                    (script_name.empty() ? "no script with " + quote(target.attribute)
                                         : "no script " + printable(script_name)) +
                        on};
        }
        const std::string field = target.attribute.substr(0, target.attribute.find('.'));
        const auto has_field = [&](const ScriptClass& script) {
            return is_it(script) && (script.is_open || script.words.contains(field));
        };
        if (is_among("m_Enabled, <*, managedReferences*", field) || any_script(object, has_field)) return {};
        return {fmt::format("{}:{}.{}", target.path, script_name, field),
                fmt::format("no field {} in the script {}{}", quote(field), printable(script_name), on)};
    }

    const ClipStage* stage_;
    UnityIndex* index_;
    UnityScripts* scripts_;
    Source* user_;
};

Lacks lacks_on(const StageChecker& stage, const ClipToStage& staged) {
    const Sequence& clip = *staged.clip;
    Lacks lacks;
    for (const CurveTarget& target : staged.targets) {
        const auto [subject, what] = stage.lack_of(target);
        if (subject.empty()) continue;
        lacks.try_emplace(
            fmt::format("{}\n{}\n{}", target.path, target.class_id, target.attribute),
            Finding{.check = checks::missing_target,
                    .subject = subject,
                    .message = fmt::format("{} is played on {}, which has {}, so its curves for that do nothing",
                                           quote(clip.name), stage.name(), what),
                    .where = {clip.file, target.line}});
    }
    for (const Track& track : clip.tracks) {
        for (std::size_t key = 0; key < track.cues.size() && key < track.texts.size(); ++key) {
            const std::string& method = track.cues[key].name;
            if (is_among(behaviour_methods, method) || track.texts[key].ends_with("no receiver required") ||
                stage.may_receive(method))
                continue;
            lacks.try_emplace(method, Finding{.check = checks::missing_receiver,
                                              .subject = method,
                                              .message = fmt::format("{} calls {}, and no script on {} has that method",
                                                                     quote(clip.name), quote(method), stage.name()),
                                              .where = key_location(track, key)});
        }
    }
    return lacks;
}

Rig rig_at(const ClipStage& stage) {
    std::vector<Entity> entities;
    std::map<std::size_t, EntityId> ids;
    for (const std::size_t object : stage.tree->under(stage.object)) {
        if (entities.size() == limits::entities / 2) break;
        const GameObject& each = stage.tree->objects[object];
        ids[object] = static_cast<EntityId>(entities.size());
        // Where the root stands is the level's affair.
        Entity& entity = entities.emplace_back(
            object == stage.object ? Entity{.name = "(root)"}
                                   : Entity{.name = each.name, .parent = ids.at(each.parent), .rest = each.rest});
        entity.rest.rotation = normalised(entity.rest.rotation);
        // What is shrunk away at rest is shown by something else, and its motion counts.
        for (int axis = 0; axis < 3; ++axis) {
            if (std::abs(entity.rest.scale[axis]) < 1e-4F) entity.rest.scale[axis] = 1;
        }
    }
    assign_ids(entities);
    return entities;
}

}  // namespace

StagedClip stage_clip(const ClipToStage& clip, const Wanted& wanted, UnityIndex& index, UnityPlayers& players,
                      UnityScripts& scripts, Source& user) {
    std::set<std::string> moved;
    for (const CurveTarget& target : clip.targets) {
        if (wanted.rigs && target.class_id == unity_class::transform) moved.insert(target.path);
    }
    const auto has_cues = [](const Track& track) { return !track.cues.empty(); };
    const bool looks_for_faults =
        wanted.faults && (!clip.targets.empty() || std::ranges::any_of(clip.clip->tracks, has_cues));
    if (moved.empty() && !looks_for_faults) return {};

    std::optional<Lacks> lacks;
    std::optional<ClipStage> best;
    std::ptrdiff_t most = 0;
    players.visit_stages(clip.guid, clip.has_id, user, [&](const ClipStage& stage) {
        const StageChecker checker(stage, index, scripts, user);
        const auto found = std::ranges::count_if(
            moved, [&](const std::string& path) { return checker.follow(path).second == std::string::npos; });
        if (found > most) best = stage;
        most = std::max(most, found);
        const Lacks here = looks_for_faults ? lacks_on(checker, clip) : Lacks{};
        if (!lacks) lacks = here;
        std::erase_if(*lacks, [&](const auto& each) { return !here.contains(each.first); });
        return !lacks->empty() || most < std::ssize(moved);
    });

    StagedClip staged{best ? rig_at(*best) : Rig()};
    std::set<std::string> said;
    for (auto& [key, finding] : lacks.value_or(Lacks{})) {
        if (finding.check == checks::missing_receiver && scripts.added_in_play(user)->methods.contains(key)) continue;
        finding.clip = clip_label(*clip.clip);
        if (said.insert(finding.subject).second) staged.faults.push_back(std::move(finding));
    }
    return staged;
}

}  // namespace animstep
