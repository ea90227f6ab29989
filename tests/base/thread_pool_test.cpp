#include <animstep/base/thread_pool.hpp>
#include <latch>
#include <set>

#include "support/workspace.hpp"

namespace animstep {
namespace {

TEST(ThreadPool, DoesEachPieceOfNestedWorkOnce) {
    for (const unsigned threads : {1, 2, 7}) {
        ThreadPool pool(threads);
        std::vector<std::vector<int>> calls(300);
        pool.spread(calls.size(), [&](std::size_t row) {
            calls[row].resize(row);
            pool.spread(row, [&](std::size_t column) { ++calls[row][column]; });
        });
        for (std::size_t row = 0; row < calls.size(); ++row) ASSERT_EQ(calls[row], std::vector(row, 1));
    }
}

TEST(ThreadPool, UsesAllItsThreadsAtOnce) {
    std::latch all_here(3);
    std::array<std::thread::id, 3> ids;
    ThreadPool(3).spread(3, [&](std::size_t index) {
        all_here.arrive_and_wait();
        ids.at(index) = std::this_thread::get_id();
    });
    EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), 3);
}

}  // namespace
}  // namespace animstep
