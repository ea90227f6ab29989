#include <algorithm>
#include <animstep/bake/reduce_values.hpp>
#include <animstep/bake/reduce_window.hpp>
#include <animstep/base/quaternion_lanes.hpp>
#include <cmath>
#include <numeric>

// Edits to one channel that cover different spans of time can't affect each other. So a single SIMD sweep along the
// clip, through the channel's entity and all that hangs from it, judges hundreds of edits by their true world error.
// The allowed error rises in stages, so the cheapest keys go first wherever in the hierarchy they are.
namespace animstep {
namespace {

constexpr std::size_t columns_in_block = 256;

/// Between keys nearly half a turn apart, rounding would decide which way another player goes round.
constexpr float least_quaternion_dot = 0.05F;

/// Replaces `count` kept keys from `first`, changing the columns from `from` up to `to`.
struct Edit {
    std::size_t first = 0;
    std::size_t count = 0;
    std::array<std::size_t, 3> keys{};
    std::size_t new_count = 0;
    std::size_t from = 0;
    std::size_t to = 0;
    float allowed = 0;  // squared error
};

/// One track's part of a window.
struct Strand {
    const Track* track = nullptr;
    std::size_t index = 0;
    std::size_t first_key = 0;
    std::vector<std::size_t> columns;  // of each key from first_key
    std::vector<std::size_t> kept;

    [[nodiscard]] std::size_t column(std::size_t key) const { return columns[key - first_key]; }
};

std::vector<std::size_t> with_edits(const std::vector<std::size_t>& kept, std::span<const Edit> edits) {
    std::vector<std::size_t> result;
    result.reserve(kept.size());
    std::size_t next = 0;
    for (const Edit& edit : edits) {
        while (next < edit.first) result.push_back(kept[next++]);
        for (std::size_t i = 0; i < edit.new_count; ++i) result.push_back(edit.keys[i]);
        next += edit.count;
    }
    while (next < kept.size()) result.push_back(kept[next++]);
    return result;
}

bool turns_too_far(const Track& track, std::size_t from, std::size_t to) {
    if (track.kind != TrackKind::rotation) return false;
    return std::abs(quaternion_dot(track.value(from).data(), track.value(to).data())) < least_quaternion_dot;
}

class Window {
public:
    Window(const Sampler& reference, const Sampler& dense, std::span<const EntityPair> pairs,
           std::span<const Time> times, const WindowOptions& options)
        : pairs_(pairs),
          times_(times),
          is_whole_clip_(options.is_whole_clip),
          hierarchy_(hierarchy_at(dense.sequence(), times[0])),
          strands_(pairs.size()),
          depth_(pairs.size()),
          trial_(transform_lanes, times.size()),
          errors_(1, times.size()),
          key_(times.size() + vector_lanes),
          fraction_(times.size() + vector_lanes) {
        reference.sample(times, local_);
        reference.compose(times, local_, wanted_);
        dense.sample(times, local_);
        dense.compose(times, local_, world_);
        for (const EntityId entity : hierarchy_.order) {
            const EntityId above = hierarchy_.above[entity];
            depth_[entity] = above == no_entity ? 0 : depth_[above] + 1;
        }
        stack_.resize((std::ranges::max(depth_) + 1) * kernels::affine_rows, columns_in_block);
        const std::vector<Track>& tracks = dense.sequence().tracks;
        for (std::size_t index = 0; index < tracks.size(); ++index) {
            if (plays_motion(tracks[index]) && !(*options.untouched)[index]) add_strand(tracks[index], index);
        }
    }

    /// One pass over every channel, parents first. `thorough` passes also move keys so that more can go.
    void pass(double limit, int round, bool thorough) {
        allowed_ = static_cast<float>(limit * limit);
        for (place_ = 0; place_ < hierarchy_.order.size(); ++place_) {
            const EntityId entity = hierarchy_.order[place_];
            for (Strand& strand : strands_[entity]) {
                if (is_whole_clip_) try_ends(strand);
                for (std::size_t offset = 0; offset < 2; ++offset) try_edits(strand, merges(strand, 1, offset));
                if (!thorough) continue;
                try_edits(strand, merges(strand, 2, round % 3));
                try_edits(strand, merges(strand, 3, round % 4));
                nudge(strand, round);
            }
            kernels::compose(parent_rows(entity), hierarchy_.follows[entity], local_.rows(entity * transform_lanes),
                             times_.size(), world_.rows(entity * kernels::affine_rows));
        }
    }

