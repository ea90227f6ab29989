#include <algorithm>
#include <animstep/sequence/group_sampler.hpp>
#include <map>

namespace animstep {

GroupSampler::GroupSampler(const Sampler& sampler, std::span<const EntityId> wanted, std::size_t group_size) {
    const Hierarchy whole = rest_hierarchy(sampler.sequence());
    std::vector<std::vector<Feed>> feeds(whole.above.size());
    std::size_t timing = 0;
    for (const Sampler::Feed& feed : sampler.feeds()) {
        if (!feed.shares_places) ++timing;
        if (moves_entity(feed.channel.track().kind))
            feeds[feed.row / transform_lanes].push_back({&feed.channel, feed.row % transform_lanes, timing});
    }
    std::map<EntityId, EntityId> place_of;  // in the latest group
    const auto add = [&](EntityId entity, Group& group) {
        const auto place = static_cast<EntityId>(place_of.size());
        group.hierarchy.above.push_back(whole.above[entity] == no_entity ? no_entity
                                                                         : place_of.at(whole.above[entity]));
        group.hierarchy.follows.push_back(whole.follows[entity]);
        group.hierarchy.order.push_back(place_of[entity] = place);
        for (const Feed& feed : feeds[entity])
            group.feeds.push_back({feed.channel, place * transform_lanes + feed.row, feed.timing});
        auto still = std::ranges::lower_bound(sampler.stills(), entity * transform_lanes, {}, &Sampler::Still::row);
        for (; still != sampler.stills().end() && still->row / transform_lanes == entity; ++still)
            group.stills.push_back({place * transform_lanes + still->row % transform_lanes, still->value});
    };
    std::size_t added = 0;
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        if (index % group_size == 0) {
            groups_.emplace_back();
            place_of.clear();
        }
        std::vector<EntityId> missing;
        for (EntityId each = wanted[index]; each != no_entity && !place_of.contains(each); each = whole.above[each])
            missing.push_back(each);
        if ((added += missing.size()) > 2 * whole.above.size()) {
            groups_.clear();
            return;
        }
        std::for_each(missing.rbegin(), missing.rend(), [&](EntityId entity) { add(entity, groups_.back()); });
        places_.push_back(place_of.at(wanted[index]));
    }
}

void GroupSampler::sample_world(std::size_t group, std::span<const Time> times, Batch& world) const {
    const Group& own = groups_[group];
    thread_local Batch local;
    thread_local KeyPlaces places;
    local.resize(own.hierarchy.order.size() * transform_lanes, times.size());
    world.resize(own.hierarchy.order.size() * kernels::affine_rows, times.size());
    for (std::size_t i = 0; i < own.feeds.size(); ++i) {
        const Feed& feed = own.feeds[i];
        if (i == 0 || feed.timing != own.feeds[i - 1].timing) places.find(feed.channel->track(), times);
        feed.channel->sample(places, times.size(), local.rows(feed.row));
    }
    for (const auto& [row, value] : own.stills) kernels::fill(value, times.size(), local.rows()[row]);
    compose_world(own.hierarchy, local.rows(), times.size(), world.rows());
}

}  // namespace animstep
