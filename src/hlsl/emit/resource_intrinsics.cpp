// The methods of textures and buffers, and atomics.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

using dxil::AtomicOp;
using dxil::Opcode;
using llvm::Value;

/// The status, if the call asks for one, is its last argument.
/// The validator wants a status tested where it is made, so a variable holds the verdict.
static void giveStatus(Arithmetic &builder, IntrinsicCall &call, Value *status) {
  if (!call.destinations.empty() && status)
    call.outputs.push_back({call.destinations[0].first,
                            Scalar::Bool,
                            {builder.op(Opcode::CheckAccessFullyMapped, status->getType(), status)}});
}

Value *Emitter::atomic(const Place &given, uint8_t mode, Scalar scalar, ValuesRef values, Location location) {
  // Floats are only exchanged, as their bits.
  llvm::Type *type = builder_.getIntNTy(infoOf(scalar).bits);
  Values operands(
      llvm::map_range(values, [&](Value *value) { return builder_.convert(llvm::Instruction::BitCast, value, type); }));
  auto operation = AtomicOp(mode);
  if (isUnsigned(scalar) && (operation == AtomicOp::IMin || operation == AtomicOp::IMax))
    operation = operation == AtomicOp::IMin ? AtomicOp::UMin : AtomicOp::UMax;
  Place place = given;
  bool isAddressable =
      !place.bits && place.type->scalarCount == 1 && (!place.selection.variable || addressComponent(place));
  unsigned component = place.component(0);
  Value *address = nullptr;
  if (isAddressable && place.kind == Place::Kind::Pointer)
    address = addressOfComponent(place, component);
  else if (isAddressable && place.kind == Place::Kind::Variable && place.leaves[place.leaf + component].memory)
    address = addressOf(place, place.leaves[place.leaf + component]);

  Value *old = nullptr;
  if (address && address->getType()->getPointerAddressSpace() != 0) {
    using Rmw = llvm::AtomicRMWInst;
    static constexpr Rmw::BinOp Operations[] = {Rmw::Add, Rmw::And,  Rmw::Or,   Rmw::Xor, Rmw::Min,
                                                Rmw::Max, Rmw::UMin, Rmw::UMax, Rmw::Xchg};
    auto order = llvm::AtomicOrdering::SequentiallyConsistent;
    llvm::Align alignment(infoOf(scalar).bytes);
    old = mode == CompareExchange
              ? builder_.CreateExtractValue(
                    builder_.CreateAtomicCmpXchg(address, operands[0], operands[1], alignment, order, order), 0)
              : builder_.CreateAtomicRMW(Operations[unsigned(operation)], address, operands[0], alignment, order);
  } else if (isAddressable && (place.kind == Place::Kind::Buffer ||
                               (place.kind == Place::Kind::Texel && place.whole()->scalarCount == 1))) {
    Values all = {place.base};
    if (mode != CompareExchange)
      all.push_back(builder_.getInt32(unsigned(operation)));
    size_t end = all.size() + 3;
    if (place.kind == Place::Kind::Buffer)
      llvm::append_range(all, bufferAddress(place, place.offset + resources_->naturalLayout.offsetOfComponent(
                                                                      place.whole(), component)));
    else
      all.append(place.coordinates, place.coordinates + place.resource->object->coordinates);
    all.resize(end, builder_.undefined(builder_.getInt32Ty()));
    all.append(operands);
    old = builder_.op(mode == CompareExchange ? Opcode::AtomicCompareExchange : Opcode::AtomicBinOp, type, all);
  } else {
    error(location, "an atomic operation needs a whole scalar of groupshared memory or of a writable resource");
    old = builder_.undefined(type);
  }
  return builder_.convert(llvm::Instruction::BitCast, old, builder_.typeOf(scalar));
}

