#include <animstep/base/quantity.hpp>
#include <animstep/formats/png/texture.hpp>
#include <animstep/formats/unity/meta.hpp>
#include <animstep/project/unity/scenery.hpp>
#include <animstep/project/unity/sprite_ids.hpp>
#include <animstep/sequence/references.hpp>

namespace animstep {
namespace {

/// A prefab that names all that a clip does is as good as any other, and a scene may take long to read.
constexpr std::size_t most_stages_tried = 16;

/// Reads a component's fields, each with the name that a curve for it would have.
struct ComponentDials {
    const UnityFields& fields;
    std::string start;  // "Arm:SpriteRenderer."

    ComponentDials(const UnityComponent& component, const std::string& path)
        : fields(component.fields),
          start(fmt::format("{}{}{}.", path, path.empty() ? "" : ":", unity_class_name(component.class_id))) {}

    Dial operator()(const std::string& name, float usual = 0) const {
        Dial dial{glm::vec4(usual), start + name};
        const auto set = [&](std::size_t lane, std::string_view text) {
            const double number = try_number(text).value_or(usual);
            if (lane < 4 && std::abs(number) < limits::magnitude)
                dial.saved[static_cast<int>(lane)] = static_cast<float>(number);
        };
        // An instance overrides a lane at a time.
        for (auto each = fields.lower_bound(name); each != fields.end() && each->first.starts_with(name); ++each) {
            const std::vector<std::string_view> lanes = split(each->second.text, ' ');
            const std::size_t first =
                each->first == name ? 0 : std::string_view("xyzwrgba").find(each->first.back()) % 4;
            for (std::size_t i = 0; without_lane(each->first) == name && i < lanes.size(); ++i)
                set(first + i, lanes[i]);
        }
        return dial;
    }

