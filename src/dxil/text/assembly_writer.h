// The state of the printer, whose methods are in the print_*.cpp files.
#pragma once

#include "dxil/text/printer.h"

#include <llvm/ADT/MapVector.h>

namespace dxkiln::dxil {

class AssemblyWriter {
public:
  AssemblyWriter(llvm::raw_ostream &out, const Module &module) : out_(out), module_(module) {}

  void printModule();
  void printType(TypeId id);
  /// Numbers the function's unnamed values. It must come before any of its instructions is printed.
  void enterFunction(const Function &function);
  void printInstruction(InstructionId id);

private:
  // print_module.cpp
  void printName(llvm::StringRef sigil, llvm::StringRef name);
  void printQuoted(llvm::StringRef text);
  void printStructBody(const Type &type);
  void printGlobal(GlobalId id);
  void printFunction(FunctionId id);
  void printAttributes(AttributesId list, uint32_t position);
  void printAttributeGroup(AttributesId list);
  void printMetadata(MetadataId id, bool asField = false);
  void printMetadataName(llvm::StringRef name);
  void printNode(const Metadata &node);
  void printAllMetadata();
  unsigned nodeNumber(MetadataId id);

  // print_debug.cpp
  void printDebugNode(const Metadata &node);
  void printDebugNumber(llvm::StringRef field, uint64_t number);
  void printExpression(const Metadata &node);
  void printLocation(const Location &location);
  void printLocationBody(const Location &location);
  void printDebugComment(const Instruction &instruction);

  // print_code.cpp
  void printBody(const Function &function);
  void printValue(Value value);
  void printTyped(Value value);
  void printTypedList(llvm::ArrayRef<Value> values);
  void printConstant(const Constant &constant);
  void printFloat(const Constant &constant);
  void printAggregate(const Constant &constant);
  void printOperator(InstructionKind kind, unsigned flags, Predicate predicate);
  void printOperands(const Instruction &instruction);
  void printCall(const Instruction &instruction);
  void printMemoryAccess(const Instruction &instruction);
  void printAnnotations(InstructionId id);

  llvm::raw_ostream &out_;
  const Module &module_;
  /// Of values without a name, by `Value::bits`.
  llvm::DenseMap<uint32_t, unsigned> symbolNumbers_, localNumbers_;
  /// These are numbered as they are met, and printed at the end.
  llvm::MapVector<uint32_t, unsigned> attributeGroups_, nodes_;
  /// Instructions' locations are no nodes of the module, but share their numbers.
  llvm::MapVector<std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>, unsigned> locations_;
};

} // namespace dxkiln::dxil
