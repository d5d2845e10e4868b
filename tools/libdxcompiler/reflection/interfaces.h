// Direct3D 12's reflection interfaces. A field that holds one of Direct3D's enumerations is a plain number here.
#pragma once

#include "../com.h"

namespace dxkiln::dxc {

struct TypeDescription {
  enum Class : uint32_t { Scalar, Vector, RowMajorMatrix, ColumnMajorMatrix, Struct = 5, BitField = 8 };
  Class typeClass;
  uint32_t component;
  uint32_t rows, columns, elements, members, offset;
  const char *name;
};

struct VariableDescription {
  static constexpr uint32_t Used = 2;
  const char *name;
  uint32_t offset, size, flags;
  void *defaultValue;
  uint32_t firstTexture, textureCount, firstSampler, samplerCount;
};

struct BufferDescription {
  enum Kind : uint32_t { Constant, Texture, Structured = 3 };
  const char *name;
  Kind kind;
  uint32_t variables, size, flags;
};

struct BindingDescription {
  const char *name;
  uint32_t inputType, firstRegister, count, flags, returnType, dimension, samples, space, id;
};

struct ParameterDescription {
  const char *semantic;
  uint32_t semanticIndex, registerIndex, systemValue, component;
  uint8_t mask, accessMask;
  uint32_t stream, minPrecision;
};

/// A part of both a shader's and a function's description.
struct InstructionCounts {
  uint32_t all, temporaryRegisters, temporaryArrayBytes, definitions, declarations;
  uint32_t textureNormal, textureLoad, textureCompare, textureBias, textureGradient;
  uint32_t floats, ints, uints, staticBranches, dynamicBranches, macros, arrayAccesses;
};

struct ShaderDescription {
  uint32_t version;
  const char *creator;
  uint32_t flags, buffers, bindings, inputs, outputs;
  InstructionCounts instructions;
  uint32_t cuts, emits, outputTopology, maxOutputVertices, inputPrimitive, patchConstants, geometryInstances;
  uint32_t controlPoints, tessellatorOutput, partitioning, domain;
  uint32_t barriers, atomics, textureStores;
};

struct FunctionDescription {
  uint32_t version;
  const char *creator;
  uint32_t flags, buffers, bindings;
  InstructionCounts instructions;
  uint32_t moves, conditionalMoves, conversions, bitwise, minFeatureLevel;
  uint64_t requiredFeatures;
  const char *name;
  int32_t parameters;
  Bool hasReturn, hasLevel9VertexShader, hasLevel9PixelShader;
};

struct LibraryDescription {
  const char *creator;
  uint32_t flags, functions;
};

// The next five are not counted: they last as long as the shader's or library's reflection.

struct ID3D12ShaderReflectionType {
  virtual Status GetDesc(TypeDescription *description) = 0;
  virtual ID3D12ShaderReflectionType *GetMemberTypeByIndex(uint32_t index) = 0;
  virtual ID3D12ShaderReflectionType *GetMemberTypeByName(const char *name) = 0;
  virtual const char *GetMemberTypeName(uint32_t index) = 0;
  virtual Status IsEqual(ID3D12ShaderReflectionType *other) = 0;
  virtual ID3D12ShaderReflectionType *GetSubType() = 0;
  virtual ID3D12ShaderReflectionType *GetBaseClass() = 0;
  virtual uint32_t GetNumInterfaces() = 0;
  virtual ID3D12ShaderReflectionType *GetInterfaceByIndex(uint32_t index) = 0;
  virtual Status IsOfType(ID3D12ShaderReflectionType *other) = 0;
  virtual Status ImplementsInterface(ID3D12ShaderReflectionType *other) = 0;
};

struct ID3D12ShaderReflectionConstantBuffer;

struct ID3D12ShaderReflectionVariable {
  virtual Status GetDesc(VariableDescription *description) = 0;
  virtual ID3D12ShaderReflectionType *GetType() = 0;
  virtual ID3D12ShaderReflectionConstantBuffer *GetBuffer() = 0;
  virtual uint32_t GetInterfaceSlot(uint32_t index) = 0;
};

struct ID3D12ShaderReflectionConstantBuffer {
  virtual Status GetDesc(BufferDescription *description) = 0;
  virtual ID3D12ShaderReflectionVariable *GetVariableByIndex(uint32_t index) = 0;
  virtual ID3D12ShaderReflectionVariable *GetVariableByName(const char *name) = 0;
};

struct ID3D12FunctionParameterReflection {
  virtual Status GetDesc(void *description) = 0;
};

struct ID3D12FunctionReflection {
  virtual Status GetDesc(FunctionDescription *description) = 0;
  virtual ID3D12ShaderReflectionConstantBuffer *GetConstantBufferByIndex(uint32_t index) = 0;
  virtual ID3D12ShaderReflectionConstantBuffer *GetConstantBufferByName(const char *name) = 0;
  virtual Status GetResourceBindingDesc(uint32_t index, BindingDescription *description) = 0;
  virtual ID3D12ShaderReflectionVariable *GetVariableByName(const char *name) = 0;
  virtual Status GetResourceBindingDescByName(const char *name, BindingDescription *description) = 0;
  virtual ID3D12FunctionParameterReflection *GetFunctionParameter(int32_t index) = 0;
};

struct ID3D12ShaderReflection : Extends<IUnknown> {
  static constexpr Guid Id{"5a58797d-a72c-478d-8ba2-efc6b0efe88e"};
  virtual Status GetDesc(ShaderDescription *description) = 0;
  virtual ID3D12ShaderReflectionConstantBuffer *GetConstantBufferByIndex(uint32_t index) = 0;
  virtual ID3D12ShaderReflectionConstantBuffer *GetConstantBufferByName(const char *name) = 0;
  virtual Status GetResourceBindingDesc(uint32_t index, BindingDescription *description) = 0;
  virtual Status GetInputParameterDesc(uint32_t index, ParameterDescription *description) = 0;
  virtual Status GetOutputParameterDesc(uint32_t index, ParameterDescription *description) = 0;
  virtual Status GetPatchConstantParameterDesc(uint32_t index, ParameterDescription *description) = 0;
  virtual ID3D12ShaderReflectionVariable *GetVariableByName(const char *name) = 0;
  virtual Status GetResourceBindingDescByName(const char *name, BindingDescription *description) = 0;
  virtual uint32_t GetMovInstructionCount() = 0;
  virtual uint32_t GetMovcInstructionCount() = 0;
  virtual uint32_t GetConversionInstructionCount() = 0;
  virtual uint32_t GetBitwiseInstructionCount() = 0;
  virtual uint32_t GetGSInputPrimitive() = 0;
  /// A whole register, since on Linux the callers' headers disagree on the size of this flag.
  virtual uint32_t IsSampleFrequencyShader() = 0;
  virtual uint32_t GetNumInterfaceSlots() = 0;
  virtual Status GetMinFeatureLevel(uint32_t *level) = 0;
  virtual uint32_t GetThreadGroupSize(uint32_t *x, uint32_t *y, uint32_t *z) = 0;
  virtual uint64_t GetRequiresFlags() = 0;
};

struct ID3D12LibraryReflection : Extends<IUnknown> {
  static constexpr Guid Id{"8e349d19-54db-4a56-9dc9-119d87bdb804"};
  virtual Status GetDesc(LibraryDescription *description) = 0;
  virtual ID3D12FunctionReflection *GetFunctionByIndex(int32_t index) = 0;
};

} // namespace dxkiln::dxc
