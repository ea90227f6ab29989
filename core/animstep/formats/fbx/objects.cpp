#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/objects.hpp>
#include <animstep/io/encoding.hpp>
#include <set>
#include <tuple>

namespace animstep::fbx {
namespace {

constexpr std::size_t value_field = 4;

std::string_view property_name(const Record* property) { return property->text(0); }

/// Binary has "name\0\1Class", and ASCII "Class::name".
std::string object_name(const File& file, std::string_view bytes) {
    if (file.is_binary()) return plain_text(file, bytes.substr(0, bytes.find(std::string_view("\0\1", 2))));
    const std::size_t mark = bytes.find("::");
    return plain_text(file, mark == std::string_view::npos ? bytes : bytes.substr(mark + 2));
}

const Record& section(const File& file, std::string_view name) {
    const Record* found = file.root().child(name);
    if (found == nullptr)
        fail("the file has no {} section; the FBX is cut short or corrupt, so copy or export it again", name);
    return *found;
}

bool shapes_motion(const Object& object) {
    return object.type == "Model" || object.type == "Geometry" || object.type == "Deformer" ||
           object.type.starts_with("Animation");
}

}  // namespace

std::string plain_text(const File& file, std::string_view bytes) {
    constexpr std::array<Named<char>, 3> escapes{{{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};
    if (file.is_binary()) return valid_utf8(std::string(bytes));
    std::string text;
    while (!bytes.empty()) {
        const auto* escape =
            std::ranges::find_if(escapes, [&](const auto& each) { return bytes.starts_with(each.name); });
        text += escape != escapes.end() ? escape->value : bytes[0];
        bytes.remove_prefix(escape != escapes.end() ? escape->name.size() : 1);
    }
    return text;
}

Properties::Properties(const File& file, const Record* owner, const Properties* defaults)
    : file_(&file), defaults_(defaults) {
    const Record* list = owner != nullptr ? owner->child("Properties70") : nullptr;
    if (list == nullptr) return;
    sorted_ = list->children();
    // Of two with one name, the later comes first and wins.
    std::ranges::sort(sorted_, [](const Record* a, const Record* b) {
        const int order = property_name(a).compare(property_name(b));
        return order != 0 ? order < 0 : a > b;
    });
}

const Record* Properties::find(std::string_view name) const {
    const auto found = std::ranges::lower_bound(sorted_, name, {}, property_name);
    if (found != sorted_.end() && property_name(*found) == name) return *found;
    return usual(name);
}

glm::dvec3 Properties::lanes(std::string_view name, glm::dvec3 otherwise) const {
    const Record* property = find(name);
    for (int lane = 0; property != nullptr && lane < 3 && value_field + lane < property->field_count; ++lane)
        otherwise[lane] = file_->real(*property, value_field + lane);
    return otherwise;
}

double Properties::real(std::string_view name, double otherwise) const {
    const Record* property = find(name);
    return property != nullptr && property->field_count > value_field ? file_->real(*property, value_field) : otherwise;
}

std::int64_t Properties::integer(std::string_view name, std::int64_t otherwise) const {
    const Record* property = find(name);
    return property != nullptr && property->field_count > value_field ? file_->integer(*property, value_field)
                                                                      : otherwise;
}

int Properties::choice(std::string_view name, int last, int otherwise) const {
    const std::int64_t value = integer(name, otherwise);
    if (value < 0 || value > last)
        file_->corrupt(*find(name), fmt::format("gives {} the unknown value {}", name, value));
    return static_cast<int>(value);
}

std::vector<const Object*> Object::sources_of(std::string_view of_type, std::string_view of_subtype) const {
    std::vector<const Object*> found;
    for (const Link& link : sources) {
        if (link.property.empty() && link.source_property.empty() && link.object->type == of_type &&
            (of_subtype.empty() || link.object->subtype == of_subtype))
            found.push_back(link.object);
    }
    return found;
}

Objects::Objects(const File& file) {
    const std::vector<const Record*> records = section(file, "Objects").children();
    const Record& connections = section(file, "Connections");
    if (const Record* definitions = file.root().child("Definitions")) {
        for (const Record* type : definitions->children())
            templates_.emplace(type->text(0), Properties(file, type->child("PropertyTemplate")));
    }
    objects_.reserve(records.size());
    std::vector<std::pair<std::int64_t, Object*>> ids;
    for (const Record* record : records) {
        const auto defaults = templates_.find(record->name);
        Object object{record, object_name(file, record->text(1)), record->name, record->text(2),
                      Properties(file, record, defaults != templates_.end() ? &defaults->second : nullptr)};
        if (!shapes_motion(object) && (record->field_count == 0 || !record->fields[0].integer())) continue;
        ids.emplace_back(file.integer(*record, 0), &objects_.emplace_back(std::move(object)));
    }
    std::ranges::sort(ids);
    for (std::size_t i = 1; i < ids.size(); ++i) {
        if (ids[i].first == ids[i - 1].first && shapes_motion(*ids[i].second)) {
            doubts_.push_back(fmt::format("the {} {} has the id of an earlier object, so nothing is connected to it",
                                          printable(ids[i].second->type), quote(ids[i].second->name)));
        }
    }
    connect(file, connections, ids);
}

void Objects::connect(const File& file, const Record& connections,
                      std::span<const std::pair<std::int64_t, Object*>> ids) {
    const auto with_id = [&](std::int64_t id) -> Object* {
        const auto found = std::ranges::lower_bound(ids, id, {}, &std::pair<std::int64_t, Object*>::first);
        return found != ids.end() && found->first == id ? found->second : nullptr;
    };
    // Some exporters repeat a connection, which must not apply a deformer twice.
    std::set<std::tuple<const Object*, const Object*, std::string_view, std::string_view>> seen;
    for (const Record* connection : connections.children()) {
        const std::string_view kind = connection->text(0);
        if (kind != "OO" && kind != "OP" && kind != "PO" && kind != "PP")
            file.corrupt(*connection, "is a connection of no known kind");
        const std::size_t second = kind[0] == 'P' ? 3 : 2;
        const std::int64_t destination_id = file.integer(*connection, second);
        if (destination_id == 0) continue;  // the scene's root, which is no object
        Object* source = with_id(file.integer(*connection, 1));
        Object* destination = with_id(destination_id);
        if (source == nullptr || destination == nullptr) {
            const Object* known = source != nullptr ? source : destination;
            if (known != nullptr && shapes_motion(*known)) {
                doubts_.push_back(fmt::format("the {} {} is connected to an object that is not in the file",
                                              printable(known->type), quote(known->name)));
            }
            continue;
        }
        const std::string_view property = kind[1] == 'P' ? connection->text(second + 1) : "";
        const std::string_view source_property = kind[0] == 'P' ? connection->text(2) : "";
        if (!seen.emplace(source, destination, property, source_property).second) continue;
        source->destinations.push_back({destination, property, source_property});
        destination->sources.push_back({source, property, source_property});
    }
}

std::vector<const Object*> Objects::of(std::string_view type) const {
    std::vector<const Object*> found;
    for (const Object& object : objects_) {
        if (object.type == type) found.push_back(&object);
    }
    return found;
}

}  // namespace animstep::fbx
