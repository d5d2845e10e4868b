// Steps that load, store, sample, gather and measure textures.
#include "execute/machine/machine.h"
#include "execute/machine/sampling.h"
#include "execute/steps/steps.h"

#include <cmath>

namespace dxkiln::execute::steps {

using dxil::Opcode;
using dxil::ResourceKind;

namespace {

/// One lane's view of a step.
struct Call {
  Wave &wave;
  const Step &step;
  unsigned lane;

  Bits bits(unsigned position) const { return wave.operand(step, position)[lane]; }
  float real(unsigned position) const { return asFloat(bits(position)); }
  const View &view(unsigned position) const { return viewOf(wave, step, position, lane); }
  void give(const Channels &values) const {
    for (unsigned component = 0; component < 4; ++component)
      wave.result(step, component)[lane] = values[component];
  }
};

template <void Perform(const Call &)> void inEachLane(Wave &wave, const Step &step) {
  wave.forEachLane([&](unsigned lane) { Perform({wave, step, lane}); });
}

bool isMultisampled(const View &view) {
  return view.properties.kind == ResourceKind::Texture2DMS || view.properties.kind == ResourceKind::Texture2DMSArray;
}

/// `offsets` is the position of three operands that move the texel, or zero.
Texel texelAt(const Call &call, const View &texture, unsigned coordinates, unsigned offsets) {
  Extent place = {};
  for (unsigned axis = 0; axis < texture.dimensions(); ++axis)
    place[axis] = call.bits(coordinates + axis) + (offsets ? call.bits(offsets + axis) : 0);
  if (texture.isArray())
    place[2] = call.bits(coordinates + texture.dimensions());
  return {place[0], place[1], place[2]};
}

void loadTexel(const Call &call) {
  const View &texture = call.view(0);
  const bool isWritable = texture.properties.resourceClass == dxil::ResourceClass::UAV;
  Texel texel = texelAt(call, texture, 2, isWritable ? 0 : 5);
  if (isMultisampled(texture))
    texel.sample = call.bits(1);
  else if (!isWritable)
    texel.mip = call.bits(1);
  call.give(texture.load(texel, call.step.resultType, call.wave.machine.owner));
  call.wave.result(call.step, StatusResult)[call.lane] = texture.offsetOf(texel) >= texture.mappedSize ? Unmapped : 0;
}

void storeTexel(const Call &call) {
  if (call.wave.helpers[call.lane])
    return;
  const View &texture = call.view(0);
  Texel texel = texelAt(call, texture, 1, 0);
  if (call.step.opcode == Opcode::TextureStoreSample)
    texel.sample = call.bits(9);
  texture.store(texel, {call.bits(4), call.bits(5), call.bits(6), call.bits(7)}, call.step.type,
                call.wave.machine.owner);
}

/// Where a sampling operation has each of its optional operands. Zero where it has none.
struct SampleOperands {
  uint8_t reference = 0, bias = 0, level = 0, gradients = 0, clamp = 0;
};
constexpr unsigned Coordinates = 2, Offsets = 6;

SampleOperands operandsOf(Opcode opcode) {
  switch (opcode) {
  case Opcode::Sample: return {.clamp = 9};
  case Opcode::SampleBias: return {.bias = 9, .clamp = 10};
  case Opcode::SampleLevel: return {.level = 9};
  case Opcode::SampleGrad: return {.gradients = 9, .clamp = 15};
  case Opcode::SampleCmp: return {.reference = 9, .clamp = 10};
  case Opcode::SampleCmpBias: return {.reference = 9, .bias = 10, .clamp = 11};
  case Opcode::SampleCmpLevel: return {.reference = 9, .level = 10};
  case Opcode::SampleCmpGrad: return {.reference = 9, .gradients = 10, .clamp = 16};
  default: return {.reference = 9};
  }
}

SamplePoint pointOf(const Call &call, unsigned coordinates, unsigned offsets) {
  SamplePoint point;
  for (unsigned axis = 0; axis < coordinates; ++axis)
    point.coordinates[axis] = call.real(Coordinates + axis);
  for (unsigned axis = 0; axis < offsets; ++axis)
    point.offset[axis] = int32_t(call.bits(Offsets + axis));
  return point;
}

/// From the six operands at `position`, or from the quad where that is zero.
Gradients gradientsOf(const Call &call, unsigned position) {
  Gradients gradients = {};
  for (unsigned direction = 0; direction < 2; ++direction)
    for (unsigned axis = 0; axis < 3; ++axis)
      gradients[direction][axis] = position ? call.real(position + 3 * direction + axis)
                                            : derivative(call.wave, call.wave.operand(call.step, Coordinates + axis),
                                                         call.lane, direction, false);
  return gradients;
}

void sampleTexture(const Call &call) {
  const SampleOperands at = operandsOf(call.step.opcode);
  const View &texture = call.view(0);
  const Sampler &sampler = call.view(1).sampler;
  SamplePoint point = pointOf(call, 4, 3);
  if (at.reference)
    point.reference = call.real(at.reference);

  float level = at.level ? call.real(at.level) : 0;
  if (at.clamp)
    level = levelOfDetail(texture, point, gradientsOf(call, at.gradients));
  level = clampLevel(sampler, level + sampler.lodBias + (at.bias ? call.real(at.bias) : 0));
  if (at.clamp)
    level = std::fmax(level, call.real(at.clamp));

  const Scalar type = call.step.resultType;
  if (!isFloat(type))
    return call.give(nearestTexel(texture, sampler, point, level, type));
  const Color color = sample(texture, sampler, point, level);
  call.give({fromReal(color[0], type), fromReal(color[1], type), fromReal(color[2], type), fromReal(color[3], type)});
}

void gatherTexels(const Call &call) {
  SamplePoint point = pointOf(call, 4, 2);
  // An offset that is not a constant keeps its low six bits.
  for (int32_t &offset : point.offset)
    offset = int32_t(signExtend(offset, 6));
  if (call.step.opcode == Opcode::TextureGatherCmp)
    point.reference = call.real(9);
  const unsigned channel = call.step.opcode == Opcode::TextureGatherRaw ? 0 : call.bits(8);
  call.give(gather(call.view(0), call.view(1).sampler, point, channel, call.step.resultType));
}

void calculateLevel(const Call &call) {
  const View &texture = call.view(0);
  const Sampler &sampler = call.view(1).sampler;
  float level = levelOfDetail(texture, pointOf(call, 3, 0), gradientsOf(call, 0)) + sampler.lodBias;
  if (call.bits(5))
    level = existingLevel(texture, clampLevel(sampler, level));
  call.wave.result(call.step)[call.lane] = bitsOf(level);
}

void measure(const Call &call) {
  const View &view = call.view(0);
  if (!view.isTexture()) {
    const unsigned unit = view.properties.kind == ResourceKind::RawBuffer ? 1
                          : view.stride                                   ? view.stride
                                                                          : view.format.size();
    return call.give({uint32_t(view.size / unit)});
  }
  const bool hasMips = !isMultisampled(view) && view.properties.resourceClass != dxil::ResourceClass::UAV;
  const Bits mip = hasMips ? call.bits(1) : 0;
  Channels sizes = {0, 0, 0, isMultisampled(view) ? view.samples : view.mips};
  if (mip < view.mips) {
    std::copy_n(view.mipExtent(mip).begin(), view.dimensions(), sizes.begin());
    if (view.isArray())
      sizes[view.dimensions()] = view.extent[2] / (view.isCube() ? 6 : 1);
  }
  call.give(sizes);
}

/// From the pixel's centre, in the standard patterns of one, two and four samples.
std::array<float, 2> samplePosition(unsigned count, unsigned index) {
  constexpr int8_t Sixteenths[][2] = {{0, 0}, {4, 4}, {-4, -4}, {-2, -6}, {6, -2}, {-6, 2}, {2, 6}};
  if (count > 4 || index >= count)
    return {};
  return {float(Sixteenths[count - 1 + index][0]) / 16, float(Sixteenths[count - 1 + index][1]) / 16};
}

void locateSample(const Call &call) {
  const bool ofTarget = call.step.opcode == Opcode::RenderTargetGetSamplePosition;
  const auto [x, y] = ofTarget ? samplePosition(1, 0) : samplePosition(call.view(0).samples, call.bits(1));
  call.give({bitsOf(x), bitsOf(y)});
}

} // namespace

Handler textureOperation(Opcode opcode) {
  switch (opcode) {
  case Opcode::TextureLoad: return inEachLane<loadTexel>;
  case Opcode::TextureStore:
  case Opcode::TextureStoreSample: return inEachLane<storeTexel>;
  case Opcode::Sample:
  case Opcode::SampleBias:
  case Opcode::SampleLevel:
  case Opcode::SampleGrad:
  case Opcode::SampleCmp:
  case Opcode::SampleCmpBias:
  case Opcode::SampleCmpLevel:
  case Opcode::SampleCmpLevelZero:
  case Opcode::SampleCmpGrad: return inEachLane<sampleTexture>;
  case Opcode::TextureGather:
  case Opcode::TextureGatherCmp:
  case Opcode::TextureGatherRaw: return inEachLane<gatherTexels>;
  case Opcode::CalculateLOD: return inEachLane<calculateLevel>;
  case Opcode::GetDimensions: return inEachLane<measure>;
  case Opcode::Texture2DMSGetSamplePosition:
  case Opcode::RenderTargetGetSamplePosition: return inEachLane<locateSample>;
  default: return nullptr;
  }
}

} // namespace dxkiln::execute::steps
