#include "suite/run_job.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/events/check.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/render/diff_sheet.hpp>
#include <set>
#include <tuple>
#include <utility>

#include "platform/process.hpp"
#include "reports/diff_report.hpp"
#include "reports/escape.hpp"
#include "suite/hash.hpp"

namespace animstep::cli {
namespace {

constexpr std::size_t most_problems = 12;
constexpr std::string_view how_to_accept = "run `animstep test --update` to accept the clip as it is now";

void add_error(const Error& error, CaseResult& result) {
    result.status = Status::error;
    result.problems.push_back(
        {error.message(), error.where().file.empty() ? result.file : error.where().file, error.where().line});
}

Asset load(const Suite& suite, const Job& job, JobResult& result) {
    const SuiteEntry& entry = *job.entry;
    if (entry.convert.empty()) {
        std::string bytes = read_bytes(job.path);
        result.read.emplace_back(job.path, hash_of(bytes));
        return parse_asset(std::move(bytes), job.path, entry.load);
    }
    // The converter and its scripts are inputs too.
    result.read.emplace_back(job.path, hash_of_file(job.path));
    for (const std::string& word : entry.convert)
        result.read.emplace_back(suite.folder / word, hash_of_file(suite.folder / word));
    const ScratchFolder scratch;
    const Path out = scratch / "converted.glb";
    ProcessRequest request{entry.convert, "the converter", entry.timeout, {}, suite.folder};
    substitute(request.words, "{out}", out);
    substitute(request.words, "{in}", absolute(job.path));  // absolute, so that no name looks like an option
    const ProcessOutput output = run_process(request);
    if (!exists(out)) fail("the converter wrote no file at {{out}}{}", stderr_excerpt(output.errors));
    return parse_asset(read_bytes(out), job.path.string() + " (converted)", entry.load);
}

/// Tests one clip.
class Case {
public:
    Case(const Job& job, const JobOptions& options, const Sequence& clip, CaseResult& result, JobResult& whole)
        : job_(&job), entry_(job.entry), options_(&options), clip_(&clip), result_(&result), whole_(&whole) {}

    void run(const std::string& golden_name) {
        try {
            check_golden(job_->goldens / (golden_name + ".json"), &Case::compare_motion,
                         [&] { return write_sequence_json(*clip_, result_->name); });
            if (entry_->strip)
                check_golden(job_->goldens / (golden_name + ".png"), &Case::compare_strip,
                             [&] { return encode_png(draw({}), result_->name); });
            add_findings(check_clip(*clip_, {}, {}), "");
            for (const std::string& name : job_->traces->names()) check_trace(name);
        } catch (const Error& error) {
            add_error(error, *result_);
        }
    }

private:
    /// What differs from a golden; nothing if it passes.
    using Comparison = std::vector<std::string> (Case::*)(const std::string& bytes, const Path& path);

    void add_problem(Message message) {
        result_->status = Status::failed;
        if (result_->problems.size() < 3 * most_problems) result_->problems.push_back(std::move(message));
    }

    void check_golden(const Path& path, Comparison compare, const std::function<std::string()>& make) {
        std::vector<std::string> differences{fmt::format("the golden {} is missing", quote(path.string()))};
        std::string bytes;
        try {
            if (std::error_code ignored; exists(path, ignored))
                differences = (this->*compare)(bytes = read_bytes(path), path);
        } catch (const Error& error) {
            if (error.where().file != path.string()) throw;
            if (!options_->update)
                fail_at(error.where(), "{}; if the golden is damaged, restore it, or {}", error.message(),
                        how_to_accept);
        }
        if (!differences.empty() && options_->update) {
            write_file(path, bytes = make());
            result_->updated = true;
        } else if (!differences.empty()) {
            differences.emplace_back(how_to_accept);
            std::erase_if(result_->problems, [](const Message& each) { return each.text == how_to_accept; });
            for (std::string& line : differences) add_problem({std::move(line), result_->file});
        }
        whole_->read.emplace_back(path, hash_of(bytes));
    }

    std::vector<std::string> compare_motion(const std::string& bytes, const Path& path) {
        Asset golden = parse_asset(bytes, path, {.units = entry_->load.units, .up = entry_->load.up});
        const Diff diff = diff_clips(golden.clips, std::span(clip_, 1), entry_->diff);
        if (diff.same()) return {};
        if (options_->pictures && !options_->update && diff.worst() != nullptr) {
            // A golden holds no mesh, so both sides are drawn as skeletons.
            result_->pictures.push_back(
                encode_base64(encode_png(draw_diff(*diff.worst(), {.parts = Parts::skeleton}))));
        }
        return diff_lines(diff, most_problems);
    }

