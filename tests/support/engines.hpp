// Short ways for tests to read and sample Unity's and Godot's files.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/formats/sequence_file/writer.hpp>
#include <animstep/sequence/channel.hpp>

#include "support/workspace.hpp"

namespace animstep {

inline const Track& track_named(const Sequence& clip, const std::string& name) {
    const auto found = std::ranges::find(clip.tracks, name, &Track::name);
    if (found == clip.tracks.end()) throw std::runtime_error("no track is called " + name);
    return *found;
}

inline double value_at(const Sequence& clip, const std::string& name, double time) {
    return sample_track(track_named(clip, name), std::array{seconds(time)})[0];
}

inline Vec3 place_of(const Sequence& clip, const std::string& entity, double time) {
    return world_position(clip, entity, seconds(time));
}

/// "name@time(arguments)" for each cue.
inline std::vector<std::string> cues_of(const Sequence& clip) {
    std::vector<std::string> cues;
    for (const Track& track : clip.tracks) {
        for (std::size_t key = 0; key < track.cues.size(); ++key) {
            const std::string arguments = track.texts.empty() ? "" : track.texts[key];
            cues.push_back(track.cues[key].name + "@" + to_string(track.times[key]) + "(" + arguments + ")");
        }
    }
    return cues;
}

/// The messages of a diff of two texts of one file.
inline std::string changes_between(const std::string& before, const std::string& after, const std::string& file) {
    const Asset a = parse_asset(before, file);
    const Asset b = parse_asset(after, file);
    std::string messages;
    for (const Finding& change : diff_clips(a.clips, b.clips, {}).findings) messages += change.message + "\n";
    return messages;
}

/// A golden has to give back the very keys.
inline void expect_bakes_unchanged(const Asset& asset) {
    for (const Sequence& clip : asset.clips) {
        const Sequence baked = parse_asset(write_sequence_json(clip), "golden.json").clips[0];
        EXPECT_EQ(write_sequence_json(baked), write_sequence_json(clip)) << asset.file << "#" << clip.name;
    }
}

/// As Windows editors and git's autocrlf leave a file.
inline std::vector<std::string> as_windows_saves(const std::string& text) {
    std::string crlf;
    for (const char c : text) crlf += c == '\n' ? std::string("\r\n") : std::string(1, c);
    return {crlf, "\xEF\xBB\xBF" + text, "\xEF\xBB\xBF" + crlf, utf16(crlf)};
}

}  // namespace animstep
