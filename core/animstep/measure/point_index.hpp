// Finds the points near a place, in bounded time however they are crowded.
#pragma once

#include <animstep/base/transform.hpp>
#include <memory>
#include <vector>

namespace animstep {

/// A point's fourth coordinate is far smaller than any real distance, and orders the points that share a place.
class PointIndex {
public:
    explicit PointIndex(std::vector<glm::vec4> points);
    ~PointIndex();

    /// Fills `found` with the nearest that are within `radius`, nearest first, and returns that part of it.
    [[nodiscard]] std::span<std::uint32_t> around(const glm::vec4& place, double radius,
                                                  std::span<std::uint32_t> found) const;

    static constexpr std::size_t most_found = 12;

private:
    struct Tree;
    std::unique_ptr<Tree> tree_;
};

}  // namespace animstep
