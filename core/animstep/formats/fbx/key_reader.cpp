#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/formats/fbx/key_curve.hpp>
#include <bit>
#include <utility>

namespace animstep::fbx {
namespace {

namespace key_flag {
constexpr std::uint32_t constant = 1U << 1;
constexpr std::uint32_t cubic = 1U << 3;
constexpr std::uint32_t constant_next = 1U << 8;
constexpr std::uint32_t tcb = 1U << 9;
constexpr std::uint32_t stated = 1U << 10;
constexpr std::uint32_t flat_if_level = 1U << 12;
constexpr std::uint32_t time_independent = 1U << 13;
constexpr std::uint32_t no_overshoot = 1U << 14;
constexpr std::uint32_t weighted = 1U << 24;
constexpr std::uint32_t next_weighted = 1U << 25;
}  // namespace key_flag

/// What a run of keys shares. The data are the key's right slope, the next key's left slope and both their weights;
/// for automatic tangents the slopes are biases, and for TCB the three are tension, continuity and bias.
struct KeyAttribute {
    std::uint32_t flags = 0;
    std::span<const std::uint32_t> data;

    [[nodiscard]] bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
    [[nodiscard]] float number(std::size_t index) const { return std::bit_cast<float>(data[index]); }

    /// Each weight is 16 bits of ten-thousandths.
    [[nodiscard]] float weight(std::uint32_t flag, int shift) const {
        const std::uint32_t stored = data[2] >> shift & 0xFFFF;
        return has(flag) && stored != 3333 ? std::min(static_cast<float>(stored) / 10'000, 1.0F) : even_weight;
    }
};

/// The straight line to a neighbouring key. It has no length where there is no neighbour.
struct Chord {
    double seconds = 0;
    double slope = 0;

