#include "suite/page_scenery.hpp"

#include <animstep/formats/data_builder.hpp>

namespace animstep::cli {

std::shared_ptr<Source> PageScenery::source_of(std::size_t side) const {
    const std::shared_ptr<Source>& own = suite_->picture_sources[side];
    return own ? own : side == 0 && suite_->earlier ? suite_->earlier->source : suite_->project.source;
}

std::shared_ptr<const Scenery> PageScenery::scenery_in(std::size_t side, const Path& path, const std::string& label) {
    const Project& project = side == 0 && suite_->earlier ? *suite_->earlier : suite_->project;
    const auto [file, is_new] = read_.try_emplace({side, path});
    try {
        if (is_new && entry_->convert.empty() && !is_among(".glb, .gltf, .fbx, .bvh", extension_of(path)) &&
            project.has_engine(path)) {
            LoadOptions options = entry_->load;
            options.meshes = true;
            options.source = source_of(side);
            for (const Sequence& clip : project.read(path, options).clips)
                file->second.emplace(clip_label(clip), clip.scenery);
        }
    } catch (const Error&) {
        file->second.clear();  // its case says what is wrong with it
    }
    return file->second.contains(label) ? file->second.at(label) : nullptr;
}

void PageScenery::add_to_clip(const Path& path, Sequence& clip) {
    if (!clip.scenery) clip.scenery = scenery_in(1, path, clip_label(clip));
}

void PageScenery::add_to_golden(Asset& golden, const Path& path, const Sequence* now) {
    Sequence& clip = golden.clips[0];
    if (const std::optional<Project>& earlier = suite_->earlier) {
        const std::string label = clip_label(clip);
        std::string file = golden.golden.of;
        if (file.ends_with("#" + label)) file.resize(file.size() - label.size() - 1);
        clip.scenery = scenery_in(0, earlier->folder / file, label);
    }
    if (!clip.scenery && now != nullptr) suite_->project.lend_scenery(path, *now, source_of(1), clip);
}

}  // namespace animstep::cli
