// A root signature as plain data, its form in the RTS0 part, and the rules that it must keep.
#pragma once

#include "dxil/interface.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <limits>

namespace dxkiln::dxil {

enum class Visibility : uint8_t { All, Vertex, Hull, Domain, Geometry, Pixel, Amplification, Mesh };

/// Registers that a root parameter binds. Only those of a table have a count and an offset.
struct RootRange {
  static constexpr uint32_t Append = ~0U;
  enum Flag : uint32_t {
    DescriptorsVolatile = 0x1,
    DataVolatile = 0x2,
    DataStaticWhileSet = 0x4,
    DataStatic = 0x8,
    KeepBoundsChecks = 0x10000
  };

  ResourceClass resourceClass = ResourceClass::SRV;
  uint32_t firstRegister = 0;
  uint32_t space = 0;
  /// May be `Resource::Unbounded`.
  uint32_t count = 1;
  uint32_t flags = 0;
  uint32_t offset = Append;

  bool operator==(const RootRange &) const = default;
};

struct RootParameter {
  enum class Kind : uint8_t { Table, Constants, Descriptor };
  Kind kind = Kind::Table;
  Visibility visibility = Visibility::All;
  /// Exactly one, unless this is a table.
  std::vector<RootRange> ranges;
  uint32_t constantCount = 0;

  bool operator==(const RootParameter &) const = default;
};

/// The numbers are Direct3D 12's, and the defaults those of the root signature language.
struct StaticSampler {
  uint32_t filter = 0x55;
  std::array<uint32_t, 3> addressModes = {1, 1, 1};
  float mipLodBias = 0;
  uint32_t maxAnisotropy = 16;
  uint32_t comparison = 4;
  uint32_t borderColor = 2;
  float minLod = 0;
  float maxLod = std::numeric_limits<float>::max();
  uint32_t shaderRegister = 0;
  uint32_t space = 0;
  Visibility visibility = Visibility::All;

  bool operator==(const StaticSampler &) const = default;
};

struct RootSignature {
  static constexpr uint32_t LocalFlag = 0x80;

  /// 0 or 1. Only version 1.1 has flags on ranges and descriptors.
  unsigned minorVersion = 1;
  uint32_t flags = 0;
  std::vector<RootParameter> parameters;
  std::vector<StaticSampler> samplers;

  bool operator==(const RootSignature &) const = default;
};

/// The contents of the RTS0 part.
std::vector<uint8_t> writeRootSignature(const RootSignature &signature);
/// Refuses bytes that are not a root signature. It does not check the rules.
llvm::Expected<RootSignature> readRootSignature(llvm::ArrayRef<uint8_t> bytes);

struct RootSignatureFault {
  std::string message;
  /// The parameter at fault, with the static samplers counted after the parameters. Nothing if it is the flags.
  std::optional<size_t> item;
};

/// The first of Direct3D 12's rules that the signature breaks, if any.
std::optional<RootSignatureFault> findFault(const RootSignature &signature);

/// Checks the rules, and that the signature gives a shader of `stage` each of its bound resources.
llvm::Error checkRootSignature(const RootSignature &signature, Stage stage, llvm::ArrayRef<Resource> resources);
/// The same for the contents of an RTS0 part.
llvm::Error checkRootSignature(llvm::ArrayRef<uint8_t> bytes, Stage stage, llvm::ArrayRef<Resource> resources);

} // namespace dxkiln::dxil
