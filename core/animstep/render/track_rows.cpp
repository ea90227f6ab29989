#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/sort_uniquely.hpp>
#include <animstep/base/trig.hpp>
#include <animstep/diff/parts.hpp>
#include <animstep/render/track_rows.hpp>
#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/drivers.hpp>
#include <animstep/sequence/windows.hpp>
#include <deque>

namespace animstep {
namespace {

constexpr std::size_t most_row_points = 2000;
constexpr std::size_t few_joints = 8;
constexpr std::size_t joints_picked = 4;
constexpr std::size_t most_weight_rows = 12;

using TrackPair = std::array<const Track*, 2>;

bool only_jumps(const Track& track) {
    for (std::size_t key = 0; is_blended(track.kind) && key + 1 < track.size(); ++key) {
        if (stretch_after(track, key) != CurveKind::step && !std::ranges::equal(track.value(key), track.value(key + 1)))
            return false;
    }
    return true;
}

/// The keys, the last moment before each jump, and enough between them to follow a curve.
std::vector<Time> times_to_plot(const TrackPair& tracks, Time end) {
    std::vector<Time> times{Time{}, end};
    bool is_curved = false;
    for (const Track* track : tracks) {
        for (std::size_t key = 0; track != nullptr && key < track->size() && track->times[key] <= end; ++key) {
            times.push_back(track->times[key]);
            if (key > 0 && jumps_at(*track, key)) times.push_back(track->times[key] - one_tick);
            is_curved = is_curved || is_shaped(*track, key) ||
                        (track->kind == TrackKind::rotation && track->lanes == 4 && track->size() < 30);
        }
    }
    const auto parts = static_cast<std::int64_t>(times.size() > 2 * most_row_points ? most_row_points
                                                 : is_curved                        ? 96
                                                                                    : 1);
    if (times.size() > 2 * most_row_points) times.clear();
    for (std::int64_t i = 0; i <= parts; ++i) times.push_back(scaled(end, i, parts));
    sort_uniquely(times);
    return times;
}

/// Turns about X, then Y, then Z, in degrees that never leap by a whole turn.
std::vector<float> as_plotted_angles(std::span<const float> lanes, bool is_in_plane) {
    std::vector<float> angles;
    for (std::size_t at = 0; at < lanes.size(); at += is_in_plane ? 1 : 4) {
        if (is_in_plane) {
            angles.insert(angles.end(), {0, 0, lanes[at]});
            continue;
        }
        const glm::dquat q(normalised(quat_from(&lanes[at])));
        const double rise = std::clamp(2 * (q.w * q.y - q.z * q.x), -1.0, 1.0);
        for (const double radians : {portable::atan2(2 * (q.w * q.x + q.y * q.z), 1 - 2 * (q.x * q.x + q.y * q.y)),
                                     portable::atan2(rise, std::sqrt(1 - rise * rise)),
                                     portable::atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z))}) {
            const double last = angles.size() < 3 ? 0 : angles[angles.size() - 3];
            angles.push_back(static_cast<float>(last + short_turn(last, radians * 180 / portable::pi)));
        }
    }
    return angles;
}

std::string row_number(float value) { return fmt::format("{:.5g}", std::abs(value) < 1e-6F ? 0.0F : value); }

class RowMaker {
public:
    RowMaker(const ClipDiff* diff, const Sequence& after)
        : diff_(diff), clips_{diff != nullptr ? diff->before : nullptr, &after} {
        for (const std::size_t side : {0, 1}) {
            if (clips_[side] == nullptr) continue;
            for (const Track* track : separate_channels(clips_[side]->tracks, storage_)) {
                if (has_target(track->kind) && track->plays()) of_entities_[side][{track->target, track->kind}] = track;
            }
        }
        for (const Finding& change : diff != nullptr ? std::span(diff->changes) : std::span<const Finding>())
            named_.insert(change.subject);
    }