Values Emitter::lowerAtomic(IntrinsicCall &call) {
  bool isMethod = call.row.lowering == Lowering::ByteAtomic;
  unsigned first = isMethod ? 2 : 1;
  const Type *type = call.typeOf(first);
  Place place = isMethod ? resourcePlace(call.typeOf(0), call.arguments[0][0], call.arguments[1], type)
                         : call.destinations[0].second;
  Values operands = call.arguments[first];
  if (call.row.mode == CompareExchange)
    operands.append(call.arguments[first + 1]);
  if (infoOf(type->scalar).bits == 64 && options_.shaderModel < dxil::Version{6, 6})
    error(call.expr.location, "atomic operations on 64 bits need shader model 6.6");
  Value *old = atomic(place, call.row.mode, type->scalar, operands, call.expr.location);
  if (unsigned original = first + operands.size(); call.has(original))
    call.outputs.push_back({original, type->scalar, {old}});
  return {};
}

/// The position among a method's operands of its first optional argument.
static unsigned firstOptional(const Intrinsic &row) { return 1 + row.signature.split('?').first.count(','); }

/// Appends `values`, then undefined ones up to `count`.
static void appendPadded(Values &operands, ValuesRef values, size_t count, llvm::Type *type) {
  llvm::append_range(operands, values);
  operands.append(count - values.size(), llvm::UndefValue::get(type));
}

static Values offsetOrZero(Arithmetic &builder, const IntrinsicCall &call, unsigned operand) {
  const ObjectInfo &object = *call.typeOf(0)->object;
  return call.has(operand) ? call.arguments[operand]
                           : Values(object.isCube() ? 0 : object.dimensions, builder.getInt32(0));
}

Values Emitter::lowerSample(IntrinsicCall &call) {
  const dxil::Operation &operation = dxil::operation(call.row.opcode);
  llvm::Type *real = builder_.getFloatTy();
  bool isFeedback = call.row.lowering == Lowering::SamplerFeedback;
  unsigned coordinates = isFeedback ? 3 : 2;
  unsigned optional =
      std::min<unsigned>(firstOptional(call.row) + !call.row.signature.contains('?'), call.arguments.size());
  Values operands;
  for (const Values &handle : llvm::ArrayRef(call.arguments).take_front(coordinates))
    operands.append(handle);
  appendPadded(operands, call.arguments[coordinates], 4, real);
  if (!isFeedback)
    appendPadded(operands, offsetOrZero(builder_, call, optional), 3, builder_.getInt32Ty());
  bool hasGradients = operation.name().ends_with("Grad");
  for (unsigned at = coordinates + 1; at < optional; ++at)
    appendPadded(operands, call.arguments[at], hasGradients && at + 2 >= optional ? 3 : 1, real);
  if (operands.size() < operation.operandCount)
    appendPadded(operands, call.arguments[optional + !isFeedback], 1, real);
  if (isFeedback) {
    builder_.op(call.row.opcode, nullptr, operands);
    return {};
  }
  const Type *type = call.expr.type;
  Value *status = nullptr;
  Value *result = builder_.op(call.row.opcode, texelType(type), operands);
  Values texel = texelValues(result, type, type->scalarCount, call.destinations.empty() ? nullptr : &status);
  giveStatus(builder_, call, status);
  return texel;
}

Values Emitter::lowerGather(IntrinsicCall &call) {
  Opcode opcode = call.row.opcode;
  unsigned firstOffset = opcode == Opcode::TextureGatherCmp ? 4 : 3;
  bool hasFourOffsets = call.arguments.size() > firstOffset + 2;
  const Type *type = call.expr.type;
  Values texels;
  Value *status = nullptr;
  for (unsigned corner = 0; corner < (hasFourOffsets ? 4 : 1); ++corner) {
    Values operands = {call.arguments[0][0], call.arguments[1][0]};
    appendPadded(operands, call.arguments[2], 4, builder_.getFloatTy());
    appendPadded(operands, offsetOrZero(builder_, call, firstOffset + corner), 2, builder_.getInt32Ty());
    if (opcode != Opcode::TextureGatherRaw)
      operands.push_back(builder_.getInt32(call.row.mode));
    if (opcode == Opcode::TextureGatherCmp)
      operands.push_back(call.arguments[3][0]);
    Value *result =
        builder_.op(opcode, opcode == Opcode::TextureGatherRaw ? builder_.typeOf(type) : texelType(type), operands);
    Values own = texelValues(result, type, 4, call.destinations.empty() ? nullptr : &status);
    llvm::append_range(texels, hasFourOffsets ? ValuesRef(own[corner]) : ValuesRef(own));
  }
  giveStatus(builder_, call, status);
  return texels;
}

