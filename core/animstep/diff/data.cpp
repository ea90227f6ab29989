// Compares settings and data, which nothing here plays, as they stand.
#include <algorithm>
#include <animstep/diff/parts.hpp>
#include <cmath>
#include <utility>

namespace animstep {
namespace {

/// Words are exact, and so are whole numbers. Others may differ by what a trip through a float or six digits does.
bool is_same_datum(const DataValue& a, const DataValue& b) {
    if (a == b || a.is_entity || b.is_entity) return a == b;
    return std::ranges::equal(split(a.text, ' '), split(b.text, ' '), [](std::string_view p, std::string_view q) {
        const auto x = try_number(p);
        const auto y = try_number(q);
        if (p == q || !x || !y) return p == q;
        if (contains(p, ".") || contains(q, ".")) return std::abs(*x - *y) <= 1e-6 + 5e-6 * std::abs(*x);
        return std::abs(*x - *y) < 1e-6 && std::abs(*x) < exact_wholes;
    });
}

std::string datum_name(const DataKey& key) {
    return printable(key.path) + (key.entity.empty() ? "" : " of " + quote(key.entity));
}

std::string datum_text(const DataValue& value) {
    const bool is_clear = !value.is_entity && !value.text.empty() && value.text.size() <= 80;
    return is_clear ? printable(value.text) : quote(value.text);
}

/// The shortest start of the key's path under which `others` has nothing, so that a whole branch is one change.
DataKey lone_branch(const DataKey& key, const DataLeaves& others) {
    for (std::size_t end = 0; (end = key.path.find('/', end + 1)) != std::string::npos;) {
        const std::string start = key.path.substr(0, end + 1);
        const auto next = others.lower_bound({key.entity, start});
        if (next == others.end() || next->first.entity != key.entity || !next->first.path.starts_with(start))
            return {key.entity, key.path.substr(0, end)};
    }
    return key;
}

void compare_leaves(const Check& check, const DataLeaves& before, const DataLeaves& after, ClipDiff& diff) {
    const auto add = [&](const DataKey& key, const std::string& change) {
        diff.changes.push_back(
            {check, key.entity.empty() ? key.path : key.entity, fmt::format("the {} {}", datum_name(key), change)});
    };
    const auto add_lone = [&](const DataLeaves& ours, const DataLeaves& others, const char* what, const char* as) {
        std::optional<DataKey> said;
        for (const auto& [key, value] : ours) {
            if (others.contains(key)) continue;
            const DataKey branch = lone_branch(key, others);
            if (std::exchange(said, branch) != branch)
                add(branch, what + (branch == key ? as + datum_text(value) : ""));
        }
    };
    for (const auto& [key, value] : before) {
        const auto other = after.find(key);
        if (other != after.end() && !is_same_datum(value, other->second))
            add(key, fmt::format("is now {}, in place of {}", datum_text(other->second), datum_text(value)));
    }
    add_lone(before, after, "was removed", "; it was ");
    add_lone(after, before, "was added", ", as ");
}

/// For the entities of one side whose data is compared, the ids that they have after.
using IdsAfter = std::map<std::string_view, std::string_view>;

/// An entity that came or went is a change that covers its data. One that only holds a mesh may do so in silence, and
/// then `with_strays` has its data speak.
std::array<IdsAfter, 2> ids_after(const DiffOptions& options, const ClipDiff& diff, bool with_strays) {
    std::array<IdsAfter, 2> ids;
    for (const std::size_t side : {0, 1}) {
        const Sequence& clip = diff.clip(side);
        for (EntityId entity = 0; with_strays && entity < clip.entities.size(); ++entity) {
            if (!is_ignored(clip, entity, options)) ids[side][clip.entities[entity].id] = clip.entities[entity].id;
        }
    }
    for (const Finding& change : diff.changes) {
        if (change.check == checks::entity_removed) ids[0].erase(change.subject);
        if (change.check == checks::entity_added) ids[1].erase(change.subject);
    }
    for (EntityId entity = 0; entity < diff.match.size(); ++entity) {
        if (diff.match[entity] == no_entity) continue;
        const std::string& id = diff.after->entities[diff.match[entity]].id;
        ids[1].erase(id);
        if (!is_ignored(*diff.before, entity, options)) ids[0][diff.before->entities[entity].id] = ids[1][id] = id;
    }
    return ids;
}

DataLeaves with_ids(const DataLeaves& leaves, const IdsAfter& ids) {
    DataLeaves result;
    for (const auto& [key, value] : leaves) {
        const auto owner = ids.find(key.entity);
        if (!key.entity.empty() && owner == ids.end()) continue;
        DataValue& copy = result[{key.entity.empty() ? "" : std::string(owner->second), key.path}] = value;
        if (value.is_entity && ids.contains(value.text)) copy.text = ids.at(value.text);
    }
    return result;
}

DataLeaves as_leaves(const Settings& settings) {
    DataLeaves leaves;
    for (const auto& [name, value] : settings) leaves[{"", "setting " + name}] = {value};
    return leaves;
}

}  // namespace

std::vector<std::string> data_lines(const Sequence& clip) {
    std::vector<std::string> lines;
    const auto add = [&](const DataLeaves& leaves) {
        for (const auto& [key, value] : leaves) lines.push_back(datum_name(key) + ": " + printable(value.text));
    };
    add(as_leaves(clip.settings));
    for (const auto& [name, leaves] : clip.data) add(*leaves);
    return lines;
}

void compare_data(const DiffOptions& options, ClipDiff& diff) {
    const Sequence& a = *diff.before;
    const Sequence& b = *diff.after;
    Settings earlier = a.settings;
    for (auto& [name, value] : earlier) value = in_later_names(value, diff);
    compare_leaves(checks::setting, as_leaves(earlier), as_leaves(b.settings), diff);

    for (const auto& [name, ours] : a.data) {
        const auto theirs = b.data.find(name);
        if (theirs == b.data.end() || (ours->empty() && theirs->second->empty())) continue;
        const std::array<IdsAfter, 2> ids = ids_after(options, diff, name != gltf_extras);
        compare_leaves(checks::data, with_ids(*ours, ids[0]), with_ids(*theirs->second, ids[1]), diff);
    }
}

}  // namespace animstep
