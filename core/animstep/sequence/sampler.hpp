// Samples a whole sequence at many times at once.
#pragma once

#include <animstep/sequence/channel.hpp>
#include <animstep/sequence/hierarchy.hpp>

namespace animstep {

/// Samples a sequence at many times at once. It has no state between calls, so threads may share one.
/// The sequence outlives it. Times are the clip's own: no laps or fades, and values hold outside the keys.
class Sampler {
public:
    /// A track that moves, and its first row.
    struct Feed {
        Channel channel;
        std::size_t row = 0;
        bool shares_places = false;  ///< with the feed before it
    };

    /// A row that no moving track drives.
    struct Still {
        std::size_t row = 0;
        float value = 0;
    };

    explicit Sampler(const Sequence& sequence);

    [[nodiscard]] const Sequence& sequence() const { return *sequence_; }

    /// Fills a column for each time. Entity `e` has the ten rows from `10 * e`; weights and values come after those.
    void sample(std::span<const Time> times, Batch& local) const;

    /// Fills 12 rows for each entity from what `sample` gave for the same times.
    void compose(std::span<const Time> times, const Batch& local, Batch& world) const;

    /// Whether the track plays, and no later one overrides all of it.
    [[nodiscard]] bool drives(std::size_t track) const { return drives_[track]; }

    /// The first row of a blended track that drives something.
    [[nodiscard]] std::size_t row_of(std::size_t track) const { return track_rows_[track]; }

    /// How many times to pass at once so that the rows stay in cache.
    [[nodiscard]] std::size_t good_batch_size() const;

    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::span<const Feed> feeds() const { return feeds_; }
    [[nodiscard]] std::span<const Still> stills() const { return stills_; }

private:
    const Sequence* sequence_;
    std::vector<bool> drives_;
    std::vector<Feed> feeds_;
    std::vector<Still> stills_;
    std::vector<std::size_t> track_rows_;
    std::size_t rows_;
    Hierarchy hierarchy_;
    std::vector<Time> reparents_;
};

}  // namespace animstep
