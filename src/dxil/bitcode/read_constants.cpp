// Reads a block of constants.
#include "dxil/bitcode/reader.h"
#include "dxil/typing.h"

#include <llvm/Support/SaveAndRestore.h>

namespace dxkiln::dxil {

using namespace llvm::bitc;

constexpr uint64_t MaxConstantParts = 1 << 24;

void BitcodeReader::readConstants() {
  TypeId type = types::I32;
  constantRecords_.clear();
  readBlock(CONSTANTS_BLOCK_ID, [&](unsigned code) {
    if (code == CST_CODE_SETTYPE)
      type = nextDataType();
    else
      constantRecords_.push_back({code, type, llvm::SmallVector<uint64_t, 1>(fields_)});
  });
  size_t first = values_.size();
  values_.resize(first + constantRecords_.size());
  for (size_t number = first; number < values_.size() && !failed(); ++number)
    constantAt(number, 0);
}

Value BitcodeReader::constantAt(uint64_t number, unsigned depth) {
  if (!require(number < values_.size(), "a constant is not defined") ||
      !require(depth <= MaxNesting, "a constant contains itself, or nests too deeply"))
    return module_.i32(0);
  if (!values_[number]) {
    const ConstantRecord &record = constantRecords_[number - (values_.size() - constantRecords_.size())];
    llvm::SaveAndRestore<llvm::ArrayRef<uint64_t>> outerRecord(fields_, record.fields);
    Value constant = readConstant(record, depth + 1);
    if (!failed())
      measure(constant);
    values_[number] = constant;
  }
  return require(values_[number].isConstant(), "a constant holds a variable's value") ? values_[number]
                                                                                      : module_.i32(0);
}

void BitcodeReader::measure(Value constant) {
  constantExtents_.resize(module_.all<Constant>().size());
  Extent extent;
  for (Value operand : module_.find<Constant>(constant)->operands)
    extent.include(operand.kind() == ValueKind::Constant ? constantExtents_[operand.index()] : Extent());
  constantExtents_[constant.index()] = extent;
  require(extent.depth <= MaxNesting && extent.parts <= MaxConstantParts, "a constant is too complex");
}

Value BitcodeReader::readConstant(const ConstantRecord &record, unsigned depth) {
  TypeKind kind = module_[record.type].kind;
  switch (record.code) {
  case CST_CODE_NULL: return module_.zero(record.type);
  case CST_CODE_UNDEF: return module_.undef(record.type);
  case CST_CODE_INTEGER:
    require(kind == TypeKind::Integer, "an integer constant has another type");
    return module_.scalar(record.type, encoding::signedFromCode(next()));
  case CST_CODE_FLOAT:
    require(kind == TypeKind::Float, "a float constant has another type");
    return module_.scalar(record.type, next());
  case CST_CODE_AGGREGATE:
  case CST_CODE_DATA:
  case CST_CODE_STRING:
  case CST_CODE_CSTRING: return readAggregate(record, depth);
  default: return readExpression(record, depth);
  }
}

Value BitcodeReader::readAggregate(const ConstantRecord &record, unsigned depth) {
  Type type = module_[record.type];
  size_t count = fields_.size() + (record.code == CST_CODE_CSTRING);
  require(type.kind >= TypeKind::Array && count == (type.kind == TypeKind::Struct ? type.members.size() : type.count),
          "a constant has the wrong number of elements");
  llvm::SmallVector<Value, 16> elements;
  while (elements.size() < count && !failed()) {
    TypeId wanted = module_.memberType(record.type, elements.size());
    bool isInline = record.code != CST_CODE_AGGREGATE;
    elements.push_back(isInline ? module_.scalar(wanted, nextOr(0)) : constantAt(next(), depth));
    require(isInline ? module_[wanted].bits != 0 : module_.typeOf(elements.back()) == wanted,
            "a constant's element has the wrong type");
  }
  return module_.aggregate(record.type, elements);
}

Value BitcodeReader::readExpression(const ConstantRecord &record, unsigned depth) {
  llvm::SmallVector<Value, 4> operands;
  auto operand = [&] { operands.push_back(constantAt(next(), depth)); };
  auto typedOperand = [&] {
    TypeId type = nextType();
    operand();
    require(module_.typeOf(operands.back()) == type, "a constant's operand has the wrong type");
  };
  Instruction shape = {.type = record.type};
  switch (record.code) {
  case CST_CODE_CE_CAST:
    shape.kind = encoding::castKind(next()).value_or(InstructionKind::Unreachable);
    typedOperand();
    break;
  case CST_CODE_CE_BINOP:
    shape.kind = encoding::binaryKind(next(), module_[module_.scalarType(record.type)].kind == TypeKind::Float)
                     .value_or(InstructionKind::Unreachable);
    operand();
    operand();
    shape.flags = encoding::flagsFromCode(shape.kind, nextOr(0));
    break;
  case CST_CODE_CE_INBOUNDS_GEP: shape.flags = flag::InBounds; [[fallthrough]];
  case CST_CODE_CE_GEP_OLD:
    shape.kind = InstructionKind::GetElementPtr;
    if (fields_.size() % 2 != 0)
      nextType();
    while (more())
      typedOperand();
    break;
  case CST_CODE_CE_SELECT:
    shape.kind = InstructionKind::Select;
    while (more())
      operand();
    break;
  case CST_CODE_CE_CMP:
    typedOperand();
    operand();
    shape.predicate = Predicate(nextUpTo(unsigned(Predicate::IntSLE)));
    shape.kind = shape.predicate <= Predicate::True ? InstructionKind::FCmp : InstructionKind::ICmp;
    break;
  default: fail("a constant is of a kind that DXIL does not have");
  }
  shape.operands = operands;
  require(isWellTyped(module_, shape, types::Void), "a constant expression's operands do not suit it");
  return module_.expression(shape.kind, record.type, operands, shape.flags, shape.predicate);
}

} // namespace dxkiln::dxil
