// What a shader sees of its resources, and the device that supplies them: a pipeline's buffers, or made-up ones.
#pragma once

#include "dxil/interface.h"
#include "execute/machine/numbers.h"

#include <limits>

namespace dxkiln::execute {

class Scene;

/// What the code takes some bits for. Made-up resources choose their content by it, and comparisons their tolerance.
enum class Meaning : uint8_t { Unused, Integer, Packed, Half, Float, Double };

Meaning meaningOf(Scalar type);

struct Access {
  uint64_t offset = 0;
  unsigned size = 4;
  Meaning meaning = Meaning::Integer;
  /// Which run of groups asks, where several run at once.
  uint32_t owner = 0;
};

/// The bytes of a resource. Its view checks the bounds.
class Storage {
public:
  virtual ~Storage() = default;
  virtual Bits read(const Access &access) = 0;
  virtual void write(const Access &access, Bits bits) = 0;
};

struct TexelFormat {
  enum class Kind : uint8_t { UInt, SInt, Float, UNorm, SNorm };
  Kind kind = Kind::UInt;
  unsigned channelSize = 4;
  unsigned channels = 1;

  /// The format that holds a shader's element as it is.
  static TexelFormat of(const dxil::ResourceProperties &properties);

  unsigned size() const { return channelSize * channels; }
  /// The 32-bit type that a shader sees a channel as.
  Scalar wordType() const { return kind == Kind::UInt || kind == Kind::SInt ? Scalar::I32 : Scalar::F32; }
  Meaning meaning() const;
  /// From a channel in memory to a value of `type`, and back.
  Bits decode(Bits channel, Scalar type) const;
  Bits encode(Bits value, Scalar type) const;
};

struct Sampler {
  enum class Filter : uint8_t { Nearest, Linear };
  /// These three are in Direct3D's order.
  enum class Address : uint8_t { Repeat, Mirror, Clamp, Border, MirrorOnce };
  enum class Comparison : uint8_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };
  enum class Reduction : uint8_t { Average, Comparison, Minimum, Maximum };

  Filter minFilter = Filter::Linear;
  Filter magFilter = Filter::Linear;
  Filter mipFilter = Filter::Nearest;
  std::array<Address, 3> address = {Address::Clamp, Address::Clamp, Address::Clamp};
  Comparison comparison = Comparison::Never;
  Reduction reduction = Reduction::Average;
  float minLod = 0;
  float maxLod = std::numeric_limits<float>::max();
  float lodBias = 0;
  std::array<float, 4> border = {};
};

/// `z` is the depth, the array layer, or six times the layer plus the face.
struct Texel {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t z = 0;
  uint32_t mip = 0;
  uint32_t sample = 0;
};

using Extent = std::array<uint32_t, 3>;
using Channels = std::array<Bits, 4>;

struct View {
  dxil::ResourceProperties properties;
  /// Why the shader may not use this view. Empty if it may.
  std::string fault;

  Storage *storage = nullptr;
  Storage *counter = nullptr;
  uint64_t size = 0;
  /// Of a tiled resource, only the bytes before this have memory.
  uint64_t mappedSize = ~uint64_t(0);
  unsigned stride = 0;
  TexelFormat format;
  Extent extent = {1, 1, 1};
  unsigned mips = 1;
  unsigned samples = 1;
  /// Every address is in range, whatever size the resource reports.
  bool boundless = false;

  Sampler sampler;
  const Scene *scene = nullptr;

  bool isTexture() const;
  bool isCube() const;
  bool isArray() const;
  /// How many coordinates are filtered: a cube's face has two.
  unsigned dimensions() const;
  Extent mipExtent(unsigned mip) const;

  bool holds(uint64_t offset, unsigned bytes) const;
  /// Nothing where the texel is out of range.
  std::optional<uint64_t> offsetOf(const Texel &texel) const;
  /// The texel at an offset of a boundless texture.
  static Texel boundlessTexel(uint64_t offset);

  /// Out of range, a read gives zero and a write does nothing.
  Bits read(const Access &access) const { return holds(access.offset, access.size) ? storage->read(access) : 0; }
  void write(const Access &access, Bits bits) const;
  Channels load(const Texel &texel, Scalar type, uint32_t owner) const;
  void store(const Texel &texel, const Channels &values, Scalar type, uint32_t owner) const;
};

/// Where a descriptor is: at a register, or in a heap.
struct Location {
  dxil::ResourceClass resourceClass = dxil::ResourceClass::SRV;
  bool inHeap = false;
  uint32_t space = 0;
  uint32_t index = 0;
  /// Null in a heap.
  const dxil::Resource *declaration = nullptr;

  /// Such as `Lights (t3, space1)`.
  std::string describe() const;
};

class Device {
public:
  virtual ~Device() = default;
  virtual View open(const Location &location, const dxil::ResourceProperties &properties) = 0;
};

} // namespace dxkiln::execute
