// Short ways for tests to make, load and sample clips.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <animstep/base/quantity.hpp>
#include <animstep/formats/asset.hpp>
#include <animstep/io/files.hpp>
#include <animstep/sequence/pose.hpp>
#include <functional>
#include <ostream>

/// Skips the test, saying why, on a machine without the public corpus.
#define REQUIRE_CORPUS() \
    if (!has_corpus()) GTEST_SKIP() << "set ANIMSTEP_CORPUS to the corpus folder to run this test"

namespace animstep {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

/// As ContainsRegex, which on Windows knows no classes or choices.
[[nodiscard]] testing::Matcher<const std::string&> finds(const std::string& pattern);

inline std::ostream& operator<<(std::ostream& out, Time time) { return out << to_string(time) << " s"; }

[[nodiscard]] bool has_corpus();
[[nodiscard]] Path corpus(const std::string& name);
[[nodiscard]] Path fixture(const std::string& name);

/// Every animation file in the corpus, relative to its `clips` folder.
[[nodiscard]] std::vector<std::string> corpus_clips();

/// "Fox.glb#Walk".
[[nodiscard]] Sequence corpus_clip(const std::string& name);

/// A sequence file's text, read as if it were fixtures/test.yaml.
[[nodiscard]] Sequence yaml(const std::string& text);

/// One entity, "a", with one track of that kind. `settings` are more lines of the file.
[[nodiscard]] Sequence one_track(const std::string& kind, const std::string& keys, const std::string& settings = "");

[[nodiscard]] Pose pose_at(const Sequence& scene, double time);
[[nodiscard]] Vec3 world_position(const Sequence& scene, const std::string& entity, Time time);
[[nodiscard]] double degrees_about_z(const Quat& rotation);

/// The diagnostic that `work` throws, or "no error".
[[nodiscard]] std::string error_of(const std::function<void()>& work);

/// The same for reading these bytes as an animation file.
[[nodiscard]] std::string load_error(const std::string& bytes, const std::string& file = "test.yaml");

/// `text` with its first `from` replaced. Throws if there is none.
[[nodiscard]] std::string replaced(std::string text, const std::string& from, const std::string& to);
[[nodiscard]] std::string repeated(const std::string& text, std::size_t times);

/// ASCII text as little-endian UTF-16 with a byte order mark.
[[nodiscard]] std::string utf16(const std::string& text);

[[nodiscard]] std::vector<std::string> lines_of(const Diagnostics& diagnostics);

}  // namespace animstep
