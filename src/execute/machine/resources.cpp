// Texel formats and addresses, with Direct3D's rules for access out of range.
#include "execute/machine/resources.h"
#include "dxil/names.h"

#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <cmath>

namespace dxkiln::execute {

using dxil::ComponentType;
using dxil::ResourceKind;

namespace {

/// A boundless texture gives each texel 32 bytes, and each coordinate a field of the offset.
constexpr unsigned TexelShift = 5;
constexpr unsigned FieldWidth = 16;

Scalar floatOfSize(unsigned bytes) { return bytes == 2 ? Scalar::F16 : bytes == 4 ? Scalar::F32 : Scalar::F64; }

} // namespace

Meaning meaningOf(Scalar type) {
  switch (type) {
  case Scalar::F16: return Meaning::Half;
  case Scalar::F32: return Meaning::Float;
  case Scalar::F64: return Meaning::Double;
  default: return Meaning::Integer;
  }
}

TexelFormat TexelFormat::of(const dxil::ResourceProperties &properties) {
  const unsigned channels = std::clamp(properties.componentCount, 1U, 4U);
  switch (properties.component) {
  case ComponentType::I16:
  case ComponentType::I32: return {Kind::SInt, 4, channels};
  case ComponentType::I64:
  case ComponentType::U64:
  case ComponentType::F64: return {Kind::UInt, 4, std::min(2 * channels, 4U)};
  case ComponentType::F16:
  case ComponentType::F32:
  case ComponentType::SNormF16:
  case ComponentType::UNormF16:
  case ComponentType::SNormF32:
  case ComponentType::UNormF32: return {Kind::Float, 4, channels};
  default: return {Kind::UInt, 4, channels};
  }
}

Meaning TexelFormat::meaning() const {
  return kind == Kind::Float ? meaningOf(floatOfSize(channelSize)) : Meaning::Integer;
}

Bits TexelFormat::decode(Bits channel, Scalar type) const {
  const unsigned width = channelSize * 8;
  const Bits mask = lowBits(bitWidth(type));
  if (kind == Kind::SInt)
    return signExtend(channel, width) & mask;
  if (kind == Kind::UInt || !isFloat(type))
    return channel & mask;
  if (kind == Kind::UNorm)
    return fromReal(double(channel) / double(lowBits(width)), type);
  if (kind == Kind::SNorm)
    return fromReal(std::max(double(signExtend(channel, width)) / double(lowBits(width - 1)), -1.0), type);
  return width == bitWidth(type) ? channel : fromReal(toReal(channel, floatOfSize(channelSize)), type);
}

Bits TexelFormat::encode(Bits value, Scalar type) const {
  const unsigned width = channelSize * 8;
  const auto largest = int64_t(lowBits(width - 1));
  if (kind == Kind::SInt)
    return std::clamp(signExtend(value, bitWidth(type)), -largest - 1, largest) & lowBits(width);
  if (kind == Kind::UInt || !isFloat(type))
    return std::min(value, lowBits(width));
  if (kind == Kind::Float && width == bitWidth(type))
    return value;
  const double real = toReal(value, type);
  if (kind == Kind::UNorm)
    return realToInteger(real * double(lowBits(width)) + 0.5, width, false);
  if (kind == Kind::SNorm)
    return realToInteger(std::round(std::clamp(real, -1.0, 1.0) * double(largest)), width, true);
  return channelSize == 2 ? toHalf(real, Rounding::TowardZero) : fromReal(real, floatOfSize(channelSize));
}

bool View::isTexture() const {
  return properties.kind >= ResourceKind::Texture1D && properties.kind <= ResourceKind::TextureCubeArray;
}

bool View::isCube() const {
  return properties.kind == ResourceKind::TextureCube || properties.kind == ResourceKind::TextureCubeArray;
}

bool View::isArray() const {
  return properties.kind >= ResourceKind::Texture1DArray && properties.kind <= ResourceKind::TextureCubeArray;
}

unsigned View::dimensions() const {
  if (!isTexture() || properties.kind == ResourceKind::Texture1D || properties.kind == ResourceKind::Texture1DArray)
    return 1;
  return properties.kind == ResourceKind::Texture3D ? 3 : 2;
}

Extent View::mipExtent(unsigned mip) const {
  Extent result = extent;
  for (unsigned axis = 0; axis < dimensions(); ++axis)
    result[axis] = std::max(extent[axis] >> std::min(mip, 31U), 1U);
  return result;
}

bool View::holds(uint64_t offset, unsigned bytes) const {
  const uint64_t end = std::min(size, mappedSize);
  return storage && (boundless || (offset < end && bytes <= end - offset));
}

std::optional<uint64_t> View::offsetOf(const Texel &texel) const {
  if (!isTexture()) {
    const uint64_t offset = uint64_t(texel.x) * format.size();
    return holds(offset, format.size()) ? std::optional(offset) : std::nullopt;
  }
  if (boundless) {
    uint64_t offset = (texel.mip + texel.sample) % 256;
    for (const uint32_t coordinate : {texel.z, texel.y, texel.x})
      offset = offset << FieldWidth | (coordinate & lowBits(FieldWidth));
    return offset << TexelShift;
  }
  const Extent level = mipExtent(texel.mip);
  if (texel.mip >= mips || texel.sample >= samples || texel.x >= level[0] || texel.y >= level[1] || texel.z >= level[2])
    return std::nullopt;
  uint64_t index = (uint64_t(texel.z) * level[1] + texel.y) * level[0] + texel.x;
  for (unsigned mip = 0; mip < texel.mip; ++mip) {
    const Extent larger = mipExtent(mip);
    index += uint64_t(larger[0]) * larger[1] * larger[2];
  }
  return (index * samples + texel.sample) * format.size();
}

Texel View::boundlessTexel(uint64_t offset) {
  auto field = [&](unsigned index) { return uint32_t(uint16_t(offset >> (TexelShift + index * FieldWidth))); };
  return {field(0), field(1), field(2), field(3)};
}

void View::write(const Access &access, Bits bits) const {
  if (holds(access.offset, access.size))
    storage->write(access, bits);
}

Channels View::load(const Texel &texel, Scalar type, uint32_t owner) const {
  Channels values = {};
  if (format.channels < 4)
    values[3] = isFloat(type) ? fromReal(1, type) : 1;
  if (const std::optional<uint64_t> offset = offsetOf(texel)) {
    Access access = {*offset, format.channelSize, format.meaning(), owner};
    for (unsigned channel = 0; channel < format.channels; ++channel, access.offset += access.size)
      values[channel] = format.decode(read(access), type);
  }
  return values;
}

void View::store(const Texel &texel, const Channels &values, Scalar type, uint32_t owner) const {
  if (const std::optional<uint64_t> offset = offsetOf(texel)) {
    Access access = {*offset, format.channelSize, format.meaning(), owner};
    for (unsigned channel = 0; channel < format.channels; ++channel, access.offset += access.size)
      write(access, format.encode(values[channel], type));
  }
}

std::string Location::describe() const {
  if (inHeap)
    return llvm::formatv("{0}DescriptorHeap[{1}]",
                         resourceClass == dxil::ResourceClass::Sampler ? "Sampler" : "Resource", index);
  std::string binding = llvm::formatv("{0}{1}, space{2}", dxil::RegisterLetters[unsigned(resourceClass)], index, space);
  if (!declaration || declaration->name.empty())
    return binding;
  return declaration->firstRegister ? declaration->name + " (" + binding + ")" : declaration->name;
}

} // namespace dxkiln::execute
