// Describes the types of buffers' members.
#pragma once

#include "interfaces.h"

#include "dxil/analysis/buffer_layout.h"

#include <deque>
#include <map>

namespace dxkiln::dxc {

class Type;

struct Member {
  const char *name;
  Type *type;
};

/// One that is made without a description is what a failed look-up returns: every call on it fails in turn.
class Type final : public ID3D12ShaderReflectionType {
public:
  Status GetDesc(TypeDescription *out) override;
  ID3D12ShaderReflectionType *GetMemberTypeByIndex(uint32_t index) override;
  ID3D12ShaderReflectionType *GetMemberTypeByName(const char *wanted) override;
  const char *GetMemberTypeName(uint32_t index) override;

  // DXIL records neither classes nor interfaces.
  Status IsEqual(ID3D12ShaderReflectionType *) override { return no(); }
  ID3D12ShaderReflectionType *GetSubType() override { return none(); }
  ID3D12ShaderReflectionType *GetBaseClass() override { return none(); }
  uint32_t GetNumInterfaces() override { return 0; }
  ID3D12ShaderReflectionType *GetInterfaceByIndex(uint32_t) override { return none(); }
  Status IsOfType(ID3D12ShaderReflectionType *) override { return no(); }
  Status ImplementsInterface(ID3D12ShaderReflectionType *) override { return no(); }

  TypeDescription description = {};
  std::string name;
  llvm::ArrayRef<Member> members;
  Type *invalid = this;

private:
  bool isValid() const { return invalid != this; }
  Status no() const { return isValid() ? Status::False : Status::Failed; }
  Type *none() { return isValid() ? nullptr : this; }
};

/// Owns the types that it makes. They point into the interface, which must outlast them.
class TypeTable {
public:
  TypeTable(bool isConstantBuffer, bool native16BitTypes)
      : layout(isConstantBuffer, native16BitTypes), native16BitTypes_(native16BitTypes) {}

  Type &describe(const dxil::DataType &type, uint32_t offset = 0);
  /// All zero, for a buffer whose reflection was stripped.
  Type &unknown();

  dxil::BufferLayout layout;
  Type invalid;

private:
  struct Struct {
    std::vector<Member> members;
    uint32_t scalars = 0;
  };

  /// Made once for each struct, so that nested structs cost no more than their declarations.
  const Struct &membersOf(const dxil::DataType &type);
  void addBitFields(Type &word, const dxil::Field &field);

  bool native16BitTypes_;
  std::deque<Type> types_;
  std::map<const dxil::DataType *, Struct> structs_;
  std::deque<std::vector<Member>> bitFields_;
};

} // namespace dxkiln::dxc
