#include "suite/run_case.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/events/check.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/source.hpp>
#include <animstep/render/diff_sheet.hpp>
#include <animstep/render/image_diff.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/system/files.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>
#include <set>
#include <tuple>
#include <utility>

#include "cli/timing.hpp"
#include "reports/diff_report.hpp"
#include "reports/page_clip.hpp"
#include "suite/engine_cases.hpp"
#include "suite/migrations/old_goldens.hpp"
#include "suite/migrations/old_surfaces.hpp"

namespace animstep::cli {
namespace {

constexpr std::size_t most_clips_with_stills =
    4;  // in a file; the page plays them all, and stills are what make it large
constexpr std::string_view how_to_accept = "run `animstep test --update` to accept the clip as it is now";

/// Tests one clip.
class Case {
public:
    Case(const CaseContext& context, const Sequence& clip, CaseResult& result)
        : context_(&context),
          job_(&context.job),
          entry_(context.job.entry),
          options_(&context.options),
          clip_(&clip),
          result_(&result) {}

    void run(const std::string& golden_name) {
        try {
            check_golden(job_->goldens / (golden_name + ".json"), &Case::compare_motion, [&] {
                return write_sequence_json(*clip_, {result_->name, golden_version, context_->surface.mark()});
            });
            if (entry_->strip)
                check_golden(job_->goldens / (golden_name + ".png"), &Case::compare_strip,
                             [&] { return encode_png(draw({}), result_->name); });
            add_suite_rules();
            add_findings(check_clip(*clip_, {}, {.min_fps = entry_->min_fps}), "");
            add_findings(play_in_engine(*clip_, *job_), "");
            for (const std::string& name : job_->traces->names()) check_trace(name);

        } catch (const Error& error) {
            add_error(error, *result_);
        }
    }

private:
    /// What differs from a golden; nothing if it passes.
    using Comparison = std::vector<Message> (Case::*)(const std::string& bytes, const Path& path);

    void add_problem(Message message) {
        result_->status = Status::failed;
        result_->problems.push_back(std::move(message));
    }

    /// After the goldens, which hold the clip as its file has it.
    void add_suite_rules() {
        std::vector<Error> broken;
        ruled_ = with_suite_rules(*clip_, job_->name, entry_->rules, broken);
        if (ruled_) clip_ = &*ruled_;
        for (const Error& error : broken) add_problem({error.message(), error.where().file, error.where().line});
    }

    void check_golden(const Path& path, Comparison compare, const std::function<std::string()>& make) {
        std::vector<Message> differences{
            {.text = fmt::format("the golden {} is missing", quote(path_text(path))),
             .kind = std::string(message_kinds::missing_golden),
             .cause = extension_of(path) == ".png" ? "the strip is missing" : "the golden is missing"}};
        compared_ = {};
        is_outdated_ = false;
        std::string bytes;
        try {
            if (std::error_code ignored; exists(path, ignored)) {
                differences = (this->*compare)(bytes = read_bytes(path), path);
            } else if (extension_of(path) == ".json") {
                result_->lacked_golden = true;
            }
        } catch (const Error& error) {
            if (error.where().file != path_text(path) && error.where().file != path_text(context_->surface.path()))
                throw;
            if (!options_->update)
                fail_at(error.where(), "{}; if the golden is damaged, restore it, or {}", error.message(),
                        how_to_accept);
        }
        if ((!differences.empty() || is_outdated_) && options_->update) {
            write_file(path, bytes = make());
            compared_ = {};
            for (const std::string& reason : clip_->not_checked) compared_.skip(reason);
            for (const Sequence& scene : scenes_of(*clip_)) {
                for (const std::string& reason :
                     scene.geometry && entry_->diff.surface ? scene.geometry->not_checked : std::vector<std::string>{})
                    compared_.skip(reason);
            }
            result_->excess = 0;
            result_->updated = true;
        } else {
            for (Message& message : differences) {
                message.file = result_->file;
                message.updatable = true;
                add_problem(std::move(message));
            }
        }
        result_->evidence.add(compared_);
        context_->read.emplace_back(path, hash_of(bytes));
    }

