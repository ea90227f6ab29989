#include "fuzz/readers.hpp"

#include "support/clips.hpp"

namespace animstep {
namespace {

/// `found/READER/` holds inputs that once broke that reader. Each name ends in what should happen now.
TEST(Fuzz, InputsThatOnceBrokeAReaderAreAcceptedOrRefusedCleanly) {
    int inputs = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(fixture("../tests/fuzz/found"))) {
        if (!entry.is_regular_file()) continue;
        const bool accepted = feed_reader(entry.path().parent_path().filename().string(), read_bytes(entry.path()));
        EXPECT_EQ(accepted ? ".accepted" : ".refused", entry.path().extension()) << entry.path();
        ++inputs;
    }
    EXPECT_GT(inputs, 0);
}

}  // namespace
}  // namespace animstep
