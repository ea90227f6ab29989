// The table of checks: every kind of finding that `check`, `stress` and `diff` can make.
#pragma once

#include <animstep/base/error.hpp>
#include <string_view>

namespace animstep {

/// What a finding's subject names.
enum class About : std::uint8_t { other, event, entity, rule };

struct Check {
    std::string_view id;  ///< as reports and the docs spell it
    About about = About::other;
    Severity severity = Severity::error;

    friend constexpr bool operator==(const Check&, const Check&) = default;
};

namespace checks {

// Gaps in the evidence.
inline constexpr Check not_judged{"not-judged"};  ///< what a flag, rule or trace asked for
inline constexpr Check unanswered{"unanswered", About::other, Severity::warning};  ///< by an adapter, or its log
inline constexpr Check not_checked{"not-checked", About::other, Severity::note};  ///< the effect of a part of a file
inline constexpr Check not_in_golden{"not-in-golden", About::other, Severity::note};  ///< of an earlier release

// What fired, against what was due.
inline constexpr Check lost{"lost", About::event};
inline constexpr Check doubled{"doubled", About::event};
inline constexpr Check unexpected{"unexpected", About::event};
inline constexpr Check order{"order", About::event};

// A file's own rules.
inline constexpr Check count_rule{"count", About::rule};
inline constexpr Check order_rule{"order", About::rule};
inline constexpr Check apart_rule{"apart", About::rule};
inline constexpr Check late_rule{"late", About::rule};
inline constexpr Check seen_rule{"seen", About::rule};
inline constexpr Check during_rule{"during", About::rule};

// Content that can't be right.
inline constexpr Check outside{"outside", About::event};
inline constexpr Check duplicate{"duplicate", About::event};
inline constexpr Check range{"range", About::event};
inline constexpr Check quaternion{"quaternion", About::entity};
inline constexpr Check seam{"seam", About::entity};

// Changes between two versions.
inline constexpr Check pose{"pose", About::entity};
inline constexpr Check surface{"surface", About::entity};
inline constexpr Check shift{"shift"};
inline constexpr Check retimed{"retimed"};
inline constexpr Check trimmed{"trimmed"};
inline constexpr Check resampled{"resampled"};
inline constexpr Check rescaled{"rescaled"};
inline constexpr Check turned{"turned"};
inline constexpr Check duration{"duration"};
inline constexpr Check loop{"loop"};
inline constexpr Check fade{"fade"};
inline constexpr Check setting{"setting"};
inline constexpr Check entity_added{"entity-added", About::entity};
inline constexpr Check entity_removed{"entity-removed", About::entity};
inline constexpr Check entity_renamed{"entity-renamed", About::entity};
inline constexpr Check entity_reparented{"entity-reparented", About::entity};
inline constexpr Check clip_added{"clip-added"};
inline constexpr Check clip_removed{"clip-removed"};
inline constexpr Check clip_renamed{"clip-renamed"};
inline constexpr Check scene_order{"scene-order"};
inline constexpr Check event_added{"event-added", About::event};
inline constexpr Check event_removed{"event-removed", About::event};
inline constexpr Check event_moved{"event-moved", About::event};
inline constexpr Check event_changed{"event-changed", About::event};
inline constexpr Check rule_added{"rule-added"};
inline constexpr Check rule_removed{"rule-removed"};
inline constexpr Check cut{"cut"};
inline constexpr Check visibility{"visibility"};
inline constexpr Check parent{"parent"};
inline constexpr Check weights{"weights"};
inline constexpr Check teleport{"teleport"};
inline constexpr Check value{"value"};
inline constexpr Check value_added{"value-added"};
inline constexpr Check value_removed{"value-removed"};

}  // namespace checks

}  // namespace animstep