    std::vector<Message> compare_motion(const std::string& bytes, const Path& path) {
        Asset golden = parse_asset(bytes, path, {.units = entry_->load.units, .up = entry_->load.up});
        if (golden.golden.version < golden_version)
            is_outdated_ = fill_in_old_golden(context_->asset, *clip_, golden.clips[0], compared_);
        is_first_release_ = golden.golden.version == 1 && !options_->update;
        const std::optional<std::string> lacks_meshes = context_->surface.attach(golden);
        DiffOptions options = entry_->diff;
        options.surface = options.surface && !lacks_meshes;
        if (context_->surface.mark() == true && !golden.golden.surface) {
            compared_.skip("the surface, since the golden was made without it; `animstep test --update` adds it");
            is_outdated_ = true;
            options.surface = false;
        }
        const Diff diff = diff_clips(golden.clips, std::span(clip_, 1), options, context_->surface.pairings());
        is_outdated_ = context_->surface.note_what_it_lacks(compared_) || is_outdated_;
        compared_.add(diff.evidence);
        if (diff.same()) return lacks_meshes ? std::vector<Message>{{*lacks_meshes}} : std::vector<Message>{};
        result_->excess = excess_of(diff);
        const bool draws = options_->pictures && !options_->update;
        for (std::size_t i = 0; draws && i < diff.clips.size(); ++i)
            result_->players.push_back(page_clip(diff.clips[i]));
        if (draws && diff.worst() != nullptr && context_->asset.clips.size() <= most_clips_with_stills) {
            const Parts parts = diff.worst()->meshes ? Parts::mesh : Parts::skeleton;
            result_->pictures.push_back(encode_base64(encode_png(draw_diff(*diff.worst(), {.parts = parts}))));
        }
        std::vector<Message> messages = diff_messages(diff, result_->file);
        const std::string kind(messages.empty() ? "not-judged" : message_kinds::summary);
        messages.insert(messages.begin(), {.text = diff_headline(diff), .kind = kind});
        if (lacks_meshes) messages.push_back({*lacks_meshes});
        return messages;
    }

    [[nodiscard]] DrawnSheet draw(const std::optional<Framing>& pinned) const {
        const SuiteStrip strip = entry_->strip.value_or(SuiteStrip{});
        StripOptions options = strip.options;
        const FramingRequest& request = options.request;
        if (pinned && request.view.value_or(pinned->view) == pinned->view &&
            request.follow.value_or(pinned->follows) == pinned->follows)
            options.pinned = pinned;
        const std::optional<Sequence> plain = is_first_release_ ? without_draco(context_->asset, *clip_) : std::nullopt;
        const Sequence& clip = plain ? *plain : *clip_;
        return draw_strip(
            clip, std::array{sampled_run(clip, {.count = strip.count, .paths = options.layout == Layout::trails})},
            options);
    }

    /// In the golden's own framing, so that a change in one frame doesn't move the others.
    std::vector<Message> compare_strip(const std::string& bytes, const Path& path) {
        const SuiteStrip strip = entry_->strip.value_or(SuiteStrip{});
        const PngFile file = open_png(bytes, path_text(path));
        require_comparable(file);
        compared_.count("strips", 1);
        const Image golden = decode_png(file);
        const DrawnSheet now = draw(file.note.framing);
        const ImageDiff diff = compare_images(golden, now.image, strip.threshold, now.places);
        if (diff.same_size && diff.pixels <= strip.max_pixels) return {};
        if (options_->pictures && !options_->update)
            result_->pictures.push_back(
                encode_base64(encode_png(highlight_differences(golden, now.image, strip.threshold))));
        return {{.text = "the strip changed: " + image_diff_sentence(diff, golden, now.image, now.places),
                 .kind = "strip",
                 .cause = "the strip changed"}};
    }

