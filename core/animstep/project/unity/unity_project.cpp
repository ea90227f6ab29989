// Reads the files of a Unity project as the editor would.
#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/formats/unity/controller.hpp>
#include <animstep/formats/unity/timeline.hpp>
#include <animstep/project/unity/machines.hpp>
#include <animstep/project/unity/naming.hpp>
#include <animstep/project/unity/player_items.hpp>
#include <animstep/project/unity/reach.hpp>
#include <animstep/project/unity/scenery.hpp>
#include <animstep/project/unity/staging.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/system/files.hpp>

namespace animstep {
namespace {

/// Files of objects that may have clips among them.
constexpr std::string_view object_files = ".anim, .controller, .overridecontroller, .mask, .playable, .asset";

/// What Unity imports clips from with the help of other programs.
constexpr std::string_view foreign_models = ".blend, .dae, .ma, .mb, .max, .3ds, .ase, .aseprite";

class UnityProject final : public ProjectReader {
public:
    explicit UnityProject(ProjectRoot root) : index_(std::move(root)) {}

    bool holds_animation(const Path& path) override {
        const std::string extension = extension_of(path);
        Source& source = *index_.root().source;
        if (extension == ".meta" &&
            (!is_meta_of_model(path_text(path)) || source.has_file(Path(path).replace_extension())))
            return false;
        const std::string file = index_.root().name_of(path);
        try {
            if (is_prefab_or_scene(file)) return index_.has_players(file, source);
            if (extension == ".meta") return contains(index_.read(file, source), "takeName: ");
            if (extension == ".fbx") return is_animated_model(file, source);
            if (is_among(foreign_models, extension)) return is_played_by_controller(file, source);
            if (extension == ".asset") {
                const std::string text = index_.read(file, source);
                return has_object_of(text, unity_class::clip) || has_object_of(text, unity_class::controller) ||
                       has_object_of(text, unity_class::blend_tree);
            }
        } catch (const Error&) {
            return true;
        }
        return is_among(object_files, extension) ||
               (format_of_extension(path) != nullptr && animstep::holds_animation(index_.root().source, path));
    }

    std::vector<std::string> ids_of(const Path& path) override {
        const Path asset = extension_of(path) == ".meta" ? Path(path).replace_extension() : path;
        std::string guid = index_.guid_of(index_.root().name_of(asset), *index_.root().source);
        return guid.empty() ? std::vector<std::string>{} : std::vector{std::move(guid)};
    }

    std::optional<std::set<std::string>> affected_by(std::span<const std::string> changed) override {
        return reach_of(changed, index_);
    }

    std::map<std::string, Sprite> sprites_among(const References& assets,
                                                const std::shared_ptr<Source>& source) override {
        return scenery_.sprites_among(assets, source);
    }

    std::string answer(const std::string& question) override { return index_.answer(question); }

    Content read(const Path& path, const LoadOptions& options, const Wanted& wanted) override {
        const std::string file = index_.root().name_of(path);
        const std::string extension = extension_of(path);
        Source& user = *options.source;
        if (is_meta_of_model(file) && !user.has_file(Path(path).replace_extension()))
            return read_lone_meta(path, file, user);
        if (is_among(foreign_models, extension)) {
            std::ignore = index_.read(file, user) + index_.guid_of(file, user);
            fail_at({path_text(path)}, "only Unity can import the clips of a {} file; export them as FBX", extension);
        }
        Content content = is_prefab_or_scene(file)            ? read_players(path, file, user)
                          : is_among(object_files, extension) ? read_objects(path, file, options, wanted)
                          : extension == ".fbx"               ? read_model(path, file, options, wanted)
                                                              : Content{load_asset(path, options)};
        if (!wanted.faults) content.faults.clear();
        return content;
    }

private:
    /// A take with no curves gives no clip, and exporters write one into most props.
    bool is_animated_model(const std::string& file, Source& source) {
        const bool has_meta = source.has_file(index_.path_of(file + ".meta"));
        const std::string meta = has_meta ? index_.read(file + ".meta", source) : "";
        if (contains(meta, " importAnimation: 0") || contains(meta, " animationType: 0")) return false;
        if (contains(meta, "takeName: ")) return true;
        const std::string bytes = index_.read(file, source);
        return contains(bytes, "KeyValueFloat") || contains(bytes, "KeyCount") || !contains(bytes, "Connections");
    }

