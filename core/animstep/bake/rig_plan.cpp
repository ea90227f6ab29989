#include <animstep/bake/quantise.hpp>
#include <animstep/bake/rig_plan.hpp>

namespace animstep {
namespace {

/// Above this, a clip is worth several threads, though its parts then share fewer key times.
constexpr std::size_t keys_for_threads = 40'000;

std::size_t slot_of(TrackKind kind) { return kind == TrackKind::position ? 0 : kind == TrackKind::scale ? 1 : 2; }

/// A line over n gaps strays n * n / 4 times as far as one key does from the line between its neighbours.
double keys_likely_kept(const Track& track, double allowed) {
    const std::size_t stride = track.size() / 24 + 1;
    double keys = 0;
    for (std::size_t key = 1; key + 1 < track.size(); key += stride) {
        const double along =
            ratio(track.times[key] - track.times[key - 1], track.times[key + 1] - track.times[key - 1]);
        double squared = 0;
        for (std::size_t at = key * track.lanes; at < (key + 1) * track.lanes; ++at) {
            const double before = track.values[at - track.lanes];
            const double off = before + (track.values[at + track.lanes] - before) * along - track.values[at];
            squared += off * off;
        }
        const double gaps = 2 * std::sqrt(allowed / std::max(std::sqrt(squared), 1e-30));
        keys += gaps > 1 ? 1 / gaps : std::max(gaps, 0.3);  // where every key stays, more room gains little
    }
    return 1 + keys * static_cast<double>(stride);
}

/// A squared length of 1 + e moves a point e times as far again as the turn itself does.
double unnormalised_error(const Track& track, double lever) {
    float least = 1;
    for (std::size_t at = 3; at < track.values.size(); at += 4)
        least = std::min(least, track.values[at] * track.values[at]);
    return 0.55 * shorts_angle * std::sqrt(1 - least) * lever;
}

void settle_plain_jobs(const Reference& reference, std::span<ChannelJob* const> jobs, double ceiling,
                       const FitTerms& terms) {
    const Rig& entities = reference.sampler().sequence().entities;
    for (ChannelJob* job : jobs) {
        const Track& sites = job->sites;
        if (reference.must_stay(sites)) {
            settle_job(*job, {}, {});
            continue;
        }
        // Exporters leave noise in channels that don't move. So little is not worth judging.
        const double room = ceiling / std::max(reference.lever_of(sites), 1e-20);
        const double trifle = room / static_cast<double>(15 * reference.leverages()[sites.target].links + 30);
        const bool shifted = sites.kind == TrackKind::position && reference.offsets()[sites.target] != Vec3(0);
        const Four rest = rest_in_lanes(sites, entities[sites.target]);
        const Four first = in_fours(sites.value(0), sites.lanes)[0];
        const bool shares = terms.form != KeyForm::floats && !shifted;
        if (shares && keeps_close(sites, rest, trifle)) {
            settle_on(*job, rest);
        } else if (keeps_close(sites, first, trifle) && !(shares && keeps_close(sites, rest, room / 2))) {
            const Four common =
                shares ? terms.repeats->common_pose(sites.kind, first, room * common_pose_share) : first;
            if (keeps_close(sites, common, trifle)) settle_on(*job, common);
        }
    }
}

/// Bytes fall with the root of the error, so a channel that keeps more keys should get more of it.
void share_out(const Reference& reference, RigPlan& plan) {
    std::vector<double> below(plan.joints.size());  // the sum of the squares of its children's demands
    for (std::size_t place = plan.order.size(); place-- > 0;) {
        const EntityId entity = plan.order[place];
        JointPlan& joint = plan.joints[entity];
        double demand = std::sqrt(below[entity]);
        for (std::size_t slot = 3; slot-- > 0;) {
            const ChannelJob* job = joint.jobs[slot];
            if (job == nullptr || job->settled) continue;
            const double room = plan.ceiling / 3 / std::max(reference.lever_of(job->sites), 1e-20);
            const double own = std::sqrt(keys_likely_kept(job->sites, room));
            joint.shares[slot] = static_cast<float>(own / (demand += own));
            joint.busy = true;
        }
        if (joint.above == no_entity) continue;
        below[joint.above] += demand * demand;
        if (joint.busy) plan.joints[joint.above].busy = true;
    }
}

void allow_shorts(const Reference& reference, RigPlan& plan) {
    for (const EntityId entity : plan.order) {
        JointPlan& joint = plan.joints[entity];
        if (joint.above != no_entity) joint.margin = plan.joints[joint.above].margin;
        const ChannelJob* job = joint.jobs[2];
        if (job == nullptr || job->settled || job->sites.size() < 3) continue;
        const double lever = reference.lever_of(job->sites);
        const double own = unnormalised_error(job->sites, lever);
        const double margin = std::sqrt(joint.margin * joint.margin + own * own);
        joint.shorts = margin < plan.ceiling / 3 && shorts_angle / 2 * lever < plan.ceiling / 2;
        if (joint.shorts) joint.margin = static_cast<float>(margin);
    }
}

/// Runs of whole subtrees, of about an eighth of the rig each, with all that they hang from.
std::vector<Branch> even_branches(const RigPlan& plan) {
    const std::size_t size = plan.order.size() / 8 + 1;
    std::vector<Branch> branches;
    std::size_t taken = size;
    EntityId previous = no_entity;
    for (const EntityId entity : plan.order) {
        const EntityId above = plan.joints[entity].above;
        if (taken >= size && (above != previous || branches.empty())) {
            branches.emplace_back();
            for (EntityId each = above; each != no_entity; each = plan.joints[each].above)
                branches.back().push_back(each);
            taken = 0;
        }
        branches.back().push_back(previous = entity);
        ++taken;
    }
    return branches;
}

void cut_into_parts(const Sequence& clip, RigPlan& plan) {
    std::vector<Branch> branches = split_into_branches(clip);
    if (branches.empty() && count_keys(clip) > keys_for_threads && reparent_times(clip).empty())
        branches = even_branches(plan);
    if (branches.size() < 2) {
        plan.parts = {plan.order};
        return;
    }
    std::vector<std::size_t> places(plan.order.size());
    for (std::size_t place = 0; place < places.size(); ++place) places[plan.order[place]] = place;
    std::vector<int> uses(places.size());
    Branch trunk;
    for (const Branch& branch : branches) {
        for (const EntityId entity : branch) {
            if (++uses[entity] == 2) trunk.push_back(entity);
        }
    }
    branches.insert(branches.begin(), std::move(trunk));
    for (Branch& branch : branches) std::ranges::sort(branch, {}, [&](EntityId entity) { return places[entity]; });
    plan.parts = std::move(branches);
}

}  // namespace

Four rest_in_lanes(const Track& track, const Entity& entity) {
    const std::array<float, transform_lanes> all = write_lanes(entity.rest);
    Four lanes{};
    std::memcpy(&lanes, &all[first_lane(track.kind)], track.lanes * sizeof(float));
    return lanes;
}

bool keeps_close(const Track& track, Four value, double distance) {
    if (std::ranges::any_of(track.styles, &KeyStyle::teleport)) return false;
    const bool turns = track.kind == TrackKind::rotation;
    for (const float* at = track.values.data(); at < track.values.data() + track.values.size(); at += track.lanes) {
        const Four key{at[0], at[1], at[2], turns ? at[3] : 0};
        const Four off = turns && four_dot(key, value) < 0 ? key + value : key - value;
        if (!(four_dot(off, off) <= distance * distance)) return false;
    }
    return true;
}

void settle_on(ChannelJob& job, Four value) {
    Track& track = job.sites;
    track.times.assign(1, Time{});
    track.values.resize(track.lanes);
    std::memcpy(track.values.data(), &value, track.lanes * sizeof(float));
    track.styles.clear();
    job.settled = true;
}

RigPlan plan_rig(const Reference& reference, std::span<ChannelJob* const> jobs, const FitTerms& terms) {
    const Sequence& clip = reference.sampler().sequence();
    Hierarchy hierarchy = rest_hierarchy(clip);
    RigPlan plan{std::vector<JointPlan>(clip.entities.size()), std::move(hierarchy.order), terms.ceiling};
    for (std::size_t entity = 0; entity < plan.joints.size(); ++entity)
        plan.joints[entity] = {.above = hierarchy.above[entity], .follows = hierarchy.follows[entity]};
    // An entity whose parent changes is fitted as a root, and leaves half of the ceiling to whatever carries it.
    for (const Track& track : clip.tracks) {
        if (track.kind != TrackKind::parent || !track.plays()) continue;
        plan.joints[track.target].above = no_entity;
        plan.ceiling = terms.ceiling / 2;
    }
    for (ChannelJob* job : jobs) plan.joints[job->sites.target].jobs[slot_of(job->sites.kind)] = job;
    settle_plain_jobs(reference, jobs, plan.ceiling, terms);
    share_out(reference, plan);
    if (terms.form != KeyForm::floats) allow_shorts(reference, plan);
    cut_into_parts(clip, plan);
    return plan;
}

}  // namespace animstep
