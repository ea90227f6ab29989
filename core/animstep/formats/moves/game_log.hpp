// A game's frames and its answers, as JSON Lines.
#pragma once

#include <animstep/game/session.hpp>

namespace animstep {

/// A `start` for each pacing, and then its frames.
[[nodiscard]] std::string write_frames(std::span<const Pacing> pacings);

/// Reads a game's answer to write_frames. Throws Error unless it repeats the frames, each with its steps.
[[nodiscard]] std::vector<Session> read_game_answers(std::string bytes, const std::string& name,
                                                     std::span<const Pacing> pacings);

/// What a game with its own loop prints before each answer.
inline constexpr std::string_view own_loop_prefix = "animstep ";

/// Reads all that such a game printed. Its first answer is to `start`, then come `early_frames` that aren't judged, and
/// then the pacing's.
[[nodiscard]] Session read_own_loop_answers(std::string_view output, const std::string& name, const Pacing& pacing,
                                            std::size_t early_frames);

/// Reads a recording. `hz` stands in where no `start` gives one.
[[nodiscard]] std::vector<Session> read_game_log(std::string bytes, const std::string& file, std::optional<Rate> hz);

/// Reads only the frame times of such a file, which needs no answers.
[[nodiscard]] std::vector<Pacing> read_frames(std::string bytes, const std::string& file);

}  // namespace animstep