    [[nodiscard]] std::vector<Vec3> points(const std::string& list) const {
        std::vector<Vec3> found;
        for (std::string name; fields.contains(name = fmt::format("{}.Array.data[{}]", list, found.size()));)
            found.emplace_back(Vec2((*this)(name).saved), 0);
        return found;
    }
};

void add_unity_colliders(const UnityComponent& component, const ComponentDials& dials, Prop& prop) {
    using enum ColliderShape::Form;
    const int id = component.class_id;
    const bool is_solid = id == unity_class::box || id == unity_class::sphere || id == unity_class::capsule;
    const float direction = dials("m_Direction").saved.x;
    Collider collider{.shape = {.size = dials("m_Size", 1),
                                .radius = dials("m_Radius", 0.5F),
                                .height = dials("m_Height", 1),
                                .is_solid = is_solid},
                      .offset = dials(is_solid || component.fields.contains("m_Center") ? "m_Center" : "m_Offset"),
                      .live_while = {{dials("m_Enabled", 1), true}}};
    ColliderShape& shape = collider.shape;
    shape.form = id == unity_class::box || id == unity_class::box_2d         ? box
                 : id == unity_class::sphere || id == unity_class::circle_2d ? ball
                 : id == unity_class::capsule                                ? capsule
                 : id == unity_class::capsule_2d                             ? pill
                 : id == unity_class::edge_2d                                ? line
                                                                             : polygon;
    if (shape.form == capsule) shape.axis = direction == 0 ? 0 : direction == 2 ? 2 : 1;
    if (shape.form == pill) shape.axis = direction == 0 ? 1 : 0;
    if (shape.form == line) shape.points = dials.points("m_Points");
    if (shape.form != polygon) return prop.colliders.push_back(std::move(collider));
    for (std::size_t i = 0; !(shape.points = dials.points(fmt::format("m_Points.m_Paths.Array.data[{}]", i))).empty();
         ++i)
        prop.colliders.push_back(collider);
}

/// How many of the clip's curves have their object and their component there.
std::ptrdiff_t targets_found(const ClipStage& stage, std::span<const CurveTarget> targets) {
    return std::ranges::count_if(targets, [&](const CurveTarget& target) {
        std::size_t object = stage.object;
        for (const std::string_view name : split(target.path, '/')) {
            if (object != no_object && !name.empty()) object = stage.tree->child_named(object, name);
        }
        return object != no_object &&
               (!UnityComponent{target.class_id}.is_drawn() || stage.tree->objects[object].has(target.class_id));
    });
}

/// For a sprite curve whose renderer isn't known, or is a script such as Image.
void add_bare_sprites(const Sequence& clip, std::vector<Prop>& props, std::map<std::string, std::size_t>& by_path) {
    for (const Track& track : clip.tracks) {
        if (track.type != ValueType::sprite) continue;
        const std::size_t colon = track.name.rfind(':');
        std::size_t prop = 0;
        std::string path;
        for (const std::string_view name :
             split(std::string_view(track.name).substr(0, colon == std::string::npos ? 0 : colon), '/')) {
            if (name.empty()) continue;
            const auto [known, is_new] =
                by_path.try_emplace(path.append(path.empty() ? "" : "/").append(name), props.size());
            if (is_new) props.push_back({.name = std::string(name), .parent = prop});
            prop = known->second;
        }
        if (props[prop].sprite) continue;
        const std::string start = track.name.substr(0, track.name.rfind('.') + 1);
        props[prop].color.track = start + "m_Color";
        props[prop].is_enabled.track = start + "m_Enabled";
        props[prop].sprite = {.track = track.name,
                              .y_is_up = true,
                              .flips_x = {.track = start + "m_FlipX"},
                              .flips_y = {.track = start + "m_FlipY"}};
    }
}

}  // namespace

Sprite UnityScenery::sprite(const UnityRef& reference, Sheets& sheets) {
    if (reference.is_none()) return {};
    Source& user = *sheets.source;
    const FoundAsset found =
        reference.guid.empty() ? FoundAsset{reference.text()} : index_->find(reference, false, user);
    // Unity's own square and circle are one unit across.
    const auto stand_in = [&](const std::string& problem) {
        return Sprite{.sheet = missing_texture(found.name, problem), .region = {0, 0, 1, 1}};
    };
    if (found.file.empty()) return stand_in("is not in the project");
    try {
        const auto cuts = index_->sprite_cuts(found.file, user);
        const std::shared_ptr<const SubAssets> parts = index_->sub_assets(found.file, user);
        const std::string name = parts->names.contains(reference.id) ? parts->names.at(reference.id) : "";
        if (!cuts->contains(name) || (name.empty() && reference.id != lone_sprite_id))
            return stand_in("is one that only Unity can import");
        Sprite made = cuts->at(name);
        const auto [sheet, is_new] = sheets.opened.try_emplace(found.file);
        if (is_new) sheet->second = open_texture(sheets.source, index_->path_of(found.file));
        made.sheet = sheet->second;
        made.name = name;
        return made;
    } catch (const Error& error) {
        return stand_in("can't be read: " + error.message());
    }
}

std::map<std::string, Sprite> UnityScenery::sprites_among(const References& assets,
                                                          const std::shared_ptr<Source>& source) {
    Sheets sheets{source};
    std::map<std::string, Sprite> sprites{{"none", {}}};
    for (const auto& [name, ids] : assets) {
        const std::vector<std::string_view> parts = split(ids.empty() ? "" : bare_id(ids[0]), ':');
        if (parts.size() != 2) continue;
        sprites[name] = sprite({try_integer(parts[1]).value_or(0), std::string(parts[0])}, sheets);
        if (sprites[name].counts_from_bottom) restore_sprite_cut(ids[0], sprites[name]);
    }
    return sprites;
}

std::vector<Prop> UnityScenery::props_on(const ClipStage& stage, Sheets& sheets,
                                         std::map<std::string, std::size_t>& by_path) {
    struct Waiting {
        std::size_t object;
        std::size_t parent;
        std::string path;
    };
    std::vector<Prop> props;
    for (std::vector<Waiting> waiting{{stage.object, no_prop, ""}}; !waiting.empty() && props.size() < most_props;) {
        const Waiting next = std::move(waiting.back());
        waiting.pop_back();
        const GameObject& object = stage.tree->objects[next.object];
        by_path.emplace(next.path, props.size());
        for (auto child = object.children.rbegin(); child != object.children.rend() && next.path.size() < 1000; ++child)
            waiting.push_back(
                {*child, props.size(), (next.path.empty() ? "" : next.path + "/") + stage.tree->objects[*child].name});

        // Where the root stands is the level's affair.
        Prop& prop = props.emplace_back(
            next.parent == no_prop
                ? Prop{.name = "(root)"}
                : Prop{.name = object.name, .parent = next.parent, .rest = object.rest, .visible = object.is_active});
        prop.rest.rotation = normalised(prop.rest.rotation);
        for (const UnityComponent& component : object.components) {
            if (component.is_removed || !component.is_drawn()) continue;
            const ComponentDials dials(component, next.path);
            const bool is_group = component.class_id == unity_class::sorting_group;
            if (!is_group && component.class_id != unity_class::sprite_renderer) {
                add_unity_colliders(component, dials, prop);
                continue;
            }
            if (!prop.is_group) {
                prop.layer = dials("m_SortingLayer").saved.x;
                prop.order = dials("m_SortingOrder");
            }
            prop.is_group = prop.is_group || is_group;
            if (is_group) continue;
            const auto saved = component.fields.find("m_Sprite");
            prop.color = dials("m_Color", 1);
            prop.is_enabled = dials("m_Enabled", 1);
            prop.sprite = {
                .sprite =
                    sprite(saved == component.fields.end() ? UnityRef{} : saved->second.reference.value_or(UnityRef{}),
                           sheets),
                .track = dials.start + "m_Sprite",
                .stretched_to = dials("m_DrawMode").saved.x != 0 ? std::optional(dials("m_Size", 1)) : std::nullopt,
                .y_is_up = true,
                .flips_x = dials("m_FlipX"),
                .flips_y = dials("m_FlipY")};
        }
    }
    return props;
}

std::shared_ptr<const Scenery> UnityScenery::of(const ClipToStage& clip, const std::shared_ptr<Source>& source) {
    std::optional<ClipStage> best;
    std::ptrdiff_t most = -1;
    std::size_t tried = 0;
    players_.visit_stages(clip.guid, clip.has_id, *source, [&](const ClipStage& stage) {
        const std::ptrdiff_t found = targets_found(stage, clip.targets);
        if (found > most) best = stage;
        most = std::max(most, found);
        return most < std::ssize(clip.targets) && ++tried < most_stages_tried;
    });

    Sheets sheets{source};
    std::map<std::string, std::size_t> by_path;
    std::vector<Prop> props = best ? props_on(*best, sheets, by_path) : std::vector{Prop{.name = "(root)"}};
    add_bare_sprites(*clip.clip, props, by_path);
    Scenery scenery{.props = std::make_shared<std::vector<Prop>>(std::move(props)),
                    .sprites = sprites_among(clip.clip->references, source)};
    // What no project names is still an id.
    for (const Track& track : clip.clip->tracks) {
        for (const std::string& text :
             track.type == ValueType::sprite ? std::span(track.texts) : std::span<const std::string>())
            if (!scenery.sprites.contains(text))
                scenery.sprites[text] = {.sheet = missing_texture(text, "is not in the project"),
                                         .region = {0, 0, 1, 1}};
    }
    return std::make_shared<Scenery>(std::move(scenery));
}

}  // namespace animstep
