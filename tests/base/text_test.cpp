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

}  // namespace
}  // namespace animstep
