// The hierarchy and its rest pose, which a file's clips share.
#pragma once

#include <animstep/base/color.hpp>
#include <animstep/base/transform.hpp>
#include <animstep/sequence/track.hpp>
#include <atomic>
#include <map>
#include <memory>

namespace animstep {

/// How strips draw an entity. A `joint` is a dot, with a bone to its parent.
enum class Shape : std::uint8_t { joint, none, circle, box, triangle, diamond, line };

struct Entity {
    std::string name;  ///< as in the file, where it may be empty or repeated
    std::string id;    ///< unique in the sequence; the name, wherever that is enough
    EntityId parent = no_entity;
    Transform rest;
    std::vector<float> weights;
    bool visible = true;
    bool interpolate = true;      ///< false: drawn at its stepped pose
    EntityId follow = no_entity;  ///< its position is then an offset from that entity's world position
    std::optional<float> fov;     ///< degrees from top to bottom; makes a camera perspective

    Shape shape = Shape::joint;
    Vec3 size{1};
    std::optional<Color> color;
    std::optional<Vec3> tip;            ///< where a last bone ends, in local space
    std::map<std::string, float> lens;  ///< a camera's numbers besides `fov`, as glTF names them: znear, xmag and so on

    /// An engine's node that only comes along with what a clip moves. It is no change that it is new, or has a new
    /// name.
    bool is_passenger = false;
    friend bool operator==(const Entity&, const Entity&) = default;
};

/// A vector of entities that its copies share. The first access that isn't const gives a rig entities of its own, so
/// an edit never shows in another clip. Read through a const reference to keep sharing.
class Rig {
public:
    using Entities = std::vector<Entity>;
    using value_type = Entity;
    using const_iterator = Entities::const_iterator;

    Rig() = default;
    Rig(Entities entities);
    Rig(std::initializer_list<Entity> entities) : Rig(Entities(entities)) {}
    Rig(const Rig& other);
    Rig(Rig&& other) noexcept;
    Rig& operator=(Rig other) noexcept;
    ~Rig();

    [[nodiscard]] const Entities& read() const {
        const Entities* own = own_.load(std::memory_order_acquire);
        return own != nullptr ? *own : shared_ ? *shared_ : none;
    }
    [[nodiscard]] Entities& edit();
    operator const Entities&() const { return read(); }
    operator Entities&() { return edit(); }
    friend bool operator==(const Rig& a, const Rig& b) { return a.read() == b.read(); }

    [[nodiscard]] std::size_t size() const { return read().size(); }
    [[nodiscard]] bool empty() const { return read().empty(); }
    [[nodiscard]] const Entity& operator[](std::size_t index) const { return read()[index]; }
    [[nodiscard]] Entity& operator[](std::size_t index) { return edit()[index]; }
    [[nodiscard]] const Entity& at(std::size_t index) const { return read().at(index); }
    [[nodiscard]] Entity& at(std::size_t index) { return edit().at(index); }
    [[nodiscard]] const Entity& front() const { return read().front(); }
    [[nodiscard]] Entity& front() { return edit().front(); }
    [[nodiscard]] const Entity& back() const { return read().back(); }
    [[nodiscard]] Entity& back() { return edit().back(); }
    [[nodiscard]] const Entity* data() const { return read().data(); }
    [[nodiscard]] Entity* data() { return edit().data(); }
    [[nodiscard]] const_iterator begin() const { return read().begin(); }
    [[nodiscard]] const_iterator end() const { return read().end(); }
    [[nodiscard]] Entities::iterator begin() { return edit().begin(); }
    [[nodiscard]] Entities::iterator end() { return edit().end(); }

    void push_back(Entity entity) { edit().push_back(std::move(entity)); }
    Entity& emplace_back(Entity entity = {}) { return edit().emplace_back(std::move(entity)); }
    void pop_back() { edit().pop_back(); }
    void reserve(std::size_t count) { edit().reserve(count); }
    void resize(std::size_t count, const Entity& entity = {}) { edit().resize(count, entity); }
    void clear() { *this = Rig(); }
    auto insert(const_iterator at, Entity entity) { return edit().insert(at, std::move(entity)); }
    auto insert(const_iterator at, auto first, auto last) { return edit().insert(at, first, last); }
    auto erase(const_iterator at) { return edit().erase(at); }
    auto erase(const_iterator first, const_iterator last) { return edit().erase(first, last); }

private:
    static const Entities none;

    std::shared_ptr<const Entities> shared_;  // kept after an edit, so that references into it stay good
    std::atomic<Entities*> own_ = nullptr;    // atomic, because threads may all read a rig that isn't const
};

/// Gives an id to each entity that has none: "Head", then "Head#2"; "node7" for an unnamed one.
void assign_ids(std::vector<Entity>& entities);

}  // namespace animstep
