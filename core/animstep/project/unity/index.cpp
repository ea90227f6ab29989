#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/project/unity/index.hpp>
#include <animstep/system/files.hpp>

namespace animstep {
namespace {

constexpr std::size_t guid_length = 32;
constexpr FileId material_id = 2'100'000;
constexpr FileId script_id = 11'500'000;

std::vector<std::string> lines_of(std::string_view text) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) {
        if (!line.empty()) lines.emplace_back(line);
    }
    return lines;
}

/// The GUID that comes next after each `key`.
std::vector<std::string> guids_after(std::string_view text, std::string_view key) {
    constexpr std::string_view mark = "guid: ";
    std::vector<std::string_view> guids;
    for (std::size_t at = 0; (at = text.find(key, at)) != std::string_view::npos;) {
        at = std::min(text.find(mark, at), text.size() - mark.size()) + mark.size();
        guids.push_back(text.substr(at, guid_length));
    }
    sort_uniquely(guids);
    return {guids.begin(), guids.end()};
}

/// An asset that is a file of its own has a round id.
bool is_main_id(FileId id) { return id > 0 && id % 100'000 == 0 && id < 1'000'000'000; }

}  // namespace

bool is_prefab_or_scene(const std::string& file) { return is_among(".prefab, .unity", extension_of(file)); }

std::vector<std::string> guids_in(std::string_view text) { return guids_after(text, "guid: "); }

bool is_meta_of_model(std::string_view file) {
    return file.size() > 9 && same_word(file.substr(file.size() - 9), ".fbx.meta");
}

bool has_object_of(std::string_view text, int class_id) { return contains(text, fmt::format("!u!{} &", class_id)); }

std::string UnityIndex::read(const std::string& file, Source& user) const {
    return user.read(path_of(file), limits::file_bytes);
}

std::string UnityIndex::guid_of(const std::string& file, Source& user) const {
    try {
        return guid_in_meta(read(file + ".meta", user));
    } catch (const Error&) {
        std::ignore = user.has_file(path_of(file + ".meta"));
        return {};  // Unity would make it anew
    }
}

void UnityIndex::list_assets() {
    constexpr std::array<std::string_view, 5> animation{".anim", ".controller", ".overridecontroller", ".playable",
                                                        ".mask"};
    constexpr std::array<std::string_view, 3> placed{".prefab", ".fbx", ".unity"};
    constexpr std::array<std::string_view, 2> code{".cs", ".dll"};
    const std::vector<std::string> files = root_.list_files();
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (files[i].ends_with(".cs")) scripts_.emplace(Path(files[i]).stem().string(), files[i]);
        if (!files[i].ends_with(".meta")) continue;
        std::string asset = files[i].substr(0, files[i].size() - 5);
        const bool is_there = (i > 0 && files[i - 1] == asset) || std::ranges::binary_search(files, asset);
        if (!is_there && !is_meta_of_model(files[i])) continue;
        const AssetKind kind = has_ending(asset, animation) ? AssetKind::animation
                               : has_ending(asset, placed)  ? AssetKind::prefab_or_model
                               : has_ending(asset, code)    ? AssetKind::script
                                                            : AssetKind::art;
        shelves_[static_cast<std::size_t>(kind)].files.push_back(std::move(asset));
    }
}

const std::vector<std::string>& UnityIndex::assets_of(AssetKind kind) {
    std::call_once(listed_, [&] { list_assets(); });
    return shelves_.at(static_cast<std::size_t>(kind)).files;
}

std::string UnityIndex::look_up(const std::string& guid, AssetKind kind) {
    for (std::size_t number = 0; number < shelves_.size(); ++number) {
        if (kind != AssetKind::any && kind != static_cast<AssetKind>(number)) continue;
        const std::vector<std::string>& files = assets_of(static_cast<AssetKind>(number));
        auto& by_guid = shelves_[number].by_guid;
        std::call_once(shelves_[number].indexed, [&] {
            by_guid.resize(files.size());
            parallel_for(files.size(), [&](std::size_t i) { by_guid[i] = {guid_of(files[i], *root_.source), i}; });
            std::ranges::sort(by_guid);
        });
        const auto found = std::ranges::lower_bound(by_guid, std::pair(guid, std::size_t{0}));
        if (found != by_guid.end() && found->first == guid) return files[found->second];
    }
    return {};
}

