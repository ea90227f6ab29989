#include "suite/job.hpp"

#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>

#include "platform/process.hpp"
#include "suite/migrations/old_godot.hpp"

namespace animstep::cli {
namespace {

Asset load_converted(const Suite& suite, const Job& job, const LoadOptions& options) {
    const ScratchFolder scratch;
    const Path out = scratch / "converted.glb";
    const Time timeout = job.entry->timeout.value_or(milliseconds(600'000));
    ProcessRequest request{job.entry->convert, "the converter", timeout, {}, suite.project.folder};
    substitute(request.words, "{out}", out.string());
    // A revision's file is on no disk.
    const bool is_on_disk =
        suite.project.source == disk() || suite.project.source->hash(job.path) == disk()->hash(job.path);
    const Path in = is_on_disk ? job.path : scratch / "in" / job.path.filename();
    if (!is_on_disk) write_file(in, suite.project.source->read(job.path, limits::file_bytes));
    substitute(request.words, "{in}", absolute_path(in).string());  // so that no name looks like an option
    const ProcessOutput output = run_process(request);
    if (!exists(out)) fail("the converter wrote no file at {{out}}{}", stderr_excerpt(output.errors));
    Asset asset = parse_asset(read_bytes(out), path_text(job.path) + " (converted)", options);
    for (Sequence& clip : asset.clips) {
        clip.file = path_text(job.path);
        for (Sequence& scene : clip.scenes) scene.file = clip.file;
    }
    return asset;
}

}  // namespace

CaseResult JobRun::new_case(const std::string& name) const {
    return {.name = name,
            .file = path_text(job.path),
            .input = job.name,
            .order = job.order,
            .strict = options.strict || job.entry->strict};
}

void JobRun::add_only_case(const std::function<void(CaseResult&)>& judge) {
    result.listed = {{job.name}};
    if (!options.wanted(job.name)) return;
    CaseResult only = new_case(job.name);
    if (!options.names_only) {
        judge(only);
        known.settle({}, options.accepts, only);
    }
    result.cases.push_back(std::move(only));
}

JobResult run_job(const Suite& suite, const Job& job, const JobOptions& options) {
    const auto source = std::make_shared<RecordingSource>(suite.project.source);
    JobRun run{suite, job, options, source, KnownFile(job.goldens, job.name)};
    try {
        run.known.read(*source, options.updates(), options.inherited);
        if (!job.also_known_in.empty()) run.known.add_those_of(*source, job.also_known_in);
        job.run(run);
        if (options.updates()) run.known.write(*source);
    } catch (const Error& error) {
        run.result.cases.emplace_back(run.new_case(job.name)).verdict.findings.push_back(as_finding(error));
    }
    run.result.read = source->reads();
    return std::move(run.result);
}

Content load_input(const Suite& suite, const Job& job, std::shared_ptr<Source> source, bool with_meshes, Wanted wanted,
                   bool updates) {
    const SuiteEntry& entry = *job.entry;
    LoadOptions options = entry.load;
    options.source = std::move(source);
    options.surfaces = with_meshes && (entry.diff.surface || entry.lints);
    options.meshes = with_meshes && entry.draws_strip && entry.strip.options.request.parts != Parts::skeleton;
    if (wanted.rigs && !entry.rig.empty()) wanted.character = suite.project.folder / entry.rig;
    wanted.map = entry.diff.map;
    Content content = entry.convert.empty() ? suite.project.read(job.path, options, wanted)
                                            : Content{load_converted(suite, job, options)};
    if (!entry.convert.empty()) suite.project.lend(content, options, wanted);
    if (entry.convert.empty() && !updates) read_as_old_godot_goldens(job, options, content);
    return content;
}

Finding as_finding(const Error& error) {
    return {.check = checks::bad_input, .message = error.message(), .where = {error.where().file, error.where().line}};
}

}  // namespace animstep::cli