    std::vector<TrackRow> make(std::span<const std::string> patterns) {
        add_values();
        std::vector<EntityPair> pairs = diff_ != nullptr ? diff_->pairs : std::vector<EntityPair>{};
        if (diff_ != nullptr) pairs.insert(pairs.end(), diff_->carriers.begin(), diff_->carriers.end());
        for (EntityId entity = 0; diff_ == nullptr && entity < clips_[1]->entities.size(); ++entity)
            pairs.push_back({no_entity, entity});
        for (const EntityPair& pair : pairs) {
            // Unity's clips have the same as a value.
            if (!clips_[1]->left_handed) add_of_entity(pair, TrackKind::visible);
            add_of_entity(pair, TrackKind::weights);
        }
        for (const EntityPair& pair : joints_to_show(std::move(pairs), patterns)) {
            for (const TrackKind part : transform_parts) add_of_entity(pair, part);
        }
        std::ranges::stable_sort(rows_, std::greater<>(), &TrackRow::is_changed);
        return std::move(rows_);
    }

private:
    [[nodiscard]] const Track* track_of(std::size_t side, const EntityPair& pair, TrackKind kind) const {
        const auto found = of_entities_[side].find({side == 0 ? pair.expected : pair.actual, kind});
        return found == of_entities_[side].end() ? nullptr : found->second;
    }

    [[nodiscard]] const std::string& subject_of(const EntityPair& pair) const {
        return diff_ != nullptr ? clips_[0]->entities[pair.expected].id : clips_[1]->entities[pair.actual].id;
    }

    /// How far its keys go, added up. A turn counts for more than a step, since that is how bones move.
    [[nodiscard]] double travel_of(const EntityPair& pair) const {
        double sum = 0;
        for (const TrackKind part : transform_parts) {
            const Track* track = track_of(1, pair, part);
            if (track == nullptr) track = track_of(0, pair, part);
            const double weight = part == TrackKind::position                 ? metres_per_unit(*clips_[1])
                                  : track != nullptr && is_in_degrees(*track) ? 0.01
                                                                              : 1;
            for (std::size_t i = track != nullptr ? track->lanes : 0; track != nullptr && i < track->values.size(); ++i)
                sum += 1e-9 + weight * std::abs(std::abs(track->values[i]) - std::abs(track->values[i - track->lanes]));
            if (track != nullptr) sum += 1e-9;
        }
        return sum;
    }

    [[nodiscard]] std::vector<EntityPair> joints_to_show(std::vector<EntityPair> pairs,
                                                         std::span<const std::string> patterns) const {
        if (!patterns.empty()) {
            std::erase_if(pairs, [&](const EntityPair& pair) {
                return std::ranges::none_of(patterns, [&](const std::string& each) {
                    return matches_pattern(each, subject_of(pair)) ||
                           matches_pattern(each, clips_[1]->entities[pair.actual].id);
                });
            });
            if (pairs.empty()) fail("no entity matches {}", quote(join(patterns, ", ")));
            return pairs;
        }
        std::vector<double> rank(clips_[1]->entities.size());
        for (const EntityPair& pair : pairs) rank[pair.actual] = travel_of(pair);
        std::erase_if(pairs, [&](const EntityPair& pair) { return rank[pair.actual] == 0; });
        if (pairs.size() <= few_joints) return pairs;
        if (diff_ != nullptr) {
            std::erase_if(pairs, [&](const EntityPair& pair) { return !named_.contains(subject_of(pair)); });
            std::map<std::string_view, double> sizes;
            for (const Finding& change : diff_->changes) sizes.emplace(change.subject, change.size.value_or(0));
            for (const EntityPair& pair : pairs) rank[pair.actual] = sizes[subject_of(pair)];
        }
        std::ranges::stable_sort(pairs, std::greater<>(), [&](const EntityPair& pair) { return rank[pair.actual]; });
        pairs.resize(std::min(pairs.size(), joints_picked));
        return pairs;
    }

    void add_values() {
        std::map<std::string, TrackPair> by_name;
        for (const std::size_t side : {0, 1}) {
            if (clips_[side] == nullptr) continue;
            for (const Drivers drivers(clips_[side]->tracks); const auto& [name, track] : drivers.values())
                by_name[side == 0 ? in_later_names(name, *diff_) : name][side] = track;
        }
        for (const auto& [name, tracks] : by_name) {
            const TrackRow row{name, tracks[tracks[0] != nullptr ? 0 : 1]->name};
            if (tracks[0] == nullptr || tracks[1] == nullptr ||
                (tracks[0]->kind == tracks[1]->kind && tracks[0]->lanes == tracks[1]->lanes)) {
                add(row, tracks);
            } else {
                add(row, {tracks[0], nullptr});
                add(row, {nullptr, tracks[1]});
            }
        }
    }

