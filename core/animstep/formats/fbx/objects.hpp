// A file's objects, with their properties and the connections between them.
#pragma once

#include <animstep/formats/fbx/records.hpp>
#include <glm/ext/vector_double3.hpp>
#include <map>

namespace animstep::fbx {

/// The `P` records of an object: name, type, label, flags, and then the value.
class Properties {
public:
    Properties() = default;

    /// `defaults` answer for what `owner`, which may be null, leaves out.
    Properties(const File& file, const Record* owner, const Properties* defaults = nullptr);

    [[nodiscard]] const Record* find(std::string_view name) const;
    [[nodiscard]] const Record* usual(std::string_view name) const {
        return defaults_ != nullptr ? defaults_->find(name) : nullptr;
    }
    [[nodiscard]] std::span<const Record* const> own() const { return sorted_; }

    /// Lanes that the property doesn't have are those of `otherwise`.
    [[nodiscard]] glm::dvec3 lanes(std::string_view name, glm::dvec3 otherwise) const;
    [[nodiscard]] double real(std::string_view name, double otherwise) const;
    [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t otherwise) const;

    /// From 0 to `last`; throws Error for any other value.
    [[nodiscard]] int choice(std::string_view name, int last, int otherwise) const;

private:
    const File* file_ = nullptr;
    const Properties* defaults_ = nullptr;
    std::vector<const Record*> sorted_;
};

struct Object;

/// One end of a connection, as seen from the other.
struct Link {
    const Object* object = nullptr;
    std::string_view property;         ///< of the destination; empty if the connection is to the object itself
    std::string_view source_property;  ///< likewise
};

struct Object {
    const Record* record = nullptr;
    std::string name;
    std::string_view type;     ///< "Model", "Deformer"
    std::string_view subtype;  ///< "LimbNode", "Skin"
    Properties properties;
    std::vector<Link> sources;  ///< in file order
    std::vector<Link> destinations;

    /// Those that are connected to the object itself. An empty subtype is any.
    [[nodiscard]] std::vector<const Object*> sources_of(std::string_view of_type,
                                                        std::string_view of_subtype = {}) const;
};

class Objects {
public:
    explicit Objects(const File& file);
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;

    [[nodiscard]] std::span<const Object> all() const { return objects_; }
    [[nodiscard]] std::vector<const Object*> of(std::string_view type) const;
    [[nodiscard]] std::size_t index(const Object& object) const { return &object - objects_.data(); }

    /// Sentences about connections that can't be followed.
    [[nodiscard]] const std::vector<std::string>& doubts() const { return doubts_; }

private:
    void connect(const File& file, const Record& connections, std::span<const std::pair<std::int64_t, Object*>> ids);

    std::map<std::string_view, Properties> templates_;
    std::vector<Object> objects_;
    std::vector<std::string> doubts_;
};

/// A string field as UTF-8, with the ASCII encoding's escapes undone.
[[nodiscard]] std::string plain_text(const File& file, std::string_view bytes);

}  // namespace animstep::fbx
