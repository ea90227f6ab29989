#include "engines/adapters.hpp"

#include <animstep/base/fail.hpp>
#include <animstep/formats/moves/game_log.hpp>
#include <animstep/formats/moves/moves_file.hpp>
#include <utility>

#include "platform/process.hpp"

namespace animstep::cli {
namespace {

/// Launches the adapter once. Whatever is wrong with its answer is told with its stderr.
template <class Read>
auto ask_adapter(const Adapter& adapter, const std::string& role, std::string lines, const Read& read) {
    const ScratchFolder scratch;
    const Path moves = scratch / "moves.jsonl";
    const Path log = scratch / "log.jsonl";
    ProcessRequest request{adapter.words, role, adapter.timeout, std::move(lines), adapter.folder};
    if (substitute(request.words, "{moves}", moves.string())) write_file(moves, std::exchange(request.input, {}));
    const bool logs_to_file = substitute(request.words, "{log}", log.string());
    ProcessOutput output = run_process(request);
    try {
        if (logs_to_file && !exists(log)) fail("{} wrote no file at {{log}}", role);
        return read(logs_to_file ? read_bytes(log) : std::move(output.out), role + "'s log");
    } catch (const Error& error) {
        throw Error(error.where(), error.message() + stderr_excerpt(output.errors));
    }
}

}  // namespace

Player external_player(const Adapter& adapter) {
    return [adapter](std::span<const Script> scripts) {
        return ask_adapter(
            adapter, "the player", write_moves(scripts, true),
            [&](std::string log, const std::string& name) { return read_player_log(std::move(log), name, scripts); });
    };
}

Game external_game(const Adapter& adapter) {
    return [adapter](std::span<const Pacing> pacings) {
        return ask_adapter(adapter, "the game", write_frames(pacings), [&](std::string log, const std::string& name) {
            return read_game_answers(std::move(log), name, pacings);
        });
    };
}

}  // namespace animstep::cli
