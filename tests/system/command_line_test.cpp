#include <animstep/system/command_line.hpp>

#include "support/workspace.hpp"

namespace animstep {
namespace {

using Words = std::vector<std::string>;

TEST(CommandLine, ABackslashEscapesExceptOnWindows) {
    constexpr std::string_view line = R"(tools\a\ b "c d" '"e"')";
    EXPECT_EQ(os::split_words(line, os::Shell::posix), (Words{"toolsa b", "c d", "\"e\""}));
    EXPECT_EQ(os::split_words(line, os::Shell::windows), (Words{R"(tools\a\)", "b", "c d", "\"e\""}));
}

// Before a quote, the C runtime reads 2n backslashes as n, and 2n + 1 as n and the quote itself.
TEST(CommandLine, WindowsDoublesOnlyTheBackslashesBeforeAQuote) {
    EXPECT_EQ(os::windows_command_line(Words{R"(C:\a\\b)", "", R"(c d\)", R"(e\"f)", R"(g\ h)"}),
              R"(C:\a\\b "" "c d\\" "e\\\"f" "g\ h")");
}

TEST(CommandLine, ABatchFileGetsNothingThatCmdWouldActOn) {
    EXPECT_EQ(os::batch_command_line(Words{R"(C:\x.cmd)", "a&b", "k=v"}),
              R"(cmd.exe /d /v:off /s /c "C:\x.cmd "a&b" "k=v"")");
    for (const char* word : {"%PATH%", "a\"b", "a\nb"})
        EXPECT_THROW(std::ignore = os::batch_command_line(Words{"x.cmd", word}), Error) << word;
}

}  // namespace
}  // namespace animstep
