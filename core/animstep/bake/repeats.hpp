// What a file's channels have in common. A writer stores equal keys once, so it pays to keep them equal.
#pragma once

#include <animstep/bake/four.hpp>
#include <animstep/sequence/sequence.hpp>
#include <unordered_map>

namespace animstep {

class Repeats {
public:
    explicit Repeats(std::span<const Sequence> clips);

    /// How many moving channels have this one's values.
    [[nodiscard]] std::size_t of(const Track& track) const;

    /// Of the poses that channels of this kind hold, the commonest within `distance` of `value`, or else `value`.
    [[nodiscard]] Four common_pose(TrackKind kind, Four value, double distance) const;

private:
    struct Held {
        float along = 0;  // a line through the lanes, by which they are sorted
        Four value{};
        std::size_t count = 0;
    };

    std::unordered_map<std::uint64_t, std::size_t> moving_;  // by hash
    std::array<std::vector<Held>, 3> held_;                  // by kind
};

}  // namespace animstep
