// What shaders and libraries report alike: bindings, and the buffers whose contents have a type.
#pragma once

#include "types.h"

#include <llvm/ADT/StringMap.h>

namespace dxkiln::dxc {

/// Without a name, it is what a failed look-up returns.
struct Variable final : ID3D12ShaderReflectionVariable {
  Variable(VariableDescription description, Type &type, ID3D12ShaderReflectionConstantBuffer &buffer)
      : description(description), type(&type), buffer(&buffer) {}

  Status GetDesc(VariableDescription *out) override {
    return description.name ? give(description, out) : Status::Failed;
  }
  ID3D12ShaderReflectionType *GetType() override { return type; }
  ID3D12ShaderReflectionConstantBuffer *GetBuffer() override { return buffer; }
  uint32_t GetInterfaceSlot(uint32_t) override { return ~0U; }

  VariableDescription description;
  Type *type;
  ID3D12ShaderReflectionConstantBuffer *buffer;
};

/// The same holds for this.
struct TypedBuffer final : ID3D12ShaderReflectionConstantBuffer {
  explicit TypedBuffer(Variable *invalid) : invalid(invalid) {}

  Status GetDesc(BufferDescription *out) override { return description.name ? give(description, out) : Status::Failed; }
  ID3D12ShaderReflectionVariable *GetVariableByIndex(uint32_t index) override;
  ID3D12ShaderReflectionVariable *GetVariableByName(const char *wanted) override;

  BufferDescription description = {};
  std::string name;
  std::vector<Variable> variables;
  Variable *invalid;
};

class ResourceTable {
public:
  explicit ResourceTable(dxil::Interface shader);
  ResourceTable(const ResourceTable &) = delete;

  Status binding(uint32_t index, BindingDescription *description) const;
  Status binding(const char *name, BindingDescription *description) const;
  TypedBuffer *buffer(uint32_t index) { return index < buffers.size() ? &buffers[index] : &invalidBuffer; }
  TypedBuffer *buffer(const char *name);
  ID3D12ShaderReflectionVariable *variable(const char *name);
  /// Null unless the binding is that of a buffer with a type, and not of an array of structured buffers.
  TypedBuffer *bufferOfBinding(uint32_t index) const { return buffersByBinding_[index]; }

  const dxil::Interface interface;
  /// In the order of the container's parts.
  std::vector<BindingDescription> bindings;
  std::deque<TypedBuffer> buffers;
  TypedBuffer invalidBuffer{&invalidVariable_};

private:
  TypedBuffer &addBuffer(std::string name, BufferDescription::Kind kind);
  TypedBuffer &addConstants(const dxil::Resource &resource);
  void addVariable(TypedBuffer &buffer, const char *name, const dxil::DataType &type, uint32_t offset, bool isUsed);
  TypedBuffer &addStructured(const dxil::Resource &resource);

  TypeTable constantTypes_, structuredTypes_;
  Variable invalidVariable_{{}, constantTypes_.invalid, invalidBuffer};
  llvm::StringMap<TypedBuffer *> buffersByName_;
  std::vector<TypedBuffer *> buffersByBinding_;
};

} // namespace dxkiln::dxc