    bool is_played_by_controller(const std::string& file, Source& source) {
        const auto plays = [](const std::string& other) { return !is_prefab_or_scene(other); };
        return std::ranges::any_of(index_.users_of(index_.guid_of(file, source), source), plays);
    }

    Content read_players(const Path& path, const std::string& file, Source& user) {
        Content content{{.file = path_text(path)}};
        const AssetNamer namer(index_, user, content.file, nullptr, content.faults);
        const std::shared_ptr<const ObjectTree> tree = players_.trees().of(file, user);
        add_player_items(*tree, players_, scripts_, namer.into(content.setup.references), user, content.setup);
        return content;
    }

    Content read_objects(const Path& path, const std::string& file, const LoadOptions& options, const Wanted& wanted) {
        Source& user = *options.source;
        std::string bytes = read_animation_bytes(user, path);
        if (extension_of(path) == ".anim")
            return with_stages({parse_asset(std::move(bytes), path, options)}, file, options, wanted);

        UnityFile objects(bytes, path_text(path));
        if (objects.objects().empty())
            fail_at({objects.name()}, "there is no Unity object in this file; it is damaged or cut off");
        Content content{objects.first_of(unity_class::clip) != nullptr ? parse_asset(std::move(bytes), path, options)
                                                                       : Asset{.file = objects.name()}};
        const AssetNamer namer(index_, user, content.file, &objects, content.faults);
        const NameAsset name_asset = namer.into(content.setup.references, true);
        if (const UnityObject* mask = objects.first_of(unity_class::mask))
            content.setup.items.push_back(read_mask(objects.fields(*mask)));
        if (extension_of(path) == ".playable") {
            UnityTimeline timeline = read_timeline(objects, name_asset);
            content.setup.items = std::move(timeline.items);
            drop_leftover_clips(timeline, content);
        }
        machines_.add(objects, namer, wanted, user, content);
        if (content.clips.empty() && content.setup.items.empty() && content.machines.empty() &&
            extension_of(path) != ".playable")
            fail_at({content.file}, "the file's main object is missing; it is damaged or cut off");
        return with_stages(std::move(content), file, options, wanted);
    }

    /// A timeline keeps the clips of tracks that were deleted.
    static void drop_leftover_clips(const UnityTimeline& timeline, Content& content) {
        if (!content.unity) return;
        auto origin = std::make_shared<UnityOrigin>();
        std::vector<Sequence> kept;
        std::set<FileId> played;
        for (const auto& [track, asset] : timeline.played) played.insert(asset.guid.empty() ? asset.id : 0);
        for (std::size_t i = 0; i < content.clips.size(); ++i) {
            if (!played.contains(content.unity->clips[i].id)) continue;
            origin->clips.push_back(content.unity->clips[i]);
            kept.emplace_back(std::move(content.clips[i])).index = origin->clips.size() - 1;
        }
        content.clips = std::move(kept);
        content.unity = std::move(origin);
    }

    Content read_model(const Path& path, const std::string& file, const LoadOptions& options, const Wanted& wanted) {
        Source& user = *options.source;
        // The .meta comes first, so that it counts among the bytes of a model that can't be read.
        const bool has_meta = user.has_file(index_.path_of(file + ".meta"));
        const std::string meta = has_meta ? index_.read(file + ".meta", user) : "";
        Content content{load_asset(path, options)};
        if (!has_meta) return content;
        // An avatar that was copied needn't be there any more.
        std::vector<Finding> harmless;
        const AssetNamer namer(index_, user, content.file, nullptr, harmless);
        ModelImport settings = read_model_import(meta, content.file + ".meta", namer.into(content.setup.references));
        content.setup.items = std::move(settings.items);
        if (wanted.rigs && wanted.character.empty() && (options.surfaces || options.meshes) &&
            !has_meshes(content.clips[0]))
            find_character(file, settings.avatar, options, content);

        const std::shared_ptr<const SubAssets> parts = index_.sub_assets(file, user);
        const std::string stem = path.stem().string();
        const bool is_cut = contains(meta, "takeName:");
        for (Sequence& clip : content.clips) {
            for (const char* in_setup : {"globalScale", "importAnimation"}) clip.settings.erase(in_setup);
            const FileId by_name = model_object_id("AnimationClip", clip.name);
            clip.id = is_cut ? std::to_string(by_name) : clip.name;
            for (const auto& [id, name] : parts->names) {
                if (is_cut && name == clip.name && id != by_name) clip.id = std::to_string(id);
            }
            if (!is_cut && content.clips.size() == 1 && contains(stem, "@") && !stem.ends_with('@'))
                clip.name = stem.substr(stem.find('@') + 1);
            if (contains(meta, " animationType: 1")) clip.id.clear();  // scripts play a legacy clip by its name
        }
        return with_stages(std::move(content), file, options, wanted);
    }

