// Chooses the operations for an access: one that has the value's type where there is one, and otherwise words.
#include "passes/legalize/resource_access.h"

#include "passes/legalize/lanes.h"

namespace dxkiln::passes {
using namespace llvm;
using dxil::Opcode;
using dxil::ResourceKind;

namespace {

constexpr unsigned Components = 4, RowBytes = 16;

} // namespace

ResourceAccess::ResourceAccess(Compilation &compilation, Instruction &at, const HandleType &type, Value *handle,
                               Value *index)
    : compilation_(compilation), builder_(compilation.builder), at_(at), type_(type),
      handle_(builder_.marker(ir::Marker::CastHandle, builder_.handleType(), handle)), index_(index) {
  if (index->getType()->isVectorTy() && !isTexture()) {
    refuse("only a texture has several coordinates", builder_.getInt32Ty());
    index_ = builder_.getInt32(0);
  }
}

bool ResourceAccess::isRaw() const {
  return type_.properties.kind == ResourceKind::RawBuffer || type_.properties.kind == ResourceKind::StructuredBuffer;
}

bool ResourceAccess::isTexture() const { return type_.properties.kind < ResourceKind::TypedBuffer; }

bool ResourceAccess::isNative(Type *scalar) const {
  unsigned bits = ir::scalarKind(scalar) == dxil::OperandType::Void ? 0 : scalar->getScalarSizeInBits();
  return bits >= 32 || (bits == 16 && compilation_.interface.native16BitTypes);
}

Offset ResourceAccess::absolute(const Offset &offset) const {
  Offset sum = offset;
  if (type_.properties.kind == ResourceKind::RawBuffer || type_.properties.kind == ResourceKind::CBuffer)
    sum.add(index_);
  return sum;
}

/// The handle, then `count` coordinates. A byte offset is rounded down to `unit`.
Values ResourceAccess::coordinates(const Offset &offset, unsigned count, unsigned unit) {
  Values place = {handle_};
  if (type_.properties.kind != ResourceKind::RawBuffer)
    place.append(lanesOf(builder_, index_));
  if (std::optional<unsigned> rest = offset.remainder(unit); isRaw())
    place.push_back(rest ? offset.plus(-int64_t(*rest)).emit(builder_)
                         : builder_.binary(Instruction::And, offset.emit(builder_), builder_.getInt32(-unit)));
  place.resize(1 + count, UndefValue::get(builder_.getInt32Ty()));
  return place;
}

Value *ResourceAccess::refuse(const Twine &cause, Type *type) {
  compilation_.refuse(at_, cause);
  return UndefValue::get(type);
}

Value *ResourceAccess::loadTyped() {
  Type *scalar = type_.contents->getScalarType();
  bool isWide = scalar->getScalarSizeInBits() == 64;
  Value *none = UndefValue::get(builder_.getInt32Ty());
  Values operands = coordinates({}, isTexture() ? 3 : 2);
  if (isTexture()) {
    bool hasLevels = type_.properties.resourceClass == dxil::ResourceClass::SRV;
    operands.insert(operands.begin() + 1, hasLevels ? builder_.getInt32(0) : none);
    operands.append(3, none);
  }
  lastLoad_ = builder_.op(isTexture() ? Opcode::TextureLoad : Opcode::BufferLoad,
                          isWide ? builder_.getInt32Ty() : scalar, operands);
  Values lanes;
  for (unsigned lane = 0; lane < laneCount(type_.contents); ++lane) {
    Value *first = builder_.CreateExtractValue(lastLoad_, isWide ? 2 * lane : lane);
    lanes.push_back(isWide ? builder_.joinWords(first, builder_.CreateExtractValue(lastLoad_, 2 * lane + 1), scalar)
                           : first);
  }
  return fromLanes(builder_, lanes, type_.contents);
}

void ResourceAccess::storeTyped(Value *element) {
  Values components;
  for (Value *lane : lanesOf(builder_, element))
    components.append(lane->getType()->getScalarSizeInBits() == 64 ? toWords(builder_, lane) : Values{lane});
  // A typed store must give all four.
  components.resize(Components, components[0]);
  Values operands = coordinates({}, isTexture() ? 3 : 2);
  operands.append(components);
  operands.push_back(builder_.getInt8(0xF));
  builder_.op(isTexture() ? Opcode::TextureStore : Opcode::BufferStore, components[0]->getType(), operands);
}

/// A part of an element is read from the whole, and written back with it.
Value *ResourceAccess::accessTyped(const Offset &offset, Type *type, Value *stored) {
  if (stored && type == type_.contents && offset.terms.empty() && offset.constant == 0) {
    storeTyped(stored);
    return nullptr;
  }
  Type *scalar = type->getScalarType();
  unsigned bits = scalar->getScalarSizeInBits(), wholeBits = type_.contents->getPrimitiveSizeInBits();
  if (bits < 8 || !isPowerOf2_32(bits) || wholeBits % bits || offset.remainder(bits / 8).value_or(0))
    return refuse("the access does not fit the components of the typed resource", type);
  auto *view = FixedVectorType::get(scalar, wholeBits / bits);
  Value *whole = builder_.CreateBitCast(loadTyped(), view);
  Values lanes = stored ? lanesOf(builder_, stored) : Values(laneCount(type));
  for (auto [position, lane] : enumerate(lanes)) {
    Value *index = offset.plus(position * bits / 8).emit(builder_, bits / 8);
    if (stored)
      whole = builder_.CreateInsertElement(whole, lane, index);
    else
      lane = builder_.CreateExtractElement(whole, index);
  }
  if (stored)
    storeTyped(builder_.CreateBitCast(whole, type_.contents));
  return stored ? nullptr : fromLanes(builder_, lanes, type);
}

Values ResourceAccess::loadRaw(const Offset &offset, Type *scalar, unsigned count) {
  unsigned size = scalar->getScalarSizeInBits() / 8;
  Values lanes;
  for (unsigned lane = 0; lane < count; ++lane) {
    if (lane % Components == 0) {
      Values operands = coordinates(offset.plus(lane * size), 2);
      operands.append({builder_.getInt8(0xF), builder_.getInt32(std::min(size, WordBytes))});
      lastLoad_ = builder_.op(Opcode::RawBufferLoad, scalar, operands);
    }
    lanes.push_back(builder_.CreateExtractValue(lastLoad_, lane % Components));
  }
  return lanes;
}

void ResourceAccess::storeRaw(const Offset &offset, ArrayRef<Value *> lanes) {
  Type *scalar = lanes[0]->getType();
  unsigned size = scalar->getScalarSizeInBits() / 8;
  for (unsigned first = 0; first < lanes.size(); first += Components) {
    ArrayRef<Value *> part = lanes.drop_front(first).take_front(Components);
    Values operands = coordinates(offset.plus(first * size), 2);
    append_range(operands, part);
    operands.append(Components - part.size(), UndefValue::get(scalar));
    operands.append(
        {builder_.getInt8(maskTrailingOnes<uint8_t>(part.size())), builder_.getInt32(std::min(size, WordBytes))});
    builder_.op(Opcode::RawBufferStore, scalar, operands);
  }
}

/// The scalar that holds the byte at `offset`.
Value *ResourceAccess::loadConstant(const Offset &offset, Align alignment, Type *scalar) {
  unsigned size = scalar->getScalarSizeInBits() / 8;
  Value *row = builder_.op(Opcode::CBufferLoadLegacy, scalar, {handle_, offset.emit(builder_, RowBytes)});
  if (std::optional<unsigned> inRow = offset.remainder(RowBytes, alignment))
    return builder_.CreateExtractValue(row, *inRow / size);
  Values all;
  for (unsigned position = 0; position < RowBytes / size; ++position)
    all.push_back(builder_.CreateExtractValue(row, position));
  return selectByIndex(
      builder_, all, builder_.binary(Instruction::And, offset.emit(builder_, size), builder_.getInt32(all.size() - 1)));
}

Value *ResourceAccess::loadScalar(const Offset &offset, Align alignment, Type *scalar) {
  if (!isRaw() && isNative(scalar) && offset.remainder(scalar->getScalarSizeInBits() / 8, alignment) == 0U)
    return loadConstant(offset, alignment, scalar);
  return loadFromWords(builder_, offset, alignment, scalar, [&](const Offset &place) -> Value * {
    if (!isRaw())
      return loadConstant(place, Align(), builder_.getInt32Ty());
    Values operands = coordinates(place, 2, WordBytes);
    operands.append({builder_.getInt8(1), builder_.getInt32(WordBytes)});
    lastLoad_ = builder_.op(Opcode::RawBufferLoad, builder_.getInt32Ty(), operands);
    return builder_.CreateExtractValue(lastLoad_, 0);
  });
}

Value *ResourceAccess::applyAtomic(Values place, dxil::AtomicOp operation, Value *operand) {
  place.insert(place.begin() + 1, builder_.getInt32(unsigned(operation)));
  place.push_back(operand);
  return builder_.op(Opcode::AtomicBinOp, operand->getType(), place);
}

/// Other threads may be writing the rest of the word.
void ResourceAccess::storeWord(const Offset &offset, Value *bits, Value *mask) {
  if (auto *all = dyn_cast<ConstantInt>(mask); all && all->isMinusOne())
    return storeRaw(offset, bits);
  Values place = coordinates(offset, 3, WordBytes);
  applyAtomic(place, dxil::AtomicOp::And, builder_.invert(mask));
  applyAtomic(place, dxil::AtomicOp::Or, bits);
}

namespace {

/// Clang declares every access of a buffer as unaligned, so a value is taken to be aligned unless its offset says not.
Align assumedAlignment(Type *scalar, Align declared, const DataLayout &layout) {
  uint64_t size = layout.getTypeStoreSize(scalar);
  return isPowerOf2_64(size) ? std::max(declared, Align(std::min<uint64_t>(size, WordBytes))) : declared;
}

bool isStorable(Type *type, const DataLayout &layout) {
  Type *scalar = type->getScalarType();
  return (scalar->isIntOrPtrTy() || scalar->isFloatingPointTy()) &&
         (scalar == type || layout.typeSizeEqualsStoreSize(scalar));
}

} // namespace

Value *ResourceAccess::load(const Offset &offset, Align alignment, Type *type) {
  const DataLayout &layout = compilation_.layout();
  if (!type_.contents || !isStorable(type, layout))
    return refuse("a value of type " + spelling(*type) + " cannot be read from this resource", type);
  if (!isRaw() && type_.properties.kind != ResourceKind::CBuffer)
    return accessTyped(offset, type, nullptr);
  Type *scalar = type->getScalarType();
  unsigned size = layout.getTypeStoreSize(scalar);
  Offset start = absolute(offset);
  alignment = assumedAlignment(scalar, alignment, layout);
  if (isRaw() && isNative(scalar) && start.remainder(std::min(size, WordBytes), alignment) == 0U)
    return fromLanes(builder_, loadRaw(start, scalar, laneCount(type)), type);
  Values lanes;
  for (unsigned lane = 0; lane < laneCount(type); ++lane)
    lanes.push_back(loadScalar(start.plus(lane * size), commonAlignment(alignment, lane * size), scalar));
  return fromLanes(builder_, lanes, type);
}

void ResourceAccess::store(const Offset &offset, Align alignment, Value *value) {
  const DataLayout &layout = compilation_.layout();
  Type *scalar = value->getType()->getScalarType();
  if (type_.properties.resourceClass != dxil::ResourceClass::UAV)
    return compilation_.refuse(at_, "this resource cannot be written");
  if (!isStorable(value->getType(), layout))
    return compilation_.refuse(at_,
                               "a value of type " + spelling(*value->getType()) + " cannot be written to a resource");
  if (!isRaw()) {
    accessTyped(offset, value->getType(), value);
    return;
  }
  unsigned size = layout.getTypeStoreSize(scalar);
  Offset start = absolute(offset);
  alignment = assumedAlignment(scalar, alignment, layout);
  Values lanes = lanesOf(builder_, value);
  if (isNative(scalar) && start.remainder(std::min(size, WordBytes), alignment) == 0U)
    return storeRaw(start, lanes);
  for (auto [position, lane] : enumerate(lanes))
    storeToWords(builder_, start.plus(position * size), commonAlignment(alignment, position * size), lane,
                 std::bind_front(&ResourceAccess::storeWord, this));
}

Value *ResourceAccess::update(const Offset &offset, Instruction &atomic) {
  Value *operand = atomic.getOperand(1);
  Type *type = operand->getType();
  if (type_.properties.resourceClass != dxil::ResourceClass::UAV || !(type->isIntegerTy(32) || type->isIntegerTy(64)) ||
      (!isRaw() && type != type_.contents))
    return refuse("an atomic operation needs a 32-bit or 64-bit value in a writable resource", type);
  Values place = coordinates(absolute(offset), 3);
  if (auto *update = dyn_cast<AtomicRMWInst>(&atomic))
    return applyAtomic(place, atomicOperation(update->getOperation()).value_or(dxil::AtomicOp::Exchange), operand);
  place.append({operand, atomic.getOperand(2)});
  return builder_.op(Opcode::AtomicCompareExchange, type, place);
}

Value *ResourceAccess::status() {
  if (!lastLoad_)
    return builder_.getTrue();
  return builder_.op(Opcode::CheckAccessFullyMapped, builder_.getInt32Ty(),
                     builder_.CreateExtractValue(lastLoad_, Components));
}

} // namespace dxkiln::passes