    /// The keys that this window removed, by track.
    [[nodiscard]] KeysByTrack removed(std::size_t tracks) const {
        KeysByTrack result(tracks);
        for (const std::vector<Strand>& strands : strands_) {
            for (const Strand& strand : strands) {
                std::vector<std::size_t> all(strand.columns.size());
                std::iota(all.begin(), all.end(), strand.first_key);
                std::ranges::set_difference(all, strand.kept, std::back_inserter(result[strand.index]));
            }
        }
        return result;
    }

private:
    void add_strand(const Track& track, std::size_t index) {
        const auto first =
            static_cast<std::size_t>(std::ranges::lower_bound(track.times, times_.front()) - track.times.begin());
        Strand strand{&track, index, first};
        std::size_t column = 0;
        for (std::size_t key = first; key < track.size() && track.times[key] <= times_.back(); ++key) {
            while (times_[column] < track.times[key]) ++column;
            strand.columns.push_back(column);
            strand.kept.push_back(key);
        }
        if (strand.kept.size() > 1) strands_[track.target].push_back(std::move(strand));
    }

    [[nodiscard]] ConstRows parent_rows(EntityId entity) const {
        const EntityId above = hierarchy_.above[entity];
        return above == no_entity ? ConstRows{} : world_.rows(above * kernels::affine_rows);
    }

    /// Adds the edit unless it touches a pinned key or leaves too wide a turn.
    void propose(const Strand& strand, Edit edit, std::vector<Edit>& edits) const {
        std::size_t previous = strand.kept[edit.first - 1];
        const std::size_t after = strand.kept[edit.first + edit.count];
        edit.from = strand.column(previous);
        edit.to = strand.column(after);
        edit.allowed = allowed_;
        for (std::size_t i = 0; i < edit.count; ++i) {
            if (is_pinned(*strand.track, strand.kept[edit.first + i])) return;
        }
        for (std::size_t i = 0; i <= edit.new_count; ++i) {
            const std::size_t next = i < edit.new_count ? edit.keys[i] : after;
            if (next <= previous || turns_too_far(*strand.track, previous, next)) return;
            previous = next;
        }
        edits.push_back(edit);
    }

    /// Edits that each replace `count` neighbouring keys by one fewer, placed between them.
    [[nodiscard]] std::vector<Edit> merges(const Strand& strand, std::size_t count, std::size_t offset) const {
        std::vector<Edit> edits;
        edits.reserve(strand.kept.size() / 2);
        for (std::size_t first = 1 + offset; first + count < strand.kept.size(); first += count + 1) {
            Edit edit{.first = first, .count = count, .new_count = count - 1};
            for (std::size_t i = 0; i + 1 < count; ++i) {
                edit.keys[i] =
                    (strand.kept[first + i] * (count - 1 - i) + strand.kept[first + i + 1] * (i + 1) + count / 2) /
                    count;
            }
            propose(strand, edit, edits);
        }
        return edits;
    }

    /// Moves keys a little where that lowers the error, which makes room for later removals.
    void nudge(Strand& strand, int round) {
        std::vector<Edit> edits;
        for (std::size_t first = 1 + round % 2; first + 1 < strand.kept.size(); first += 2) {
            const std::size_t key = strand.kept[first];
            const std::size_t step = std::max<std::size_t>(1, (strand.kept[first + 1] - strand.kept[first - 1]) / 16);
            propose(strand, {first, 1, {round / 2 % 2 == 0 ? key + step : key - std::min(key, step)}, 1}, edits);
        }
        if (edits.empty()) return;
        sweep(local_.rows(strand.track->target * transform_lanes));
        for (Edit& edit : edits) edit.allowed = worst_in(edit);
        try_edits(strand, std::move(edits));
    }

    /// A value holds outside its keys, so the first and last may go too, or all but one.
    void try_ends(Strand& strand) {
        const auto free = [&](std::size_t key) { return !is_pinned(*strand.track, key); };
        const std::vector<std::size_t>& kept = strand.kept;
        const std::size_t end = times_.size();
        if (kept.size() > 1 && strand.track->styles.empty()) {
            try_edits(strand, {{0, kept.size(), {(kept.front() + kept.back()) / 2}, 1, 0, end, allowed_}});
        }
        if (kept.size() < 3) return;
        std::vector<Edit> edits;
        if (free(kept.front())) edits.push_back({0, 1, {}, 0, 0, strand.column(kept[1]), allowed_});
        if (free(kept.back()))
            edits.push_back({kept.size() - 1, 1, {}, 0, strand.column(kept[kept.size() - 2]), end, allowed_});
        try_edits(strand, std::move(edits));
    }

