// A libFuzzer target for the whole compiler. An input's first line is a comment that holds the options: `//` starts
// HLSL, and `;` starts LLVM IR.
#include "compile_input.h"
#include "text_mutator.h"

using namespace dxkiln::fuzz;

namespace {

// clang-format off
constexpr llvm::StringLiteral HlslNames[] = {
#define KEYWORD(name, spelling) spelling,
#include "hlsl/source/keywords.def"
#define FUNCTION(name, ...) #name,
#define METHOD(objects, name, ...) #name,
#include "hlsl/ast/intrinsics.def"
    "void", "bool", "bool3", "int", "int2", "uint", "uint4", "uint16_t", "int64_t", "uint64_t2", "half", "min16float",
    "min12int", "float", "float1", "float3", "float4", "float2x2", "float3x4", "int1x1", "double", "double2", "vector",
    "matrix", "string", "Buffer", "RWBuffer", "Texture2D", "Texture2DMS", "TextureCubeArray", "RWTexture3D",
    "SamplerState", "StructuredBuffer", "RWStructuredBuffer", "AppendStructuredBuffer", "RWByteAddressBuffer",
    "ConstantBuffer", "RayQuery", "RayDesc", "InputPatch", "TriangleStream", "ResourceDescriptorHeap", "SV_Position",
    "SV_Target", "SV_Depth", "SV_ClipDistance", "SV_TessFactor", "SV_GroupIndex", "unroll", "loop", "flatten"};
constexpr llvm::StringLiteral IrNames[] = {
    "i1", "i8", "i16", "i24", "i32", "i64", "i128", "half", "float", "double", "ptr", "void", "<2 x i32>", "<3 x float>",
    "<8 x i1>", "[2 x i32]", "{i32, float}", "{}", "undef", "poison", "null", "zeroinitializer", "add", "mul", "sdiv",
    "urem", "shl", "ashr", "xor", "frem", "zext", "sext", "trunc", "bitcast", "ptrtoint", "volatile", "unreachable"};
// clang-format on

bool isIr(llvm::StringRef input) { return input.starts_with(";"); }

TextMutator mutatorFor(llvm::StringRef input, unsigned seed) {
  return {seed, isIr(input) ? llvm::ArrayRef(IrNames) : llvm::ArrayRef(HlslNames)};
}

} // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize, unsigned seed) {
  const llvm::StringRef input = llvm::toStringRef(llvm::ArrayRef(data, size));
  return giveBack(mutatorFor(input, seed).mutate(input), data, maxSize);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t otherSize,
                                            uint8_t *out, size_t maxSize, unsigned seed) {
  const llvm::StringRef input = llvm::toStringRef(llvm::ArrayRef(data, size));
  return giveBack(mutatorFor(input, seed).spliceLines(input, llvm::toStringRef(llvm::ArrayRef(other, otherSize))), out,
                  maxSize);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const llvm::StringRef input = llvm::toStringRef(llvm::ArrayRef(data, size));
  compileInput(isIr(input) ? "input.ll" : "input.hlsl", input, input.split('\n').first.ltrim("/;"));
  return 0;
}
