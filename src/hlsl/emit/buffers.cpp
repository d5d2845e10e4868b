// Reading and writing constant buffers, raw and structured buffers, and texels.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

using dxil::Opcode;
using llvm::Value;

Value *Emitter::resourceHandle(unsigned position, Value *index) {
  index = index ? index : builder_.getInt32(0);
  if (!llvm::isa<llvm::Constant>(index))
    return builder_.boundHandle(position, index);
  Value *&handle = handles_[{position, index}];
  if (!handle) {
    llvm::IRBuilderBase::InsertPointGuard guard(builder_);
    builder_.SetInsertPoint(entryEnd_->getParent(), entryEnd_->getIterator());
    handle = builder_.boundHandle(position, index);
  }
  return handle;
}

Value *Emitter::uniformHandle(const Place &place) {
  std::optional<uint64_t> index = place.index ? constantOf(place.index) : 0;
  if (!place.uniform)
    error(statement_, "a resource inside a ConstantBuffer must be reached through the global variable");
  else if (place.base && index)
    return resourceHandle(resources_->positionInView(*place.uniform, place.leaf, *index), nullptr);
  else if (!place.base && !Resources::isSplit(*place.uniform))
    return resourceHandle(resources_->positionOf(*place.uniform, 0, 0), place.index);
  else if (!index)
    error(statement_, "an array of resources in a struct or cbuffer needs a constant index");
  else
    return resourceHandle(resources_->positionOf(*place.uniform, place.leaf, *index), nullptr);
  return builder_.undefined(builder_.handleType());
}

Place Emitter::resourcePlace(const Type *resource, Value *handle, ValuesRef coordinates, const Type *type) {
  Place place;
  place.kind = resource->in(View)            ? Place::Kind::Uniform
               : resource->object->isTyped() ? Place::Kind::Texel
                                             : Place::Kind::Buffer;
  place.type = type;
  place.base = handle;
  place.resource = resource;
  if (resource->in(Bytes))
    place.variableOffset = coordinates[0];
  else
    llvm::copy(coordinates, place.coordinates);
  return place;
}

void Emitter::collectScalars(BufferLayout &layout, const Type *type, uint64_t offset,
                             llvm::SmallVectorImpl<BufferScalar> &scalars) {
  if (type->isArray()) {
    for (uint64_t at = 0, stride = layout.strideOf(type->element); at < type->count && type->scalarCount; ++at)
      collectScalars(layout, type->element, offset + at * stride, scalars);
  } else if (type->isStruct()) {
    for (const Field *field : type->record->members)
      collectScalars(layout, field->type, offset + layout.offsetOf(*field), scalars);
  } else {
    for (unsigned component = 0; component < type->scalarCount; ++component)
      scalars.push_back({offset + layout.offsetOfComponent(type, component), type});
  }
}

