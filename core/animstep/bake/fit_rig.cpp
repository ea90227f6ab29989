#include <animstep/bake/joint_error.hpp>
#include <animstep/bake/rig_plan.hpp>
#include <animstep/base/parallel.hpp>
#include <map>
#include <utility>

namespace animstep {
namespace {

/// A channel takes this many times its share, while that is small. Its error seldom peaks, and those below undo much of
/// it.
constexpr float boldness = 8;

constexpr float share_for_one_key = 0.05F;

/// A joint's world matrices, as the source has them and with the keys chosen so far.
struct JointWorlds {
    EntityId entity = no_entity;
    std::size_t children_left = 0;
    Batch wanted;
    Batch actual;
};

bool is_pending(const ChannelJob* job) { return job != nullptr && !job->settled; }

/// Fits the joints of one part that are not settled, at the times that bear on that part.
class PartFitter {
public:
    PartFitter(const Reference& reference, const RigPlan& plan, const Branch& part, const FitTerms& terms)
        : reference_(&reference), plan_(&plan), part_(&part), terms_(&terms) {
        std::vector<const Track*> tracks;
        for (const EntityId entity : part) {
            for (const ChannelJob* job : plan.joints[entity].jobs) {
                if (job == nullptr || (job->settled && job->sites.size() == 1)) continue;
                // A settled job's own cubics would be cut finer than they need.
                job->settled && !job->sites.in_tangents.empty() ? tracks.push_back(job->source)
                                                                : add_shaping_tracks(*job, tracks);
                if (!job->settled) ++sharers_[job->sites.size()];
            }
        }
        times_ = probe_times(smooth_stretches(tracks, reference.sampler().sequence().timing.duration));
        for (std::vector<float>* row : {&inherited_, &per_allowed_, &errors_})
            row->resize(times_.size() + vector_lanes);
        source_.resize(transform_lanes, times_.size());
        local_.resize(transform_lanes, times_.size());
    }

    void run(double work) {
        std::map<EntityId, std::size_t> children;
        for (const EntityId entity : *part_)
            children[plan_->joints[entity].above] += plan_->joints[entity].busy ? 1 : 0;
        std::vector<JointWorlds> open;  // with children still to come
        JointWorlds spare;
        for (const EntityId entity : *part_) {
            joint_ = &plan_->joints[entity];
            if (terms_->advance) terms_->advance(work / static_cast<double>(part_->size()));
            if (!joint_->busy) continue;
            const auto above = std::find_if(open.rbegin(), open.rend(),
                                            [&](const auto& each) { return each.entity == joint_->above; });
            own_ = std::exchange(spare, {});
            own_.entity = entity;
            own_.children_left = children[entity];
            fit_joint(joint_->above == no_entity ? nullptr : &*above);
            if (joint_->above != no_entity && --above->children_left == 0) {
                spare = std::move(*above);
                open.erase(above.base() - 1);
            }
            JointWorlds& kept = own_.children_left > 0 ? open.emplace_back() : spare;
            kept = std::exchange(own_, {});
        }
    }

private:
    [[nodiscard]] const Leverage& leverage() const { return reference_->leverages()[own_.entity]; }
    [[nodiscard]] const Entity& entity() const { return reference_->sampler().sequence().entities[own_.entity]; }

    [[nodiscard]] Four offset_of(const Track& track) const {
        const Vec3 offset = track.kind == TrackKind::position ? reference_->offsets()[own_.entity] : Vec3(0);
        return Four{offset.x, offset.y, offset.z};
    }

    void fill_lanes(const Track& track, Four value, Batch& local) const {
        for (std::size_t lane = 0; lane < track.lanes; ++lane)
            kernels::fill(value[lane], times_.size(), local.rows(first_lane(track.kind))[lane]);
    }

    void sample_into(const Track& track, Batch& local) {
        const Four offset = offset_of(track);
        if (is_constant(track) && track.kind != TrackKind::rotation)
            return fill_lanes(track, Four{track.values[0], track.values[1], track.values[2]} - offset, local);
        std::optional<Track> moved;
        if (most_of(lane_sizes(offset)) > 0) {
            moved = track;
            for (std::size_t at = 0; at < track.values.size(); ++at) moved->values[at] -= offset[at % 3];
        }
        const Channel channel(moved ? *moved : track);
        if (!channel.constant() && (placed_ == nullptr || !same_timing(*placed_, track))) {
            places_.find(track, times_);
            placed_ = &local == &source_ ? &track : nullptr;  // a result may change
        }
        channel.sample(places_, times_.size(), local.rows(first_lane(track.kind)));
    }

    void copy_source(std::size_t first, std::size_t lanes) {
        for (std::size_t lane = first; lane < first + lanes; ++lane)
            std::copy_n(source_.rows()[lane], times_.size(), local_.rows()[lane]);
    }

