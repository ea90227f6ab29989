#include <animstep/base/limits.hpp>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/objects.hpp>
#include <animstep/formats/fbx/settings.hpp>
#include <glm/matrix.hpp>

namespace animstep::fbx {
namespace {

constexpr int custom_time_mode = 14;

Rate read_rate(const Properties& settings) {
    constexpr std::array<Rate, 19> by_mode{{{30},
                                            {120},
                                            {100},
                                            {60},
                                            {50},
                                            {48},
                                            {30},
                                            {30},
                                            {30000, 1001},
                                            {30000, 1001},
                                            {25},
                                            {24},
                                            {1000},
                                            {24000, 1001},
                                            {24},
                                            {96},
                                            {72},
                                            {60000, 1001},
                                            {120000, 1001}}};
    const std::int64_t mode = settings.integer("TimeMode", 11);
    const double custom = settings.real("CustomFrameRate", -1);
    const bool listed = mode >= 0 && mode < std::ssize(by_mode);
    if ((mode == custom_time_mode || !listed) && custom >= 0.001 && custom <= limits::hz)
        return parse_rate(trimmed_decimals(custom, 3));
    return listed ? by_mode[mode] : Rate{};
}

/// Newer files may count in other ticks, and say so by any TCDefinition but 127.
std::int64_t ticks_per_second(const File& file) {
    const Record* header = file.root().child("FBXHeaderExtension");
    const Record* version = header != nullptr ? header->child("FBXHeaderVersion") : nullptr;
    const Record* flags = version != nullptr ? header->child("OtherFlags") : nullptr;
    const Record* definition = flags != nullptr ? flags->child("TCDefinition") : nullptr;
    const bool newer =
        definition != nullptr && file.integer(*version, 0) >= 1004 && file.integer(*definition, 0) != 127;
    return newer ? 141'120'000 : 46'186'158'000;
}

/// The factor is centimetres, and has often been through a 32-bit float.
double read_metres(const File& file, const Properties& settings) {
    const double centimetres = settings.real("UnitScaleFactor", 1);
    if (centimetres < 1e-9 || centimetres > 1e9)
        file.corrupt(*settings.find("UnitScaleFactor"), fmt::format("makes a unit {} cm", centimetres));
    return parse_number(fmt::format("{:.6g}", centimetres / 100));
}

glm::dvec3 read_axis(const Properties& settings, const std::string& name, int usual) {
    glm::dvec3 axis(0);
    axis[settings.choice(name, 2, usual)] = settings.integer(name + "Sign", 1) < 0 ? -1 : 1;
    return axis;
}

}  // namespace

TimeBase::TimeBase(std::int64_t ticks_per_second, Rate rate)
    : ticks_per_second_(ticks_per_second), rate_(rate), frame_(frame_time(rate, 1)) {
    if (rate.denominator == 1 && ticks_per_second % rate.numerator == 0 && Time::per_second % rate.numerator == 0)
        ticks_per_frame_ = ticks_per_second / rate.numerator;
}

Time TimeBase::operator()(std::int64_t ticks) const {
    const std::int64_t most = limits::days * 86'400 * ticks_per_second_;
    if (ticks > most || ticks < -most) fail("a key or a take lies past the limit of {} days", limits::days);
    if (ticks_per_frame_ != 0 && ticks % ticks_per_frame_ == 0) return frame_ * (ticks / ticks_per_frame_);
    return snap_to_frame(rate_, scaled({ticks}, Time::per_second, ticks_per_second_), nanoseconds(1'000));
}

Settings read_settings(const File& file, Diagnostics& warnings) {
    const Properties stated(file, file.root().child("GlobalSettings"));
    const Rate rate = read_rate(stated);
    Settings settings{.metres = read_metres(file, stated), .rate = rate, .time_of = {ticks_per_second(file), rate}};
    const glm::dvec3 up = read_axis(stated, "UpAxis", 1);
    settings.up = up.z != 0 ? Up::z : Up::y;
    settings.to_y_up =
        glm::transpose(glm::dmat3(read_axis(stated, "CoordAxis", 0), up, read_axis(stated, "FrontAxis", 2)));
    if (glm::determinant(settings.to_y_up) == 0) {
        warn(warnings, {file.name()}, "the file names one axis for two directions; only its up axis is used");
        const glm::dvec3 right = up.x != 0 ? glm::dvec3(0, -1, 0) : glm::dvec3(1, 0, 0);
        settings.to_y_up = glm::transpose(glm::dmat3(right, up, glm::cross(right, up)));
    }
    if (up.y != 1 && up.z != 1)
        warn(warnings, {file.name()}, "up is neither +Y nor +Z in this file, so pictures won't be upright");
    const Record* header = file.root().child("FBXHeaderExtension");
    settings.by_blender = header != nullptr && header->child_text("Creator").starts_with("Blender");
    return settings;
}

}  // namespace animstep::fbx
