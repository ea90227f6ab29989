#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/project/engines.hpp>
#include <animstep/project/memo.hpp>
#include <animstep/project/project.hpp>
#include <animstep/sequence/deform.hpp>
#include <animstep/sequence/references.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>
#include <set>

namespace animstep {

/// The engine whose project a folder lies in.
struct EngineHome {
    const Engine* engine = &all_engines().back();
    Path root;  // absolute
};

namespace {

/// `folder` is absolute, so that a project is known from any folder within it.
const EngineHome& home_of(Source& source, const Path& folder, std::map<Path, EngineHome>& homes) {
    if (const auto found = homes.find(folder); found != homes.end()) return found->second;
    const auto engines = all_engines();
    const auto own =
        std::ranges::find_if(engines, [&](const Engine& each) { return each.has_root_at(source, folder); });
    if (own != engines.end()) return homes[folder] = {&*own, folder};
    const bool is_top = folder.parent_path() == folder;
    return homes[folder] = is_top ? EngineHome{} : home_of(source, folder.parent_path(), homes);
}

/// Absolute, and with no slash at its end.
Path full_folder(const Path& folder) { return path_from(absolute_path(folder), {}).parent_path(); }

const Engine* engine_of_extension(const Path& file) {
    const std::string extension = extension_of(file);
    for (const Engine& engine : all_engines()) {
        if (!extension.empty() && std::ranges::count(split(engine.extensions, ' '), extension) > 0) return &engine;
    }
    return nullptr;
}

FolderRules rules_of(const Project& project) {
    std::set<Path> left_out;
    for (const Path& folder : project.left_out) left_out.insert(project.source->identity(folder));
    return {[&project, left_out](const Path& folder) { return left_out.contains(project.source->identity(folder)); },
            project.unreadable};
}

std::vector<std::string> search(const Project& project, const std::string& pattern, const FolderRules& rules) {
    if (!project.only) return project.source->find(project.folder, pattern, rules);
    std::vector<std::string> names = *project.only;
    std::erase_if(names, [&](const std::string& name) {
        return !is_found_by(project.folder, pattern, rules, name) || !project.source->has_file(project.folder / name);
    });
    return names;
}

/// A project within another is one of its own.
std::vector<std::string> list_project(Source& source, const Path& folder, const EngineHome& home) {
    Diagnostics unreadable;  // which a suite's own search tells
    const auto skips = [&](const Path& found) {
        const Path within = full_folder(found);
        return home.engine->passes_over(source, home.root, within) || home.engine->has_root_at(source, within);
    };
    return source.find(folder, "**", {skips, &unreadable});
}

}  // namespace

struct OpenProjects {
    std::mutex mutex;
    std::map<Path, EngineHome> homes;
    std::map<std::pair<Path, const Engine*>, std::unique_ptr<ProjectReader>> readers;  // by their absolute roots
    std::map<Path, ProjectReader*> by_folder;                                          // as answers name them
    std::map<std::string, ProjectReader*> in_projects;  // by the folder of a file that was asked about
    std::map<const ProjectReader*, ProjectRoot> roots;
    std::map<Path, std::string> hashes;
    Memo<Sequence> characters;