    void fit_joint(const JointWorlds* above) {
        const std::array<float, transform_lanes> rest = write_lanes(entity().rest);
        for (std::size_t lane = 0; lane < transform_lanes; ++lane)
            kernels::fill(rest[lane], times_.size(), source_.rows()[lane]);
        for (const ChannelJob* job : joint_->jobs) {
            if (job != nullptr) sample_into(*job->source, source_);
        }
        copy_source(0, transform_lanes);
        for (const ChannelJob* job : joint_->jobs) {
            if (job != nullptr && job->settled && job->sites.values != job->source->values)
                sample_into(job->sites, local_);
        }
        // A root whose parent changes has no one matrix above it, so only that matrix's size counts.
        parent_ = above != nullptr ? above->actual.rows() : ConstRows{};
        if (above == nullptr && leverage().unit != 1) {
            stand_in_.resize(kernels::affine_rows, times_.size());
            for (std::size_t row = 0; row < kernels::affine_rows; ++row)
                kernels::fill(row % 4 == 0 ? static_cast<float>(leverage().unit) : 0, times_.size(),
                              stand_in_.rows()[row]);
            parent_ = stand_in_.rows();
        }
        own_.wanted.resize(kernels::affine_rows, times_.size());
        own_.actual.resize(kernels::affine_rows, times_.size());
        kernels::compose(above != nullptr ? above->wanted.rows() : parent_, joint_->follows, source_.rows(),
                         times_.size(), own_.wanted.rows());
        for (std::size_t slot = 0; slot < 3; ++slot) {
            if (is_pending(joint_->jobs[slot])) fit_channel(*joint_->jobs[slot], joint_->shares[slot]);
        }
        if (own_.children_left > 0) compose_actual();
    }

    void compose_actual() {
        kernels::compose(parent_, joint_->follows, local_.rows(), times_.size(), own_.actual.rows());
    }

    void measure(std::vector<float>& squared) {
        compose_actual();
        load_error(own_.wanted.rows(), own_.actual.rows(), leverage(), times_.size(), squared.data());
    }

    /// Errors that are unrelated add up as their squares do.
    void allow(float share) {
        const auto ceiling = static_cast<float>(plan_->ceiling) - joint_->margin;
        const float least = 1e-4F * share * ceiling * ceiling;
        share = boldness * share / (1 + (boldness - 1) * share);
        for (std::size_t column = 0; column < times_.size(); ++column) {
            const float taken = inherited_[column];
            per_allowed_[column] = 1 / (1.02F * taken < ceiling * ceiling ? taken + share * (ceiling * ceiling - taken)
                                                                          : 1.02F * taken + least);
        }
    }

    float judge(std::vector<float>& overshoot) {
        overshoot.resize(errors_.size());
        measure(overshoot);
        std::fill_n(&overshoot[times_.size()], 4, 0.0F);
        Four worst{};
        Four total{};  // which keeps what isn't a number
        for (std::size_t column = 0; column < times_.size(); column += 4) {
            const Four over = four_at(&overshoot[column]) * four_at(&per_allowed_[column]);
            put_four(over, &overshoot[column]);
            worst = larger_lanes(worst, over);
            total += over;
        }
        return std::isnan(four_dot(total, total)) ? std::numeric_limits<float>::infinity() : most_of(worst);
    }

    /// One key saves an accessor, and the rest pose often a whole channel. So those get more than their share.
    bool try_still(ChannelJob& job, float share, double lever) {
        const Track& sites = job.sites;
        const bool shifted = most_of(lane_sizes(offset_of(sites))) > 0;
        const Four first = in_fours(sites.value(0), sites.lanes)[0];
        const Four halfway = in_fours(sites.value(sites.size() / 2), sites.lanes)[0];
        const Four mean = sites.kind == TrackKind::rotation ? unit_four(first + halfway) : (first + halfway) / 2;
        const Four common = terms_->repeats->common_pose(sites.kind, first, plan_->ceiling * common_pose_share / lever);
        const std::array values{rest_in_lanes(sites, entity()), common, first, mean};
        for (const Four value : std::span(values).subspan(shifted || terms_->form == KeyForm::floats ? 2 : 0)) {
            if (!keeps_close(sites, value, 2 * plan_->ceiling / lever)) continue;
            allow(sites.size() > 1 ? std::max(share, share_for_one_key) : share_for_one_key);
            fill_lanes(sites, value - offset_of(sites), local_);
            if (judge(errors_) > 1 && !keeps_close(sites, value, 0)) continue;
            settle_on(job, value);
            return true;
        }
        return false;
    }

    /// Otherwise a turn of the joint is no turn of its load.
    [[nodiscard]] bool is_evenly_scaled() const {
        const Vec3 scale = leverage().scale;
        const ConstRows own = source_.rows(scale_lane);
        return std::min({scale.x, scale.y, scale.z}) > 0.75 * leverage().longest_axis() && own[0][0] * own[1][0] > 0 &&
               own[0][0] * own[2][0] > 0;
    }