    /// A version with no such track holds its entity at rest.
    void add_of_entity(const EntityPair& pair, TrackKind kind) {
        TrackPair tracks{track_of(0, pair, kind), track_of(1, pair, kind)};
        if (tracks == TrackPair{}) return;
        for (const std::size_t side : {0, 1}) {
            if (clips_[side] == nullptr ||
                (tracks[side] != nullptr && (kind != TrackKind::visible || tracks[side]->times[0] == Time{})))
                continue;
            const Entity& entity = clips_[side]->entities[side == 0 ? pair.expected : pair.actual];
            const auto lanes = write_lanes(entity.rest);
            const std::size_t first = kind == TrackKind::position ? position_lane
                                      : kind == TrackKind::scale  ? scale_lane
                                                                  : rotation_lane;
            Track& rest = storage_.emplace_back(Track{.kind = kind, .times = {Time{}}});
            rest.values = kind == TrackKind::visible ? std::vector{entity.visible ? 1.0F : 0.0F}
                          : kind == TrackKind::weights
                              ? entity.weights
                              : std::vector(&lanes[first], &lanes[first] + (first == rotation_lane ? 4 : 3));
            rest.lanes = rest.values.size();
            for (std::size_t key = 0; tracks[side] != nullptr && key < tracks[side]->size(); ++key)
                add_key(rest, tracks[side]->times[key], tracks[side]->value(key));
            tracks[side] = &rest;
        }
        if (kind == TrackKind::weights && tracks[0] != nullptr && tracks[0]->lanes != tracks[1]->lanes)
            tracks[0] = nullptr;
        if (tracks[1]->lanes > 0)
            add({.name = fmt::format("{} {}", clips_[1]->entities[pair.actual].id, to_string(kind)),
                 .subject = subject_of(pair),
                 .is_of_joint = moves_entity(kind)},
                tracks);
    }

    void add(TrackRow row, const TrackPair& tracks) {
        const auto all = [&](const auto& test) {
            return std::ranges::all_of(tracks, [&](const Track* track) { return track == nullptr || test(*track); });
        };
        const Track& last = *tracks[tracks[1] != nullptr ? 1 : 0];
        row.is_changed = diff_ != nullptr && (tracks[0] == nullptr || tracks[1] == nullptr);
        if (last.kind == TrackKind::visible || (last.type == ValueType::on_off && all(is_switch))) {
            row.kind = TrackRow::Kind::on_off;
        } else if (last.kind == TrackKind::text || (last.type == ValueType::sprite && all(only_jumps))) {
            row.kind = last.type == ValueType::sprite ? TrackRow::Kind::sprite : TrackRow::Kind::text;
        }
        row.kind == TrackRow::Kind::curve ? add_curves(row, tracks) : add_held(std::move(row), tracks);
    }

    void add_held(TrackRow row, const TrackPair& tracks) {
        std::vector<Time> times;
        for (const std::size_t side : {0, 1}) {
            RowLine& line = row.lines[side];
            for (std::size_t key = 0; tracks[side] != nullptr && key < tracks[side]->size(); ++key) {
                const Track& track = *tracks[side];
                line.end = clips_[side]->timing.duration;
                std::string text = track.kind == TrackKind::text        ? track.texts[key]
                                   : row.kind == TrackRow::Kind::on_off ? (track.values[key] != 0 ? "on" : "off")
                                                                        : row_number(track.values[key]);
                if (side == 0 && track.kind == TrackKind::text) text = in_later_names(text, *diff_);
                if (key > 0 && (track.times[key] > line.end || text == line.texts.back())) continue;
                times.push_back(line.times.emplace_back(key == 0 ? Time{} : track.times[key]));
                line.texts.push_back(std::move(text));
            }
        }
        sort_uniquely(times);
        const Time end = std::max(row.lines[0].end, row.lines[1].end);
        for (std::size_t i = 0;
             tracks[0] != nullptr && tracks[1] != nullptr && named_.contains(row.subject) && i < times.size(); ++i) {
            const auto held = [&](const RowLine& line) -> const std::string& {
                return line.texts[std::ranges::upper_bound(line.times, times[i] + slack_at(times[i])) -
                                  line.times.begin() - 1];
            };
            const RowDifference here{times[i], i + 1 < times.size() ? times[i + 1] : end, times[i], held(row.lines[0]),
                                     held(row.lines[1])};
            RowDifference* last = row.differences.empty() ? nullptr : &row.differences.back();
            if (last != nullptr && last->until == here.from && last->was == here.was && last->now == here.now) {
                last->until = here.until;
            } else if (here.was != here.now) {
                row.differences.push_back(here);
            }
        }
        row.is_changed = row.is_changed || !row.differences.empty();
        rows_.push_back(std::move(row));
    }

