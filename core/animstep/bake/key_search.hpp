// Finds the cheapest keys for one channel: its own, fewer linear ones, or fitted cubic ones.
#pragma once

#include <animstep/bake/storage.hpp>
#include <functional>

namespace animstep {

/// Key times that channels with the same columns may share.
struct SharedTimelines {
    struct Entry {
        std::shared_ptr<const KeyTimeline> timeline;
        double unpaid = 1;  ///< the part of its cost that the next channel to use it should count
    };
    std::vector<Entry> entries;
};

struct SearchTerms {
    KeyForm form = KeyForm::floats;
    const Track* own = nullptr;  ///< the source's keys, if the output can hold them
    bool cubics = false;
    bool shorts = false;      ///< 16 bits are enough for a rotation
    std::size_t sharers = 1;  ///< channels of the clip that likely have the same sites
    std::size_t repeats = 1;  ///< channels of the file that have the same keys, which a writer stores once
    Four offset{};            ///< that is added to the values afterwards, so that they have fewer digits
};

/// Fills in each column's squared error over what is allowed there, and returns the largest.
using FitJudge = std::function<float(const KeyFit&, std::vector<float>& overshoot)>;

/// Nothing if no keys pass, or if `terms.own` is the cheapest.
[[nodiscard]] std::optional<KeyFit> cheapest_keys(const ChannelGoal& goal, const SearchTerms& terms,
                                                  const FitJudge& judge, SharedTimelines& shared);

}  // namespace animstep
