// Spells an AnimationTree out as the items that are compared and stored.
#pragma once

#include <animstep/machine/machine.hpp>

namespace animstep {

void add_tree_items(const Machine& tree, Setup& setup);

}  // namespace animstep
