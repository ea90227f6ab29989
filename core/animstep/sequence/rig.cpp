#include <animstep/sequence/rig.hpp>
#include <unordered_map>
#include <unordered_set>

namespace animstep {

const Rig::Entities Rig::none;

Rig::Rig(Entities entities) : shared_(std::make_shared<Entities>(std::move(entities))) {}

// Whoever edits the other may still hold references into it.
Rig::Rig(const Rig& other)
    : shared_(other.own_ != nullptr ? std::make_shared<Entities>(other.read()) : other.shared_) {}

Rig::Rig(Rig&& other) noexcept : shared_(std::move(other.shared_)), own_(other.own_.exchange(nullptr)) {}

Rig& Rig::operator=(Rig other) noexcept {
    shared_.swap(other.shared_);
    other.own_ = own_.exchange(other.own_);
    return *this;
}

Rig::~Rig() { delete own_; }

Rig::Entities& Rig::edit() {
    if (Entities* own = own_.load(std::memory_order_acquire); own == nullptr) {
        auto copy = std::make_unique<Entities>(shared_ ? *shared_ : none);
        if (own_.compare_exchange_strong(own, copy.get())) return *copy.release();
    }
    return *own_;
}

void assign_ids(std::vector<Entity>& entities) {
    std::unordered_set<std::string> taken;
    for (const Entity& entity : entities) taken.insert(entity.id);
    // Real names go first, so that a made-up id never pushes one aside.
    for (Entity& entity : entities) {
        if (entity.id.empty() && !entity.name.empty() && taken.insert(entity.name).second) entity.id = entity.name;
    }
    std::unordered_map<std::string, int> repeats;
    for (std::size_t i = 0; i < entities.size(); ++i) {
        Entity& entity = entities[i];
        if (!entity.id.empty()) continue;
        const std::string stem = entity.name.empty() ? "node" + std::to_string(i) : entity.name;
        entity.id = stem;
        while (!taken.insert(entity.id).second) entity.id = stem + "#" + std::to_string(++repeats[stem] + 1);
    }
}

}  // namespace animstep