Values Emitter::lowerLoad(IntrinsicCall &call) {
  const Type *resource = call.typeOf(0);
  bool isTexture = call.row.lowering == Lowering::TextureLoad;
  ValuesRef coordinates = call.arguments[1];
  Place place = resourcePlace(resource, call.arguments[0][0], coordinates.take_front(resource->object->coordinates),
                              call.expr.type);
  Value *status = nullptr;
  Value **wanted = call.destinations.empty() ? nullptr : &status;
  Values result;
  if (place.kind == Place::Kind::Texel) {
    if (isTexture)
      place.plane = resource->in(Multisampled) ? call.arguments[2][0] : coordinates.back();
    result = loadTexel(place, isTexture ? ValuesRef(call.arguments[firstOptional(call.row)]) : ValuesRef(), wanted);
  } else {
    llvm::SmallVector<BufferScalar, 16> scalars;
    // DXC reads a bare matrix from bytes row by row, whatever its orientation, and engines upload them so.
    bool readsRows = resource->in(Bytes) && place.type->isMatrix();
    collectScalars(resources_->naturalLayout, unit_.types.modified(place.type, readsRows ? RowMajor : 0), 0, scalars);
    result = loadBuffer(place, scalars, wanted);
  }
  giveStatus(builder_, call, status);
  return result;
}

void Emitter::lowerDimensions(IntrinsicCall &call) {
  const Type *resource = call.typeOf(0);
  bool takesLevel = call.row.mode;
  Value *level = takesLevel              ? call.arguments[1][0]
                 : resource->in(Sampled) ? builder_.getInt32(0)
                                         : builder_.undefined(builder_.getInt32Ty());
  Value *sizes = builder_.op(Opcode::GetDimensions, nullptr, {call.arguments[0][0], level});
  for (auto [at, destination] : llvm::enumerate(call.destinations)) {
    // The count of levels or samples is the operation's last result, whatever comes before it.
    bool isCount = (takesLevel || resource->in(Multisampled)) && at + 1 == call.destinations.size();
    Value *size = resource->object->isStructured() && at == 1
                      ? builder_.getInt32(resources_->naturalLayout.sizeOf(resource->element))
                      : builder_.CreateExtractValue(sizes, isCount ? 3 : at);
    call.outputs.push_back({destination.first, Scalar::Uint, {size}});
  }
}

Values Emitter::lowerResourceIntrinsic(IntrinsicCall &call) {
  const Type *resource = call.typeOf(0);
  Value *handle = call.arguments[0].empty() ? nullptr : call.arguments[0][0];
  auto count = [&](bool up) {
    return builder_.op(Opcode::BufferUpdateCounter, nullptr, {handle, builder_.getInt8(up ? 1 : 255)});
  };
  switch (call.row.lowering) {
  case Lowering::Atomic:
  case Lowering::ByteAtomic: return lowerAtomic(call);
  case Lowering::Sample:
  case Lowering::SamplerFeedback: return lowerSample(call);
  case Lowering::Gather: return lowerGather(call);
  case Lowering::Dimensions: lowerDimensions(call); return {};
  case Lowering::Counter: return {count(call.row.mode)};
  case Lowering::Consume: return load(resourcePlace(resource, handle, count(false), resource->element));
  case Lowering::Append:
    store(resourcePlace(resource, handle, count(true), resource->element), call.arguments[1]);
    return {};
  case Lowering::ByteStore:
    store(resourcePlace(resource, handle, call.arguments[1], call.typeOf(2)), call.arguments[2]);
    return {};
  case Lowering::LevelOfDetail: {
    Values operands = {handle, call.arguments[1][0]};
    appendPadded(operands, call.arguments[2], 3, builder_.getFloatTy());
    operands.push_back(builder_.getInt1(call.row.mode));
    return {builder_.op(Opcode::CalculateLOD, builder_.getFloatTy(), operands)};
  }
  default: return lowerLoad(call);
  }
}

} // namespace dxkiln::hlsl
