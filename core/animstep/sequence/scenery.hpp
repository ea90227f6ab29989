// What a player sees around an engine's clip: sprites, polygons and collision shapes. No verdict depends on any of it.
#pragma once

#include <animstep/sequence/look.hpp>
#include <animstep/sequence/sequence.hpp>

namespace animstep {

/// A property as it was saved, and the track that would replace it. A track for one lane has ":x" or ".r" after that.
struct Dial {
    glm::vec4 saved{0};
    std::string track;
};

/// A picture that is cut from a sheet. Lengths are in texels.
struct Sprite {
    std::shared_ptr<const Texture> sheet;  ///< null for no picture
    glm::vec4 region{0};                   ///< left, top, width and height; a size of 0 is the sheet's
    glm::vec4 margin{0};                   ///< an empty frame around it: left, top, and what it adds to each size
    bool counts_from_bottom = false;       ///< the region's second number
    std::optional<Vec2> pivot;             ///< as shares of its size, from the top left; or else its viewer decides
    float texels_a_unit = 1;
    std::string name;        ///< if it has one of its own
    bool is_effect = false;  ///< a glow or a shadow that the engine makes, which a box would only hide the rest behind
};

/// By the text that picks each.
using Flipbooks = std::map<std::string, std::vector<Sprite>>;

/// What shows a sprite.
struct SpriteView {
    Sprite sprite;
    std::string track;  ///< whose texts name other sprites

    std::shared_ptr<const Flipbooks> flipbooks;  ///< in place of `sprite`
    std::string flipbook;
    std::string flipbook_track;

    Dial crops;  ///< whether `crop` applies
    Dial crop;   ///< as a region
    Dial columns{glm::vec4(1)};
    Dial rows{glm::vec4(1)};
    Dial frame;  ///< in the flipbook, or among those cells
    std::string cell_track;

    Dial is_centred{glm::vec4(1)};
    Dial offset;      ///< in texels
    float scale = 1;  ///< in units, if the sprite has no size of its own
    std::optional<Dial> stretched_to;
    bool y_is_up = false;
    Dial flips_x;
    Dial flips_y;
    bool flips_in_place = false;  ///< or else about its pivot
};

/// Triangles in a prop's plane.
struct PolygonView {
    struct Bone {
        std::size_t prop = 0;
        Affine inverse_rest{1};  ///< within the skeleton
        std::vector<float> weights;
    };

    std::vector<Vec2> points;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    Sprite sprite;
    std::vector<Vec2> uvs;  ///< in texels
    Dial offset;
    Dial uv_offset;
    Vec2 uv_scale{1};  ///< of that offset
    bool repeats = false;
    std::size_t skeleton = 0;
    std::vector<Bone> bones;
};

struct ColliderShape {
    enum class Form : std::uint8_t { none, box, ball, capsule, pill, cylinder, polygon, line };

    Form form = Form::none;
    Dial size;  ///< of a box, and of a pill, which is a capsule that fits in a box
    Dial radius;
    Dial height;
    std::vector<Vec3> points;
    int axis = 1;               ///< of a capsule or a pill
    bool is_solid = false;      ///< or else flat
    bool is_by_halves = false;  ///< as in Godot 3: a box's size is half, and a capsule's height is without its caps
};

struct Collider {
    ColliderShape shape;
    std::string track;  ///< whose texts name other shapes
    Dial offset;
    std::vector<std::pair<Dial, bool>> live_while;  ///< each of these switches is that way
    std::vector<Dial> live_if_any;                  ///< and one of these is on, if there are any
    bool lives_unseen = false;                      ///< even if its prop is hidden
};

inline constexpr std::size_t no_prop = std::numeric_limits<std::size_t>::max();

/// Of one scene. Pictures leave out the rest.
inline constexpr std::size_t most_props = 20'000;

/// One of an engine's nodes or objects.
struct Prop {
    std::string name;
    std::size_t parent = no_prop;  ///< which comes earlier
    Transform rest;
    bool starts_afresh = false;  ///< it stays where it is when its parent moves
    bool visible = true;

    Dial tint{glm::vec4(1)};  ///< of all that hangs from it, too
    Dial own_tint{glm::vec4(1)};
    Dial color{glm::vec4(1)};
    Dial is_enabled{glm::vec4(1)};

    /// Pictures are drawn in the order of their groups, then of these three, and then from far to near.
    float layer = 0;
    Dial order;
    bool adds_parents_order = false;
    bool is_behind_parent = false;
    bool is_group = false;

    std::optional<SpriteView> sprite;
    std::optional<PolygonView> polygon;
    std::vector<Collider> colliders;
};

struct Scenery {
    std::shared_ptr<const std::vector<Prop>> props;  ///< a scene's clips share them
    std::map<std::string, Sprite> sprites;           ///< by a track's text
    std::map<std::string, ColliderShape> shapes;
    std::size_t top = 0;                         ///< the prop that the clip is played on
    std::map<std::string, std::size_t> prop_of;  ///< by id, for entities that their parents and names don't place

    /// What `with_props` adds, for each prop.
    struct Part {
        EntityId entity = no_entity;  ///< none if it is left out
        bool is_drawn = false;
        bool is_driven = false;   ///< the clip changes it, or what it hangs from
        bool is_keyed = false;    ///< the clip changes how its sprite or polygon looks
        bool is_toggled = false;  ///< the clip shows or hides it
    };
    std::vector<Part> parts;
};

/// The clip with an entity for each prop that is drawn. Its own entities keep their places in the list.
[[nodiscard]] Sequence with_props(Sequence clip);

/// The names of the tracks that would change a prop's picture, or a collider, but for their lanes.
[[nodiscard]] std::vector<std::string> tracks_of_prop(const Prop& prop);
[[nodiscard]] std::vector<std::string> tracks_of_collider(const Collider& collider);

/// "Body:modulate" of "Body:modulate:a".
[[nodiscard]] std::string_view without_lane(std::string_view track);

}  // namespace animstep
