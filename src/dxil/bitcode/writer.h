// The state of the bitcode writer, whose methods are in write_module.cpp and write_function.cpp.
#pragma once

#include "dxil/bitcode/bit_writer.h"
#include "dxil/bitcode/bitcode.h"
#include "dxil/bitcode/encoding.h"
#include "dxil/bitcode/numbering.h"

namespace dxkiln::dxil {

class BitcodeWriter {
public:
  BitcodeWriter(const Module &module, WriteOptions options)
      : module_(module), options_(options), numbering_(module, options.functionBodies), stream_(encoding::Magic) {}

  std::vector<uint8_t> write();

private:
  using Field = BitWriter::Field;

  /// LLVM numbers the kinds of attachment that it has built in below this.
  static constexpr unsigned FirstAttachmentKind = 16;

  // write_module.cpp
  void add(uint64_t field) { record_.push_back(field); }
  void addType(TypeId type) { add(numbering_.types.numberOf(type)); }
  void addText(llvm::StringRef text) { record_.append(text.bytes_begin(), text.bytes_end()); }
  /// Writes what has been added.
  void emit(unsigned code, unsigned abbreviation = 0);
  unsigned abbreviateText(unsigned code);
  void writeAttributes();
  void addAttribute(const Attribute &attribute);
  void writeTypes();
  unsigned addTypeFields(const Type &type);
  void writeSymbols();
  void writeConstants();
  unsigned addConstantFields(const Constant &constant);
  unsigned addExpressionFields(const Constant &constant);
  void writeMetadata();
  void addDebugFields(const Metadata &node);
  void writeAttachmentKinds();
  void writeSymbolNames();

  // write_function.cpp
  void writeFunction(const Function &function);
  void numberLocals();
  void writeLocalMetadata();
  uint32_t numberOf(Value value) const;
  void addOperand(Value value) { add(uint32_t(nextValue_ - numberOf(value))); }
  void addTypedOperand(Value value);
  void addOperator(const Instruction &instruction, unsigned code);
  void addOrdering(const Instruction &instruction);
  void writeInstruction(const Instruction &instruction);
  void writeCall(const Instruction &instruction);
  unsigned addValueFields(const Instruction &instruction);
  unsigned addMemoryFields(const Instruction &instruction);
  unsigned addControlFields(const Instruction &instruction);
  void writeLocation(const Location &location);
  void writeLocalNames();
  void writeAttachments();

  const Module &module_;
  WriteOptions options_;
  Numbering numbering_;
  BitWriter stream_;
  llvm::SmallVector<uint64_t, 128> record_;

  const Function *function_ = nullptr;
  /// By position in the function.
  std::vector<uint32_t> instructionNumbers_;
  llvm::DenseMap<uint32_t, uint32_t> localMetadataNumbers_;
  uint32_t nextValue_ = 0;
  struct {
    unsigned call, binary, binaryWithFlags, extractValue;
  } abbreviations_ = {};
};

} // namespace dxkiln::dxil
