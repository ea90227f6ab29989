// The table of settings. A row makes the flag, the suite's key and its entry in the suite's schema.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/formats/captures/capture.hpp>
#include <animstep/io/document.hpp>

#include "cli/command.hpp"

namespace animstep::cli {

/// All that the rows can set.
struct CaseSettings {
    LoadOptions load;
    DiffOptions diff;
    CaptureOptions capture;
    StreamChoice stream;
    bool strict = false;
    std::optional<Rate> min_fps;
};

/// Which commands take a setting as a flag. Suites take them all.
enum class Group : std::uint8_t { loading, measuring, comparing, tracing, playing, judging };

struct Setting {
    enum class Type : std::uint8_t { text, number, list, off_by_default, on_by_default };

    std::string_view key;    ///< "source_rate", whose flag is --source-rate
    std::string_view value;  ///< how help names the value; "y|z" lists all that there are
    Type type;
    Group group;
    std::string_view help;
    void (*apply)(CaseSettings& settings, std::string_view value);  ///< a switch gets "true" or "false"

    [[nodiscard]] bool is_switch() const { return type == Type::off_by_default || type == Type::on_by_default; }

    /// "--no-KEY" for a switch that is on by default.
    [[nodiscard]] std::string flag() const;
};

[[nodiscard]] std::span<const Setting> all_settings();

[[nodiscard]] Options options_of(Group group);

/// From the flags of that group.
[[nodiscard]] CaseSettings read_settings(const Arguments& arguments, std::initializer_list<Group> groups);

[[nodiscard]] inline bool is_strict(const Arguments& arguments) {
    return read_settings(arguments, {Group::judging}).strict;
}

/// From the keys of a suite, or of one of its cases.
void read_settings(const Node& map, CaseSettings& settings);

/// The items of the list under `key`. One value counts as a list of one.
[[nodiscard]] std::vector<Node> one_or_more(const Node& map, std::string_view key);

}  // namespace animstep::cli
