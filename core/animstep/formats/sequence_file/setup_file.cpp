#include <animstep/base/text.hpp>
#include <animstep/formats/sequence_file/data_rows.hpp>
#include <animstep/formats/sequence_file/setup_file.hpp>

namespace animstep {
namespace {

constexpr std::array<Named<Presence>, 4> presences{{{"matters", Presence::matters},
                                                    {"placed", Presence::placed},
                                                    {"scenery", Presence::scenery},
                                                    {"incidental", Presence::incidental}}};

Json texts_json(const std::map<std::string, std::string>& texts) {
    Json json = Json::object();
    for (const auto& [name, text] : texts) json.set(name, text);
    return json;
}

Json item_json(const SetupItem& item) {
    Json json = Json::object({{item.kind, item.name}, {"has", texts_json(item.fields)}});
    if (!item.within.empty()) json.set("within", item.within);
    if (!item.ids.empty()) json.set("ids", Json::array(item.ids));
    if (item.presence != Presence::matters) json.set("presence", name_of(item.presence, presences));
    if (!item.object.empty()) json.set("object", item.object);
    return json;
}

std::map<std::string, std::string> read_texts(const std::optional<Node>& node) {
    std::map<std::string, std::string> texts;
    if (!node) return texts;
    for (const auto& [name, text] : node->members()) texts[name.string()] = text.string();
    return texts;
}

std::vector<std::string> read_ids(const Node& owner) {
    std::vector<std::string> ids;
    for (const Node& id : owner.items("ids")) ids.push_back(id.string());
    return ids;
}

SetupItem read_item(const Node& node) {
    const Settings fields = read_texts(node.at("has"));
    const auto [kind, name] = node.members()[0];
    const auto presence = node.find("presence");
    return {
        kind.string(),
        name.string(),
        fields,
        read_ids(node),
        std::string(node.peek_text("within")),
        presence ? presence->blame([&] { return choose("presence", presence->text(), presences); }) : Presence::matters,
        std::string(node.peek_text("object"))};
}

}  // namespace

std::string write_setup_json(const StoredSetup& stored) {
    Json root = Json::object({{"animstep", 1}, {"golden_of", stored.of}, {"ids", Json::array(stored.ids)}});
    if (!stored.clips.empty()) root.set("clips", texts_json(stored.clips));
    std::string items;
    for (const SetupItem& item : stored.setup.items)
        items += (items.empty() ? "[\n" : ",\n") + item_json(item).one_line();
    if (!items.empty()) root.set("items", Json::raw(items + "\n]"));
    add_references_json(stored.setup.references, root);
    const std::vector objects(stored.setup.objects.begin(), stored.setup.objects.end());
    if (!objects.empty()) root.set("objects", join(objects, " "));
    return root.pretty();
}

StoredSetup parse_setup_json(std::string bytes, const std::string& file) {
    const Document document = parse_document(std::move(bytes), file);
    const Node root = document.root();
    StoredSetup stored{root.at("golden_of").string(), read_ids(root), read_texts(root.find("clips"))};
    for (const Node& item : root.items("items")) stored.setup.items.push_back(read_item(item));
    stored.setup.references = read_references(root);
    for (const std::string_view object : split(root.peek_text("objects"), ' ')) {
        if (!object.empty()) stored.setup.objects.emplace(object);
    }
    return stored;
}

}  // namespace animstep
