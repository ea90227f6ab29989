#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/import_file.hpp>
#include <animstep/formats/keyed/cut.hpp>
#include <animstep/system/files.hpp>
#include <utility>

namespace animstep::godot {
namespace {

constexpr int most_slices = 256;

double number_in(const Variant* value) { return value != nullptr && value->is_number() ? value->number : 0; }

/// `option` gives the value of "name", "start_frame" and so on for one slice, counted from 1.
std::vector<Slice> list_slices(double amount, const std::function<Variant(int, const char*)>& option) {
    std::vector<Slice> slices;
    for (int i = 1; i <= amount && i <= most_slices; ++i) {
        Variant mode = option(i, "loop_mode");
        if (mode.type == Variant::Type::null) mode = option(i, "loops");
        const Slice slice{option(i, "name").name(), option(i, "start_frame").number, option(i, "end_frame").number,
                          loop_of(&mode)};
        if (slice.last_frame > slice.first_frame) slices.push_back(slice);
    }
    return slices;
}

/// Takes "-loop" and the like off a name, which may go on with a number.
bool take_loop_suffix(std::string& name) {
    const std::size_t end = name.find_last_not_of("0123456789_ ") + 1;
    const std::string stem = lower(name.substr(0, end));
    for (const std::string_view suffix : {"-loop_mode", "_loop_mode", "-loop", "_loop", "-cycle", "_cycle"}) {
        if (!stem.ends_with(suffix) || end == suffix.size()) continue;
        name.erase(end - suffix.size(), suffix.size());
        return true;
    }
    return false;
}

void name_and_loop(const ImportFile& import, Sequence& clip) {
    if (clip.name.empty()) clip.name = clip.index == 0 ? "Animation" : fmt::format("Animation{}", clip.index + 1);
    const std::string word = lower(clip.name);
    if (word.starts_with("loop") || word.ends_with("loop") || word.starts_with("cycle") || word.ends_with("cycle"))
        clip.timing.loop = Loop::loop;
    if (import.is_godot3()) return;
    clip.name = without_marks(clip.name, node_marks);
    std::erase_if(clip.name, [](char c) { return c == ',' || c == '['; });
    if (import.number("nodes/use_name_suffixes", 1) != 0 && take_loop_suffix(clip.name)) clip.timing.loop = Loop::loop;
}

Sequence cut_slice(const Sequence& whole, const Slice& slice, double fps) {
    const Time from = snap_to_frame(whole.rate, seconds(slice.first_frame / fps));
    Sequence part = without_tracks(whole);
    part.name = slice.name;
    part.timing = {snap_to_frame(whole.rate, seconds((slice.last_frame - slice.first_frame) / fps)), slice.loop};
    part.rules.clear();
    for (const Track& track : whole.tracks) {
        if (!track.values.empty()) part.tracks.push_back(cut_track(track, from, part.timing.duration, whole.rate));
    }
    std::erase_if(part.tracks, [](const Track& track) { return track.times.empty(); });
    return part;
}

}  // namespace

double ImportFile::number(std::string_view option, double otherwise) const {
    const Variant value = value_of(options, option);
    return value.is_number() || value.type == Variant::Type::boolean ? value.number : otherwise;
}

std::span<const Variant> ImportFile::entries(std::string_view kind) const {
    const Variant* found = subresources.find(kind);
    return found != nullptr && found->type == Variant::Type::dictionary ? found->items : std::span<const Variant>();
}

bool ImportFile::imports_clips() const {
    return importer != "keep" && importer != "skip" && number("animation/import", 1) != 0;
}

ImportFile read_import_file(const Path& model, Source& source) {
    const Path path = Path(model) += ".import";
    return source.has_file(path) ? parse_import_file(source.read(path, limits::text_bytes), path_text(path))
                                 : ImportFile{};
}

ImportFile parse_import_file(std::string bytes, const std::string& name) {
    ImportFile import{parse_settings(std::move(bytes), name)};
    for (const Section& section : import.file->sections) {
        if (section.tag == "remap") import.importer = value_of(section.properties, "importer").name();
        if (section.tag == "params") import.options = section.properties;
    }
    import.subresources = value_of(import.options, "_subresources");
    for (const char* option : {"animation/fps", "nodes/root_scale"}) {
        if (const double size = import.number(option, 1); !(size > 1e-9 && size < 1e9))
            fail_at(import.options.at(option).where(), "`{}` must be a number above 0", option);
    }
    return import;
}

Loop loop_of(const Variant* mode) {
    return mode == nullptr || mode->number == 0 ? Loop::once : mode->number == 2 ? Loop::pingpong : Loop::loop;
}

std::vector<Slice> slices_of(const Variant& settings) {
    return list_slices(number_in(settings.find("slices/amount")), [&](int slice, const char* name) {
        const Variant* value = settings.find(fmt::format("slice_{}/{}", slice, name));
        return value != nullptr ? *value : Variant{};
    });
}

std::vector<Slice> slices_of(const ImportFile& import) {
    return list_slices(import.number("animation/clips/amount", 0), [&](int slice, const char* name) {
        return value_of(import.options, fmt::format("animation/clip_{}/{}", slice, name));
    });
}

void import_clips(const ImportFile& import, Asset& model) {
    std::vector<Sequence> wholes = std::exchange(model.clips, {});
    if (!import.imports_clips() ||
        std::ranges::all_of(wholes, [](const Sequence& clip) { return clip.tracks.empty(); }))
        return;
    // Versions clean names up differently, so an exact one goes first.
    std::map<std::string, const Variant*> by_name;
    const std::span<const Variant> entries = import.entries("animations");
    for (std::size_t i = 0; i < entries.size(); i += 2) {
        by_name["=" + entries[i].name()] = &entries[i + 1];
        by_name["~" + loose_name(entries[i].name())] = &entries[i + 1];
    }
    const auto settings_of = [&](const std::string& written, const std::string& name) -> const Variant* {
        if (by_name.contains("=" + name)) return by_name.at("=" + name);
        const auto loose = by_name.find("~" + loose_name(name));
        return loose != by_name.end() && written.find_first_of(node_marks) != std::string::npos ? loose->second
                                                                                                : nullptr;
    };
    const double fps = import.number("animation/fps", import.is_godot3() ? 15 : 30);
    std::size_t keys = 0;
    for (Sequence& whole : wholes) {
        const std::string written = whole.name;
        name_and_loop(import, whole);
        const Variant* settings = settings_of(written, whole.name);
        if (settings != nullptr) whole.timing.loop = loop_of(settings->find("settings/loop_mode"));
        if (whole.timing.duration == Time{}) whole.timing.loop = Loop::once;
        const std::vector<Slice> slices = settings != nullptr       ? slices_of(*settings)
                                          : whole.name == "default" ? slices_of(import)
                                                                    : std::vector<Slice>{};
        for (const Slice& slice : slices) {
            model.clips.push_back(located({import.file->name}, [&] { return cut_slice(whole, slice, fps); }));
            if ((keys += count_keys(model.clips.back())) > limits::keys)
                fail_at({import.file->name}, "the slices hold more than the limit of {} keys", limits::keys);
        }
        if (slices.empty() || !import.is_godot3())
            model.clips.insert(model.clips.end() - std::ssize(slices), std::move(whole));
    }
    for (std::size_t i = 0; i < model.clips.size(); ++i) model.clips[i].index = i;
}

std::string without_marks(std::string name, std::string_view marks) {
    std::ranges::replace_if(
        name, [&](char c) { return marks.find(c) != std::string_view::npos; }, '_');
    return name;
}

std::string loose_name(std::string_view name) {
    std::string loose = lower(name);
    std::erase_if(loose, [](unsigned char c) { return c < 0x80 && (c < '0' || c > '9') && (c < 'a' || c > 'z'); });
    return loose;
}

}  // namespace animstep::godot
