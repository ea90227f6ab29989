// Groups what is wrong by its cause, so that each report says it once.
#pragma once

#include "reports/suite_result.hpp"

namespace animstep::cli {

/// How much a message counts against its case.
enum class Weight : std::uint8_t { note, gap, warning, problem };

/// One message of one case.
struct Sighting {
    const CaseResult* in = nullptr;
    Weight weight = Weight::problem;
    Message message;  ///< its text starts with its place, unless that is only the case's own file
};

/// The case's problems, lint's remarks and the gaps in its evidence, in that order.
[[nodiscard]] std::vector<Sighting> sightings_of(const CaseResult& result);

struct Cause {
    std::vector<Sighting> sightings;  ///< worst first, and one for a case
    std::string text;                 ///< one line, which says where it shows

    [[nodiscard]] const Message& worst() const { return sightings[0].message; }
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

/// The stale goldens, with a folder that has many as one.
[[nodiscard]] std::vector<Message> stale_groups(std::span<const std::string> files);

}  // namespace animstep::cli
