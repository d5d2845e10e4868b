// Texture filtering: levels of detail, address modes, cube faces and comparisons.
#pragma once

#include "execute/machine/resources.h"

namespace dxkiln::execute {

using Color = std::array<float, 4>;

/// Where a texture is sampled. The array layer follows the filtered coordinates, or a cube's direction.
struct SamplePoint {
  std::array<float, 4> coordinates = {};
  std::array<int32_t, 3> offset = {};
  /// Set where each texel is compared with a value.
  std::optional<float> reference;
};

/// The change of the coordinates from one pixel to the next, across and down.
using Gradients = std::array<std::array<float, 3>, 2>;

/// Before any bias or clamp.
float levelOfDetail(const View &texture, const SamplePoint &point, const Gradients &gradients);

/// Applies the sampler's limits.
float clampLevel(const Sampler &sampler, float level);
/// Applies the texture's.
float existingLevel(const View &texture, float level);

Color sample(const View &texture, const Sampler &sampler, const SamplePoint &point, float level);

/// For integers, which cannot be filtered.
Channels nearestTexel(const View &texture, const Sampler &sampler, const SamplePoint &point, float level, Scalar type);

/// One channel of the four texels that bilinear filtering would read.
Channels gather(const View &texture, const Sampler &sampler, const SamplePoint &point, unsigned channel, Scalar type);

} // namespace dxkiln::execute
