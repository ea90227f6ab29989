#include <xxhash.h>

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/source.hpp>
#include <animstep/system/paths.hpp>

namespace animstep {

Path Source::resolve(const FileReference& reference) {
    std::string name = reference.name;
    std::ranges::replace(name, '\\', '/');
    if (name.empty() || name.find('\0') != std::string::npos) fail("{} is not a file name", quote(reference.name));
    if (name.starts_with("//"))
        fail("{} names another machine's share, and animstep never uses the network; copy the file here",
             quote(reference.name));
    Path path = reference.folder / name;
    if (!reference.fence) return path;
    const auto full = [&](const Path& each) {
        return reference.links_may_leave ? path_from(absolute_path(each), ".") : identity(each);
    };
    const Path way_down = full(path).lexically_relative(full(*reference.fence));
    if (way_down.empty() || *way_down.begin() == "..")
        fail("{} lies outside {}; move it there, or pass --allow-outside", quote(reference.name),
             reference.links_may_leave ? "the project" : "the file's own folder");
    return path;
}

std::string RecordingSource::read(const Path& path, std::size_t limit) {
    std::string bytes = inner_->read(path, limit);
    note_file(path, {true, hash_of(bytes)});
    return bytes;
}

bool RecordingSource::has_file(const Path& path) {
    const bool exists = inner_->has_file(path);
    note_file(path, {exists});
    return exists;
}

std::string RecordingSource::hash(const Path& path) {
    std::string content = inner_->hash(path);
    note_file(path, {!content.empty(), content});
    return content;
}

Reads RecordingSource::reads() const {
    const std::scoped_lock lock(mutex_);
    return reads_;
}

void RecordingSource::note(const Reads& reads) {
    for (const auto& [path, state] : reads.files) note_file(path, state);
    const std::scoped_lock lock(mutex_);
    reads_.answers.insert(reads.answers.begin(), reads.answers.end());
}

void RecordingSource::note_file(const Path& path, FileState state) {
    const std::scoped_lock lock(mutex_);
    FileState& known = reads_.files[path];
    if (!state.hash.empty() || known.exists != state.exists) known = std::move(state);
}

std::string hash_of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace animstep
