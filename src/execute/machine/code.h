// A shader decoded for execution: scalar steps over numbered slots, in blocks ordered so that lanes reconverge.
#pragma once

#include "dxil/operations.h"
#include "execute/machine/resources.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

namespace dxkiln::execute {

class Wave;
struct Step;

/// Names one scalar of each lane.
using Slot = uint32_t;
using Handler = void (*)(Wave &, const Step &);

struct Step {
  Handler run = nullptr;
  llvm::ArrayRef<Slot> operands;
  /// The first of consecutive results.
  Slot result = 0;
  /// A constant whose meaning is the handler's.
  uint32_t detail = 0;
  dxil::Opcode opcode = dxil::Opcode::None;
  /// What the step computes on, and what it gives.
  Scalar type = Scalar::I32;
  Scalar resultType = Scalar::I32;
  /// What the code does with each component that a load gives.
  std::array<Meaning, 4> uses = {};
};

struct Copy {
  Slot from, to;
};

struct Edge {
  uint32_t target = 0;
  /// The case of a switch.
  Bits value = 0;
  /// The target's phis, in an order that reads each source before it is overwritten.
  llvm::ArrayRef<Copy> copies;
};

struct StepRange {
  uint32_t first = 0;
  uint32_t count = 0;
};

/// A pointer holds a variable's number above a byte offset, which is wide enough for any 32-bit index of a resource.
constexpr unsigned OffsetWidth = 44;
constexpr uint64_t MaxVariables = uint64_t(1) << (64 - OffsetWidth);
constexpr Bits pointerTo(uint64_t variable) { return variable << OffsetWidth; }
constexpr uint64_t variableOf(Bits pointer) { return pointer >> OffsetWidth; }
constexpr uint64_t offsetOf(Bits pointer) { return pointer & lowBits(OffsetWidth); }
constexpr Bits advanced(Bits pointer, Bits bytes) { return pointerTo(variableOf(pointer)) | offsetOf(pointer + bytes); }

struct Variable {
  enum class Space : uint8_t { Lane, Group, Constant };
  Space space = Space::Lane;
  uint32_t offset = 0;
  uint32_t size = 0;
  /// Set for the global that stands for a resource in a library, with the size of one of an array's elements.
  const dxil::Resource *resource = nullptr;
  uint32_t resourceStride = 1;
};

/// The scalars of a type in memory.
struct Layout {
  struct Member {
    uint32_t offset;
    Scalar type;
  };
  uint32_t size = 0;
  std::vector<Member> members;
};

/// A payload or the attributes of a hit.
struct Parameter {
  Slot slot = 0;
  Bits pointer = 0;
  uint32_t layout = 0;
};

struct Routine {
  uint32_t firstBlock = 0;
  uint32_t endBlock = 0;
  /// Of an entry point.
  std::vector<Parameter> parameters;
};

/// Other choices than the usual ones, wherever a compiler or GPU has a choice. What changes under them is not
/// determined by the shader.
struct Variation {
  uint64_t seed = 0;
  bool rounding = false;
  /// Undefined values, and the order in which lanes and branches run.
  bool undefined = false;

  bool reversesOrder() const { return undefined && seed % 2 == 1; }
};

struct Code {
  /// Must outlive the code.
  const dxil::Interface *interface = nullptr;
  Variation variation;

  std::vector<Step> steps;
  /// A wave runs the first block that has lanes waiting. A loop's blocks are together, and its exits follow them.
  std::vector<StepRange> blocks;
  std::vector<Edge> edges;
  std::vector<Routine> routines;
  llvm::StringMap<uint32_t> routineNumbers;
  llvm::BumpPtrAllocator arena;

  uint32_t slotCount = 0;
  std::vector<std::pair<Slot, Bits>> constants;
  std::vector<Variable> variables;
  /// The initial bytes of each `Variable::Space`.
  std::array<std::vector<uint8_t>, 3> memory;
  std::vector<Layout> layouts;
  uint32_t rayQueryCount = 0;
  bool hasBarrier = false;
  bool usesQuads = false;

  /// `function` is one that the interface names.
  const Routine &routine(llvm::StringRef function) const { return routines[routineNumbers.lookup(function)]; }
};

} // namespace dxkiln::execute
