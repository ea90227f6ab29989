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

bool has_object_of(std::string_view text, int class_id) { return contains(text, fmt::format("!u!{} &", class_id)); }

std::string UnityIndex::read(const std::string& file, Source& user) const {
    return user.read(path_of(file), limits::file_bytes);
}

std::string UnityIndex::guid_of(const std::string& file, Source& user) const {
    try {
        return user.has_file(path_of(file + ".meta")) ? guid_in_meta(read(file + ".meta", user)) : "";
    } catch (const Error&) {
        return {};  // Unity would make it anew
    }
}

void UnityIndex::list_assets() {
    const std::vector<std::string> files = root_.list_files();
    for (const std::string& file : files) {
        if (!file.ends_with(".meta") && std::ranges::binary_search(files, file + ".meta"))
            assets_.emplace_back("", file);
        if (file.ends_with(".cs")) scripts_.emplace(Path(file).stem().string(), file);
    }
    parallel_for(assets_.size(), [&](std::size_t i) { assets_[i].first = guid_of(assets_[i].second, *root_.source); });
    std::ranges::sort(assets_);
}

void UnityIndex::list_users() {
    std::vector<const std::string*> files;
    for (const char* kinds : {".controller, .overridecontroller, .playable, .prefab", ".unity"}) {
        for (const auto& [guid, file] : assets_) {
            if (is_among(kinds, lower(file.substr(std::min(file.rfind('.'), file.size()))))) files.push_back(&file);
        }
    }
    std::vector<std::shared_ptr<const Scan>> scans(files.size());
    parallel_for(files.size(), [&](std::size_t i) { scans[i] = scan(*files[i], *root_.source); });
    for (std::size_t i = 0; i < files.size(); ++i) {
        for (const std::string& guid : scans[i]->guids) users_[guid] += *files[i] + "\n";
    }
}

std::string UnityIndex::answer(const std::string& question) {
    std::call_once(listed_, [&] { list_assets(); });
    const std::string subject = question.substr(question.find(' ') + 1);
    if (question.starts_with("file ")) {
        const auto found = std::ranges::lower_bound(assets_, std::pair(subject, std::string()));
        return found != assets_.end() && found->first == subject ? found->second : "";
    }
    if (question.starts_with("users ")) {
        std::call_once(users_listed_, [&] { list_users(); });
        return users_.contains(subject) ? users_.at(subject) : "";
    }
    if (question == "any asset") return assets_.empty() ? "" : "yes";
    std::string files;
    auto [script, end] = subject == "*" ? std::pair(scripts_.begin(), scripts_.end()) : scripts_.equal_range(subject);
    for (; script != end; ++script) files += script->second + "\n";
    return files;
}

std::vector<std::string> UnityIndex::used_by(const std::string& file) {
    std::vector<std::string> files;
    for (const std::string& guid : scan(file, *root_.source)->guids) files.push_back(answer("file " + guid));
    std::erase(files, "");
    return files;
}

std::vector<std::string> UnityIndex::all_assets() {
    std::call_once(listed_, [&] { list_assets(); });
    std::vector<std::string> files(assets_.size());
    std::ranges::transform(assets_, files.begin(), &std::pair<std::string, std::string>::second);
    return files;
}

std::string UnityIndex::ask(const std::string& question, Source& user) {
    std::string said = answer(question);
    root_.note(user, question, said);
    return said;
}

std::string UnityIndex::file_of(const std::string& guid, Source& user) {
    return guid.empty() ? "" : ask("file " + guid, user);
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
                const std::string inner = file_of(guid, *source);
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
            return SubAssets{};  // then nothing is known of them
        }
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
    const std::string file = file_of(reference.guid, user);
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
    if (const auto part = parts->names.find(reference.id); part != parts->names.end())
        return {part->second.empty() ? whole : fmt::format("{} ({})", part->second, whole),
                {id, file + "#" + part->second},
                file};
    const bool is_other_kind =
        extension_of(path) == ".fbx" ? !is_clip : is_main_id(reference.id) && reference.id != lone_sprite_id;
    if (is_other_kind || (!parts->gone.contains(reference.id) && !parts->is_complete))
        return {whole, {id, by_path}, file};
    return {fmt::format("a missing part of {}", whole), {"?" + id}, "", true};
}

}  // namespace animstep
