#include <animstep/base/text.hpp>
#include <animstep/base/transform.hpp>
#include <animstep/base/trig.hpp>
#include <cmath>

#include "support/clips.hpp"

namespace animstep {
namespace {

TEST(Text, ANameCantStartALineOrDriveATerminal) {
    EXPECT_THAT(printable("a\n::error\x1b[31m\xFF"), Not(finds("[\n\x1b]")));
    EXPECT_EQ(printable("脚"), "脚");
}

TEST(Text, ACutFallsBetweenCharacters) {
    const std::array<std::string_view, 10> starts{"",    "a",   "a",   "a",        "a脚",
                                                  "a脚", "a脚", "a脚", "a脚🦵", "a脚🦵"};
    for (std::size_t bytes = 0; bytes < starts.size(); ++bytes)
        EXPECT_EQ(cut_short("a脚🦵", bytes), starts.at(bytes));
}

}  // namespace
}  // namespace animstep