    Content read_lone_meta(const Path& path, const std::string& file, Source& user) {
        Content content{{.file = path_text(path)}};
        std::vector<Finding> harmless;
        const AssetNamer namer(index_, user, content.file, nullptr, harmless);
        ModelImport settings =
            read_model_import(index_.read(file, user), content.file, namer.into(content.setup.references), true);
        content.setup.items = std::move(settings.items);
        warn(content.diagnostics, {content.file}, "the model isn't here, so only its import settings are compared");
        return content;
    }

    /// A file of clips takes its avatar from its character, or is named after it.
    void find_character(const std::string& file, const UnityRef& avatar, const LoadOptions& options, Content& content) {
        Source& user = *options.source;
        std::string model = index_.file_of(avatar.guid, user);
        const std::size_t at = file.find('@', file.rfind('/') + 1);
        if (model.empty() && at != std::string::npos) model = file.substr(0, at) + file.substr(file.rfind('.'));
        if (extension_of(model) != ".fbx" || !user.has_file(index_.path_of(model))) return;
        const auto character =
            characters_.get(model + (options.meshes ? " drawn" : ""), index_.root().source, user,
                            [&](const std::shared_ptr<Source>& source) {
                                try {
                                    const LoadOptions own{.meshes = options.meshes,
                                                          .keep_faults = true,
                                                          .surfaces = true,
                                                          .meta = false,
                                                          .source = source};
                                    return without_tracks(load_asset(index_.path_of(model), own).clips[0]);
                                } catch (const Error&) {
                                    return Sequence{};  // then the clips are measured by their joints
                                }
                            });
        if (has_meshes(*character)) lend_character(*character, {}, content);
    }

    Content with_stages(Content content, const std::string& file, const LoadOptions& options, const Wanted& wanted) {
        Source& user = *options.source;
        const AssetNamer namer(index_, user, content.file, nullptr, content.faults);
        const std::string guid = wanted.rigs || wanted.faults || options.meshes ? index_.guid_of(file, user) : "";
        std::vector<Rig> rigs;
        for (std::size_t i = 0; i < content.clips.size(); ++i) {
            Sequence& clip = content.clips[i];
            namer.name_all(clip);
            ClipToStage staged{.clip = &clip, .guid = guid};
            if (content.unity) {
                const UnityOrigin::Clip& origin = content.unity->clips[i];
                if (!clip.data.at("Unity clip")->contains({"", "kind of clip"})) clip.id = std::to_string(origin.id);
                staged.targets = origin.targets;
                staged.has_id = [&](FileId id) { return id == origin.id; };
            } else {
                staged.has_id = [&](FileId id) {
                    const auto parts = index_.sub_assets(file, user);
                    return parts->names.contains(id) ? parts->names.at(id) == clip.name : content.clips.size() == 1;
                };
            }
            if (options.meshes && content.unity) clip.scenery = scenery_.of(staged, options.source);
            StagedClip found = stage_clip(staged, wanted, index_, players_, scripts_, user);
            rigs.push_back(std::move(found.rig));
            std::ranges::move(found.faults, std::back_inserter(content.faults));
        }
        if (!std::ranges::all_of(rigs, &Rig::empty)) content.rigs = std::move(rigs);
        return content;
    }

    UnityIndex index_;
    UnityPlayers players_{index_};
    UnityScripts scripts_{index_};
    UnityMachines machines_{index_};
    UnityScenery scenery_{index_};
    Memo<Sequence> characters_;
};

}  // namespace

std::unique_ptr<ProjectReader> open_unity_project(ProjectRoot root) {
    return std::make_unique<UnityProject>(std::move(root));
}

}  // namespace animstep
