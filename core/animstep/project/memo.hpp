// What is worked out from a project's files once, however many assets need it.
#pragma once

#include <animstep/io/source.hpp>

namespace animstep {

/// Each value remembers what it was made from, and passes that on to whoever uses it, so the cache stays right.
template <class Value>
class Memo {
public:
    /// `make` reads through the source that it is given. No thread waits for another, so it may use this memo in turn,
    /// and may run twice for one key. What it throws is not kept.
    template <class Make>
    [[nodiscard]] std::shared_ptr<const Value> get(const std::string& key, const std::shared_ptr<Source>& files,
                                                   Source& user, const Make& make) {
        std::unique_lock lock(mutex_);
        auto found = entries_.find(key);
        if (found == entries_.end()) {
            lock.unlock();
            const auto recording = std::make_shared<RecordingSource>(files);
            Entry entry;
            try {
                entry.value = std::make_shared<const Value>(make(recording));
            } catch (...) {
                user.note(recording->reads());
                throw;
            }
            entry.reads = recording->reads();
            lock.lock();
            found = entries_.emplace(key, std::move(entry)).first;
        }
        lock.unlock();
        user.note(found->second.reads);
        return found->second.value;
    }

private:
    struct Entry {
        std::shared_ptr<const Value> value;
        Reads reads;
    };

    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

}  // namespace animstep
