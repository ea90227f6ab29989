// A joint that the user says must be there.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>

namespace animstep {

void find_missing_joints(Inspection& at) {
    if (at.settings.required.empty())
        at.problem = "no joints are required; name them with --require, or `require` in a suite";
    for (const std::string& pattern : at.settings.required) {
        if (entities_matching(at.clip, pattern).empty())
            at.add(no_entity, {}, {},
                   fmt::format("the rig has no joint {}{}", quote(pattern), entity_suggestion(at.clip, pattern)))
                .subject = pattern;
    }
}

}  // namespace animstep
