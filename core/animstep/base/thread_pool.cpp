#include <algorithm>
#include <animstep/base/thread_pool.hpp>

namespace animstep {

ThreadPool::~ThreadPool() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    work_came_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::spread(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 0) return;
    Batch batch{&work, count};
    std::unique_lock lock(mutex_);
    while (helpers_.size() + 1 < threads_) helpers_.emplace_back([this] { serve(); });
    open_.push_back(&batch);
    work_came_.notify_all();
    while (batch.taken < count) work_on(batch, lock);
    work_done_.wait(lock, [&] { return batch.done == count; });
}

void ThreadPool::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        work_came_.wait(lock, [&] { return closing_ || !open_.empty(); });
        if (closing_) return;
        work_on(*open_.front(), lock);
    }
}

/// Takes a share of what is left, so that the lock is rare at first and the threads still end together.
void ThreadPool::work_on(Batch& batch, std::unique_lock<std::mutex>& lock) {
    const std::size_t first = batch.taken;
    const std::size_t share = 1 + (batch.count - first) / (std::size_t{16} * threads_);
    batch.taken += share;
    if (batch.taken == batch.count) std::erase(open_, &batch);
    lock.unlock();
    for (std::size_t index = first; index < first + share; ++index) (*batch.work)(index);
    lock.lock();
    batch.done += share;
    if (batch.done == batch.count) work_done_.notify_all();
}

}  // namespace animstep
