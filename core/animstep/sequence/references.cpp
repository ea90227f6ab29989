#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/sequence/references.hpp>

namespace animstep {
namespace {

/// " with the pivot 0.5 0", for an asset that is the same but for that.
std::string lost_details(std::string_view was, std::string_view now) {
    if (bare_id(was) != bare_id(now)) return {};
    const std::vector<std::string_view> kept = split(now, ',');
    std::string text;
    for (const std::string_view detail : split(was.substr(std::min(was.find(','), was.size())), ',')) {
        if (!detail.empty() && std::ranges::count(kept, detail) == 0)
            text += fmt::format(" {} the{}", text.empty() ? "with" : "and", detail);
    }
    return text;
}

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
    if (namesake == after.end()) return name;
    const std::string details =
        was->second.empty() || namesake->second.empty() ? "" : lost_details(was->second[0], namesake->second[0]);
    return details.empty() ? "another " + name : name + details;
}

}  // namespace

std::string add_reference(References& references, const std::string& name, std::vector<std::string> ids) {
    std::string free = name;
    for (int use = 2; references.contains(free) && references.at(free) != ids; ++use)
        free = fmt::format("{} #{}", name, use);
    references[free] = std::move(ids);
    return free;
}

std::string_view bare_id(std::string_view id) { return id.substr(0, id.find(',')).substr(id.starts_with('?') ? 1 : 0); }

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
