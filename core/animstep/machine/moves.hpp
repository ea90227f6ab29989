// What a game does to a machine.
#pragma once

#include <animstep/base/error.hpp>
#include <animstep/base/time.hpp>
#include <vector>

namespace animstep::machines {

struct MachineMove {
    /// A `start` jumps to a state, where a `travel` follows transitions in an engine that can.
    enum class Op : std::uint8_t { set, travel, start, advance };

    Op op = Op::advance;
    std::string name;  ///< a parameter; or for a travel, the playback of a machine that isn't the outermost
    std::string to;    ///< a state; or the input that a `set` asks for
    std::vector<double> value;
    bool is_flag = false;  ///< the value is written as true or false
    Time dt;
    std::int64_t frames = 1;  ///< of that length
    Location where;
};

using MachineMoves = std::vector<MachineMove>;

}  // namespace animstep::machines
