#include "engines/own_loop.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/moves/game_log.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>
#include <animstep/system/program.hpp>
#include <animstep/timestep/traces/trace_stats.hpp>
#include <cstring>

#include "adapters/own_loop_clock.hpp"
#include "platform/process.hpp"

namespace animstep::cli {
namespace {

constexpr std::string_view record_instead = "have the game write its frames to a file, and judge that with --game-log";

Path clock_library() {
#ifndef __linux__
    fail("--own-loop replaces the game's clock, which animstep can do only on Linux; {}", record_instead);
#endif
    const Path folder = real_path(os::own_file()).parent_path();
    for (const char* place : {".", "../lib/animstep"}) {
        if (Path library = folder / place / "libanimstep-clock.so"; exists(library)) return library;
    }
    fail("--own-loop needs libanimstep-clock.so, which comes with animstep; put it beside the program, in {}",
         path_text(folder));
}

/// Counts a game's answers while it runs.
class AnswerCount {
public:
    explicit AnswerCount(Path file) : path_(std::move(file)) {}

    std::size_t so_far() {
        if (!file_) file_ = open_for_reading(path_, limits::file_bytes);
        std::clearerr(file_.get());
        read_more(file_.get(), path_, os::size_of(file_.get()) - static_cast<std::size_t>(std::ftell(file_.get())),
                  unended_);
        std::size_t start = 0;
        for (std::size_t end = 0; (end = unended_.find('\n', start)) != std::string::npos; start = end + 1)
            count_ += std::string_view(unended_).substr(start).starts_with(own_loop_prefix) ? 1 : 0;
        unended_ = unended_.substr(start, own_loop_prefix.size());
        return count_;
    }

private:
    Path path_;
    OpenFile file_;
    std::string unended_;  // the start of the last line
    std::size_t count_ = 0;
};

std::vector<std::string> own_loop_environment(const ScratchFolder& scratch) {
    const auto after_own = [](const char* name, const std::string& value) {
        const std::string own = os::environment(name);
        return fmt::format("{}={}{}{}", name, own, own.empty() ? "" : ":", value);
    };
    return {after_own("LD_PRELOAD", (scratch / "clock.so").string()),
            after_own("ASAN_OPTIONS", "verify_asan_link_order=0"), "PYTHONUNBUFFERED=1",
            fmt::format("{}={}", own_loop::output_variable, (scratch / "out").string()),
            fmt::format("{}={}", own_loop::frames_variable, (scratch / "frames").string())};
}

/// Where a game's loop sleeps and prints.
struct LoopShape {
    Time shortest;        // of its frames, since it waits out any that is shorter
    std::size_t lag = 0;  // a frame's time shows in the next frame's answer, if it prints after it has timed that
    /// Frames that aren't judged. A game may first read its clock just after its first line, and so miss one.
    std::vector<Time> warm_up{nanoseconds(1000)};
};

Session play_own_loop(const Adapter& adapter, Pacing pacing, const LoopShape& shape) {
    const ScratchFolder scratch;
    create_symlink(clock_library(), scratch / "clock.so");  // LD_PRELOAD can't take a path with a space
    std::vector<std::int64_t> words(own_loop::first_length);
    for (const Time delta : shape.warm_up) words.push_back(delta.nanoseconds());
    for (const Time delta : pacing.deltas) words.push_back(delta.nanoseconds());
    words.insert(words.end(), shape.lag, words.back());
    const std::size_t frames = words.size() - own_loop::first_length;
    const std::size_t size = words.size() * sizeof(std::int64_t);
    write_file(scratch / "frames", {reinterpret_cast<const char*>(words.data()), size});

    AnswerCount answers(scratch / "out");
    const ProcessRequest request{.words = adapter.words,
                                 .role = "the game",
                                 .timeout = adapter.timeout,
                                 .folder = adapter.folder,
                                 .environment = own_loop_environment(scratch),
                                 .output = scratch / "out",
                                 .has_done_enough = [&] { return answers.so_far() > frames; }};
    const auto progress = [&] {
        return answers.so_far() == 0 ? "It printed no line on its stdout that starts with \"animstep \"; flush each, "
                                       "if the game buffers them itself."
                                     : fmt::format("It printed {} of the {} frames of {}.", answers.so_far() - 1,
                                                   frames, printable(pacing.name));
    };
    ProcessOutput output;
    try {
        output = run_process(request);
    } catch (const Error& error) {
        if (error.message().starts_with("can't start")) throw;
        throw Error(error.where(), error.message() + "\n" + progress());
    }
    try {
        if (answers.so_far() <= frames)
            fail("the game ended by itself, and has to run until it is stopped. {}", progress());
        const std::string timed = read_bytes(scratch / "frames");
        std::memcpy(words.data(), timed.data(), std::min(timed.size(), size));
        if (static_cast<std::size_t>(words[own_loop::frames_timed]) < frames / 2) {
            fail(
                "animstep could not replace the game's clock. It can't in a static program, or where the loop is off "
                "the main "
                "thread, reads no clock, or prints through a pipe or a buffer of its own. If you can't change that, {}",
                record_instead);
        }
        for (std::size_t i = 0; i < pacing.deltas.size(); ++i)
            pacing.deltas[i] = nanoseconds(std::clamp<std::int64_t>(
                words[own_loop::first_length + shape.warm_up.size() + i], 0, 86'400'000'000'000));
        return read_own_loop_answers(output.out, "the game's output", pacing, shape.warm_up.size() + shape.lag);
    } catch (const Error& error) {
        throw Error(error.where(), error.message() + stderr_excerpt(output.errors));
    }
}

/// From two short runs that differ in one frame.
LoopShape find_loop_shape(const Adapter& adapter) {
    constexpr std::size_t long_frame = 20;
    Pacing pacing{"a first short run", std::vector<Time>(long_frame + 3, nanoseconds(1000))};
    const Session quick = play_own_loop(adapter, pacing, {});
    pacing.deltas[long_frame] = milliseconds(250);
    const Session slow = play_own_loop(adapter, pacing, {});
    const auto is_alike = [](const GameFrame& a, const GameFrame& b) {
        return a.steps == b.steps && a.state == b.state;
    };
    const auto differs = std::ranges::mismatch(quick.frames, slow.frames, is_alike).in1 - quick.frames.begin();
    LoopShape shape{std::ranges::max(std::span(quick.frames).last(8), {}, &GameFrame::delta).delta,
                    differs == long_frame + 1 ? 1U : 0U};
    // A game that waited in its first frame is ahead of its timing until a frame is long enough to catch up.
    if (quick.is_variable) shape.warm_up.push_back(shape.shortest * 3);
    return shape;
}

}  // namespace

Game own_loop_game(const Adapter& adapter) {
    std::ignore = clock_library();
    return [adapter, shape = find_loop_shape(adapter)](std::span<const Pacing> pacings) {
        std::vector<Session> sessions;
        for (Pacing pacing : pacings) {
            const Time asked = total_time(pacing.deltas);
            for (Time& delta : pacing.deltas) delta = std::max(delta, shape.shortest);
            Session& session = sessions.emplace_back(play_own_loop(adapter, std::move(pacing), shape));
            const Time ran = total_time(pacing_of(session).deltas);
            if (ran > asked + asked / 20 && session.name.ends_with(" fps"))
                session.name += fmt::format(", which it holds to {:.0f} fps",
                                            static_cast<double>(session.frames.size()) / ran.seconds());
        }
        return sessions;
    };
}

}  // namespace animstep::cli