Values Emitter::loadUniform(const Place &place, llvm::ArrayRef<BufferScalar> scalars) {
  if (scalars.empty())
    return {};
  Value *handle = place.base ? place.base : resourceHandle(resources_->positionOf(*place.uniform->block), nullptr);
  bool isTextureBuffer =
      place.base ? place.resource->object->kind == dxil::ResourceKind::TBuffer : place.uniform->block->isTextureBuffer;
  llvm::SmallDenseMap<std::pair<uint64_t, llvm::Type *>, Value *, 8> rows;
  auto fetch = [&](uint64_t offset, llvm::Type *type, unsigned bytes) {
    Value *&row = rows[{offset / RegisterBytes, type}];
    if (!row) {
      Value *index = builder_.scaled(place.variableOffset, 1, builder_.getInt32(uint32_t(offset / RegisterBytes)));
      row = isTextureBuffer
                ? builder_.op(Opcode::BufferLoad, type, {handle, index, builder_.undefined(index->getType())})
                : builder_.op(Opcode::CBufferLoadLegacy, type, {handle, index});
    }
    return builder_.CreateExtractValue(row, offset % RegisterBytes / bytes);
  };
  Values result;
  for (auto [offset, type] : scalars) {
    llvm::Type *stored = builder_.storedTypeOf(type);
    unsigned bytes = infoOf(type->scalar).bytes;
    Value *value = fetch(offset, isTextureBuffer ? builder_.getInt32Ty() : stored, isTextureBuffer ? 4 : bytes);
    // A texture buffer is read as 32-bit words.
    if (isTextureBuffer && bytes == 8) {
      value = builder_.joinWords(value, fetch(offset + 4, builder_.getInt32Ty(), 4), stored);
    } else if (isTextureBuffer && bytes == 2) {
      value = builder_.binary(llvm::Instruction::LShr, value, builder_.getInt32(offset % 4 * 8));
      value = builder_.convert(llvm::Instruction::BitCast, builder_.resize(value, builder_.getInt16Ty()), stored);
    } else if (isTextureBuffer && type->scalar != Scalar::Bool) {
      Scalar full = isFloat(type->scalar) ? Scalar::Float : Scalar::Int;
      value =
          builder_.cast(builder_.convert(llvm::Instruction::BitCast, value, builder_.typeOf(full)), full, type->scalar);
    }
    result.push_back(builder_.fromStored(value, type));
  }
  return result;
}

/// Bools and values of minimum precision take 32 bits in a buffer.
static Scalar bufferScalarOf(const Type *type) {
  if (type->scalar != Scalar::Bool && !isMinimumPrecision(type->scalar))
    return type->scalar;
  return isFloat(type->scalar) ? Scalar::Float : isUnsigned(type->scalar) ? Scalar::Uint : Scalar::Int;
}

std::array<Value *, 2> Emitter::bufferAddress(const Place &place, uint64_t offset) {
  Value *bytes = builder_.scaled(place.variableOffset, 1, builder_.getInt32(uint32_t(offset)));
  if (place.resource->in(Bytes))
    return {bytes, builder_.undefined(bytes->getType())};
  return {place.coordinates[0], bytes};
}

template <typename Scalars> static llvm::SmallVector<unsigned, 16> orderByOffset(Scalars scalars) {
  auto order = llvm::to_vector<16>(llvm::seq<unsigned>(scalars.size()));
  llvm::sort(order, [&](unsigned a, unsigned b) { return scalars[a].offset < scalars[b].offset; });
  return order;
}

Values Emitter::loadBuffer(const Place &place, llvm::ArrayRef<BufferScalar> scalars, Value **status) {
  Values result(scalars.size());
  Value *loaded = nullptr;
  llvm::Type *loadedType = nullptr;
  uint64_t start = 0;
  // One load serves up to four scalars of one type, even across fields.
  for (unsigned at : orderByOffset(scalars)) {
    auto [offset, type] = scalars[at];
    Scalar stored = bufferScalarOf(type);
    unsigned bytes = infoOf(stored).bytes;
    if (builder_.typeOf(stored) != loadedType || offset >= start + 4 * bytes) {
      start = offset;
      loadedType = builder_.typeOf(stored);
      auto [index, byteOffset] = bufferAddress(place, offset);
      Value *alignment = builder_.getInt32(place.resource->in(Bytes) ? std::min(bytes, 4U) : bytes);
      loaded = builder_.op(Opcode::RawBufferLoad, loadedType,
                           {place.base, index, byteOffset, builder_.getInt8(15), alignment});
    }
    result[at] = builder_.cast(builder_.CreateExtractValue(loaded, (offset - start) / bytes), stored, type->scalar);
  }
  if (status && loaded)
    *status = builder_.CreateExtractValue(loaded, 4);
  return result;
}

