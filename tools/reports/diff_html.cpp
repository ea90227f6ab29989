#include <algorithm>
#include <animstep/base/borrowed.hpp>
#include <animstep/base/fail.hpp>
#include <animstep/render/figure.hpp>
#include <animstep/sequence/player.hpp>
#include <set>

#include "reports/diff_report.hpp"
#include "reports/escape.hpp"
#include "reports/page.hpp"

// The data here is what the typedefs at the top of tools/viewer/viewer.js describe.
namespace animstep::cli {
namespace {

constexpr std::size_t most_points = 150'000;  // entities times frames, which sets the page's size
constexpr std::size_t most_clips = 20;
constexpr std::size_t curve_points = 800;

std::vector<Time> frames_to_embed(const ClipDiff& clip) {
    const Time length = std::max(clip.before->timing.duration, clip.after->timing.duration);
    const auto budget =
        static_cast<std::int64_t>(std::max<std::size_t>(most_points / (clip.before->entities.size() + 1), 8));
    const std::int64_t count = std::min({frame_at({60}, length) + 1, budget, std::int64_t{3600}});
    std::set<Time> times{clip.largest_error().time};
    for (std::int64_t i = 0; i <= count; ++i) times.insert(scaled(length, i, count));
    for (const PoseError& error : clip.profile.by_pair) {
        if (error.distance > clip.tolerance && std::ssize(times) < 2 * count + 8) times.insert(error.time);
    }
    return {times.begin(), times.end()};
}

/// `marked` entities also get two of their axes, so that a joint that only turns is seen to.
Json side_json(const Sequence& clip, std::span<const Time> times, const std::vector<EntityId>& marked, double reach) {
    Poser poser(clip);
    const std::vector<bool> cameras = cameras_in(clip);
    Json frames = Json::array();
    for (const Time time : times) {
        const Pose& pose = poser.at(time);
        const std::vector<Affine> world = world_transforms(clip, pose);
        std::string text;
        const auto add = [&](const Vec3& p, bool shown) {
            const Vec3 v = clip.up == Up::z ? Vec3(p.x, p.z, -p.y) : clip.up == Up::y ? p : Vec3(p.x, -p.y, -p.z);
            const bool usable = shown && distance_between(v, {}) < 1e30;
            text +=
                (text.empty() ? "" : ",") + (usable ? fmt::format("[{:.6g},{:.6g},{:.6g}]", v.x, v.y, v.z) : "null");
        };
        for (EntityId entity = 0; entity < world.size(); ++entity)
            add(world[entity][3], is_shown(pose, entity) && !cameras[entity]);
        for (const EntityId entity : marked) {
            for (int axis = 0; axis < 2; ++axis) {
                const auto length = static_cast<float>(distance_between(world[entity][axis], {}));
                add(world[entity][3] + world[entity][axis] * (static_cast<float>(reach) / length), length > 0);
            }
        }
        frames.push(Json::raw("[" + text + "]"));
    }
    Json links = Json::array();
    for (EntityId entity = 0; entity < clip.entities.size(); ++entity) {
        const EntityId parent = clip.entities[entity].parent;
        if (parent != no_entity && clip.entities[parent].shape != Shape::none)
            links.push(Json::array().push(parent).push(entity));
    }
    for (std::size_t i = 0; i < 2 * marked.size(); ++i)
        links.push(Json::array().push(marked[i / 2]).push(clip.entities.size() + i));
    return Json::object({{"entities", clip.entities.size()},
                         {"links", links},
                         {"events", Json::array(signals_of(clip),
                                                [](const Signal& signal) {
                                                    return Json::object({{"name", signal.name}, {"time", signal.time}});
                                                })}})
        .set("frames", std::move(frames));
}

/// The highest point of each run of stretches, so that a one-frame pop survives the thinning.
Json curve_json(const ClipDiff& clip) {
    const std::vector<StretchError>& stretches = clip.profile.stretches;
    const std::size_t run = stretches.size() / curve_points + 1;
    Json curve = Json::array();
    for (std::size_t first = 0; first < stretches.size(); first += run) {
        const auto part = std::span(stretches).subspan(first, std::min(run, stretches.size() - first));
        const StretchError& top = *std::ranges::max_element(part, {}, &StretchError::worst);
        const std::array times{top.stretch.from, top.stretch.middle(), top.stretch.to};
        for (std::size_t i = 0; i < times.size(); ++i) {
            if (run == 1 || top.errors[i] == top.worst())
                curve.push(Json::array().push(times[i]).push(top.errors[i] * static_cast<float>(clip.metres * 1000)));
        }
    }
    return curve;
}

Json clip_json(const ClipDiff& clip) {
    const std::vector<Time> times = frames_to_embed(clip);
    std::array<std::vector<EntityId>, 2> marked;
    for (const Finding& change : clip.changes) {
        if (change.check != checks::pose || marked[0].size() >= 8 ||
            clip.match[find_entity(*clip.before, change.subject)] == no_entity)
            continue;
        marked[0].push_back(find_entity(*clip.before, change.subject));
        marked[1].push_back(clip.match[marked[0].back()]);
    }
    const Json joints = Json::array(clip.profile.by_pair, [&](const PoseError& error) {
        return Json::object({{"name", clip.before->entities[error.entity].id},
                             {"index", error.entity},
                             {"error", error.distance * static_cast<float>(clip.metres * 1000)},
                             {"time", error.time},
                             {"starts", std::ranges::count(marked[0], error.entity) > 0}});
    });
    return Json::object({{"name", clip.name},
                         {"tolerance", clip.tolerance * clip.metres * 1000},
                         {"worstTime", clip.largest_error().time},
                         {"times", Json::array(times)},
                         {"curve", curve_json(clip)},
                         {"joints", joints}})
        .set("before", side_json(*clip.before, times, marked[0], clip.reach))
        .set("after", side_json(*clip.after, times, marked[1], clip.reach));
}

}  // namespace

std::string diff_html(const Diff& diff, const std::string& before, const std::string& after) {
    Json clips = Json::array();
    if (diff.worst() != nullptr) clips.push(clip_json(*diff.worst()));
    for (const ClipDiff& clip : diff.clips) {
        if (&clip != diff.worst() && (diff.same() || !clip.changes.empty()) && clips.size() < most_clips)
            clips.push(clip_json(clip));
    }
    const std::vector<std::string> lines = diff_lines(diff, 100);
    std::string body = fmt::format("<p class=\"{}\">{}</p>\n<ul id=\"changes\">\n", diff.same() ? "passed" : "failed",
                                   escape_markup(lines[0]));
    for (const std::string& line : std::span(lines).subspan(1)) body += "<li>" + escape_markup(line) + "</li>\n";
    body += "</ul>\n" + evidence_html(diff.evidence);
    if (clips.size() > 0) {
        body += fmt::format("{}<script type=\"application/json\" id=\"data\">{}</script>\n<script>\n{}</script>\n",
                            viewer_body, escape_script(clips.one_line()), viewer_script);
    }
    return html_page(before + " → " + after, body);
}

}  // namespace animstep::cli
