// Reads metadata: the module's nodes, a function's own values, and attachments.
#include "dxil/bitcode/reader.h"
#include "dxil/debug_nodes.h"

namespace dxkiln::dxil {

using namespace llvm::bitc;

constexpr size_t MaxNamedMetadata = 1024;

void BitcodeReader::readMetadata() {
  readBlock(METADATA_BLOCK_ID, [&](unsigned code) { readMetadataRecord(code); });
  for (auto [user, position, number] : std::exchange(forwardNodes_, {}))
    if (require(number < metadata_.size(), "a metadata node is not defined"))
      module_[metadata_[user]].operands[position] = metadata_[number];
}

void BitcodeReader::readMetadataRecord(unsigned code) {
  if (!require(!function_ || code == METADATA_VALUE, "a function defines a metadata node"))
    return;
  switch (code) {
  case METADATA_STRING_OLD: return metadata_.push_back(module_.metadataString(nextText()));
  case METADATA_VALUE: return readMetadataValue();
  case METADATA_NODE: return readTuple(false);
  case METADATA_DISTINCT_NODE: return readTuple(true);
  case METADATA_NAME: pendingName_ = nextText(); return;
  case METADATA_NAMED_NODE: {
    llvm::SmallVector<MetadataId, 4> nodes;
    while (more())
      nodes.push_back(nodeAt(next()));
    require(!pendingName_.empty() && module_.namedMetadata().size() < MaxNamedMetadata, "bad named metadata");
    return module_.setNamedMetadata(std::exchange(pendingName_, {}), nodes);
  }
  case METADATA_KIND: {
    std::string &name = attachmentKinds_[next()];
    name = nextText();
    require(!name.empty(), "a kind of metadata has no name");
    return;
  }
  default: return readDebugNode(code);
  }
}

void BitcodeReader::readMetadataValue() {
  TypeId type = nextType();
  uint64_t number = next();
  if (function_) {
    metadata_.push_back(module_.addMetadata({.kind = MetadataKind::Value}));
    localMetadata_.emplace_back(metadata_.back(), number);
  } else if (require(number < values_.size() && module_.typeOf(values_[number]) == type, "bad value in metadata")) {
    metadata_.push_back(module_.metadataValue(values_[number]));
  }
}

MetadataId BitcodeReader::metadataOperand(uint64_t numberPlusOne, size_t position) {
  if (numberPlusOne > metadata_.size())
    forwardNodes_.push_back({metadata_.size(), position, numberPlusOne - 1});
  else if (numberPlusOne != 0)
    return metadata_[numberPlusOne - 1];
  return {};
}

void BitcodeReader::readTuple(bool distinct) {
  size_t forwardBefore = forwardNodes_.size();
  llvm::SmallVector<MetadataId, 16> operands;
  while (more())
    operands.push_back(metadataOperand(next(), operands.size()));
  bool isShared = !distinct && forwardNodes_.size() == forwardBefore;
  metadata_.push_back(isShared ? module_.metadataTuple(operands)
                               : module_.addMetadata({.distinct = distinct}, operands));
}

void BitcodeReader::readDebugNode(unsigned code) {
  std::optional<DebugNodeShape> shape = debugNodeShape(code);
  Metadata node = {.kind = MetadataKind::Debug, .distinct = next() != 0, .debugCode = uint8_t(code)};
  if (!require(shape && (shape->fields.empty() || shape->fields.size() == fields_.size()), "unknown metadata record"))
    return;
  llvm::SmallVector<MetadataId, 20> operands;
  while (more()) {
    DebugField field = debugField(*shape, operands.size());
    uint64_t number = field == DebugField::RequiredNode ? nextUpTo(Value::MaxIndex) + 1 : next();
    operands.push_back(isReference(field) ? metadataOperand(number, operands.size())
                                          : module_.addMetadata({.kind = MetadataKind::Number, .number = number}));
  }
  metadata_.push_back(module_.addMetadata(node, operands));
}

MetadataId BitcodeReader::nodeAt(uint64_t number) {
  MetadataKind kind = number < metadata_.size() ? module_[metadata_[number]].kind : MetadataKind::String;
  bool isNode = kind == MetadataKind::Tuple || kind == MetadataKind::Debug;
  return require(isNode, "a metadata node is not defined") ? metadata_[number] : MetadataId();
}

void BitcodeReader::readAttachments() {
  uint64_t previous = 0;
  readBlock(METADATA_ATTACHMENT_ID, [&](unsigned) {
    require(fields_.size() % 2 != 0, "metadata is attached to a function, which DXIL does not allow");
    IdRange<Instruction> instructions = module_[function_].instructions;
    uint64_t position = next();
    require(position >= previous && position < instructions.size(), "metadata is attached to no instruction");
    previous = position;
    while (more()) {
      auto kind = attachmentKinds_.find(next());
      MetadataId node = nodeAt(next());
      if (require(kind != attachmentKinds_.end(), "a kind of metadata is not defined"))
        module_.attach(instructions[position], kind->second, node);
    }
  });
}

} // namespace dxkiln::dxil