    /// Samples the channel through just `keys`. It is right wherever an edit applies, since no edit spans a hold.
    void sample_through(const Strand& strand, const std::vector<std::size_t>& keys, Rows out) {
        const Track& track = *strand.track;
        const std::vector<Time>& key_times = track.times;
        keys_.resize(track.lanes, keys.size() + 1);
        for (std::size_t lane = 0; lane < track.lanes; ++lane) {
            float* row = keys_.rows()[lane];
            for (std::size_t i = 0; i < keys.size(); ++i) row[i] = track.values[keys[i] * track.lanes + lane];
            row[keys.size()] = row[keys.size() - 1];
        }
        std::size_t column = strand.column(keys[0]);
        std::fill_n(key_.begin(), column, 0);
        std::fill_n(fraction_.begin(), column, 0.0F);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const bool last = i + 1 == keys.size();
            const Time start = key_times[keys[i]];
            const double per_tick = last ? 0 : ratio(one_tick, key_times[keys[i + 1]] - start);
            for (const std::size_t end = last ? key_.size() : strand.column(keys[i + 1]); column < end; ++column) {
                key_[column] = static_cast<std::int32_t>(i);
                fraction_[column] =
                    last ? 0 : static_cast<float>(static_cast<double>((times_[column] - start).ticks) * per_tick);
            }
        }
        const kernels::Places places{key_.data(), fraction_.data(), times_.size()};
        if (strand.track->kind == TrackKind::rotation) return kernels::slerp(keys_.rows(), places, out);
        kernels::lerp(keys_.rows(), track.lanes, places, out);
    }

    /// Fills errors_ with the worst squared error under the current entity, were its local transform `own`.
    void sweep(ConstRows own) {
        const EntityId top = hierarchy_.order[place_];
        kernels::fill(0, times_.size(), errors_.rows()[0]);
        for (std::size_t first = 0; first < times_.size(); first += columns_in_block) {
            const std::size_t count = std::min(columns_in_block, times_.size() - first);
            for (std::size_t at = place_; at < hierarchy_.order.size(); ++at) {
                const EntityId entity = hierarchy_.order[at];
                if (at > place_ && depth_[entity] <= depth_[top]) break;
                const Rows world = stack_.rows(depth_[entity] * kernels::affine_rows);
                ConstRows parent = entity == top ? parent_rows(top)
                                                 : ConstRows(stack_.rows((depth_[entity] - 1) * kernels::affine_rows));
                if (entity == top && parent.data != nullptr) parent = parent.from(0, first);
                const ConstRows local = entity == top ? own : ConstRows(local_.rows(entity * transform_lanes));
                kernels::compose(parent, hierarchy_.follows[entity], local.from(0, first), count, world);
                kernels::raise_to_squared_error(wanted_.rows().from(entity * kernels::affine_rows, first), world,
                                                pairs_[entity].reach, count, errors_.rows()[0] + first);
            }
        }
    }

    [[nodiscard]] float worst_in(const Edit& edit) const {
        float worst = 0;
        for (std::size_t column = edit.from; column < edit.to; ++column)
            worst = std::max(worst, errors_.rows()[0][column]);
        return worst;
    }

    void try_edits(Strand& strand, std::vector<Edit> edits) {
        if (edits.empty()) return;
        const Track& track = *strand.track;
        const Rows own = local_.rows(track.target * transform_lanes);
        const std::size_t first = first_lane(track.kind);
        for (std::size_t lane = 0; lane < transform_lanes; ++lane) {
            if (lane - first >= track.lanes) std::copy_n(own[lane], times_.size(), trial_.rows()[lane]);
        }
        sample_through(strand, with_edits(strand.kept, edits), trial_.rows(first));
        sweep(trial_.rows());
        std::erase_if(edits, [&](const Edit& edit) { return worst_in(edit) > edit.allowed; });
        for (const Edit& edit : edits) {
            for (std::size_t lane = first; lane < first + track.lanes; ++lane) {
                std::copy(trial_.rows()[lane] + edit.from, trial_.rows()[lane] + edit.to, own[lane] + edit.from);
            }
        }
        if (!edits.empty()) strand.kept = with_edits(strand.kept, edits);
    }

    std::span<const EntityPair> pairs_;
    std::span<const Time> times_;
    bool is_whole_clip_;
    Hierarchy hierarchy_;
    std::vector<std::vector<Strand>> strands_;  // by entity
    std::vector<std::size_t> depth_;
    Batch wanted_;  // the reference's world matrices
    Batch local_;   // with the edits so far
    Batch world_;   // the same, up to date for entities already passed
    Batch stack_;   // trial world matrices for one block, by depth
    Batch trial_;
    Batch errors_;
    Batch keys_;
    std::vector<std::int32_t> key_;
    std::vector<float> fraction_;
    std::size_t place_ = 0;  // of the current entity in the hierarchy's order
    float allowed_ = 0;
};

}  // namespace

KeysByTrack removable_keys(const Sampler& reference, const Sampler& dense, std::span<const EntityPair> pairs,
                           std::span<const Time> times, const WindowOptions& options) {
    const std::vector<double> stages = options.thorough
                                           ? std::vector{0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}
                                           : std::vector{0.3, 0.55, 0.8, 1.0};
    const int rounds = options.thorough ? 6 : 1;
    Window window(reference, dense, pairs, times, options);
    int round = 0;
    for (const double stage : stages) {
        for (int i = 0; i < rounds; ++i) window.pass(options.limit * stage, round++, options.thorough);
    }
    for (int i = 0; i < (options.thorough ? 2 * rounds : 1); ++i) window.pass(options.limit, round++, true);
    return window.removed(dense.sequence().tracks.size());
}

}  // namespace animstep