void UnityIndex::list_users() {
    constexpr std::array<std::string_view, 5> kinds{".controller", ".overridecontroller", ".playable", ".prefab",
                                                    ".unity"};
    struct User {
        std::string order;
        std::string file;
        std::shared_ptr<const Scan> scan;
    };
    std::vector<User> users;
    for (const AssetKind kind : {AssetKind::animation, AssetKind::prefab_or_model}) {
        for (const std::string& file : assets_of(kind)) {
            if (has_ending(file, kinds)) users.push_back({extension_of(file) == ".unity" ? "1" : "0", file});
        }
    }
    parallel_for(users.size(), [&](std::size_t i) {
        users[i].scan = scan(users[i].file, *root_.source);
        if (users[i].scan->has_players) users[i].order += guid_of(users[i].file, *root_.source);
    });
    std::ranges::stable_sort(users, {}, &User::order);
    for (const User& user : users) {
        for (const std::string& guid : user.scan->guids) users_[guid] += user.file + "\n";
    }
}

std::string UnityIndex::answer(const std::string& question) {
    const std::string subject = question.substr(question.find(' ') + 1);
    if (question.starts_with("file")) return look_up(subject, static_cast<AssetKind>(question.at(4) - '0'));
    if (question.starts_with("users ")) {
        std::call_once(users_listed_, [&] { list_users(); });
        return users_.contains(subject) ? users_.at(subject) : "";
    }
    std::call_once(listed_, [&] { list_assets(); });
    if (question == "any asset")
        return std::ranges::all_of(shelves_, [](const Shelf& shelf) { return shelf.files.empty(); }) ? "" : "yes";
    std::string files;
    auto [script, end] = subject == "*" ? std::pair(scripts_.begin(), scripts_.end()) : scripts_.equal_range(subject);
    for (; script != end; ++script) files += script->second + "\n";
    return files;
}

std::vector<std::string> UnityIndex::used_by(const std::string& file) {
    std::vector<std::string> files;
    for (const std::string& guid : scan(file, *root_.source)->guids) {
        for (const AssetKind kind : {AssetKind::animation, AssetKind::prefab_or_model})
            files.push_back(look_up(guid, kind));
    }
    std::erase(files, "");
    return files;
}

std::string UnityIndex::ask(const std::string& question, Source& user) {
    std::string said = answer(question);
    root_.note(user, question, said);
    return said;
}

std::string UnityIndex::file_of(const std::string& guid, Source& user, AssetKind kind) {
    if (guid.empty()) return {};
    std::string file = look_up(guid, kind);
    // While a file is there and has the GUID, the cache needn't look at any other.
    const bool is_there = !file.empty() && user.has_file(path_of(file));
    is_there ? void(guid_of(file, user))
             : root_.note(user, fmt::format("file{} {}", static_cast<int>(kind), guid), file);
    return file;
}

std::vector<std::string> UnityIndex::users_of(const std::string& guid, Source& user) {
    return lines_of(guid.empty() ? "" : ask("users " + guid, user));
}

std::vector<std::string> UnityIndex::scripts_named(const std::string& name, Source& user) {
    return lines_of(ask("scripts " + name, user));
}

std::shared_ptr<const UnityIndex::Scan> UnityIndex::scan(const std::string& file, Source& user,
                                                         std::vector<std::string> within) {
    // Unity can't open a prefab that holds itself, and reading it whole says so.
    if (std::ranges::count(within, file) > 0 || within.size() > limits::nesting)
        return std::make_shared<Scan>(Scan{true});
    return scans_.get(file, root_.source, user, [&](const std::shared_ptr<Source>& source) {
        std::string text;
        try {
            text = read(file, *source);
            if (has_utf16_mark(text)) text = decode_text(std::move(text), file);
        } catch (const Error&) {
            return Scan{true};
        }
        if (is_unity_binary(text))
            return Scan{contains(text, "m_ApplyRootMotion") || contains(text, "m_PlayAutomatically")};
        bool plays = !is_prefab_or_scene(file) || text.starts_with("version https://git-lfs") ||
                     contains(text, "propertyPath: m_Controller") || contains(text, "propertyPath: m_ApplyRootMotion");
        for (const int player : {unity_class::animator, unity_class::animation, unity_class::director})
            plays = plays || has_object_of(text, player);
        within.push_back(file);
        for (const char* key : {"m_SourcePrefab: {fileID: 1", "m_ParentPrefab: {fileID: 1"}) {
            for (const std::string& guid : plays ? std::vector<std::string>{} : guids_after(text, key)) {
                const std::string inner = file_of(guid, *source, AssetKind::prefab_or_model);
                plays = plays || (is_prefab_or_scene(inner) && scan(inner, *source, within)->has_players);
            }
        }
        return plays ? Scan{true, guids_in(text)} : Scan{};
    });
}

