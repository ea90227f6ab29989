// What the tests of events share.
#pragma once

#include <animstep/base/borrowed.hpp>
#include <animstep/events/check.hpp>
#include <animstep/events/content.hpp>
#include <animstep/events/stress.hpp>
#include <animstep/formats/moves/moves_file.hpp>

#include "support/clips.hpp"

namespace animstep {

using Rules = std::vector<std::string>;

inline Rules rules_of(const std::vector<Finding>& findings) {
    std::set<std::string> rules;
    for (const Finding& finding : findings) rules.emplace(finding.check.id);
    return {rules.begin(), rules.end()};
}

inline Sequence with_rule(const std::string& rule) {
    return yaml(R"(duration: 1
entities: [{name: hero}, {name: near}, {name: far}]
tracks:
  - {kind: event, keys: [{time: 0.21, name: a}, {time: 0.31, until: 0.33, name: hit}, {time: 0.71, name: b}, {time: 0.81, name: b}]}
  - {kind: visible, target: hero, keys: [{time: 0.5, value: false}]}
  - {kind: camera, keys: [{time: 0, name: near}, {time: 0.5, name: far}]}
rules: [)" + rule +
                "]");
}

}  // namespace animstep
