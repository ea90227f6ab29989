#include "suite/trace_set.hpp"

#include <animstep/base/text.hpp>
#include <animstep/system/files.hpp>

namespace animstep::cli {

std::vector<std::pair<std::string, std::string>> TraceSet::places() const {
    std::vector<std::pair<std::string, std::string>> all;
    for (const Phrase& pattern : entry_->traces) {
        if (pattern.text.starts_with("gen:")) {
            all.emplace_back(pattern.text, pattern.text);
            continue;
        }
        const std::vector<std::string> names = project_->files(pattern.text);
        if (names.empty())
            fail_at(pattern.where, "{} matches no file; paths are relative to the suite file", quote(pattern.text));
        for (const std::string& name : names) all.emplace_back(name, path_text(project_->folder / name));
    }
    return all;
}

const std::string& TraceSet::hash() {
    const std::scoped_lock lock(mutex_);
    if (!hash_.empty()) return hash_;
    std::string all;
    for (const auto& [name, place] : places()) all += name + project_->source->hash(place) + "\n";
    return hash_ = hash_of(all);
}

const std::vector<TraceSet::Loaded>& TraceSet::all() {
    const std::scoped_lock lock(mutex_);
    if (loaded_) return *loaded_;
    std::vector<Loaded> traces;
    for (const auto& [name, place] : places()) {
        Capture capture = load_capture(place, entry_->capture);
        Trace trace = take_trace(capture, entry_->stream);
        traces.push_back({name, std::move(trace), std::move(capture.warnings)});
    }
    return loaded_.emplace(std::move(traces));
}

}  // namespace animstep::cli
