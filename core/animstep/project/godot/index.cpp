#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/binary_file.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/project/godot/index.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

namespace animstep::godot {
namespace {

std::string read_uid(const Path& file, Source& source) {
    const std::string extension = extension_of(file);
    const bool holds_it = is_resource_extension(extension);
    const Path holder = holds_it ? file : Path(file) += is_among(".gd, .cs", extension) ? ".uid" : ".import";
    if (!source.has_file(holder)) return "";
    try {
        std::string bytes = source.read(holder, limits::text_bytes);
        if (is_binary_resource(bytes)) return read_binary_heading(bytes, "").uid;
        bytes.resize(std::min<std::size_t>(bytes.size(), 4096));
        std::erase(bytes, '\0');  // of UTF-16
        if (holds_it) bytes.resize(std::min(bytes.find(']'), bytes.size()));
        const std::size_t start = bytes.find("uid://");
        return start == std::string::npos ? "" : bytes.substr(start, bytes.find_first_of("\" \r\n", start) - start);
    } catch (const Error&) {
        return "";  // reading the file says what is wrong with it
    }
}

}  // namespace

ProjectFiles ProjectIndex::files_for(const LoadOptions& options) {
    const auto find = [this, &options](const std::string& uid, const Path& written) {
        Source& user = *options.source;
        // Nearly always the path is right, and then the rest of the project needn't be looked at.
        if (user.has_file(written)) {
            if (const std::string own = uid_of(written, user); own.empty() || own == uid) return written;
        }
        const std::optional<Path> found = find_file(fmt::format("uid\n{}\n{}", extension_of(written), uid), user);
        if (found) std::ignore = uid_of(*found, user);
        return found.value_or(written);
    };
    const auto load = [this, &options](const Path& path) {
        const std::string key = fmt::format("{} {}", options.outside_files, path_text(path));
        return *resources_.get(key, root_.source, *options.source, [&](const std::shared_ptr<Source>& source) {
            return load_resource(path, {.outside_files = options.outside_files, .source = source});
        });
    };
    return {find, load};
}

std::string ProjectIndex::uid_of(const Path& file, Source& user) {
    return *uids_.get(path_text(file), root_.source, user, [&](const auto& source) { return read_uid(file, *source); });
}

std::shared_ptr<const Script> ProjectIndex::script(const Path& file, Source& user) {
    if (!user.has_file(file)) return nullptr;
    return scripts_.get(path_text(file), root_.source, user, [&](const auto& source) {
        std::string text = source->read(file, limits::text_bytes);
        return extension_of(file) == ".gd" && !has_utf16_mark(text) ? parse_gdscript(std::move(text))
                                                                    : Script{std::move(text)};
    });
}

std::optional<Path> ProjectIndex::script_of_class(const std::string& name, Source& user) {
    return find_file("class\n" + name, user);
}

bool ProjectIndex::is_in_an_heir(const Path& script, const std::string& member, Source& user) {
    const std::string question = fmt::format("heir\n{}\n{}", member, root_.name_of(script));
    const std::string given = answer(question);
    root_.note(user, question, given);
    return !given.empty();
}

std::optional<Path> ProjectIndex::find_file(const std::string& question, Source& user) {
    if (const std::string name = answer(question); !name.empty()) return path_from({}, root_.folder / name);
    root_.note(user, question, "");
    return {};
}

std::string ProjectIndex::answer(const std::string& question) {
    const std::vector<std::string_view> parts = split(question, '\n');
    const auto look_up = [](const std::map<std::string, std::string>& table, std::string_view key) {
        const auto found = table.find(std::string(key));
        return found == table.end() ? "" : found->second;
    };
    const std::scoped_lock lock(mutex_);
    if (parts.size() == 3 && parts[0] == "uid") return look_up(files_by_uid(std::string(parts[1])), parts[2]);
    if (parts.size() == 2 && parts[0] == "class") return look_up(classes().files, parts[1]);
    if (parts.size() != 3) return "";
    for (auto [each, end] = classes().declarers.equal_range(std::string(parts[1])); each != end; ++each) {
        std::string file = each->second;
        for (std::size_t depth = 0; !file.empty() && depth < limits::nesting; ++depth) {
            if (file = look_up(classes().bases, file); file == parts[2]) return "yes";
        }
    }
    return "";
}

const std::vector<std::string>& ProjectIndex::files() {
    if (!files_) files_ = root_.list_files();
    return *files_;
}

const std::map<std::string, std::string>& ProjectIndex::files_by_uid(const std::string& extension) {
    const auto [table, added] = by_uid_.try_emplace(extension);
    if (!added) return table->second;
    for (const std::string& name : files()) {
        if (lower(name).ends_with(extension)) table->second.emplace(read_uid(root_.folder / name, *root_.source), name);
    }
    return table->second;
}

const ProjectIndex::Classes& ProjectIndex::classes() {
    if (classes_) return *classes_;
    Classes all;
    std::map<std::string, std::string> base_classes;
    for (const std::string& name : files()) {
        const auto parsed = name.ends_with(".gd") ? script(path_from({}, root_.folder / name), *root_.source) : nullptr;
        if (!parsed) continue;
        if (!parsed->class_name.empty()) all.files.emplace(parsed->class_name, name);
        for (const auto* members : {&parsed->variables, &parsed->methods}) {
            for (const std::string& member : *members) all.declarers.emplace(member, name);
        }
        const std::string& base = parsed->base;
        (parsed->base_is_path ? all.bases : base_classes)[name] =
            !parsed->base_is_path        ? base
            : base.starts_with("res://") ? base.substr(6)
                                         : path_text(path_from(Path(name).parent_path(), base));
    }
    for (const auto& [name, base] : base_classes) {
        if (all.files.contains(base)) all.bases[name] = all.files.at(base);
    }
    return classes_.emplace(std::move(all));
}

}  // namespace animstep::godot
