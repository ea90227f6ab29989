// The review page, which `diff`, `test` and `merge` all write. It is one file, and loads nothing from outside itself.
#pragma once

#include <animstep/diff/diff.hpp>
#include <animstep/sequence/setup.hpp>

#include "reports/suite_result.hpp"

namespace animstep::cli {

[[nodiscard]] std::string suite_page(const SuiteResult& result);

[[nodiscard]] std::string diff_page(const Diff& diff, const std::array<const Setup*, 2>& setups,
                                    const std::string& title, bool strict);

/// For a run that has no result. `text` is plain.
[[nodiscard]] std::string notice_page(std::string_view headline, std::string_view text);

}  // namespace animstep::cli
