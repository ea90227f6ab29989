#include "engines/external_player.hpp"

#include <animstep/base/fail.hpp>
#include <animstep/formats/moves/moves_file.hpp>
#include <animstep/io/files.hpp>
#include <utility>

#include "platform/process.hpp"

namespace animstep::cli {

Player external_player(std::string_view command, Time timeout) {
    return [words = located({"--player"}, [&] { return split_words(command); }),
            timeout](std::span<const Script> scripts) {
        const ScratchFolder scratch;
        const Path moves = scratch / "moves.jsonl";
        const Path log = scratch / "log.jsonl";
        ProcessRequest request{words, "the player", timeout, write_moves(scripts, true)};
        if (substitute(request.words, "{moves}", moves)) write_file(moves, std::exchange(request.input, {}));
        const bool logs_to_file = substitute(request.words, "{log}", log);
        ProcessOutput output = run_process(request);
        try {
            if (logs_to_file && !exists(log)) fail("the player wrote no file at {{log}}");
            return read_player_log(logs_to_file ? read_bytes(log) : std::move(output.out), "the player's log", scripts);
        } catch (const Error& error) {
            throw Error(error.where(), error.message() + stderr_excerpt(output.errors));
        }
    };
}

}  // namespace animstep::cli
