// Checks the offsets that type annotations give to the members of a constant buffer.
#pragma once

#include "dxil/interface.h"

namespace dxkiln::validate {

/// A member that overlaps another, leaves its struct, or is an array that does not start a row. Null if there is none,
/// or if the resource is no constant buffer with annotations.
const dxil::Field *findMisplacedMember(const dxil::Resource &resource, bool native16BitTypes);

} // namespace dxkiln::validate
