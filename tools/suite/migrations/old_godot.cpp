#include "suite/migrations/old_godot.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/binary_file.hpp>
#include <animstep/formats/godot/resource_files.hpp>
#include <animstep/formats/godot/sprite_frames.hpp>
#include <animstep/formats/readers.hpp>

#include "reports/escape.hpp"
#include "suite/migrations/old_goldens.hpp"

namespace animstep::cli {
namespace {

bool was_read(const Sequence& clip, Source& source) {
    const bool is_binary =
        !clip.tracks.empty() && godot::is_binary_resource(source.read(clip.tracks[0].where.file, limits::file_bytes));
    return !is_binary && !clip.data.contains(godot::sprite_frames_data);
}

bool was_a_case(const Path& file, Source& source) {
    if (format_of_extension(file) == nullptr) return false;
    const std::string bytes = source.read(file, limits::file_bytes);
    return !godot::is_resource_extension(extension_of(file)) || contains(bytes, "type=\"Animation\"") ||
           contains(bytes, "ext_resource type=\"AnimationLibrary\"");
}

bool is_imported_model(const Content& content) {
    return std::ranges::count(content.setup.items, "import", &SetupItem::kind) > 0;
}

}  // namespace

bool is_read_by_godot(const Job& job, const Content& content) {
    const auto is_godots = [](const Sequence& clip) { return clip.data.contains("Godot scene"); };
    return is_among(".tscn, .tres, .escn, .res, .scn", extension_of(job.path)) || is_imported_model(content) ||
           std::ranges::any_of(content.clips, is_godots);
}

void read_as_old_godot_goldens(const Job& job, LoadOptions options, Content& content) {
    if (!job.has_old_goldens || !is_read_by_godot(job, content)) return;
    Source& source = *options.source;
    const bool is_scene = !is_imported_model(content);
    const auto golden_of = [&](const Sequence& clip) {
        return job.goldens / (escape_file_name(clip_label(clip)) + ".json");
    };
    const auto is_updated = [&](const Sequence& clip) {
        return source.has_file(golden_of(clip)) && !is_old_golden(source, golden_of(clip));
    };
    const bool had_clips = !content.clips.empty();
    std::erase_if(content.clips, [&](const Sequence& clip) { return !is_updated(clip); });
    options.meta = false;
    try {
        if (holds_old_goldens(source, job.goldens) || (had_clips && was_a_case(job.path, source))) {
            for (Sequence& clip : load_asset(job.path, options).clips) {
                if (!is_updated(clip) && (!is_scene || was_read(clip, source)))
                    content.clips.push_back(std::move(clip));
            }
        }
    } catch (const Error&) {
        if (!is_scene) throw;  // a scene has no clip left, and so its goldens are stale
    }
    for (std::size_t i = 0; i < content.clips.size(); ++i) content.clips[i].index = i;
    if (had_clips) content.setup.items.push_back({.kind = "clips as the engine plays them"});
}

}  // namespace animstep::cli