void Emitter::storeBuffer(const Place &place, llvm::ArrayRef<BufferScalar> scalars, ValuesRef values) {
  Scalar stored = bufferScalarOf(scalars[0].type);
  llvm::Type *type = builder_.typeOf(stored);
  unsigned bytes = infoOf(stored).bytes;
  llvm::SmallVector<unsigned, 16> order = orderByOffset(scalars);
  for (size_t next = 0; next < order.size();) {
    uint64_t start = scalars[order[next]].offset;
    auto [index, byteOffset] = bufferAddress(place, start);
    Values operands = {place.base, index, byteOffset};
    unsigned count = 0;
    for (; count < 4 && next < order.size() && scalars[order[next]].offset == start + count * bytes; ++count, ++next)
      operands.push_back(builder_.cast(values[order[next]], scalars[0].type->scalar, stored));
    operands.resize(7, builder_.undefined(type));
    operands.append({builder_.getInt8((1U << count) - 1),
                     builder_.getInt32(place.resource->in(Bytes) ? std::min(bytes, 4U) : bytes)});
    builder_.op(Opcode::RawBufferStore, type, operands);
  }
}

/// A texel holds a 64-bit value as two words.
llvm::Type *Emitter::texelType(const Type *element) {
  return infoOf(element->scalar).bits == 64 ? builder_.getInt32Ty() : builder_.storedTypeOf(element);
}

Values Emitter::texelValues(Value *result, const Type *element, unsigned count, Value **status) {
  bool isWide = builder_.storedTypeOf(element) != result->getType()->getStructElementType(0);
  Values words = builder_.extract(result, std::min(4U, isWide ? 2 * count : count));
  Values texel;
  for (unsigned at = 0; at < count; ++at)
    texel.push_back(isWide ? builder_.joinWords(words[2 * at % 4], words[(2 * at + 1) % 4], builder_.typeOf(element))
                           : builder_.fromStored(words[at], element));
  if (status)
    *status = builder_.CreateExtractValue(result, 4);
  return texel;
}

Values Emitter::loadTexel(const Place &place, ValuesRef offset, Value **status) {
  const ObjectInfo &object = *place.resource->object;
  const Type *element = place.resource->element;
  Value *none = builder_.undefined(builder_.getInt32Ty());
  Values operands = {place.base};
  if (object.isTexture())
    operands.push_back(place.plane ? place.plane : object.in(Mipmapped | Multisampled) ? builder_.getInt32(0) : none);
  operands.append(place.coordinates, place.coordinates + object.coordinates);
  operands.resize(object.isTexture() ? 5 : 3, none);
  llvm::append_range(operands, offset);
  operands.resize(object.isTexture() ? 8 : 3, none);
  Value *result =
      builder_.op(object.isTexture() ? Opcode::TextureLoad : Opcode::BufferLoad, texelType(element), operands);
  return texelValues(result, element, element->scalarCount, status);
}

void Emitter::storeTexel(const Place &place, ValuesRef values) {
  const ObjectInfo &object = *place.resource->object;
  llvm::Type *type = texelType(place.resource->element);
  Values operands = {place.base};
  operands.append(place.coordinates, place.coordinates + object.coordinates);
  operands.resize(object.isTexture() ? 4 : 3, builder_.undefined(builder_.getInt32Ty()));
  size_t first = operands.size();
  for (Value *value : values) {
    if (value->getType()->getPrimitiveSizeInBits() == 64)
      llvm::append_range(operands, builder_.splitWords(value));
    else
      operands.push_back(builder_.toStored(value));
  }
  // A typed store writes all four components, so the last are repeats.
  for (size_t at = first; operands.size() < first + 4; ++at)
    operands.push_back(Values::value_type(operands[infoOf(place.resource->element->scalar).bits == 64 ? at : first]));
  operands.push_back(builder_.getInt8(15));
  if (object.in(Multisampled))
    operands.push_back(place.plane ? place.plane : builder_.getInt32(0));
  builder_.op(object.in(Multisampled) ? Opcode::TextureStoreSample
              : object.isTexture()    ? Opcode::TextureStore
                                      : Opcode::BufferStore,
              type, operands);
}

} // namespace dxkiln::hlsl
