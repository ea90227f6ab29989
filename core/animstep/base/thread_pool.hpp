// Threads for the self-contained programs, since oneTBB is made to be a shared library.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace animstep {

class ThreadPool {
public:
    /// `threads` counts the one that calls `spread`. The others start when there is first work for them.
    explicit ThreadPool(unsigned threads) : threads_(threads) {}
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    /// Calls `work(0)` to `work(count - 1)`, which must not throw but may call this in turn. A thread that waits here
    /// takes on nothing else, so that it doesn't pile an outer task's memory on top of this one's.
    void spread(std::size_t count, const std::function<void(std::size_t)>& work);

private:
    struct Batch {
        const std::function<void(std::size_t)>* work;
        std::size_t count;
        std::size_t taken = 0;
        std::size_t done = 0;
    };

    void serve();
    void work_on(Batch& batch, std::unique_lock<std::mutex>& lock);

    unsigned threads_;
    std::mutex mutex_;
    std::condition_variable work_came_;
    std::condition_variable work_done_;
    std::vector<Batch*> open_;  // those with indices left, oldest first
    bool closing_ = false;
    std::vector<std::thread> helpers_;
};

}  // namespace animstep