    void check_trace(const std::string& name) {
        const TraceSet::Loaded& loaded = job_->traces->load(name);
        for (const Diagnostic& warning : loaded.warnings) result_->warnings.push_back(to_string(warning));
        if (entry_->loop.display && !loaded.trace.shown.empty())
            result_->warnings.push_back(
                to_string(Diagnostic{Severity::warning, {name}, fmt::format("`display`: {}", display_unused)}));
        result_->evidence.count("traces", 1);
        const Time length = total_time(loaded.trace.measured());
        const auto counts_artifacts = [](const Limit& limit) { return limit.figure.starts_with("artifacts"); };
        if (length < total_length(*clip_) && std::ranges::any_of(entry_->limits, counts_artifacts)) {
            result_->evidence.skip(fmt::format("what is drawn after {}, where {} ends; the clip lasts {}",
                                               describe(length), printable(name), describe(total_length(*clip_))));
        }
        for (const ClockSpec& clock : entry_->clocks) {
            for (const std::string& sentence :
                 broken_limits(simulate(loaded.trace, clock, entry_->loop, clip_, entry_->draw), entry_->limits)) {
                add_problem({fmt::format("under {}, {}", printable(name), sentence), result_->file});
            }
            add_findings(check_clip(*clip_, loaded.trace.measured(), {.clock = clock, .min_fps = entry_->min_fps}),
                         fmt::format(" under {} and {}", printable(name), clock.label));
        }
    }

    [[nodiscard]] bool lint_found_seam(const std::string& joint) const {
        const auto is_it = [&](const Message& each) { return each.kind == "loop-seam" && each.subject == joint; };
        return std::ranges::any_of(result_->problems, is_it) || std::ranges::any_of(result_->remarks, is_it);
    }

    /// Each fault once. A seam that pops only warns: root motion does that on purpose, and the golden pins it anyway.
    void add_findings(const Verdict& verdict, const std::string& context) {
        for (const auto& [things, number] : verdict.evidence.checked) {
            if (things != "clips" && things != "rules" && things != "cases") result_->evidence.count(things, number);
        }
        for (const std::string& reason : verdict.evidence.not_checked()) {
            const bool about_file = std::ranges::count(clip_->not_checked, reason) > 0;
            result_->evidence.skip(about_file || context.empty() ? reason : fmt::format("{},{}", reason, context));
        }
        constexpr std::size_t most_seams = 3;  // a rig that doesn't loop has one on every joint
        std::size_t seams = 0;
        for (const Finding& finding : verdict.findings) {
            if (!reported_.insert({finding.check.id, finding.subject, finding.where.line}).second) continue;
            if (finding.check == checks::seam) {
                if (!lint_found_seam(finding.subject) && ++seams <= most_seams)
                    result_->warnings.push_back(diagnostic(finding.where, "warning", finding.message));
            } else {
                add_problem(with_finding({std::string(finding.check.id) + ": " + finding.message + context,
                                          finding.where.file, finding.where.line},
                                         finding));
            }
        }
        if (seams > most_seams)
            result_->warnings.push_back(diagnostic({result_->file}, "warning",
                                                   fmt::format("and {} at that seam, which `animstep check` lists",
                                                               counted(seams - most_seams, "more fault"))));
    }

    const CaseContext* context_;
    const Job* job_;
    const SuiteEntry* entry_;
    const JobOptions* options_;
    const Sequence* clip_;
    std::optional<Sequence> ruled_;
    CaseResult* result_;
    Evidence compared_;              // by the latest comparison, which an update makes void
    bool is_outdated_ = false;       // its golden passed, but lacks something that an update would add
    bool is_first_release_ = false;  // that made the goldens, and they are to stay

    std::set<std::tuple<std::string_view, std::string, std::uint32_t>> reported_;
};

}  // namespace

void add_error(const Error& error, CaseResult& result) {
    result.status = Status::error;
    result.problems.push_back(
        {error.message(), error.where().file.empty() ? result.file : error.where().file, error.where().line});
}

void add_players(const Sequence& clip, CaseResult& result) {
    if (!result.players.empty() || result.status == Status::error ||
        (result.status == Status::passed && !result.warned))
        return;
    std::vector<Message> messages = result.problems;
    messages.insert(messages.end(), result.remarks.begin(), result.remarks.end());
    for (const Sequence& scene : scenes_of(clip)) result.players.push_back(page_clip(scene, messages));
}

void run_case(const CaseContext& context, const Sequence& clip, const std::string& golden_name, CaseResult& result) {
    Case(context, clip, result).run(golden_name);
}

}  // namespace animstep::cli
