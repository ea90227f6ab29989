// Finds the few clips that another could be a renamed copy of, without comparing it with each.
#pragma once

#include <animstep/diff/diff.hpp>
#include <set>

namespace animstep {

/// Some numbers that two clips have nearly alike if a diff finds no change between them.
struct Sketch {
    struct Feature {
        std::size_t key = 0;  ///< a hash of what it measures
        double value = 0;
        double slack = 0;
    };
    std::vector<Feature> features;  ///< by key

    /// Made of every key, so it tells apart clips that the features don't. It is the same for a copy, and most often
    /// close for a new export.
    double summary = 0;
};

[[nodiscard]] Sketch sketch_of(const Sequence& clip, const DiffOptions& options);

class Lookalikes {
public:
    explicit Lookalikes(std::vector<Sketch> sketches);

    /// Offers the nearest few to `is_match`, by their index, and takes out the first that it accepts.
    std::optional<std::size_t> claim(const Sketch& sketch, const std::function<bool(std::size_t)>& is_match);

private:
    using Valued = std::pair<double, std::size_t>;  // a number, and the index of the sketch that has it

    /// The likeliest first.
    [[nodiscard]] std::vector<std::size_t> nearest_by_summary(const Sketch& sketch) const;
    [[nodiscard]] std::vector<std::size_t> nearest_by_features(const Sketch& sketch) const;

    std::vector<Sketch> sketches_;
    std::set<Valued> free_;                                  // by summary
    std::map<std::size_t, std::vector<Valued>> by_feature_;  // sorted, for each key that all have
};

}  // namespace animstep