    [[nodiscard]] DrawnSheet draw(const std::optional<Framing>& pinned) const {
        const SuiteStrip strip = entry_->strip.value_or(SuiteStrip{});
        StripOptions options = strip.options;
        const FramingRequest& request = options.request;
        if (pinned && request.view.value_or(pinned->view) == pinned->view &&
            request.follow.value_or(pinned->follows) == pinned->follows)
            options.pinned = pinned;
        return draw_strip(
            *clip_, std::array{sampled_run(*clip_, {.count = strip.count, .paths = options.layout == Layout::trails})},
            options);
    }

    /// In the golden's own framing, so that a change in one frame doesn't move the others.
    std::vector<std::string> compare_strip(const std::string& bytes, const Path& path) {
        const SuiteStrip strip = entry_->strip.value_or(SuiteStrip{});
        const PngFile file = open_png(bytes, path.string());
        const Image golden = decode_png(file);
        const DrawnSheet now = draw(file.note.framing);
        const ImageDiff diff = compare_images(golden, now.image, strip.threshold, now.places);
        if (diff.same_size && diff.pixels <= strip.max_pixels) return {};
        if (options_->pictures && !options_->update)
            result_->pictures.push_back(
                encode_base64(encode_png(highlight_differences(golden, now.image, strip.threshold))));
        return {"the strip changed: " + image_diff_sentence(diff, golden, now.image, now.places)};
    }

    void check_trace(const std::string& name) {
        const TraceSet::Loaded& loaded = job_->traces->load(name);
        for (const Diagnostic& warning : loaded.warnings) result_->warnings.push_back(to_string(warning));
        for (const ClockSpec& clock : entry_->clocks) {
            for (const std::string& sentence :
                 broken_limits(simulate(loaded.trace, clock, entry_->loop, clip_, entry_->draw), entry_->limits)) {
                add_problem({fmt::format("under {}, {}", printable(name), sentence), result_->file});
            }
            add_findings(check_clip(*clip_, loaded.trace.measured(), {.clock = clock}),
                         fmt::format(" under {} and {}", printable(name), clock.label));
        }
    }

    /// Each fault once. A seam that pops only warns: root motion does that on purpose, and the golden pins it anyway.
    void add_findings(const Verdict& verdict, const std::string& context) {
        for (const Finding& finding : verdict.findings) {
            if (!reported_.insert({finding.check.id, finding.subject, finding.where.line}).second) continue;
            if (finding.check == checks::seam) {
                result_->warnings.push_back(diagnostic(finding.where, "warning", finding.message));
            } else {
                add_problem({std::string(finding.check.id) + ": " + finding.message + context, finding.where.file,
                             finding.where.line});
            }
        }
    }

    const Job* job_;
    const SuiteEntry* entry_;
    const JobOptions* options_;
    const Sequence* clip_;
    CaseResult* result_;
    JobResult* whole_;
    std::set<std::tuple<std::string_view, std::string, std::uint32_t>> reported_;
};

void run_clips(const Job& job, const JobOptions& options, const Asset& asset, JobResult& result) {
    const std::span<const Sequence> clips =
        job.entry->clip ? std::span(&find_clip(asset, job.entry->clip.value_or("")), 1) : asset.clips;
    std::vector<std::string> goldens;
    std::map<std::string, int> uses;  // in lower case, since two names may differ only in that and share a file
    Warnings warnings = asset.warnings;
    result.complete = !options.names_only;
    for (const Sequence& clip : clips) {
        const int use = ++uses[lower(clip_label(clip))];
        const std::string label = clip_label(clip) + (use == 1 ? "" : fmt::format("@{}", use));
        const std::string golden = escape_file_name(label);
        goldens.push_back(golden + ".json");
        if (job.entry->strip) goldens.push_back(golden + ".png");
        CaseResult each{asset.clips.size() == 1 ? job.name : job.name + "#" + label, job.path.string(), job.order};
        const bool wanted = options.wanted(each.name);
        if (wanted && !options.names_only) {
            each.warnings = std::exchange(warnings, {});
            Case(job, options, clip, each, result).run(golden);
        }
        result.complete = result.complete && wanted && each.status == Status::passed;
        if (wanted) result.cases.push_back(std::move(each));
    }
    result.goldens = std::move(goldens);
}

}  // namespace

JobResult run_job(const Suite& suite, const Job& job, const JobOptions& options) {
    JobResult result;
    try {
        const Asset asset = load(suite, job, result);
        for (const Path& path : files_behind(asset)) {
            if (path != asset.file) result.read.emplace_back(path, hash_of_file(path));
        }
        run_clips(job, options, asset, result);
    } catch (const Error& error) {
        add_error(error, result.cases.emplace_back(CaseResult{job.name, job.path.string(), job.order}));
    }
    return result;
}

}  // namespace animstep::cli
