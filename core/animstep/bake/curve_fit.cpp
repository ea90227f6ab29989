#include <animstep/bake/stretch_shapes.hpp>
#include <numeric>

namespace animstep {
namespace {

/// A key by a jump may lie in a sliver of time that has no column.
Four source_at(const ChannelGoal& goal, const KeyTimeline& timeline, std::size_t key, std::size_t group) {
    const std::size_t column = timeline.columns[key];
    if (timeline.styles.empty()) return goal.source[column * goal.groups + group];
    const std::span<const float> lanes = goal.sites->value(timeline.sites[key]).subspan(4 * group);
    Four value{};
    for (std::size_t lane = 0; lane < std::min<std::size_t>(4, lanes.size()); ++lane) value[lane] = lanes[lane];
    return goal.turns() && four_dot(value, goal.source[column]) < 0 ? -value : value;
}

void copy_out_lanes(std::span<const Four> keys, const ChannelGoal& goal, std::vector<float>& out) {
    const std::size_t lanes = goal.sites->lanes;
    out.resize(keys.size() / goal.groups * lanes);
    for (std::size_t key = 0; key * lanes < out.size(); ++key)
        std::memcpy(&out[key * lanes], &keys[key * goal.groups], lanes * sizeof(float));
}

void sample_cubics(const ChannelGoal& goal, const KeyFit& fit, Rows out) {
    const KeyTimeline& timeline = *fit.timeline;
    for (std::size_t group = 0; group < goal.groups; ++group) {
        const std::size_t lanes = std::min<std::size_t>(4, goal.sites->lanes - 4 * group);
        for (std::size_t key = 0, column = 0; key < timeline.size(); ++key) {
            const std::size_t next = std::min(key + 1, timeline.size() - 1);
            const auto length = static_cast<float>((timeline.times[next] - timeline.times[key]).seconds());
            const Four a = fit.values[key * goal.groups + group];
            const Four b = fit.values[next * goal.groups + group];
            const Bulge bulge{fit.leaving[key * goal.groups + group] * length - (b - a),
                              b - a - fit.arriving[next * goal.groups + group] * length};
            for (; column < goal.times.size() && timeline.key[column] == static_cast<std::int32_t>(key); ++column) {
                Four value = bulge.at(a, b, timeline.fraction[column]);
                if (goal.turns()) value = unit_four(value);
                for (std::size_t lane = 0; lane < lanes; ++lane) out[4 * group + lane][column] = value[lane];
            }
        }
    }
}

}  // namespace

Bulge best_bulge(const ChannelGoal& goal, std::size_t group, std::size_t from, std::size_t to,
                 const StretchProgress& progress, Four a, Four b) {
    float uu = 1e-6F;  // so that a stretch with too few columns is a line
    float uv = 0;
    float vv = 1e-6F;
    Four ur{};
    Four vr{};
    for (std::size_t column = from; column < to; ++column) {
        const float t = progress(column);
        const float v = t * t * (1 - t);
        const float u = t * (1 - t) - v;
        const Four rest = goal.aim[column * goal.groups + group] - a - (b - a) * t;
        uu += u * u;
        uv += u * v;
        vv += v * v;
        ur += rest * u;
        vr += rest * v;
    }
    const float determinant = std::max(uu * vv - uv * uv, 1e-12F);
    return {(ur * vv - vr * uv) / determinant, (vr * uu - ur * uv) / determinant};
}

bool is_fixed(const ChannelGoal& goal, const KeyTimeline& timeline, std::size_t key) {
    return key == 0 || key + 1 == timeline.size() ||
           (!timeline.styles.empty() && is_pinned(*goal.sites, timeline.sites[key]));
}

bool is_pinned(const Track& track, std::size_t key) {
    if (track.styles.empty()) return false;
    const auto holds = [&](std::size_t from) {
        return from + 1 < track.size() && stretch_after(track, from) == CurveKind::step;
    };
    return track.styles[key].teleport || holds(key) || (key > 0 && holds(key - 1));
}

std::shared_ptr<const KeyTimeline> make_timeline(const ChannelGoal& goal, Knots knots) {
    auto made = std::make_shared<KeyTimeline>(KeyTimeline{.sites = std::move(knots)});
    KeyTimeline& line = *made;
    const std::size_t count = goal.times.size();
    line.times.reserve(line.sites.size());
    line.columns.reserve(line.sites.size());
    for (const std::uint32_t site : line.sites) {
        line.times.push_back(goal.sites->times[site]);
        if (!goal.sites->styles.empty()) line.styles.push_back(goal.sites->styles[site]);
    }
    const auto is_special = [](const KeyStyle& style) { return style.teleport || style.curve.kind == CurveKind::step; };
    if (std::ranges::none_of(line.styles, is_special)) line.styles.clear();
    line.key.resize(count + vector_lanes);
    line.fraction.resize(count + vector_lanes);
    std::size_t column = 0;
    while (column < count && goal.times[column] < line.times[0]) ++column;
    for (std::size_t key = 0; key + 1 < line.size(); ++key) {
        line.columns.push_back(std::min(column, count - 1));
        const StretchProgress progress(goal.times, line.times[key], line.times[key + 1]);
        const bool holds = line.holds(key);
        for (; column < count && goal.times[column] < line.times[key + 1]; ++column) {
            line.key[column] = static_cast<std::int32_t>(key);
            line.fraction[column] = holds ? 0 : progress(column);
        }
    }
    line.columns.push_back(std::min(column, count - 1));
    std::fill(line.key.begin() + static_cast<std::ptrdiff_t>(column), line.key.end(), line.size() - 1);
    return made;
}

KeyFit fit_through(const ChannelGoal& goal, std::shared_ptr<const KeyTimeline> timeline, bool on_aim) {
    KeyFit fit{std::move(timeline)};
    const KeyTimeline& line = *fit.timeline;
    fit.values.resize(line.size() * goal.groups);
    for (std::size_t key = 0; key < line.size(); ++key) {
        const bool free = on_aim && !is_fixed(goal, line, key);
        for (std::size_t group = 0; group < goal.groups; ++group) {
            fit.values[key * goal.groups + group] =
                free ? goal.aim[line.columns[key] * goal.groups + group] : source_at(goal, line, key, group);
        }
    }
    return fit;
}

// Each key bears only on its neighbours, so the equations are tridiagonal. They are solved for each key's move from
// the aim, which is small, so that floats keep their digits.
void fit_lines(const ChannelGoal& goal, std::span<const float> weights, std::span<const char> loose, KeyFit& fit) {
    const KeyTimeline& line = *fit.timeline;
    const auto stays = [&](std::size_t key) {
        return (!loose.empty() && loose[key] == 0) || is_fixed(goal, line, key);
    };
    struct Equation {
        Four rest{};
        float own = 0;
        float next = 0;
    };
    std::vector<Equation> rows;
    for (std::size_t group = 0; group < goal.groups && line.size() > 2; ++group) {
        rows.assign(line.size(), {});
        for (std::size_t key = 0; key + 1 < line.size(); ++key) {
            if (stays(key) && stays(key + 1)) continue;
            const Four a = fit.values[key * goal.groups + group];
            const Four b = fit.values[(key + 1) * goal.groups + group];
            const float bow = bow_between(goal, line.columns[key], line.columns[key + 1]);
            Equation here = rows[key];
            Equation after;
            for (std::size_t column = line.columns[key]; column < line.columns[key + 1]; ++column) {
                const float t = line.fraction[column];
                const Four rest = goal.aim[column * goal.groups + group] - a * bowed(1 - t, bow) - b * bowed(t, bow);
                const float to_next = weights[column] * t;
                const float to_own = weights[column] - to_next;
                here = {here.rest + rest * to_own, here.own + to_own * (1 - t), here.next + to_own * t};
                after = {after.rest + rest * to_next, after.own + to_next * t};
            }
            rows[key] = here;
            rows[key + 1] = after;
        }
        for (std::size_t key = 0; key < line.size(); ++key) {
            Equation& row = rows[key];
            if (!stays(key)) {
                const Equation& before = rows[key - 1];
                row.own -= before.next * before.next * before.own;
                row.rest -= before.rest * (before.next * before.own);
            }
            row.own = stays(key) || !(row.own > 1e-12F) ? 0 : 1 / row.own;
        }
        Four move{};
        for (std::size_t key = line.size(); key-- > 0;) {
            move = (rows[key].rest - move * rows[key].next) * rows[key].own;
            Four& value = fit.values[key * goal.groups + group];
            if (rows[key].own != 0) value = goal.turns() ? unit_four(value + move) : value + move;
        }
    }
}

KeyFit fit_cubics(const ChannelGoal& goal, std::shared_ptr<const KeyTimeline> timeline) {
    KeyFit fit = fit_through(goal, std::move(timeline), true);
    const KeyTimeline& line = *fit.timeline;
    fit.arriving.resize(fit.values.size());
    fit.leaving.resize(fit.values.size());
    for (std::size_t key = 0; key + 1 < line.size(); ++key) {
        const StretchProgress progress(goal.times, line.times[key], line.times[key + 1]);
        const auto length = static_cast<float>((line.times[key + 1] - line.times[key]).seconds());
        for (std::size_t group = 0; group < goal.groups && !line.holds(key); ++group) {
            const std::size_t at = key * goal.groups + group;
            const Four a = fit.values[at];
            const Four b = fit.values[at + goal.groups];
            const Bulge bulge = best_bulge(goal, group, line.columns[key], line.columns[key + 1], progress, a, b);
            fit.leaving[at] = (b - a + bulge.early) / length;
            fit.arriving[at + goal.groups] = (b - a - bulge.late) / length;
        }
    }
    return fit;
}

std::vector<Four> in_fours(std::span<const float> values, std::size_t lanes) {
    const std::size_t groups = (lanes + 3) / 4;
    std::vector<Four> fours(values.size() / lanes * groups);
    for (std::size_t key = 0; key * lanes < values.size(); ++key)
        std::memcpy(&fours[key * groups], &values[key * lanes], lanes * sizeof(float));
    return fours;
}

KeyFit fit_as_keyed(const ChannelGoal& goal, const Track& track, std::shared_ptr<const KeyTimeline> all) {
    Knots knots(track.size());
    std::iota(knots.begin(), knots.end(), 0);
    const auto is_cubic = [](const KeyStyle& style) { return style.curve.kind == CurveKind::cubic; };
    KeyFit fit{track.times == all->times && track.styles == all->styles ? std::move(all)
                                                                        : make_timeline({goal.times, &track}, knots),
               in_fours(track.values, track.lanes)};
    if (std::ranges::none_of(track.styles, is_cubic)) return fit;
    fit.arriving = in_fours(track.in_tangents, track.lanes);
    fit.leaving = in_fours(track.out_tangents, track.lanes);
    fit.arriving.resize(fit.values.size());
    fit.leaving.resize(fit.values.size());
    for (std::size_t at = 0; at + goal.groups < fit.values.size(); ++at) {
        const std::size_t key = at / goal.groups;
        const CurveKind curve = stretch_after(track, key);
        if (curve == CurveKind::cubic) continue;
        const auto length = static_cast<float>((track.times[key + 1] - track.times[key]).seconds());
        fit.leaving[at] = fit.arriving[at + goal.groups] =
            curve == CurveKind::step ? Four{} : (fit.values[at + goal.groups] - fit.values[at]) / length;
    }
    return fit;
}

void sample_fit(const ChannelGoal& goal, const KeyFit& fit, Rows out) {
    if (fit.cubic()) return sample_cubics(goal, fit, out);
    const std::size_t count = fit.timeline->size();
    const std::size_t lanes = goal.sites->lanes;
    thread_local Batch keys;
    keys.resize(4 * goal.groups, count + 1);
    for (std::size_t group = 0; group < goal.groups; ++group) {
        const Rows rows = keys.rows(4 * group);
        for (std::size_t key = 0; key <= count; ++key) {
            Four value = fit.values[std::min(key, count - 1) * goal.groups + group];
            if (goal.turns()) value *= 1.5F - 0.5F * four_dot(value, value);  // it is all but of unit length
            for (std::size_t lane = 0; lane < 4; ++lane) rows[lane][key] = value[lane];
        }
    }
    const kernels::Places places{fit.timeline->key.data(), fit.timeline->fraction.data(), goal.times.size()};
    goal.turns() ? kernels::slerp(keys.rows(), places, out) : kernels::lerp(keys.rows(), lanes, places, out);
}

Track to_track(const ChannelGoal& goal, const KeyFit& fit) {
    Track track = without_keys(*goal.sites);
    track.times = fit.timeline->times;
    track.styles = fit.timeline->styles;
    copy_out_lanes(fit.values, goal, track.values);
    if (!fit.cubic()) return track;
    copy_out_lanes(fit.arriving, goal, track.in_tangents);
    copy_out_lanes(fit.leaving, goal, track.out_tangents);
    track.styles.resize(track.size());
    for (KeyStyle& style : track.styles) {
        if (style.curve.kind == CurveKind::linear) style.curve.kind = CurveKind::cubic;
    }
    return track;
}

}  // namespace animstep
