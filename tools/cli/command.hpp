// Commands, their options and what was typed for them.
#pragma once

#include <animstep/base/fail.hpp>
#include <animstep/io/source.hpp>
#include <map>
#include <optional>
#include <span>
#include <string_view>

namespace animstep::cli {

inline constexpr int exit_ok = 0;
inline constexpr int exit_found = 1;  ///< it ran, and found a difference or a broken rule
inline constexpr int exit_bad_input = 2;

/// What an option writes. cli/outputs.cpp knows each by its first bytes.
enum class FileKind : std::uint8_t {
    none,
    picture,
    film,  ///< a GIF; as an option's kind, that or a PNG, by its name
    page,
    junit,
    markdown,
    depfile,
    moves,
    frames,
    deltas,
    sequence,
    lanes,
    gltf
};

struct Setting;

/// A flag ("--json"), an option ("--rate" with a value) or a positional argument ("FILE").
struct Option {
    enum class Times : std::uint8_t { optional, once, any, some };

    std::string name;
    std::string value;  ///< how help names the value; empty for a flag or a positional
    std::string help;
    Times times = Times::optional;
    FileKind writes = FileKind::none;
    const Setting* setting = nullptr;  ///< its row, if suites have it too

    [[nodiscard]] bool positional() const { return name[0] != '-'; }
};

using Options = std::vector<Option>;

inline Options operator+(Options a, const Options& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

/// What was typed, by option name.
class Arguments {
public:
    std::span<const Option> options;  ///< all that the command has
    std::map<std::string, std::vector<std::string>, std::less<>> typed;
    std::shared_ptr<RecordingSource> source = std::make_shared<RecordingSource>(disk());  ///< for all that it reads

    [[nodiscard]] std::span<const std::string> all(std::string_view name) const {
        const auto found = typed.find(name);
        return found == typed.end() ? std::span<const std::string>() : found->second;
    }
    [[nodiscard]] bool has(std::string_view name) const { return !all(name).empty(); }
    [[nodiscard]] std::string text(std::string_view name, const std::string& otherwise = {}) const {
        return has(name) ? all(name).back() : otherwise;
    }
    [[nodiscard]] bool json() const { return has("--json"); }

    /// `parse(value, args...)` for each use of the option. An error gets the option's name.
    template <class Parse, class... Args>
    [[nodiscard]] auto each(std::string_view name, const Parse& parse, const Args&... args) const {
        std::vector<decltype(parse(std::string_view(), args...))> values;
        for (const std::string& value : all(name)) {
            values.push_back(located({std::string(name)}, [&] { return parse(std::string_view(value), args...); }));
        }
        return values;
    }

    template <class Parse, class... Args>
    [[nodiscard]] auto get(std::string_view name, const Parse& parse, const Args&... args) const {
        const auto values = each(name, parse, args...);
        return values.empty() ? std::nullopt : std::optional(values.back());
    }

    /// Throws Error if any of `names` was typed although it would do nothing.
    void refuse(std::initializer_list<std::string_view> names, std::string_view reason) const {
        for (const std::string_view name : names) {
            if (has(name)) fail("{} {}", name, reason);
        }
    }
};

/// Says so if any of the options was typed. For what has always been allowed although it does nothing.
void warn_of_unused(const Arguments& arguments, const Options& options, std::string_view reason);

struct Command {
    std::string name;
    std::string summary;
    std::string example;
    Options options;
    int (*run)(const Arguments&) = nullptr;
};

/// Every command, each with the options that all share.
[[nodiscard]] std::vector<Command> all_commands();

struct Invocation {
    const Command* command = nullptr;  ///< null after --help or --version, whose text has been printed
    Arguments arguments;
};

/// Throws Error for bad usage.
[[nodiscard]] Invocation parse_command_line(std::span<const Command> commands, std::vector<std::string> words);

}  // namespace animstep::cli