    [[nodiscard]] bool exists() const { return seconds > 0; }
};

Chord chord_after(const KeyCurve& curve, std::size_t key) {
    if (key >= curve.segments.size() || curve.times[key + 1] == curve.times[key]) return {};
    const double seconds =
        static_cast<double>((curve.times[key + 1] - curve.times[key]).ticks) * (1.0 / Time::per_second);
    return {seconds, (double{curve.values[key + 1]} - curve.values[key]) / seconds};
}

/// A key with what lies on each side, from which the slopes that a file doesn't state are worked out.
struct Knot {
    KeyAttribute attribute;
    Chord in;
    Chord out;
    Handle left;
    Handle right;
};

/// Past 500%, a bias adds a slope of its own, as MotionBuilder does.
double excess_of(double bias) {
    const double over = std::max(std::abs(bias) / 100 - 5, 0.0);
    return 40 * over * over;
}

/// The steepest slope of that sign whose handles stay between the neighbours' values.
double without_overshoot(const Knot& knot, double slope) {
    if (slope * knot.in.slope <= 0 || slope * knot.out.slope <= 0 || knot.left.weight == 0 || knot.right.weight == 0)
        return 0;
    const double most =
        std::min(std::abs(knot.in.slope) / knot.left.weight, std::abs(knot.out.slope) / knot.right.weight);
    return std::clamp(slope, -most, most);
}

double automatic_slope(const Knot& knot, double bias) {
    const auto& [attribute, in, out, left, right] = knot;
    const auto is_level = [](const Chord& chord) { return chord.exists() && chord.slope == 0; };
    if (attribute.has(key_flag::flat_if_level) && (is_level(in) || is_level(out))) return 0;
    if (attribute.has(key_flag::time_independent)) bias = 0;
    if (!in.exists() || !out.exists()) {
        if (attribute.has(key_flag::no_overshoot)) return 0;
        return in.slope + out.slope + std::copysign(excess_of(bias), bias);
    }
    const double slope = attribute.has(key_flag::time_independent)
                             ? (in.slope * in.seconds + out.slope * out.seconds) / (in.seconds + out.seconds)
                             : (in.slope + out.slope) / 2;
    if (bias == 0) return attribute.has(key_flag::no_overshoot) ? without_overshoot(knot, slope) : slope;
    const double pull = (bias > 0 ? out.slope : in.slope) - slope;
    const double biased =
        slope + pull * std::abs(bias) / 100 + std::copysign(excess_of(bias), std::abs(pull) > 1e-5 ? pull : bias);
    return attribute.has(key_flag::no_overshoot) ? without_overshoot(knot, biased) : biased;
}

/// The slopes on the left and right of a cubic key.
std::pair<double, double> slopes_of(const Knot& knot) {
    const KeyAttribute& attribute = knot.attribute;
    if (attribute.has(key_flag::tcb)) {  // Kochanek and Bartels
        const double share = (1.0 - attribute.number(0)) / (knot.in.exists() && knot.out.exists() ? 2 : 1);
        const double continuity = attribute.number(1);
        const double in = share * (1.0 + attribute.number(2)) * knot.in.slope;
        const double out = share * (1.0 - attribute.number(2)) * knot.out.slope;
        return {in + out + continuity * (out - in), in + out - continuity * (out - in)};
    }
    if (attribute.has(key_flag::stated)) return {knot.left.slope, knot.right.slope};
    const double right = automatic_slope(knot, knot.right.slope);
    return {knot.left.slope == -knot.right.slope ? right : automatic_slope(knot, -knot.left.slope), right};
}

/// Shapes the segment after `key`, and finishes the one before it.
void shape_around(std::size_t key, const KeyAttribute& attribute, const Chord& before, const Chord& after,
                  KeyCurve& curve) {
    Segment past_the_end;
    Segment& next = key < curve.segments.size() ? curve.segments[key] : past_the_end;
    if (attribute.has(key_flag::constant)) {
        next.kind = attribute.has(key_flag::constant_next) ? Segment::Kind::hold_next : Segment::Kind::hold;
    } else if (!attribute.has(key_flag::cubic)) {
        next.leaving.slope = next.arriving.slope = static_cast<float>(after.slope);
    } else {
        next = {
            Segment::Kind::bezier,
            {attribute.number(0), attribute.weight(key_flag::weighted, 0)},
            {attribute.has(key_flag::tcb) ? 0 : attribute.number(1), attribute.weight(key_flag::next_weighted, 16)}};
        Handle before_the_start;
        Handle& left = key > 0 ? curve.segments[key - 1].arriving : before_the_start;
        const auto [in, out] = slopes_of({attribute, before, after, left, next.leaving});
        left.slope = static_cast<float>(in);
        next.leaving.slope = static_cast<float>(out);
    }
}

void shape_segments(const File& file, const Record& record, KeyCurve& curve) {
    const std::vector<std::int64_t> flags = file.integers(record, "KeyAttrFlags");
    const std::vector<std::int64_t> runs = file.integers(record, "KeyAttrRefCount");
    const std::vector<std::uint32_t> data = file.float_bits(record, "KeyAttrDataFloat");
    if (runs.size() != flags.size() || data.size() != 4 * flags.size())
        file.corrupt(record, "has key attributes whose arrays differ in length");
    // Baked exports key every lane on every frame, and most of those stand still.
    const auto has_slopes = [&](std::size_t run) { return ((data[4 * run] | data[4 * run + 1]) << 1) != 0; };
    bool still = std::ranges::count(curve.values, curve.values[0]) == std::ssize(curve.values);
    for (std::size_t run = 0; still && run < runs.size(); ++run) still = !has_slopes(run);
    if (still) return;
    curve.segments.resize(curve.times.size() - 1);
    Chord after;
    std::size_t key = 0;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        const KeyAttribute attribute{static_cast<std::uint32_t>(flags[run]), std::span(data).subspan(4 * run, 4)};
        for (std::int64_t i = 0; i < runs[run] && key < curve.times.size(); ++i, ++key) {
            const Chord before = std::exchange(after, chord_after(curve, key));
            shape_around(key, attribute, before, after, curve);
        }
    }
    if (key < curve.times.size()) file.corrupt(record, "has more keys than key attributes");
}

Extension read_extension(const File& file, const Record* record) {
    const Record* type = record != nullptr ? record->child("Type") : nullptr;
    if (type == nullptr) return {};
    constexpr std::string_view letters = "CKRMA";  // in the order of Extension::Kind
    const std::size_t kind = type->text(0).size() == 1 ? letters.find(type->text(0)) : std::string_view::npos;
    if (kind == std::string_view::npos) file.corrupt(*type, "is an extrapolation of no known kind");
    const Record* laps = record->child("Repetition");
    return {static_cast<Extension::Kind>(kind), laps != nullptr ? file.integer(*laps, 0) : -1};
}

void summarise(const File& file, const Record& record, KeyCurve& curve) {
    for (std::size_t key = 0; key < curve.segments.size(); ++key) {
        const auto& [kind, leaving, arriving] = curve.segments[key];
        const bool changes = curve.values[key + 1] != curve.values[key];
        const bool bends = kind == Segment::Kind::bezier && (leaving.slope != 0 || arriving.slope != 0);
        if (!(std::abs(leaving.slope) + std::abs(arriving.slope) < 1e30F))
            file.corrupt(record, "has a slope that isn't finite");
        curve.moves = curve.moves || changes || bends;
        curve.may_jump =
            curve.may_jump || (changes && (kind < Segment::Kind::line || curve.times[key + 1] == curve.times[key]));
    }
    curve.may_jump =
        curve.may_jump || curve.before.kind == Extension::Kind::repeat || curve.after.kind == Extension::Kind::repeat;
}

const std::vector<Time>& read_times(const File& file, const Record& record, const TimeBase& time_of, LastTimes& last) {
    const Record* stored = record.child("KeyTime");
    const Field* field = stored != nullptr && stored->field_count > 0 ? stored->fields : nullptr;
    if (field != nullptr && last.field != nullptr && *field == *last.field) {
        file.numbers().spend(field->count);
        return last.times;
    }
    const std::vector<std::int64_t> ticks = file.integers(record, "KeyTime");
    if (!std::ranges::is_sorted(ticks)) file.corrupt(record, "has keys out of order");
    last = {field, std::vector<Time>(ticks.size())};
    std::ranges::transform(ticks, last.times.begin(), time_of);
    return last.times;
}

}  // namespace

KeyCurve read_curve(const File& file, const Record& record, const TimeBase& time_of, LastTimes& last) {
    const std::vector<double> values = file.reals(record, "KeyValueFloat");
    KeyCurve curve{.times = read_times(file, record, time_of, last),
                   .values = {values.begin(), values.end()},
                   .before = read_extension(file, record.child("Pre-Extrapolation")),
                   .after = read_extension(file, record.child("Post-Extrapolation"))};
    if (curve.times.size() != values.size())
        file.corrupt(record, fmt::format("has {} key times and {} values", curve.times.size(), values.size()));
    if (values.size() < 2) return curve;
    shape_segments(file, record, curve);
    summarise(file, record, curve);
    return curve;
}

}  // namespace animstep::fbx