    /// Null for a file that is read as it is anywhere.
    ProjectReader* reader_of(const std::shared_ptr<Source>& source, const Path& file) {
        const std::scoped_lock lock(mutex);
        ProjectReader*& known = in_projects[file.parent_path().string()];
        if (known != nullptr) return known;
        const Path folder = full_folder(file.parent_path());
        EngineHome home = home_of(*source, folder, homes);
        const bool is_whole = !home.root.empty();
        for (const Engine& engine : all_engines()) {
            if (!home.root.empty() || engine.part_around == nullptr) continue;
            if (const auto top = engine.part_around(*source, folder / file.filename())) home = {&engine, *top};
        }
        const Engine* owner = engine_of_extension(file);
        const bool is_stray = owner != nullptr && home.root.empty();
        if (is_stray) home = {owner, folder};
        if (home.engine->open == nullptr) return nullptr;

        std::unique_ptr<ProjectReader>& reader = readers[{home.root, home.engine}];
        if (reader) return is_whole ? known = reader.get() : reader.get();
        // The root is named as the file is, so that messages and the cache have no absolute path.
        Path root = path_from(file.parent_path(), home.root.lexically_relative(folder) / "").parent_path();
        if (root == ".") root.clear();
        const auto list = [=] { return is_stray ? std::vector<std::string>{} : list_project(*source, root, home); };
        reader = home.engine->open({source, root, list});
        roots[reader.get()] = {source, root, list};
        return by_folder[root] = reader.get();
    }
};

std::shared_ptr<OpenProjects> no_open_projects() { return std::make_shared<OpenProjects>(); }

std::vector<std::string> Project::files(const std::string& pattern) const {
    return search(*this, pattern, rules_of(*this));
}

std::vector<std::string> Project::assets(const std::string& under) const {
    std::map<Path, EngineHome> homes;
    FolderRules rules = rules_of(*this);
    rules.skips = [&, is_left_out = rules.skips](const Path& found) {
        const Path within = full_folder(found);
        const EngineHome& home = home_of(*source, within.parent_path(), homes);
        return is_left_out(found) || home.engine->passes_over(*source, home.root, within);
    };
    std::vector<std::string> names = search(*this, under + "/**", rules);
    std::vector<std::string_view> extensions;
    const auto add_extensions = [&](std::string_view list) {
        std::ranges::copy(split(list, ' '), std::back_inserter(extensions));
    };
    for (const Format& format : all_formats()) add_extensions(format.extensions);
    for (const Engine& engine : all_engines()) add_extensions(engine.extensions);
    std::erase(extensions, "");
    std::erase_if(names, [&](std::string_view name) { return !has_ending(name, extensions); });
    return names;
}

bool Project::holds_animation(const std::string& file) const {
    if (ProjectReader* reader = open->reader_of(source, folder / file)) return reader->holds_animation(folder / file);
    return format_of_extension(file) != nullptr && animstep::holds_animation(source, folder / file);
}

bool Project::is_still(const std::string& file) const {
    const Format* format = format_of_extension(file);
    const bool may_be = format == nullptr
                            ? engine_of_extension(file) != nullptr
                            : format->mostly_still || (format->holds_animation == nullptr && has_engine(folder / file));
    return may_be && !holds_animation(file);
}

Content Project::read(const Path& file, LoadOptions options, const Wanted& wanted) const {
    if (!options.source) options.source = source;
    ProjectReader* reader = open->reader_of(source, file);
    const bool is_plain = reader == nullptr || (!options.meta && format_of_extension(file) != nullptr);
    Content content = is_plain ? Content{load_asset(file, options)} : reader->read(file, options, wanted);
    if (content.machine) add_machine_items(content.machines.emplace_back(*content.machine), content.setup);
    tidy(content.setup);
    content.has_faults_checked = wanted.faults && !is_plain;
    lend(content, options, wanted);
    return content;
}

void Project::lend(Content& content, const LoadOptions& options, const Wanted& wanted) const {
    if (wanted.character.empty()) return;
    const std::string name = path_text(wanted.character);
    const auto load = [&](const std::shared_ptr<Source>& files) {
        const LoadOptions own{.meshes = options.meshes,
                              .outside_files = options.outside_files,
                              .keep_faults = true,
                              .surfaces = true,
                              .meta = false,
                              .source = files};
        return without_tracks(scenes_of(load_asset(wanted.character, own).clips[0])[0]);
    };
    const auto character = open->characters.get(name + (options.meshes ? " drawn" : ""), source,
                                                options.source ? *options.source : *source, load);
    if (!has_meshes(*character)) fail_at({name}, "the rig has no mesh to lend; name the file that has the character");
    if (!lend_character(*character, wanted.map, content)) {
        fail_at({content.file},
                "this has fewer than half of the joints that the meshes of {} need; pair their names with --map "
                "RIG_JOINT=CLIP_JOINT, or name another rig",
                quote(name));
    }
}

std::set<std::string> Project::affected_by(std::span<const std::string> changed) const {
    std::set<std::string> affected(changed.begin(), changed.end());
    std::map<ProjectReader*, std::vector<std::string>> by_reader;
    for (const std::string& file : changed) {
        if (ProjectReader* reader = open->reader_of(source, folder / file))
            by_reader[reader].push_back(open->roots.at(reader).name_of(folder / file));
    }
    const ProjectRoot here{source, folder};
    for (const auto& [reader, files] : by_reader) {
        const ProjectRoot& root = open->roots.at(reader);
        const std::optional<std::set<std::string>> some = reader->affected_by(files);
        const std::string start = here.name_of(root.folder);
        for (const std::string& file : some ? std::vector(some->begin(), some->end()) : root.list_files())
            affected.insert(start == "." ? file : here.name_of(root.folder / file));
    }
    return affected;
}

bool Project::has_engine(const Path& file) const { return open->reader_of(source, file) != nullptr; }

void Project::lend_scenery(const Path& file, const Sequence& clip, const std::shared_ptr<Source>& pictures,
                           Sequence& earlier) const {
    ProjectReader* reader = open->reader_of(source, file);
    earlier.scenery = clip.scenery;
    if (!clip.scenery || reader == nullptr) return;
    const auto scenery = std::make_shared<Scenery>(*clip.scenery);
    for (const auto& [name, sprite] : reader->sprites_among(earlier.references, pictures)) {
        const auto same = clip.scenery->sprites.find(in_later_names(name, earlier.references, clip.references));
        scenery->sprites[name] = same != clip.scenery->sprites.end() ? same->second : sprite;
    }
    earlier.scenery = scenery;
}

std::vector<std::string> Project::ids_of(const Path& file) const {
    ProjectReader* reader = open->reader_of(source, file);
    return reader == nullptr ? std::vector<std::string>{} : reader->ids_of(file);
}

bool Project::is_unchanged(const Reads& reads) const {
    const auto is_same_file = [&](const auto& each) {
        const auto& [path, then] = each;
        if (then.hash.empty()) return source->has_file(path) == then.exists;
        std::unique_lock lock(open->mutex);
        if (const auto found = open->hashes.find(path); found != open->hashes.end()) return found->second == then.hash;
        lock.unlock();
        const std::string now = source->hash(path);
        lock.lock();
        return (open->hashes[path] = now) == then.hash;
    };
    const auto is_same_answer = [&](const auto& each) {
        std::unique_lock lock(open->mutex);
        const auto found = open->by_folder.find(each.first.first);
        ProjectReader* reader = found == open->by_folder.end() ? nullptr : found->second;
        lock.unlock();
        return reader != nullptr && hash_of(reader->answer(each.first.second)) == each.second;
    };
    return std::ranges::all_of(reads.files, is_same_file) && std::ranges::all_of(reads.answers, is_same_answer);
}

}  // namespace animstep
