// Turns operations.def into a table at compile time.
#include "dxil/operations.h"

#include <algorithm>
#include <string_view>

namespace dxkiln::dxil {
namespace {

constexpr unsigned Pixel = stageBit(Stage::Pixel), Vertex = stageBit(Stage::Vertex),
                   Geometry = stageBit(Stage::Geometry), Hull = stageBit(Stage::Hull), Domain = stageBit(Stage::Domain),
                   Library = stageBit(Stage::Library), RayGeneration = stageBit(Stage::RayGeneration),
                   Intersection = stageBit(Stage::Intersection), AnyHit = stageBit(Stage::AnyHit),
                   ClosestHit = stageBit(Stage::ClosestHit), Miss = stageBit(Stage::Miss),
                   Callable = stageBit(Stage::Callable), Mesh = stageBit(Stage::Mesh),
                   Amplification = stageBit(Stage::Amplification), Node = stageBit(Stage::Node);
constexpr unsigned AnyStage = 0xffff;
constexpr unsigned Graphics = Vertex | Hull | Domain | Geometry | Pixel | Mesh;
constexpr unsigned Groups = stageBit(Stage::Compute) | Mesh | Amplification | Node;
constexpr unsigned Hits = Intersection | AnyHit | ClosestHit;
constexpr unsigned Tracers = RayGeneration | ClosestHit | Miss;
constexpr unsigned Rays = Hits | Tracers | Callable;

template <size_t Size> constexpr void copyText(char (&to)[Size], std::string_view text) {
  std::ranges::copy(text, to);
  to[text.size()] = 0;
}

// NOLINTBEGIN(bugprone-invalid-enum-default-initialization): unused operands and reserved rows stay zero
constexpr Operation makeOperation(std::string_view name, std::string_view className, std::string_view overloads,
                                  std::string_view signature, Memory memory, uint8_t minorModel, uint16_t stages,
                                  uint8_t traits, uint64_t features) {
  Operation made = {.result = OperandType(signature[0]),
                    .memory = memory,
                    .minorModel = minorModel,
                    .traits = traits,
                    .stages = stages,
                    .features = features};
  copyText(made.nameText, name);
  copyText(made.classText, className);
  copyText(made.overloadText, overloads);
  for (char letter : signature.substr(2)) {
    if (letter == '!')
      made.constantOperands |= 1U << (made.operandCount - 1);
    else
      made.operands[made.operandCount++] = OperandType(letter);
  }
  return made;
}

constexpr std::array<Operation, size_t(Opcode::None)> makeOperations() {
  using namespace feature;
  using namespace trait;
  std::array<Operation, size_t(Opcode::None)> table = {};
#define DXIL_OPERATION(number, name, className, overloads, signature, memory, ...)                                     \
  table[number] = makeOperation(#name, className, overloads, signature, Memory::memory, __VA_ARGS__);
#include "dxil/operations.def"
  return table;
}
// NOLINTEND(bugprone-invalid-enum-default-initialization)

} // namespace

constexpr std::array<Operation, size_t(Opcode::None)> Operations = makeOperations();

bool Operation::allowsOverload(OperandType scalar, bool vector) const {
  llvm::StringRef letters = overloads();
  return letters.contains(char(scalar)) && (vector ? letters.contains('<') : !letters.starts_with('<'));
}

std::optional<StructDescription> describeStruct(OperandType type, unsigned storageBits, bool vector) {
  using enum OperandType;
  switch (type) {
  case Handle: return {{"dx.types.Handle", ""}};
  case HitObject: return {{"dx.types.HitObject", ""}};
  case NodeHandle: return {{"dx.types.NodeHandle", ""}};
  case NodeRecordHandle: return {{"dx.types.NodeRecordHandle", ""}};
  case ResRet: return {{"dx.types.ResRet.", vector ? "Ti" : "TTTTi", true}};
  case CBufRet:
    if (storageBits == 16)
      return {{"dx.types.CBufRet.", "TTTTTTTT", true, ".8"}};
    return {{"dx.types.CBufRet.", storageBits == 64 ? "TT" : "TTTT", true}};
  case Dimensions: return {{"dx.types.Dimensions", "iiii"}};
  case SamplePos: return {{"dx.types.SamplePos", "ff"}};
  case I32Carry: return {{"dx.types.i32c", "i1"}};
  case TwoI32: return {{"dx.types.twoi32", "ii"}};
  case SplitDouble: return {{"dx.types.splitdouble", "ii"}};
  case FourI32: return {{"dx.types.fouri32", "iiii"}};
  case FourOverloads: return {{"dx.types.four", "TTTT", true}};
  case ResourceProperties: return {{"dx.types.ResourceProperties", "ii"}};
  case ResBind: return {{"dx.types.ResBind", "iii8"}};
  case NodeInfo: return {{"dx.types.NodeInfo", "ii"}};
  case NodeRecordInfo: return {{"dx.types.NodeRecordInfo", "ii"}};
  default: return std::nullopt;
  }
}

} // namespace dxkiln::dxil
