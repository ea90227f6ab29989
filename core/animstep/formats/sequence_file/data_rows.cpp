#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/sequence_file/data_rows.hpp>
#include <animstep/formats/sequence_file/key_rows.hpp>

namespace animstep {
namespace {

Json part_json(const DataLeaves& leaves) {
    std::map<DataKey, Json> groups;
    for (const auto& [key, value] : leaves) {
        const std::size_t last_step = key.path.rfind('/') + 1;
        groups.try_emplace({key.entity, key.path.substr(0, last_step)}, Json::object())
            .first->second.set(key.path.substr(last_step),
                               value.is_entity ? Json::array().push(value.text) : Json(value.text));
    }
    std::vector<Json> rows;
    rows.reserve(groups.size());
    for (auto& [key, group] : groups)
        rows.push_back(Json::array().push(key.entity).push(key.path).push(std::move(group)));
    return tight_list(rows);
}

void read_data_row(const Node& row, const EntityIndex& entities, DataLeaves& leaves) {
    const std::vector<Node> items = row.items();
    if (items.size() != 3 || items[1].text().size() > 400)
        row.fail("a row of data has an entity or \"\", the start of a path of up to 400 bytes, and a map of values");
    if (!items[0].text().empty()) std::ignore = entities.find(items[0], "the data belongs to");
    for (const auto& [step, value] : items[2].members()) {
        const bool is_entity = value.is_list() && value.items().size() == 1;
        leaves[{items[0].string(), items[1].string() + step.string()}] = {
            is_entity ? value.items()[0].string() : value.string(), is_entity};
    }
}

}  // namespace

void add_data_json(const Sequence& sequence, Json& root) {
    Json settings = Json::object();
    for (const auto& [name, value] : sequence.settings) settings.set(name, value);
    if (settings.size() > 0) root.set("settings", std::move(settings));
    Json data = Json::object();
    for (const auto& [name, leaves] : sequence.data) data.set(name, part_json(*leaves));
    if (data.size() > 0) root.set("data", std::move(data));
    add_references_json(sequence.references, root);
}

void add_references_json(const References& references, Json& root) {
    std::vector<Json> rows;
    for (const auto& [name, ids] : references) {
        rows.push_back(Json::array().push(name));
        for (const std::string& id : ids) rows.back().push(id);
    }
    if (!rows.empty()) root.set("references", tight_list(rows));
}

References read_references(const Node& root) {
    References references;
    for (const Node& row : root.items("references")) {
        const std::vector<Node> items = row.items();
        if (items.empty()) row.fail("a reference is a list of a name and its ids");
        std::vector<std::string>& ids = references[items[0].string()];
        for (const Node& id : std::span(items).subspan(1)) ids.push_back(id.string());
    }
    return references;
}

void read_data(const Node& root, const EntityIndex& entities, Sequence& sequence) {
    if (const auto settings = root.find("settings")) {
        for (const auto& [name, value] : settings->members()) sequence.settings[name.string()] = value.string();
    }
    sequence.references.merge(read_references(root));
    const auto data = root.find("data");
    if (!data) return;
    for (const auto& [name, rows] : data->members()) {
        std::shared_ptr<const DataLeaves>& part = sequence.data[name.string()];
        auto leaves = part ? std::make_shared<DataLeaves>(*part) : std::make_shared<DataLeaves>();
        for (const Node& row : rows.items()) read_data_row(row, entities, *leaves);
        part = std::move(leaves);
    }
}

void lift_text_tracks(Sequence& sequence) {
    DataBuilder unread;
    std::erase_if(sequence.tracks, [&](const Track& track) {
        if (track.kind != TrackKind::text || !track.plays() || track.times.back() != Time{}) return false;
        if (is_among("setting *, marker *", track.name)) {
            sequence.settings[track.name.substr(track.name.starts_with("setting") ? 8 : 0)] = track.texts[0];
            return true;
        }
        const bool is_unread = is_among("*:compressed rotation, * (keyed at), *:* (*)", track.name);
        if (is_unread) unread.add({"", "track " + track.name}, {track.texts[0]});
        return is_unread;
    });
    if (auto leaves = unread.finish(); !leaves->empty()) sequence.data[unread_tracks] = std::move(leaves);
}

}  // namespace animstep
