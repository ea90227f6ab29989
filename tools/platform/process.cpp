#include "platform/process.hpp"

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/unfinished.hpp>
#include <animstep/system/child.hpp>
#include <animstep/system/files.hpp>
#include <animstep/system/paths.hpp>
#include <chrono>
#include <thread>
#include <utility>

namespace animstep::cli {
namespace {

/// Runs it to its end, and returns what went wrong, if anything.
std::string supervise(const os::Launch& launch, const ProcessRequest& request) {
    const Time timeout = request.timeout;
    os::Child child(launch);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::nanoseconds(timeout.nanoseconds());
    for (int naps = 1;; naps = std::min(naps + 1, 25)) {
        std::optional<std::string> ending = child.ending();
        if (request.has_done_enough && request.has_done_enough()) return {};
        if (ending) return std::move(*ending);
        std::this_thread::sleep_for(std::chrono::microseconds(200 * naps));
        if (std::chrono::steady_clock::now() > deadline)
            return fmt::format("didn't finish within its timeout of {}, and was stopped", describe(timeout));
        std::error_code ignored;
        if (file_size(launch.output, ignored) + file_size(launch.errors, ignored) > request.most_output)
            return "printed without end, and was stopped";
    }
}

}  // namespace

ScratchFolder::ScratchFolder() {
    std::error_code ignored;
    const Path base = std::filesystem::temp_directory_path(ignored);
    const Path start = absolute_path(base.empty() ? "/tmp" : base) / "animstep-";
    path_ = begin_unfinished([&] {
        Path made = os::make_private_folder(start);
        if (made.empty())
            fail_at({path_text(start.parent_path())}, "can't make a temporary folder: {}", os::file_problem());
        return made;
    });
}

ScratchFolder::~ScratchFolder() { end_unfinished(path_); }

ProcessOutput run_process(const ProcessRequest& request) {
    const ScratchFolder scratch;
    write_file(scratch / "in", request.input);
    // Under an emulator the child may open these only after we have first looked at them.
    const Path out = request.output.empty() ? scratch / "out" : request.output;
    for (const Path& file : {out, scratch / "errors"}) write_file(file, "");
    const std::string problem = supervise(
        {request.words, request.role, request.folder, scratch / "in", out, scratch / "errors", request.environment},
        request);
    std::string errors = read_bytes(scratch / "errors");
    if (!problem.empty()) fail("{} {} {}{}", request.role, quote(request.words[0]), problem, stderr_excerpt(errors));
    return {read_bytes(out), std::move(errors)};
}

std::string stderr_excerpt(std::string_view errors) {
    constexpr std::size_t most = 4000;
    errors = trim(errors.substr(errors.size() - std::min(errors.size(), most)));
    if (errors.empty()) return {};
    std::string text = "\nIts stderr:";
    for (const std::string_view line : split(errors, '\n'))
        text += "\n  | " + printable(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
    return text;
}

bool substitute(std::vector<std::string>& words, std::string_view placeholder, const std::string& value) {
    bool found = false;
    for (std::string& word : words) {
        for (std::size_t at = 0; (at = word.find(placeholder, at)) != std::string::npos; at += value.size()) {
            word.replace(at, placeholder.size(), value);
            found = true;
        }
    }
    return found;
}

}  // namespace animstep::cli
