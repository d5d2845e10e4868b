// The limits of a texture sample's operands.
#pragma once

namespace dxkiln::dxil {

constexpr float LeastBias = -16, MostBias = 15.99F;

} // namespace dxkiln::dxil
