// Groups what is wrong by its cause, so that each report says it once.
#pragma once

#include <animstep/io/json.hpp>

#include "reports/suite_result.hpp"

namespace animstep::cli {

/// How much a finding counts against its case.
enum class Weight : std::uint8_t { note, gap, change, warning, problem };

/// One finding or gap of one case.
struct Sighting {
    const CaseResult* in = nullptr;
    const Finding* finding = nullptr;
    Weight weight = Weight::problem;
    std::string text;  ///< starts with its place, unless that is only the case's own file
};

/// The heaviest first, and without those that only follow from another.
[[nodiscard]] std::vector<Sighting> sightings_of(const CaseResult& result);

struct Cause {
    std::vector<Sighting> sightings;  ///< worst first, and one for a case
    std::string text;                 ///< one line, which says where it shows

    [[nodiscard]] const Finding& worst() const { return *sightings[0].finding; }
    [[nodiscard]] bool is_note() const { return sightings[0].weight == Weight::note; }
    [[nodiscard]] std::vector<const CaseResult*> cases() const;
};

/// Cases with one status that causes tie together. Most often that is one case, or the clips of one file.
struct Trouble {
    Status status = Status::failed;
    std::vector<const CaseResult*> cases;
    std::vector<Cause> causes;  ///< worst first
    std::string title;          ///< the case, the file, or the first few files
};

/// Errors, then failures by size, then the cases that passed with something to say. The cases outlive the result.
[[nodiscard]] std::vector<Trouble> troubles_of(std::span<const CaseResult> cases);

/// All the causes of the clips of one file, worst first.
[[nodiscard]] std::vector<Cause> causes_of(std::span<const CaseResult> cases);

/// A line for each cause. Past `most` it leaves out the smaller changes of motion first, and says how many.
[[nodiscard]] std::vector<std::string> cause_lines(std::span<const Cause> causes, std::size_t most);

/// The same after a lone case's summary. Lint's notes would bury a failure, so beside one they are only counted.
[[nodiscard]] std::vector<std::string> trouble_lines(const Trouble& trouble, std::size_t most);

/// `key` is what its cases are called.
[[nodiscard]] Json cause_json(const Cause& cause, std::string_view key);

/// "a, b, c and 4 more"
[[nodiscard]] std::string first_few(std::vector<std::string> names, std::size_t few = 3);

/// One stale golden, or a folder that has many.
struct StaleGroup {
    std::string text;
    std::string file;
};

[[nodiscard]] std::vector<StaleGroup> stale_groups(std::span<const std::string> files);

}  // namespace animstep::cli