    /// Leaves out what is small beside the track's largest change, such as the other lanes' rounding.
    static void find_differences(TrackRow& row, float least) {
        const auto& [before, after] = row.lines;
        float most = 0;
        for (std::size_t i = 0; i < after.times.size(); ++i) {
            const float size = std::abs(after.values[i] - before.values[i]);
            if (size <= least) {
                most = 0;
                continue;
            }
            if (most == 0) row.differences.push_back({after.times[i > 0 ? i - 1 : 0]});
            RowDifference& run = row.differences.back();
            if (size > most)
                run = {run.from, {}, after.times[i], row_number(before.values[i]), row_number(after.values[i])};
            run.until = after.times[std::min(i + 1, after.times.size() - 1)];
            most = std::max(most, size);
        }
        row.is_changed = !row.differences.empty();
    }

    void add_curves(const TrackRow& whole, const TrackPair& tracks) {
        const Time end = std::max(clips_[diff_ != nullptr ? 0 : 1]->timing.duration, clips_[1]->timing.duration);
        const std::vector<Time> times = times_to_plot(tracks, end);
        const TrackKind kind = tracks[tracks[1] != nullptr ? 1 : 0]->kind;
        std::array<std::vector<float>, 2> samples;
        for (const std::size_t side : {0, 1}) {
            if (tracks[side] == nullptr) continue;
            std::vector<Time> own = times;
            for (Time& time : own) time = std::min(time, clips_[side]->timing.duration);
            samples[side] = sample_track(*tracks[side], own);
            if (kind == TrackKind::rotation)
                samples[side] = as_plotted_angles(samples[side], samples[side].size() == own.size());
        }
        const std::size_t lanes = std::max(samples[0].size(), samples[1].size()) / times.size();
        const bool compares = samples[0].size() == samples[1].size() && named_.contains(whole.subject);
        float largest = 0;
        for (std::size_t i = 0; compares && i < samples[0].size(); ++i)
            largest = std::max(largest, std::abs(samples[0][i] - samples[1][i]));

        std::vector<TrackRow> made;
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            TrackRow row = whole;
            if (lanes > 1)
                row.name += kind == TrackKind::weights
                                ? fmt::format(" {}", lane)
                                : fmt::format(" {}", (kind == TrackKind::color ? "rgba" : "xyzw")[lane]);
            bool varies = false;
            for (const std::size_t side : {0, 1}) {
                if (tracks[side] == nullptr) continue;
                RowLine& line = row.lines[side] = {times, {}, {}, clips_[side]->timing.duration};
                for (std::size_t i = 0; i < times.size(); ++i) line.values.push_back(samples[side][i * lanes + lane]);
                const auto [low, high] = std::ranges::minmax(line.values);
                varies = varies || high - low > 1e-5F * (1 + std::abs(high));
            }
            if (compares) find_differences(row, std::max(largest / 50, kind == TrackKind::rotation ? 0.01F : 1e-5F));
            if (varies || !row.differences.empty() ||
                (!whole.is_of_joint && kind != TrackKind::weights && made.empty() && lane + 1 == lanes))
                made.push_back(std::move(row));
        }
        std::ranges::stable_sort(made, std::greater<>(), &TrackRow::is_changed);
        made.resize(std::min(made.size(), most_weight_rows));
        std::ranges::move(made, std::back_inserter(rows_));
    }

    const ClipDiff* diff_;
    std::array<const Sequence*, 2> clips_;
    std::deque<Track> storage_;
    std::array<std::map<std::pair<EntityId, TrackKind>, const Track*>, 2> of_entities_;
    std::set<std::string> named_;  // by a change, so that no row calls changed what the verdict doesn't
    std::vector<TrackRow> rows_;
};

}  // namespace

std::vector<TrackRow> track_rows(const Sequence& scene, std::span<const std::string> joints) {
    return RowMaker(nullptr, scene).make(joints);
}

std::vector<TrackRow> track_rows(const ClipDiff& diff, std::span<const std::string> joints) {
    return RowMaker(&diff, *diff.after).make(joints);
}

}  // namespace animstep
