#include <algorithm>
#include <animstep/base/parallel.hpp>
#include <condition_variable>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace animstep {
namespace {

class ThreadPool {
public:
    /// `threads` counts the one that calls `spread`. The others start when there is first work for them.
    explicit ThreadPool(unsigned threads) : threads_(threads) {}

    /// `work` must not throw, but may call this in turn. A thread that waits here takes on nothing else, so that it
    /// doesn't pile an outer task's memory on top of this one's.
    void spread(std::size_t count, const std::function<void(std::size_t)>& work) {
        Job job{&work, count};
        std::unique_lock lock(mutex_);
        for (; started_ < threads_; ++started_) std::thread(&ThreadPool::serve, this).detach();
        open_.push_back(&job);
        work_came_.notify_all();
        while (job.taken < count) work_on(job, lock);
        work_done_.wait(lock, [&] { return job.done == count; });
    }

private:
    struct Job {
        const std::function<void(std::size_t)>* work;
        std::size_t count;
        std::size_t taken = 0;
        std::size_t done = 0;
    };

    [[noreturn]] void serve() {
        for (std::unique_lock lock(mutex_);; work_on(*open_.front(), lock))
            work_came_.wait(lock, [&] { return !open_.empty(); });
    }

    /// Takes a share of what is left, so that the lock is rare at first and the threads still end together.
    void work_on(Job& job, std::unique_lock<std::mutex>& lock) {
        const std::size_t first = job.taken;
        const std::size_t share = 1 + (job.count - first) / (std::size_t{16} * threads_);
        job.taken += share;
        if (job.taken == job.count) std::erase(open_, &job);
        lock.unlock();
#ifdef ANIMSTEP_RACES
        // A race shows only between shares that overlap, and a short job would be over before another thread woke.
        if (first == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
#endif
        for (std::size_t index = first; index < first + share; ++index) (*job.work)(index);
        lock.lock();
        job.done += share;
        if (job.done == job.count) work_done_.notify_all();
    }

    unsigned threads_;
    unsigned started_ = 1;
    std::mutex mutex_;
    std::condition_variable work_came_;
    std::condition_variable work_done_;
    std::vector<Job*> open_;  // those with indices left, oldest first
};

/// No pool is ever destroyed. Ending the program then waits for no thread, and no thread ends: MinGW frees a thread's
/// `thread_local` objects before it runs their destructors, which corrupts the heap.
ThreadPool* pool_of(unsigned threads) {
    static auto* pools = new std::map<unsigned, ThreadPool>;
    return &pools->try_emplace(threads, threads).first->second;
}

/// A container is often given a few of a large machine's cores, and the standard library counts them all.
unsigned usable_cores() {
#ifdef __linux__
    if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

ThreadPool*& current_pool() {
    static ThreadPool* pool = pool_of(usable_cores());
    return pool;
}

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) work(0);
    if (count <= 1) return;
    std::vector<std::exception_ptr> errors(count);
    current_pool()->spread(count, [&](std::size_t index) {
        try {
            work(index);
        } catch (...) {
            errors[index] = std::current_exception();
        }
    });
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

void with_threads(int threads, const std::function<void()>& work) {
    if (threads == 0) return work();
    const auto put_back = [](ThreadPool* usual) { current_pool() = usual; };
    const std::unique_ptr<ThreadPool, decltype(put_back)> usual(std::exchange(current_pool(), pool_of(threads)),
                                                                put_back);
    work();
}

}  // namespace animstep
