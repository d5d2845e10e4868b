// Memory that keeps its struct type, because another shader or the runtime reads it.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

using llvm::Value;

static std::string structName(const Type *type) {
  if (type->isMatrix())
    return ("class.matrix." + infoOf(type->scalar).name + "." + llvm::Twine(unsigned(type->rows)) + "." +
            llvm::Twine(type->columns))
        .str();
  return (type->record->isClass ? "class." : "struct.") + (type->record->name ? type->record->qualifiedName : "anon");
}

llvm::Type *Emitter::memoryTypeOf(const Type *type, bool keepsVectors) {
  if (type->isArray() || type->in(Patch))
    return llvm::ArrayType::get(memoryTypeOf(type->element, keepsVectors), type->count);
  if (!type->isStruct() && !type->isVector() && !type->isMatrix())
    return builder_.storedTypeOf(type);
  if (!type->isStruct() && !keepsVectors)
    return llvm::ArrayType::get(builder_.storedTypeOf(type), type->scalarCount);
  if (type->isVector())
    return llvm::FixedVectorType::get(builder_.storedTypeOf(type), type->columns);
  if (llvm::Type *known = memoryTypes_[keepsVectors].lookup(type->canonical))
    return known;
  llvm::SmallVector<llvm::Type *> fields;
  if (type->isMatrix())
    fields.push_back(
        llvm::ArrayType::get(llvm::FixedVectorType::get(builder_.storedTypeOf(type), type->columns), type->rows));
  else
    for (const Field *field : type->record->members)
      fields.push_back(memoryTypeOf(field->type, keepsVectors));
  return memoryTypes_[keepsVectors][type->canonical] =
             llvm::StructType::create(builder_.getContext(), fields, structName(type));
}

/// The form for the payloads of the current stage.
llvm::Type *Emitter::memoryTypeOf(const Type *type) {
  return memoryTypeOf(type, entry_ ? dxil::isRayStage(entry_->stage) : options_.stage == dxil::Stage::Library);
}

Place Emitter::pointerPlace(const Type *type, Value *pointer, llvm::Type *pointee) {
  Place place;
  place.kind = Place::Kind::Pointer;
  place.type = type;
  place.base = pointer;
  place.pointee = pointee ? pointee : memoryTypeOf(type);
  return place;
}

Place Emitter::extendPath(Place place, Value *index) {
  place.path = new (arena_) PointerPath{index, place.path};
  return place;
}

static Values indicesOf(const Place &place, Arithmetic &builder) {
  Values indices;
  for (const PointerPath *step = place.path; step; step = step->outer)
    indices.push_back(step->index);
  indices.push_back(builder.getInt32(0));
  std::ranges::reverse(indices);
  return indices;
}

/// The vector as which `count` components are loaded or stored. Null where each has an address of its own, as in an
/// array parameter, which DXC's callers keep flat.
static llvm::Type *vectorOf(const Place &place, size_t count, Arithmetic &builder) {
  const Type *whole = place.whole();
  if (whole->isVector() && (count < whole->columns || place.pointee->isArrayTy()))
    return nullptr;
  llvm::Type *stored = llvm::GetElementPtrInst::getIndexedType(place.pointee, indicesOf(place, builder));
  return (whole->isVector() || whole->isMatrix()) && !stored->isArrayTy()
             ? llvm::FixedVectorType::get(builder.storedTypeOf(whole), whole->scalarCount)
             : nullptr;
}

static Value *positionOf(const Type *whole, unsigned component, const BufferLayout &layout, Arithmetic &builder) {
  return builder.getInt32(layout.offsetOfComponent(whole, component) / infoOf(whole->scalar).bytes);
}

Value *Emitter::addressOf(const Place &place) {
  return place.path ? builder_.Insert(llvm::GetElementPtrInst::CreateInBounds(place.pointee, place.base,
                                                                              indicesOf(place, builder_)))
                    : place.base;
}

Value *Emitter::addressOfComponent(const Place &place, unsigned component) {
  const Type *whole = place.whole();
  if (!(whole->isVector() || whole->isMatrix()) || (whole->isMatrix() && vectorOf(place, 1, builder_)))
    return addressOf(place);
  Value *position = positionOf(whole, component, resources_->naturalLayout, builder_);
  return addressOf(extendPath(place, builder_.scaled(place.variableOffset, 1, position)));
}

Values Emitter::loadPointer(const Place &place, llvm::ArrayRef<unsigned> components) {
  const Type *whole = place.whole();
  llvm::Type *type = vectorOf(place, components.size(), builder_);
  llvm::Align alignment(std::min<unsigned>(4, infoOf(whole->scalar).bytes));
  Value *vector = type ? builder_.CreateAlignedLoad(type, addressOf(place), alignment) : nullptr;
  Values result;
  for (unsigned component : components) {
    Value *value =
        vector
            ? builder_.CreateExtractElement(vector, positionOf(whole, component, resources_->naturalLayout, builder_))
            : builder_.CreateAlignedLoad(builder_.storedTypeOf(whole), addressOfComponent(place, component), alignment);
    result.push_back(builder_.fromStored(value, whole));
  }
  return result;
}

void Emitter::storePointer(const Place &place, llvm::ArrayRef<unsigned> components, ValuesRef values) {
  const Type *whole = place.whole();
  llvm::Type *type = vectorOf(place, components.size(), builder_);
  llvm::Align alignment(std::min<unsigned>(4, infoOf(whole->scalar).bytes));
  if (llvm::all_of(values, llvm::IsaPred<llvm::UndefValue>))
    return;
  if (!type) {
    for (auto [component, value] : llvm::zip(components, values))
      if (!llvm::isa<llvm::UndefValue>(value))
        builder_.CreateAlignedStore(builder_.toStored(value), addressOfComponent(place, component), alignment);
    return;
  }
  Value *address = addressOf(place);
  Value *vector = components.size() < whole->scalarCount ? builder_.CreateAlignedLoad(type, address, alignment)
                                                         : builder_.undefined(type);
  for (auto [component, value] : llvm::zip(components, values))
    vector = builder_.CreateInsertElement(vector, builder_.toStored(value),
                                          positionOf(whole, component, resources_->naturalLayout, builder_));
  builder_.CreateAlignedStore(vector, address, alignment);
}

} // namespace dxkiln::hlsl
