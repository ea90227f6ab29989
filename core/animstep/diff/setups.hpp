// Says what changed between two versions of a file's setup, in the editor's words.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/sequence/setup.hpp>

namespace animstep {

[[nodiscard]] Verdict diff_setups(const Setup& before, const Setup& after);

/// The items before, in their order, under the names that they have after.
[[nodiscard]] Setup as_renamed_in(const Setup& before, const Setup& after);

/// Puts the changes ahead of the clips'.
void add_setups(const Setup& before, const Setup& after, Diff& diff);

/// Whether a change is of a setup, and so of no clip.
[[nodiscard]] constexpr bool is_of_setup(const Finding& change) {
    return change.check == checks::setup || change.check == checks::setup_added ||
           change.check == checks::setup_removed;
}

}  // namespace animstep
