// The model that every animation format is read into.
#pragma once

#include <animstep/sequence/data.hpp>
#include <animstep/sequence/rig.hpp>

namespace animstep {

enum class RuleKind : std::uint8_t { count, order, apart, late, seen, while_visible, while_camera };

/// What must lie between two events.
enum class Gap : std::uint8_t { time, step, frame };

struct Rule {
    RuleKind kind = RuleKind::count;
    std::vector<std::string> events;
    std::optional<std::int64_t> least;  ///< count
    std::optional<std::int64_t> most;
    Gap by = Gap::step;           ///< apart, seen
    Time time;                    ///< apart, late
    EntityId entity = no_entity;  ///< while_visible, while_camera
    Location where;
};

enum class Loop : std::uint8_t { once, loop, pingpong };
enum class Up : std::uint8_t { y, z, minus_y };

/// How playback runs along a clip. A ping-pong lap is there and back.
struct Timing {
    Time duration;
    Loop loop = Loop::once;
    std::optional<std::int64_t> laps;  ///< a loop ends after this many; without it, never
};

struct Geometry;
struct Scenery;

/// One clip, from any format. It has either entities and tracks, or `scenes` to play in turn.
struct Sequence {
    std::string name;
    Timing timing;
    Rate rate;
    Time fade_in;
    Time fade_out;
    std::optional<Vec2> view;     ///< world units shown, across and up
    std::optional<double> units;  ///< metres in one unit, if stated
    Up up = Up::y;

    Rig entities;
    std::vector<Track> tracks;  ///< where two drive the same thing, the later wins
    std::vector<Rule> rules;
    std::vector<Sequence> scenes;  ///< none of these has scenes itself

    std::shared_ptr<const Geometry> geometry;  ///< the rig's meshes, if they were asked for
    std::string file;                          ///< for messages
    std::size_t index = 0;                     ///< among the clips of that file

    /// What the file has that a player would show and that this model doesn't hold. Every verdict lists these.
    std::vector<std::string> not_checked;

    /// The file's format says nothing reliable about units or the up axis, so the defaults are only a guess.
    bool guesses_frame = false;

    std::optional<Rate> min_fps;  ///< the slowest frame that its rules need to hold for
    bool left_handed = false;     ///< as Unity's axes are

    Settings settings;
    Data data;
    References references;
    std::string id;       ///< what its engine knows it by within its file, if that isn't its name
    int from_golden = 0;  ///< the version of the golden that it was read from, if any

    std::shared_ptr<const Scenery> scenery;  ///< the sprites and collision shapes around it, if it was read for drawing
};

/// For a sequence that you built or edited. Throws Error, naming the entity, track or rule, for whatever a reader would
/// have refused: an index out of range, arrays that disagree in length, keys out of order, a number that isn't finite,
/// a cycle of parents.
void validate(const Sequence& sequence);

/// The scenes of a chain, or else the sequence itself.
[[nodiscard]] std::span<const Sequence> scenes_of(const Sequence& sequence);
[[nodiscard]] std::span<Sequence> scenes_of(Sequence& sequence);

/// Everything but the tracks, for a bake to fill.
[[nodiscard]] Sequence without_tracks(const Sequence& sequence);

[[nodiscard]] std::size_t count_keys(const Sequence& sequence);

/// The time of the last key, or the end of the last range.
[[nodiscard]] Time last_key_time(const Sequence& sequence);

[[nodiscard]] inline double metres_per_unit(const Sequence& sequence) { return sequence.units.value_or(1); }

/// The name, or for an unnamed clip its index.
[[nodiscard]] std::string clip_label(const Sequence& sequence);

/// By id. `no_entity` if there is none.
[[nodiscard]] EntityId find_entity(const Sequence& sequence, std::string_view id);

[[nodiscard]] std::string_view to_string(Loop loop);
[[nodiscard]] std::string_view to_string(Shape shape);
[[nodiscard]] std::string_view to_string(Up up);
[[nodiscard]] Loop parse_loop(std::string_view name);
[[nodiscard]] Shape parse_shape(std::string_view name);
[[nodiscard]] Up parse_up(std::string_view name);

}  // namespace animstep
