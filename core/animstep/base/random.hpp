// Seeded random numbers that are the same on every machine.
#pragma once

#include <cstdint>
#include <random>

namespace animstep {

/// The standard fixes the engine's output but not its distributions', so those are ours.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    /// From 0 up to, but not including, 1.
    double unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

    /// Both ends included.
    std::int64_t between(std::int64_t least, std::int64_t most) {
        return least + static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(most - least + 1));
    }

    bool chance(double probability) { return unit() < probability; }

    template <class Container>
    const auto& pick(const Container& items) {
        return items[static_cast<std::size_t>(between(0, std::ssize(items) - 1))];
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace animstep
