#include <animstep/base/parallel.hpp>
#include <exception>
#include <vector>

// ThreadSanitizer can't see the synchronisation inside a packaged oneTBB, so its build uses plain threads.
#ifdef ANIMSTEP_PLAIN_THREADS
#include <atomic>
#include <thread>
#elif defined(ANIMSTEP_THREAD_POOL)
#include <animstep/base/thread_pool.hpp>
#include <map>
#include <memory>
#include <utility>
#else
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#endif

namespace animstep {
namespace {

#ifdef ANIMSTEP_PLAIN_THREADS

std::atomic<bool> one_thread;

/// Neighbouring indices always go to different threads, so a race between them shows in every run.
void spread(std::size_t count, const std::function<void(std::size_t)>& work) {
    const auto work_from = [&](std::size_t first, std::size_t stride) {
        for (std::size_t index = first; index < count; index += stride) work(index);
    };
    if (one_thread) return work_from(0, 1);
    const std::jthread odd(work_from, 1, 2);
    work_from(0, 2);
}

void limit_threads(int threads, const std::function<void()>& work) {
    one_thread = threads == 1;
    work();
    one_thread = false;
}

#elif defined(ANIMSTEP_THREAD_POOL)

/// No pool is ever destroyed. Ending the program then waits for no thread, and no thread ends: MinGW frees a thread's
/// `thread_local` objects before it runs their destructors, which corrupts the heap.
ThreadPool* pool_of(unsigned threads) {
    static auto* pools = new std::map<unsigned, ThreadPool>;
    return &pools->try_emplace(threads, threads).first->second;
}

ThreadPool*& current_pool() {
    static ThreadPool* pool = pool_of(std::max(1U, std::thread::hardware_concurrency()));
    return pool;
}

void spread(std::size_t count, const std::function<void(std::size_t)>& work) { current_pool()->spread(count, work); }

void limit_threads(int threads, const std::function<void()>& work) {
    const auto put_back = [](ThreadPool* usual) { current_pool() = usual; };
    const std::unique_ptr<ThreadPool, decltype(put_back)> usual(std::exchange(current_pool(), pool_of(threads)),
                                                                put_back);
    work();
}

#else

void spread(std::size_t count, const std::function<void(std::size_t)>& work) {
    // Isolated, so that a thread waiting here doesn't start an outer task and pile its memory on top of this one's.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, work); });
}

void limit_threads(int threads, const std::function<void()>& work) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute(work);
}

#endif

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count <= 1) {
        if (count == 1) work(0);
        return;
    }
    std::vector<std::exception_ptr> errors(count);
    spread(count, [&](std::size_t index) {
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
    threads == 0 ? work() : limit_threads(threads, work);
}

}  // namespace animstep
