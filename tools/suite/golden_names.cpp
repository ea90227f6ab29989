#include "suite/golden_names.hpp"

#include <utf8proc.h>

#include <fmt/format.h>
#include <animstep/io/encoding.hpp>
#include <animstep/io/files.hpp>
#include <map>
#include <set>

namespace animstep::cli {

namespace {

std::string folded_name(const std::string& name) {
    const std::string text = valid_utf8(name);
    utf8proc_uint8_t* result = nullptr;
    const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &result,
                                     static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(result, std::free);
    if (length < 0) throw std::bad_alloc();
    return {result, result + length};
}

}  // namespace

std::vector<std::string> distinct_labels(std::vector<std::string> names) {
    std::set<std::string> taken;
    for (const Path own : {surface_golden_name, setup_golden_name, known_golden_name})
        taken.insert(own.stem().string());
    std::vector<std::string*> repeats;
    // Real names go first, so that a made-up one never pushes one aside.
    for (std::string& name : names) {
        if (!taken.insert(folded_name(name)).second) repeats.push_back(&name);
    }
    std::map<std::string, int> uses;
    for (std::string* name : repeats) {
        const std::string stem = *name;
        do {
            *name = fmt::format("{}@{}", stem, ++uses[folded_name(stem)] + 1);
        } while (!taken.insert(folded_name(*name)).second);
    }
    return names;
}

}  // namespace animstep::cli
