#include <fmt/format.h>

#include <algorithm>
#include <animstep/sequence/references.hpp>

namespace animstep {
namespace {

std::string later_name(const std::string& name, const References& before, const References& after) {
    const auto was = before.find(name);
    if (was == before.end()) return name;
    const auto namesake = after.find(name);
    // The surest id is tried first: a picture that has moved in its sheet, before whatever has taken its place.
    for (const std::string& id : was->second) {
        const auto has_it = [&](const auto& each) { return std::ranges::count(each.second, id) > 0; };
        if (namesake != after.end() && has_it(*namesake)) return name;
        if (const auto now = std::ranges::find_if(after, has_it); now != after.end()) return now->first;
    }
    return namesake != after.end() ? "another " + name : name;
}

}  // namespace

std::string add_reference(References& references, const std::string& name, std::vector<std::string> ids) {
    std::string free = name;
    for (int use = 2; references.contains(free) && references.at(free) != ids; ++use)
        free = fmt::format("{} #{}", name, use);
    references[free] = std::move(ids);
    return free;
}

bool share_an_id(std::span<const std::string> a, std::span<const std::string> b) {
    return std::ranges::find_first_of(a, b) != a.end();
}

std::string in_later_names(const std::string& text, const References& before, const References& after) {
    if (before.empty() || before.contains(text)) return later_name(text, before, after);
    std::string result;
    std::size_t done = 0;
    for (std::size_t open = text.find('<'); text.find('>', open) != std::string::npos; open = text.find('<', done)) {
        result += text.substr(done, open + 1 - done);
        done = text.find('>', open);
        result += later_name(text.substr(open + 1, done - open - 1), before, after);
    }
    return result + text.substr(done);
}

}  // namespace animstep
