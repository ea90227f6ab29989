#include "support/clips.hpp"

#include <algorithm>
#include <animstep/sequence/player.hpp>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <regex>

namespace animstep {

testing::Matcher<const std::string&> finds(const std::string& pattern) {
    const auto has_it = [regex = std::regex(pattern)](const std::string& text) {
        return std::regex_search(text, regex);
    };
    return testing::ResultOf("a search for " + pattern, has_it, true);
}

bool has_corpus() { return std::getenv("ANIMSTEP_CORPUS") != nullptr; }

Path corpus(const std::string& name) {
    const char* folder = std::getenv("ANIMSTEP_CORPUS");
    return Path(folder == nullptr ? "" : folder) / name;
}

Path fixture(const std::string& name) { return Path(ANIMSTEP_FIXTURES) / name; }

std::vector<std::string> corpus_clips() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus("clips"))) {
        const std::string extension = extension_of(entry.path());
        if (extension == ".gltf" || extension == ".glb" || extension == ".bvh")
            names.push_back(entry.path().lexically_relative(corpus("clips")).generic_string());
    }
    std::ranges::sort(names);
    return names;
}

Sequence corpus_clip(const std::string& name) {
    const ClipPath path = split_clip_path(corpus("clips/" + name).string());
    const Asset asset = load_asset(path.file);
    return find_clip(asset, path.clip.value_or("0"));
}

Sequence yaml(const std::string& text) { return parse_asset(text, fixture("test.yaml")).clips[0]; }

Sequence one_track(const std::string& kind, const std::string& keys, const std::string& settings) {
    return yaml("entities: [{name: a}]\ntracks: [{kind: " + kind + ", target: a, name: v, keys: [" + keys + "]}]\n" +
                settings);
}

Pose pose_at(const Sequence& scene, double time) { return Poser(scene).at(seconds(time)); }

Vec3 world_position(const Sequence& scene, const std::string& entity, Time time) {
    return world_transforms(scene, Poser(scene).at(time)).at(find_entity(scene, entity))[3];
}

double degrees_about_z(const Quat& rotation) {
    const double degrees = 2 * std::atan2(double{rotation.z}, double{rotation.w}) * 180 / std::numbers::pi;
    return std::fmod(degrees + 720, 360);
}

std::string error_of(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

std::string load_error(const std::string& bytes, const std::string& file) {
    return error_of([&] { std::ignore = parse_asset(bytes, file); });
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) all += text;
    return all;
}

std::string utf16(const std::string& text) {
    std::string bytes = "\xFF\xFE";
    for (const char c : text) bytes += {c, '\0'};
    return bytes;
}

std::vector<std::string> lines_of(const Diagnostics& diagnostics) {
    std::vector<std::string> lines;
    for (const Diagnostic& each : diagnostics) lines.push_back(to_string(each));
    return lines;
}

}  // namespace animstep
