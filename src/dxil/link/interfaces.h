// What the linker must know of the interfaces that it joins.
#pragma once

#include "dxil/interface.h"

namespace dxkiln::dxil {

/// Joins a second library's declaration of a resource to the first. If they disagree, the result says in what.
std::optional<std::string> mergeResource(Resource &first, const Resource &second);

bool areSame(const Subobject &first, const Subobject &second);

} // namespace dxkiln::dxil
