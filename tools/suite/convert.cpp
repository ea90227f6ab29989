#include "suite/convert.hpp"

#include <animstep/formats/readers.hpp>
#include <animstep/io/source.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

#include "platform/process.hpp"

namespace animstep::cli {

namespace {

/// What the converter may read besides the file: its scripts, the file's namesakes, and what the file refers to.
std::set<Path> likely_inputs(const Suite& suite, const Job& job) {
    std::set<Path> paths{job.path};
    for (const std::string& word : job.entry->convert)
        paths.insert({suite.folder / word, suite.folder / word.substr(word.find('=') + 1)});
    const Path folder = job.path.parent_path();
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        if (entry.path().filename().string().starts_with(job.path.stem().string() + "."))
            paths.insert(folder / entry.path().filename());
    }
    return paths;
}

}  // namespace

Asset load_converted(const Suite& suite, const Job& job, const LoadOptions& options, FilesRead& read) {
    for (const Path& path : likely_inputs(suite, job)) read.emplace_back(path, disk()->hash(path));
    const ScratchFolder scratch;
    const Path out = scratch / "converted.glb";
    ProcessRequest request{job.entry->convert, "the converter", job.entry->timeout, {}, suite.folder};
    substitute(request.words, "{out}", out.string());
    substitute(request.words, "{in}",
               absolute_path(job.path).string());  // absolute, so that no name looks like an option
    const ProcessOutput output = run_process(request);
    if (!exists(out)) fail("the converter wrote no file at {{out}}{}", stderr_excerpt(output.errors));
    return parse_asset(read_bytes(out), path_text(job.path) + " (converted)", options);
}

}  // namespace animstep::cli
