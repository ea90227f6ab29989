// Rotation keys that are not of unit length, as `check` finds them.
#include <algorithm>
#include <animstep/lint/checks.hpp>
#include <animstep/lint/checks/inspection.hpp>
#include <animstep/sequence/validate.hpp>

namespace animstep {

void find_bad_quaternions(Inspection& at) {
    for (Finding& fault : content_faults(at.clip)) {
        if (fault.check != checks::quaternion) continue;
        Finding& finding =
            at.add(find_entity(at.clip, fault.subject), fault.time, fault.size, std::move(fault.message));
        if (fault.where.line > 0) finding.where = fault.where;
    }
}

}  // namespace animstep
