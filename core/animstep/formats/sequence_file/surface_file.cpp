#include <algorithm>
#include <animstep/formats/sequence_file/key_rows.hpp>
#include <animstep/formats/sequence_file/reader.hpp>
#include <animstep/formats/sequence_file/surface_file.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/io/document.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/json.hpp>
#include <unordered_map>
#include <utility>

namespace animstep {

namespace {

Json matrix_json(const Affine& matrix) { return Json::numbers({&matrix[0][0], 12}); }

Json surface_json(const Surface& surface) {
    std::vector<Json> rows;
    std::unordered_map<std::string, std::size_t> latest;
    for (std::size_t vertex = 0; vertex < surface.positions.size(); ++vertex) {
        std::vector<float> numbers(&surface.positions[vertex].x, &surface.positions[vertex].x + 3);
        for (const auto& [joint, weight] :
             std::span(surface.influences).subspan(vertex * surface.influences_each, surface.influences_each)) {
            if (weight != 0) numbers.insert(numbers.end(), {static_cast<float>(joint), weight});
        }
        // Exporters split a vertex wherever its normals differ, so about half are repeats.
        Json row = Json::numbers(numbers);
        const auto [twin, is_new] = latest.emplace(row.one_line(), vertex);
        rows.push_back(is_new ? std::move(row) : Json(vertex - std::exchange(twin->second, vertex)));
    }
    Json json =
        Json::object({{"influences", surface.influences_each}}).set("vertices", tight_list(std::exchange(rows, {})));
    for (const Triangle& triangle : surface.triangles) rows.push_back(Json::array(triangle.corners));
    json.set("triangles", tight_list(std::exchange(rows, {})));
    for (const Segment& segment : surface.segments) rows.push_back(Json::array(segment));
    if (!rows.empty()) json.set("segments", tight_list(std::exchange(rows, {})));
    if (surface.sides != Sides::unstated) json.set("double_sided", surface.sides == Sides::both);
    if (surface.morph_names && !surface.morphs.empty()) json.set("morph_names", Json::array(*surface.morph_names));

    Json morphs = Json::array();
    for (std::size_t shape = 0; shape < surface.morphs.size(); ++shape) {
        for (std::size_t vertex = 0; vertex < surface.morphs[shape].size(); ++vertex) {
            const Vec3& by = surface.morphs[shape][vertex];
            if (by != Vec3(0)) rows.push_back(Json::numbers(std::array{static_cast<float>(vertex), by.x, by.y, by.z}));
        }
        Json morph =
            surface.stages.empty()
                ? Json::object()
                : Json::object({{"weight", surface.stages[shape].weight}, {"full_at", surface.stages[shape].full_at}});
        morphs.push(std::move(morph.set("offsets", tight_list(std::exchange(rows, {})))));
    }
    return std::move(json.set("morphs", std::move(morphs)));
}

Json geometry_json(const Sequence& scene) {
    if (!scene.geometry) return Json::object();
    const Geometry& geometry = *scene.geometry;
    Json json =
        Json::object({{"entities", Json::array(scene.entities, [](const Entity& entity) { return Json(entity.id); })}});
    json.set("unread", Json::array(geometry.unread, [](const MeshDigest& each) {
                 return Json::object({{"entity", each.entity}, {"digest", each.digest}});
             }));
    json.set("instances", Json::array(geometry.instances, [](const MeshInstance& instance) {
                 Json each = Json::object({{"entity", instance.entity}, {"mesh", instance.mesh}});
                 if (instance.skin) each.set("skin", instance.skin);
                 return instance.placement == Affine(1) ? each : each.set("placement", matrix_json(instance.placement));
             }));
    json.set("skins", Json::array(geometry.skins, [](const Skin& skin) {
                 Json joints = Json::array();
                 for (std::size_t i = 0; i < skin.joints.size(); ++i)
                     joints.push(Json::object(
                         {{"entity", skin.joints[i]}, {"inverse_bind", matrix_json(skin.inverse_binds[i])}}));
                 return Json::object().set("joints", std::move(joints));
             }));
    return std::move(json.set("meshes", Json::array(geometry.meshes, [](const std::vector<Surface>& mesh) {
                                  return Json::object().set("surfaces", Json::array(mesh, surface_json));
                              })));
}

std::uint32_t index_below(const Node& node, std::size_t count) {
    return node.integer(0, static_cast<std::int64_t>(count) - 1);
}

template <std::size_t Count>
std::array<std::uint32_t, Count> read_corners(const Node& row, std::size_t vertices) {
    const std::vector<Node> items = row.items();
    if (items.size() != Count) row.fail("this needs {} vertices", Count);
    std::array<std::uint32_t, Count> corners{};
    for (std::size_t i = 0; i < Count; ++i) corners[i] = index_below(items[i], vertices);
    return corners;
}

Affine read_affine(const Node& node) {
    Affine matrix;
    std::ranges::copy(node.numbers(12, 12), &matrix[0][0]);
    return matrix;
}

void read_stored_morphs(const Node& node, Surface& surface) {
    for (const Node& morph : node.items("morphs")) {
        if (surface.morphs.size() * surface.positions.size() > limits::numbers / 3)
            morph.fail("the morph targets hold more than the limit of {} numbers", limits::numbers);
        std::vector<Vec3>& offsets = surface.morphs.emplace_back();
        for (const Node& row : morph.items("offsets")) {
            const std::vector<float> numbers = row.numbers(4, 4);
            if (!(numbers[0] >= 0 && numbers[0] < static_cast<float>(surface.positions.size())))
                row.fail("there is no vertex {}", numbers[0]);
            offsets.resize(surface.positions.size(), Vec3(0));
            offsets[static_cast<std::size_t>(numbers[0])] = {numbers[1], numbers[2], numbers[3]};
        }
        if (morph.find("weight"))
            surface.stages.push_back(
                {index_below(morph.at("weight"), limits::morph_targets), morph.at("full_at").number()});
    }
    if (!surface.stages.empty() && surface.stages.size() != surface.morphs.size())
        node.fail("each morph needs a `weight`, or none");
    if (const auto names = node.find("morph_names")) {
        std::ranges::transform(names->items(), std::back_inserter(surface.morph_names.emplace()), &Node::string);
        if (names->items().size() != surface.morphs.size()) names->fail("each morph needs a name, which may be empty");
    }
}

/// `row` says how many vertices back its twin is.
void repeat_vertex(const Node& row, Surface& surface) {
    const std::size_t twin = surface.positions.size() - row.integer(1, std::ssize(surface.positions));
    surface.positions.emplace_back(Vec3(surface.positions[twin]));
    for (std::size_t i = 0; i < surface.influences_each; ++i) {
        const Influence copy = surface.influences[twin * surface.influences_each + i];
        surface.influences.push_back(copy);
    }
}

Surface read_stored_surface(const Node& node) {
    const std::vector<Node> vertices = node.items("vertices");
    Surface surface{
        .influences_each = static_cast<std::size_t>(
            node.at("influences").integer(0, static_cast<std::int64_t>(limits::numbers / 2 / (vertices.size() + 1))))};
    for (const Node& row : vertices) {
        if (row.is_scalar()) {
            repeat_vertex(row, surface);
            continue;
        }
        const std::vector<float> numbers = row.numbers(3, 3 + 2 * surface.influences_each);
        surface.positions.emplace_back(numbers[0], numbers[1], numbers[2]);
        for (std::size_t at = 3; at + 1 < numbers.size(); at += 2)
            surface.influences.push_back(
                {static_cast<std::uint32_t>(std::clamp(numbers[at], 0.0F, 1e9F)), numbers[at + 1]});
        surface.influences.resize(surface.positions.size() * surface.influences_each);
    }
    for (const Node& row : node.items("triangles"))
        surface.triangles.push_back({read_corners<3>(row, vertices.size())});
    for (const Node& row : node.items("segments")) surface.segments.push_back(read_corners<2>(row, vertices.size()));
    if (const auto both = node.find("double_sided")) surface.sides = both->boolean() ? Sides::both : Sides::front;
    read_stored_morphs(node, surface);
    return surface;
}

StoredSurface read_stored_scene(const Node& node) {
    if (!node.find("entities")) return {};
    auto geometry = std::make_shared<Geometry>();
    StoredSurface stored{.geometry = geometry};
    for (const Node& id : node.items("entities")) stored.ids.push_back(id.string());
    for (const Node& mesh : node.items("meshes"))
        std::ranges::transform(mesh.items("surfaces"), std::back_inserter(geometry->meshes.emplace_back()),
                               read_stored_surface);
    for (const Node& each : node.items("skins")) {
        Skin& skin = geometry->skins.emplace_back();
        for (const Node& joint : each.items("joints")) {
            skin.joints.push_back(index_below(joint.at("entity"), stored.ids.size()));
            skin.inverse_binds.push_back(read_affine(joint.at("inverse_bind")));
        }
    }
    for (const Node& each : node.items("instances")) {
        MeshInstance& instance = geometry->instances.emplace_back(MeshInstance{
            index_below(each.at("entity"), stored.ids.size()), index_below(each.at("mesh"), geometry->meshes.size())});
        if (const auto skin = each.find("skin")) instance.skin = index_below(*skin, geometry->skins.size());
        if (const auto placement = each.find("placement")) instance.placement = read_affine(*placement);
    }
    for (const Node& each : node.items("unread"))
        geometry->unread.push_back({index_below(each.at("entity"), stored.ids.size()), each.at("digest").string()});
    return stored;
}

}  // namespace

std::string write_surface_json(const Sequence& clip, std::string_view golden_of) {
    Json root =
        Json::object({{"animstep", format_version}, {"golden_of", golden_of}, {"golden_version", golden_version}});
    root.set("surface_version", surface_version);
    std::string text = Json(root).set("surfaces", Json::array(scenes_of(clip), geometry_json)).pretty();
    // Nobody reads a diff of a mesh this large.
    constexpr std::size_t most_as_text = std::size_t{512} << 10;
    return text.size() <= most_as_text ? text : root.set("size", text.size()).set("packed", pack_bytes(text)).pretty();
}

std::vector<StoredSurface> parse_surface_json(std::string bytes, const std::string& file) {
    Document document = parse_json(decode_text(std::move(bytes), file), file, true);
    if (const auto packed = document.root().find("packed")) {
        const auto size = static_cast<std::size_t>(document.root().at("size").integer(0, limits::file_bytes));
        document = parse_json(packed->as(unpack_bytes, size), file, true);
    }
    check_format_version(document.root());
    std::vector<StoredSurface> scenes;
    const auto version = document.root().find("surface_version");
    for (const Node& node : document.root().at("surfaces").items())
        scenes.emplace_back(read_stored_scene(node)).version = version ? version->integer(1, surface_version) : 1;
    return scenes;
}

bool attach_surface(const StoredSurface& stored, Sequence& scene) {
    if (!stored.geometry || std::ranges::equal(stored.ids, scene.entities, {}, {}, &Entity::id)) {
        scene.geometry = stored.geometry;
        return true;
    }
    auto geometry = std::make_shared<Geometry>(*stored.geometry);
    bool fits = true;
    const auto find_again = [&](EntityId& entity) {
        fits = (entity = find_entity(scene, stored.ids[entity])) != no_entity && fits;
    };
    for (MeshInstance& instance : geometry->instances) find_again(instance.entity);
    for (MeshDigest& each : geometry->unread) find_again(each.entity);
    for (Skin& skin : geometry->skins) std::ranges::for_each(skin.joints, find_again);
    if (fits) scene.geometry = std::move(geometry);
    return fits;
}

}  // namespace animstep