    ChannelGoal make_goal(const Track& sites, double lever) {
        ChannelGoal goal{times_, &sites, 1, std::vector<Four>(times_.size())};
        const Rows own = source_.rows(first_lane(sites.kind));
        for (std::size_t column = 0; column < times_.size(); ++column) {
            const Four value{own[0][column], own[1][column], own[2][column], goal.turns() ? own[3][column] : 0};
            goal.source[column] =
                column > 0 && goal.turns() && four_dot(value, goal.source[column - 1]) < 0 ? -value : value;
        }
        goal.aim = goal.source;
        copy_source(first_lane(sites.kind), sites.lanes);
        errors_ = inherited_;
        const bool shifts = sites.kind == TrackKind::position && parent_.data != nullptr && !joint_->follows;
        if (sites.styles.empty() && (shifts || (goal.turns() && is_evenly_scaled()))) {
            if (tried_still_) compose_actual();
            shifts ? shift_back(parent_, own_.wanted.rows(), own_.actual.rows(), leverage(), goal.aim)
                   : turn_back(own_.wanted.rows(), own_.actual.rows(), leverage(), goal.aim);
            const Rows out = local_.rows(first_lane(sites.kind));
            for (std::size_t column = 0; column < times_.size(); ++column) {
                for (std::size_t lane = 0; lane < sites.lanes; ++lane) out[lane][column] = goal.aim[column][lane];
            }
            measure(errors_);
        }
        goal.room.resize(times_.size());
        const auto per_lever = static_cast<float>(1 / lever);
        for (std::size_t column = 0; column < times_.size(); ++column) {
            // The error that is left may lie along this channel's, or across it.
            const float squared = 1 / per_allowed_[column];
            const float along = std::sqrt(squared) - std::sqrt(errors_[column]);
            const float across = std::sqrt(std::max(0.0F, squared - errors_[column]));
            goal.room[column] = std::max(0.05F * std::sqrt(squared), (across + along) / 2) * per_lever;
        }
        if (const Vec3 axis = goal.turns() ? twist_axis(leverage()) : Vec3(0); axis != Vec3(0)) {
            goal.twist.resize(times_.size());
            std::ranges::transform(goal.aim, goal.twist.begin(),
                                   [&](Four q) { return times_vector(q, axis.x, axis.y, axis.z); });
        }
        return goal;
    }

    void fit_channel(ChannelJob& job, float share) {
        const double lever = std::max(reference_->lever_of(job.sites), 1e-12);
        measure(inherited_);
        tried_still_ =
            keeps_close(job.sites, in_fours(job.sites.value(0), job.sites.lanes)[0], 4 * plan_->ceiling / lever);
        if (tried_still_ && try_still(job, share, lever)) return;
        allow(share);
        const Four offset = offset_of(job.sites);
        shift_job(job, -offset);
        const ChannelGoal goal = make_goal(job.sites, lever);
        const Rows rows = local_.rows(first_lane(job.sites.kind));
        SearchTerms terms = search_terms(job, *terms_);
        terms.shorts = joint_->shorts;
        terms.sharers = sharers_[job.sites.size()];
        terms.offset = offset;
        const auto judge_fit = [&](const KeyFit& fit, std::vector<float>& overshoot) {
            sample_fit(goal, fit, rows);
            return judge(overshoot);
        };
        const std::optional<KeyFit> fit = cheapest_keys(goal, terms, judge_fit, shared_);
        fit ? sample_fit(goal, *fit, rows) : copy_source(first_lane(job.sites.kind), job.sites.lanes);
        settle_job(job, goal, fit);
        shift_job(job, offset);
    }

    static void shift_job(ChannelJob& job, Four by) {
        for (Track* track : {&job.sites, job.own && !job.settled ? &*job.own : nullptr}) {
            if (track == nullptr || most_of(lane_sizes(by)) == 0) continue;
            for (std::size_t at = 0; at < track->values.size(); ++at) track->values[at] += by[at % 3];
        }
    }

    const Reference* reference_;
    const RigPlan* plan_;
    const Branch* part_;
    const FitTerms* terms_;
    std::vector<Time> times_;
    std::map<std::size_t, std::size_t> sharers_;  // by the number of sites
    SharedTimelines shared_;
    KeyPlaces places_;
    const Track* placed_ = nullptr;  // whose timing `places_` has

    // Of the current joint:
    const JointPlan* joint_ = nullptr;
    JointWorlds own_;
    ConstRows parent_;
    Batch stand_in_;
    Batch source_;
    Batch local_;                     // with the keys chosen so far
    std::vector<float> inherited_;    // the squared error before the current channel adds to it
    std::vector<float> per_allowed_;  // one over the squared error that it may come to
    std::vector<float> errors_;
    bool tried_still_ = false;
};

}  // namespace

void fit_rig(const Reference& reference, std::span<ChannelJob* const> jobs, const FitTerms& terms) {
    const RigPlan plan = plan_rig(reference, jobs, terms);
    const double work = 1 / static_cast<double>(plan.parts.size());
    const auto fit_part = [&](std::size_t part) {
        return PartFitter(reference, plan, plan.parts[part], terms).run(work);
    };
    fit_part(0);
    parallel_for(plan.parts.size() - 1, [&](std::size_t i) { fit_part(i + 1); });
}

}  // namespace animstep
