// The state of the bitcode reader, whose methods are spread over the read_*.cpp files.
// The first fault sticks. After it, every accessor returns something harmless, and the loops over records end.
#pragma once

#include "dxil/bitcode/bit_reader.h"
#include "dxil/bitcode/bitcode.h"
#include "dxil/bitcode/encoding.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace dxkiln::dxil {

class BitcodeReader {
public:
  explicit BitcodeReader(llvm::ArrayRef<uint8_t> bytes);
  llvm::Expected<Module> read(bool functionBodies);

private:
  using Callback = llvm::function_ref<void(unsigned)>;

  /// How deep a type or constant nests, and how many parts it has when it is spelled out.
  struct Extent {
    uint32_t depth = 1;
    uint64_t parts = 1;
    void include(Extent part) { *this = {std::max(depth, part.depth + 1), parts + part.parts}; }
  };

  /// A constant's record waits for the end of its block, because it may refer to later ones.
  struct ConstantRecord {
    unsigned code;
    TypeId type;
    llvm::SmallVector<uint64_t, 1> fields;
  };

  /// An operand that is defined further on. Until then an `undef` of its type stands in.
  struct ForwardUse {
    InstructionId user;
    uint32_t position;
    uint32_t number;
  };

  // read_module.cpp
  void fail(const llvm::Twine &cause);
  bool require(bool condition, const char *cause) {
    if (!condition)
      fail(cause);
    return !failed();
  }
  bool advance(BitReader::Entry &entry);
  bool failed() const { return !fault_.empty(); }
  bool spend(uint64_t items);
  void readBlock(unsigned id, Callback onRecord, Callback onBlock = nullptr);

  bool more() const { return !fields_.empty() && !failed(); }
  uint64_t next() { return require(!fields_.empty(), "a record is too short") ? fields_.consume_front() : 0; }
  uint64_t nextOr(uint64_t absent) { return more() ? next() : absent; }
  uint32_t nextUpTo(uint32_t most);
  uint32_t alignmentFromCode(uint64_t code);
  std::string nextText(bool endsWithZero = false);
  TypeId nextType();
  TypeId nextDataType();
  AttributesId nextAttributes();
  Linkage nextLinkage();
  void readModuleBlock(unsigned id);
  void readModuleRecord(unsigned code);
  void readAttributeGroup();
  void readAttributeList();
  void readTypeRecord(unsigned code);
  TypeId readType(unsigned code);
  TypeId readStruct(unsigned code);
  void readGlobal();
  void readFunctionDeclaration();
  void readSymbol(unsigned code);
  void finishModule();

  // read_constants.cpp
  void readConstants();
  Value constantAt(uint64_t number, unsigned depth);
  Value readConstant(const ConstantRecord &record, unsigned depth);
  Value readAggregate(const ConstantRecord &record, unsigned depth);
  Value readExpression(const ConstantRecord &record, unsigned depth);
  void measure(Value constant);

  // read_metadata.cpp
  void readMetadata();
  void readMetadataRecord(unsigned code);
  void readMetadataValue();
  void readTuple(bool distinct);
  void readDebugNode(unsigned code);
  MetadataId metadataOperand(uint64_t numberPlusOne, size_t position);
  MetadataId nodeAt(uint64_t number);
  void readAttachments();

  // read_function.cpp
  void readFunction();
  void readFunctionRecord(unsigned code);
  void readLocation();
  void readInstruction(unsigned code);
  void readArithmetic(unsigned code, Instruction &instruction);
  void readComposite(unsigned code, Instruction &instruction);
  void readMemoryAccess(unsigned code, Instruction &instruction);
  void readControl(unsigned code, Instruction &instruction);
  void readCall(Instruction &instruction);
  void readOrdering(Instruction &instruction);
  TypeId pointee(TypeId pointer);
  void addOperand(uint32_t number, TypeId type);
  void nextOperand(TypeId type) { addOperand(values_.size() - next(), type); }
  TypeId nextTypedOperand();
  void nextBlockOperand();
  void finishFunction();

  BitReader stream_;
  std::string fault_;
  /// Bounds the work by the input's size, though abbreviations and declared counts can stand for much more.
  uint64_t budget_;
  /// What is left of the current record.
  llvm::ArrayRef<uint64_t> fields_;

  Module module_;
  std::map<uint64_t, std::vector<Attribute>> attributeGroups_;
  std::vector<AttributesId> attributeLists_;
  std::vector<TypeId> types_;
  std::vector<Extent> typeExtents_, constantExtents_;
  /// From the record that comes before a struct or a named metadata list.
  std::string pendingName_;
  std::vector<Value> values_;
  std::vector<ConstantRecord> constantRecords_;
  std::vector<std::pair<GlobalId, uint64_t>> initializers_;
  std::vector<FunctionId> definitions_;
  size_t bodiesRead_ = 0;
  std::vector<MetadataId> metadata_;
  /// The number of the referring node, the operand's position, and the number of the later node.
  std::vector<std::array<uint64_t, 3>> forwardNodes_;
  std::map<uint64_t, std::string> attachmentKinds_;

  FunctionId function_;
  uint32_t blocksRead_ = 0;
  llvm::SmallVector<Value, 32> operands_;
  std::vector<ForwardUse> forwardUses_;
  std::vector<std::pair<MetadataId, uint64_t>> localMetadata_;
  LocationId lastLocation_;
};

} // namespace dxkiln::dxil
