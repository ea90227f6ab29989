#include <animstep/io/unfinished.hpp>
#include <mutex>
#include <set>

namespace animstep {

namespace {

struct Unfinished {
    std::mutex mutex;
    std::set<std::filesystem::path> paths;
};

/// Never destroyed, since an interrupt may come while the program is ending.
Unfinished& unfinished() {
    static auto* const all = new Unfinished;
    return *all;
}

}  // namespace

std::filesystem::path begin_unfinished(const std::function<std::filesystem::path()>& make) {
    const std::scoped_lock lock(unfinished().mutex);
    return *unfinished().paths.insert(make()).first;
}

void end_unfinished(const std::filesystem::path& path) {
    const std::scoped_lock lock(unfinished().mutex);
    std::error_code ignored;
    remove_all(path, ignored);
    unfinished().paths.erase(path);
}

void abandon_unfinished() {
    unfinished().mutex.lock();
    std::error_code ignored;
    for (const std::filesystem::path& path : unfinished().paths) remove_all(path, ignored);
}

}  // namespace animstep
