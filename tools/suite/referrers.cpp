#include "suite/referrers.hpp"

#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/readers.hpp>
#include <animstep/io/encoding.hpp>
#include <utility>

namespace animstep::cli {
namespace {

/// Those of the text's runs of letters and digits that come before a dot. However a path is escaped or spelt, the last
/// run of its file's stem is among them, or the stem ends in something else and has "".
std::set<std::string> stem_ends(std::string_view text) {
    const auto is_plain = [](char c) { return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z'); };
    std::set<std::string> ends;
    for (std::size_t dot = 0; (dot = text.find('.', dot + 1)) < text.size() - 1;) {
        if (text[dot + 1] >= '0' && text[dot + 1] <= '9') continue;
        std::size_t start = dot;
        while (start > 0 && dot - start < 200 && is_plain(text[start - 1])) --start;
        // "%20" and "\\u00e9" end in plain characters that are no part of the name.
        const bool is_escaped = start > 0 && (text[start - 1] == '%' || text[start - 1] == '\\');
        ends.insert(is_escaped ? "*" : lower(text.substr(start, dot - start)));
    }
    return ends;
}

}  // namespace

void add_referrers(const Project& project,
                   const std::function<std::vector<std::string>(std::span<const std::string_view>)>& others,
                   std::set<std::string>& files) {
    std::set<std::string> wanted;
    const auto want = [&](const std::string& file) { wanted.merge(stem_ends("/" + Path(file).filename().string())); };
    bool has_buffer = false;
    for (const std::string& file : files) {
        // A picture's pixels and a program's text move nothing.
        if (is_among(".png, .jpg, .jpeg, .webp, .ktx2, .md, .txt, .cs, .gd, .?pp, .meta, .import, .uid, .prefab, "
                     ".unity, .*controller",
                     extension_of(file)))
            continue;
        want(file);
        has_buffer = has_buffer || format_of_extension(file) == nullptr;
    }
    if (wanted.empty()) return;

    constexpr std::array<std::string_view, 7> kinds{".yaml", ".yml", ".json", ".gltf", ".glb", ".vrm", ".vrma"};
    std::vector<std::string> holders = others(std::span(kinds).first(has_buffer ? kinds.size() : 3));
    std::erase_if(holders, [&](const std::string& file) { return files.contains(file); });
    std::vector<std::set<std::string>> named(holders.size());
    parallel_for(holders.size(), [&](std::size_t i) {
        // The disk has them as they are, and a model that Git LFS hasn't fetched needn't be for this.
        const Path path = project.folder / holders[i];
        try {
            const std::string bytes =
                (disk()->has_file(path) ? disk() : project.source)->read(path, limits::file_bytes);
            const std::string_view text =
                bytes.starts_with("glTF") ? std::string_view(bytes).substr(0, bytes.find(std::string_view("BIN\0", 4)))
                                          : bytes;
            if (contains(text, "\"uri\"") || (contains(text, "source") && !contains(text.substr(0, 96), "golden_of")))
                named[i] = stem_ends(text);
            if (has_utf16_mark(bytes)) named[i] = {"*"};
        } catch (const Error&) {
            named[i].clear();  // it was as unreadable before
        }
    });
    for (bool grew = true; std::exchange(grew, false);) {
        for (std::size_t i = 0; i < holders.size(); ++i) {
            const auto is_wanted = [&](const std::string& end) { return end == "*" || wanted.contains(end); };
            if (!std::ranges::any_of(named[i], is_wanted)) continue;
            named[i].clear();
            files.insert(holders[i]);
            want(holders[i]);
            grew = true;
        }
    }
}

}  // namespace animstep::cli
