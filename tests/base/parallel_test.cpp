#include <animstep/base/parallel.hpp>
#include <latch>
#include <set>
#include <thread>

#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST(ParallelFor, DoesEachPieceOfNestedWorkOnce) {
    for (const int threads : {1, 2, 7}) {
        std::vector<std::vector<int>> calls(300);
        with_threads(threads, [&] {
            parallel_for(calls.size(), [&](std::size_t row) {
                calls[row].resize(row);
                parallel_for(row, [&](std::size_t column) { ++calls[row][column]; });
            });
        });
        for (std::size_t row = 0; row < calls.size(); ++row) ASSERT_EQ(calls[row], std::vector(row, 1));
    }
}

TEST(ParallelFor, UsesAllItsThreadsAtOnce) {
    std::latch all_here(3);
    std::array<std::thread::id, 3> ids;
    with_threads(3, [&] {
        parallel_for(3, [&](std::size_t index) {
            all_here.arrive_and_wait();
            ids.at(index) = std::this_thread::get_id();
        });
    });
    EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), 3);
}

TEST(ParallelFor, RethrowsTheErrorOfTheLowestIndex) {
    const auto fail_from_seven = [](std::size_t index) {
        if (index >= 7) throw std::runtime_error(std::to_string(index));
    };
    EXPECT_THAT([&] { with_threads(4, [&] { parallel_for(1000, fail_from_seven); }); },
                testing::ThrowsMessage<std::runtime_error>(testing::StrEq("7")));
}

}  // namespace
}  // namespace animstep
