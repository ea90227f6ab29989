#include "suite/baseline.hpp"

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/render/diff_sheet.hpp>
#include <animstep/sequence/scenery.hpp>
#include <animstep/system/files.hpp>

#include "reports/diff_report.hpp"
#include "reports/escape.hpp"
#include "reports/page_clip.hpp"
#include "suite/golden_names.hpp"
#include "suite/migrations/old_goldens.hpp"
#include "suite/migrations/old_strips.hpp"
#include "suite/migrations/old_surfaces.hpp"

namespace animstep::cli {
namespace {

constexpr std::size_t most_clips_with_stills = 4;  // in a file; the page plays them all, and stills make it large
constexpr int usual_strip_threshold = 32;          // motion within the tolerance still shifts smoothed edges a little

Path strip_path(Path motion) { return motion.replace_extension(".png"); }

}  // namespace

Finding missing_golden(const Path& path) {
    return {.check = checks::missing_golden,
            .subject = extension_of(path),
            .message = fmt::format("the golden {} is missing", quote(path_text(path))),
            .cause = extension_of(path) == ".png" ? "the strip is missing" : "the golden is missing"};
}

std::vector<NamedClip> named_clips(const Job& job, const Asset& asset, Source& source,
                                   const std::map<std::string, std::string>& recorded) {
    const std::optional<std::string>& only = job.entry->clip;
    const std::span<const Sequence> clips =
        only && !asset.clips.empty() ? std::span(&find_clip(asset, *only), 1) : asset.clips;
    std::vector<std::string> labels(clips.size());
    std::ranges::transform(clips, labels.begin(), clip_label);
    adopt_misread_labels(source, job.goldens, labels);
    const std::vector<std::string> own = distinct_labels(labels);
    for (std::size_t i = 0; i < clips.size(); ++i)
        labels[i] = recorded.contains(clips[i].id) ? recorded.at(clips[i].id) : own[i];
    if (job.has_old_goldens) adopt_take_label(source, job.goldens, clips, labels);
    std::vector<NamedClip> named;
    for (const std::string& label : distinct_labels(std::move(labels))) {
        const std::size_t i = named.size();
        named.push_back({&clips[i], label, asset.clips.size() == 1 ? job.name : job.name + "#" + own[i], own[i]});
    }
    return named;
}

Baseline::Baseline(const Suite& suite, const Job& job, const Content& asset, Source& source)
    : job_(&job), asset_(&asset), source_(&source), surface_(job, asset, source), scenery_(suite, *job.entry) {}

Sequence Baseline::as_shown(const Sequence& clip) {
    Sequence shown = asset_->staged(clip);
    scenery_.add_to_clip(job_->path, shown);
    return shown;
}

Path Baseline::motion_path(const std::string& label) const {
    return job_->goldens / (escape_file_name(label) + ".json");
}

std::vector<std::string> Baseline::files_of(std::span<const NamedClip> clips) const {
    std::vector<std::string> names{std::string(known_golden_name)};
    // While the surface isn't looked at, its golden is kept for the day that it is again.
    if (!clips.empty() && surface_.mark() != false) names.emplace_back(surface_golden_name);
    for (const NamedClip& named : clips) {
        names.push_back(escape_file_name(named.label) + ".json");
        if (job_->entry->draws_strip) names.push_back(escape_file_name(named.label) + ".png");
    }
    return names;
}

bool Baseline::compare(const NamedClip& named, bool draws, CaseResult& result) {
    const Path path = motion_path(named.label);
    int version = golden_version;
    try {
        result.lacked_golden = !source_->has_file(path);
        if (result.lacked_golden) result.verdict.findings.push_back(missing_golden(path));
        if (!result.lacked_golden) version = compare_motion(path, *named.clip, draws, result);
        const std::optional<Sequence> plain = version == 1 ? without_draco(*asset_, *named.clip) : std::nullopt;
        const Sequence& clip = plain ? *plain : *named.clip;
        if (job_->entry->draws_strip)
            compare_strip(strip_path(path),
                          version < golden_version ? as_old_strips_drew(*asset_, clip) : asset_->staged(clip),
                          version < golden_version, draws, result);
    } catch (const Error& error) {
        if (Path(error.where().file).parent_path() != job_->goldens) throw;
        result.verdict.findings.push_back(as_finding(error));
        result.verdict.findings.back().message +=
            "; if the golden is damaged, restore it, or run `animstep test --update` to accept the clip as it is now";
    }
    return version >= first_golden_with_known;
}

void Baseline::accept(const NamedClip& named, const CaseResult& compared) const {
    const auto is_of_strip = [](const Finding& each) {
        return each.check == checks::strip || (each.check == checks::missing_golden && each.subject == ".png");
    };
    const std::vector<Finding>& findings = compared.verdict.findings;
    const Path path = motion_path(named.label);
    if (compared.outdated || !std::ranges::all_of(findings, is_of_strip))
        write_file(path, write_sequence_json(*named.clip, {named.case_name, golden_version, surface_.mark()}));
    if (job_->entry->draws_strip && (compared.status() == Status::error || std::ranges::any_of(findings, is_of_strip)))
        write_file(strip_path(path), encode_png(draw(asset_->staged(*named.clip), {}), named.case_name));
}

Asset Baseline::read_motion(Source& source, const Path& path, const SuiteEntry& entry) {
    return parse_asset(source.read(path, limits::file_bytes), path, {.units = entry.load.units, .up = entry.load.up});
}

bool Baseline::matches(const Path& path, const Sequence& clip) {
    CaseResult result;
    compare_motion(path, clip, false, result);
    return result.passed();
}

int Baseline::compare_motion(const Path& path, const Sequence& clip, bool draws, CaseResult& result) {
    Asset golden = read_motion(*source_, path, *job_->entry);
    Evidence& evidence = result.verdict.evidence;
    const bool lacks_some = fill_in_old_golden(*asset_, clip, golden.clips[0], evidence);
    DiffOptions options = job_->entry->diff;
    if (const std::optional<std::string> why = surface_.attach(golden)) {
        result.verdict.findings.push_back({.check = checks::missing_golden, .message = *why});
        options.surface = false;
    } else if (surface_.mark() == true && !golden.golden.surface) {
        evidence.skip("the surface, since the golden was made without it; `animstep test --update` adds it",
                      checks::not_in_golden);
        options.surface = false;
    }
    // Both are played on the rig as it is now. A change to the rig is its own file's.
    const std::optional<Sequence> bound = asset_->stages_clips() ? std::optional(asset_->staged(clip)) : std::nullopt;
    golden.clips[0] = asset_->staged(std::move(golden.clips[0]), clip);
    Diff diff = diff_clips(golden.clips, std::span(bound ? &*bound : &clip, 1), options, surface_.pairings());
    add_changes(diff, result);
    // What is no change is still recorded, so that the next change to it is seen.
    const bool has_drifted =
        golden.clips[0].references != clip.references ||
        (std::ranges::any_of(clip.entities, &Entity::is_passenger) &&
         !std::ranges::equal(golden.clips[0].entities.read(), clip.entities.read(), {}, &Entity::id, &Entity::id));
    result.outdated = surface_.note_what_it_lacks(evidence) || has_drifted || lacks_some ||
                      golden.golden.version < golden_version ||
                      std::ranges::count(evidence.gaps, checks::not_in_golden, &Finding::check) > 0;
    if (!draws || diff.same()) return golden.golden.version;
    const Sequence shown = as_shown(clip);
    if (shown.scenery && diff.clips.size() == 1) {
        scenery_.add_to_golden(golden, job_->path, &shown);
        diff.clips[0].after = &shown;
    }
    for (const ClipDiff& scene : diff.clips) result.players.push_back(page_clip(scene));
    if (diff.worst() != nullptr && !shown.scenery && asset_->clips.size() <= most_clips_with_stills) {
        const Parts parts = diff.worst()->meshes ? Parts::mesh : Parts::skeleton;
        result.pictures.push_back(encode_base64(encode_png(draw_diff(*diff.worst(), {.parts = parts}))));
    }
    return golden.golden.version;
}

DrawnSheet Baseline::draw(const Sequence& clip, const std::optional<Framing>& pinned) const {
    const StripSettings& strip = job_->entry->strip;
    StripOptions options = strip.options;
    const FramingRequest& request = options.request;
    if (pinned && request.view.value_or(pinned->view) == pinned->view &&
        request.follow.value_or(pinned->follows) == pinned->follows)
        options.pinned = pinned;
    const StripSpan span{.count = strip.count.value_or(8), .paths = options.layout == Layout::trails};
    const Sequence drawn = with_props(clip);
    return draw_strip(drawn, std::array{sampled_run(drawn, span)}, options);
}

/// In the golden's own framing, so that a change in one frame doesn't move the others.
void Baseline::compare_strip(const Path& path, const Sequence& clip, bool is_old, bool draws,
                             CaseResult& result) const {
    if (!source_->has_file(path)) return result.verdict.findings.push_back(missing_golden(path));
    const std::string bytes = source_->read(path, limits::file_bytes);
    const PngFile file = open_png(bytes, path_text(path));
    require_comparable(file);
    result.verdict.evidence.count("strips", 1);
    const Image golden = decode_png(file);
    DrawnSheet now = draw(clip, file.note.framing);
    if (is_old) take_old_words(golden, file.note.places, now);
    const int threshold = job_->entry->strip.threshold.value_or(usual_strip_threshold);
    const ImageDiff diff = compare_images(golden, now.image, threshold, now.places);
    if (diff.same_size && diff.pixels <= job_->entry->strip.max_pixels) return;
    if (draws)
        result.pictures.push_back(encode_base64(encode_png(highlight_differences(golden, now.image, threshold))));
    result.verdict.findings.push_back(
        {.check = checks::strip,
         .message = "the strip changed: " + image_diff_sentence(diff, golden, now.image, now.places),
         .cause = "the strip changed"});
}

}  // namespace animstep::cli
