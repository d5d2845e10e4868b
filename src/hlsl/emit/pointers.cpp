// Memory that keeps its struct type, because another shader or the runtime reads it.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

using llvm::Value;

llvm::Type *Emitter::memoryTypeOf(const Type *type) {
  if (type->isArray())
    return llvm::ArrayType::get(memoryTypeOf(type->element), type->count);
  if (!type->isStruct()) {
    llvm::Type *scalar = builder_.storedTypeOf(type);
    // Only libraries may hold vectors.
    if (type->isVector() && options_.stage == dxil::Stage::Library)
      return llvm::FixedVectorType::get(scalar, type->columns);
    return type->isVector() || type->isMatrix() ? llvm::ArrayType::get(scalar, type->scalarCount) : scalar;
  }
  if (llvm::Type *known = memoryTypes_.lookup(type))
    return known;
  llvm::SmallVector<llvm::Type *> fields;
  for (const Field *field : type->record->members)
    fields.push_back(memoryTypeOf(field->type));
  std::string name =
      (type->record->isClass ? "class." : "struct.") + (type->record->name ? type->record->qualifiedName : "anon");
  return memoryTypes_[type] = llvm::StructType::create(builder_.getContext(), fields, name);
}

Place Emitter::pointerPlace(const Type *type, Value *pointer) {
  Place place;
  place.kind = Place::Kind::Pointer;
  place.type = type;
  place.base = pointer;
  place.pointee = memoryTypeOf(type);
  return place;
}

Place Emitter::extendPath(Place place, Value *index) {
  place.path = new (arena_) PointerPath{index, place.path};
  return place;
}

Value *Emitter::addressOf(const Place &place) {
  if (!place.path)
    return place.base;
  Values indices;
  for (const PointerPath *step = place.path; step; step = step->outer)
    indices.push_back(step->index);
  indices.push_back(builder_.getInt32(0));
  std::ranges::reverse(indices);
  return builder_.Insert(llvm::GetElementPtrInst::CreateInBounds(place.pointee, place.base, indices));
}

Value *Emitter::addressOfComponent(const Place &place, unsigned component) {
  const Type *whole = place.whole();
  if (!whole->isVector() && !whole->isMatrix())
    return addressOf(place);
  unsigned position = resources_->naturalLayout.offsetOfComponent(whole, component) / infoOf(whole->scalar).bytes;
  return addressOf(extendPath(place, builder_.getInt32(position)));
}

Values Emitter::loadPointer(const Place &place, llvm::ArrayRef<unsigned> components) {
  const Type *whole = place.whole();
  llvm::Type *type = memoryTypeOf(whole);
  llvm::Align alignment(std::min<unsigned>(4, infoOf(whole->scalar).bytes));
  Value *vector = type->isVectorTy() ? builder_.CreateAlignedLoad(type, addressOf(place), alignment) : nullptr;
  Values result;
  for (unsigned component : components) {
    Value *value = vector ? builder_.CreateExtractElement(vector, builder_.getInt32(component))
                          : builder_.CreateAlignedLoad(builder_.storedTypeOf(whole),
                                                       addressOfComponent(place, component), alignment);
    result.push_back(builder_.fromStored(value, whole));
  }
  return result;
}

void Emitter::storePointer(const Place &place, llvm::ArrayRef<unsigned> components, ValuesRef values) {
  const Type *whole = place.whole();
  llvm::Type *type = memoryTypeOf(whole);
  llvm::Align alignment(std::min<unsigned>(4, infoOf(whole->scalar).bytes));
  if (!type->isVectorTy()) {
    for (auto [component, value] : llvm::zip(components, values))
      if (!llvm::isa<llvm::UndefValue>(value))
        builder_.CreateAlignedStore(builder_.toStored(value), addressOfComponent(place, component), alignment);
    return;
  }
  Value *address = addressOf(place);
  Value *vector = components.size() < whole->columns ? builder_.CreateAlignedLoad(type, address, alignment)
                                                     : builder_.undefined(type);
  for (auto [component, value] : llvm::zip(components, values))
    vector = builder_.CreateInsertElement(vector, builder_.toStored(value), builder_.getInt32(component));
  builder_.CreateAlignedStore(vector, address, alignment);
}

} // namespace dxkiln::hlsl