bool UnityIndex::has_players(const std::string& file, Source& user) { return scan(file, user)->has_players; }

std::shared_ptr<const SubAssets> UnityIndex::sub_assets(const std::string& file, Source& user) {
    return sub_assets_.get(file, root_.source, user, [&](const std::shared_ptr<Source>& source) {
        try {
            return read_sub_assets(read(file + ".meta", *source), file + ".meta");
        } catch (const Error&) {
            return SubAssets{.is_damaged = true};
        }
    });
}

std::shared_ptr<const std::map<std::string, Sprite>> UnityIndex::sprite_cuts(const std::string& file, Source& user) {
    return cuts_.get(file, root_.source, user, [&](const std::shared_ptr<Source>& source) {
        return read_sprite_cuts(read(file + ".meta", *source), file + ".meta");
    });
}

/// Packages that aren't in the project's own folder are fetched by the editor. Of Unity's own, only the render
/// pipelines have assets that games use in clips, and those are materials.
bool UnityIndex::may_be_in_package(const UnityRef& reference, Source& user) {
    const auto packages = packages_.get("", root_.source, user, [&](const std::shared_ptr<Source>& source) {
        if (!source->has_file(path_of("ProjectSettings/ProjectVersion.txt"))) return std::vector<std::string>{"?"};
        std::vector<std::string> names;
        try {
            if (!source->has_file(path_of("Packages/manifest.json"))) return names;
            const Document manifest = parse_document(read("Packages/manifest.json", *source), "manifest.json");
            for (const auto& [name, version] : manifest.root().at("dependencies").members())
                names.push_back(name.string());
        } catch (const Error&) {
            names.emplace_back("?");
        }
        return names;
    });
    return reference.id == script_id || std::ranges::any_of(*packages, [&](const std::string& name) {
               return !name.starts_with("com.unity.") ||
                      (reference.id == material_id && contains(name, "render-pipelines"));
           });
}

FoundAsset UnityIndex::find(const UnityRef& reference, bool is_clip, Source& user) {
    const std::string id = reference.text();
    if (reference.guid.starts_with("0000000000000000")) return {fmt::format("Unity's built-in {}", reference.id), {id}};
    const std::string file =
        file_of(reference.guid, user, reference.id == script_id ? AssetKind::script : AssetKind::any);
    // What isn't there has an id of its own, so that its going is a change.
    if (file.empty() && ask("any asset", user).empty()) return {id, {id}};
    if (file.empty()) {
        const bool is_missing = !may_be_in_package(reference, user);
        return {fmt::format("{} ({})", is_missing ? "a missing asset" : "an asset outside the project",
                            reference.guid.substr(0, 8)),
                {"?" + id},
                "",
                is_missing};
    }
    const Path path(file);
    const std::string by_path = fmt::format("{}:{}", file, reference.id);
    if (is_among(".anim, .controller, .overridecontroller, .mask, .playable, .mat, .prefab, .asset, .cs, .signal",
                 extension_of(path)))
        return {is_main_id(reference.id) ? path.stem().string()
                                         : fmt::format("{} of {}", reference.id, path.filename().string()),
                {id, by_path},
                file};

    const std::shared_ptr<const SubAssets> parts = sub_assets(file, user);
    const std::string whole = path.filename().string();
    if (parts->is_damaged) return {fmt::format("a part of {}, whose .meta is damaged", whole), {"?" + id}, file};
    if (const auto part = parts->names.find(reference.id); part != parts->names.end())
        return {part->second.empty() ? whole : fmt::format("{} ({})", part->second, whole),
                {id, file + "#" + part->second},
                file,
                false,
                parts->are_sprites};
    const bool is_other_kind =
        extension_of(path) == ".fbx" ? !is_clip : is_main_id(reference.id) && reference.id != lone_sprite_id;
    if (is_other_kind || (!parts->gone.contains(reference.id) && !parts->is_complete))
        return {whole, {id, by_path}, file};
    return {fmt::format("a missing part of {}", whole), {"?" + id}, "", true};
}

}  // namespace animstep
