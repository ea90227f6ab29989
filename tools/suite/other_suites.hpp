// Several suites may keep their goldens in one folder, and none may take another's for stale.
#pragma once

#include "suite/suite_file.hpp"

namespace animstep::cli {

/// Notes the suite in its folder of goldens, unless it lies beside that folder, where others will look anyway.
void sign_goldens(const Suite& suite);

/// Takes out of `stale` the goldens that another suite owns.
void spare_other_suites(const Suite& suite, std::vector<std::string>& stale);

}  // namespace animstep::cli
