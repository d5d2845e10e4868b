// Narrowing, reading and writing places of every kind.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

using Kind = Place::Kind;
using llvm::Value;

/// An element that is copied takes an address and an access, which cost more than arithmetic does.
constexpr unsigned CopyWork = 8;

static bool isInBuffer(const Place &place) { return place.kind == Kind::Uniform || place.kind == Kind::Buffer; }

Place Emitter::member(Place place, const Field &field) {
  const Field &stored = field.word ? *field.word : field;
  place.type = field.type;
  place.bits = field.word ? &field : nullptr;
  place.isPrecise |= field.annotations.precise;
  place.leaf += stored.firstLeaf;
  place.offset += isInBuffer(place) ? layoutOf(place).offsetOf(stored) : stored.firstScalar;
  return place.kind == Kind::Pointer ? extendPath(place, builder_.getInt32(stored.index)) : place;
}

Place Emitter::components(Place place, llvm::ArrayRef<uint8_t> chosen, const Type *type) {
  if (place.bits)
    place = temporary(place.type, load(place));
  Selection selection = place.selection;
  selection.whole = place.whole();
  for (auto [at, component] : llvm::enumerate(chosen))
    selection.fixed[at] = place.component(component);
  place.selection = selection;
  place.type = type;
  return place;
}

Place Emitter::element(Place place, Value *index, const Type *type) {
  const Type *outer = std::exchange(place.type, type);
  std::optional<uint64_t> known = llvm::isa<llvm::UndefValue>(index) ? 0 : constantOf(index);
  unsigned count = outer->isVector() ? outer->columns : outer->isMatrix() ? outer->rows : outer->count;
  // Unrolling can give an index that is out of range, often on a path that never runs.
  if (known && count && *known >= count && !(isInBuffer(place) && outer->isArray() && !type->hasObject)) {
    if (options_.languageVersion > 2016 && (place.kind == Kind::Uniform ? outer->isNumeric() : type->isResource()))
      error(statement_, "index " + llvm::Twine(int32_t(*known)) + " is out of the range of " + quote(outer));
    known = 0;
  }
  if (known)
    index = builder_.getInt32(*known);

  if (std::exchange(place.awaitsVertex, false)) {
    place.coordinates[0] = index;
  } else if (outer->isNumeric()) {
    Selection &selection = place.selection;
    unsigned width = type->scalarCount;
    if (known) {
      uint16_t first = place.component(*known * width);
      for (unsigned at = 0; at < width; ++at)
        selection.fixed[at] = first + at;
    } else if (!selection.whole) {
      selection = {outer, {0, 1, 2, 3}, uint16_t(width), uint16_t(count), index};
    } else {
      Values choices;
      for (unsigned at = 0; at < count; ++at)
        choices.push_back(builder_.getInt32(selection.fixed[at]));
      Value *component = builder_.scaled(selection.variable, selection.stride, builder_.choose(index, choices));
      selection = {selection.whole, {0}, 1, uint16_t(selection.whole->scalarCount), component};
    }
    selection.whole = selection.whole ? selection.whole : outer;
  } else if (place.kind == Kind::Pointer) {
    return extendPath(place, index);
  } else {
    if (!isInBuffer(place) || type->hasObject)
      place.index = builder_.scaled(place.index, count, index);
    uint64_t stride = isInBuffer(place) ? layoutOf(place).strideOf(type) : type->scalarCount;
    if (known)
      place.offset += *known * stride;
    else if (isInBuffer(place) && stride)
      place.variableOffset =
          builder_.scaled(index, place.kind == Kind::Uniform ? stride / RegisterBytes : stride, place.variableOffset);
    else if (place.kind == Kind::Temporary)
      place.variableOffset = index;
  }
  return place;
}

Value *Emitter::addressOf(const Place &place, const Leaf &leaf) {
  Value *offset = place.variableOffset && place.kind == Kind::Variable
                      ? builder_.scaled(place.variableOffset, 1, builder_.getInt32(leaf.offset))
                      : builder_.getInt32(leaf.offset);
  Value *index = builder_.scaled(place.index, leaf.stride, offset);
  // An instruction even where the index is constant: LLVM would fold a constant expression to another form.
  return builder_.Insert(
      llvm::GetElementPtrInst::CreateInBounds(leaf.memoryType, leaf.memory, {builder_.getInt32(0), index}));
}

bool Emitter::addressComponent(Place &place) {
  Selection &selection = place.selection;
  const Type *whole = selection.whole;
  bool isSharedVector =
      place.kind == Kind::Pointer && whole->isVector() && place.base->getType()->getPointerAddressSpace();
  if (isSharedVector || (place.kind == Kind::Variable && place.leaves[place.leaf].stride > 1)) {
    place.variableOffset = builder_.scaled(selection.variable, selection.stride);
  } else if (place.kind == Kind::Buffer &&
             (whole->isVector() || selection.stride > 1 || resources_->naturalLayout.isRowMajor(whole))) {
    unsigned bytes = resources_->naturalLayout.offsetOfComponent(whole, selection.stride % whole->scalarCount);
    place.variableOffset = builder_.scaled(selection.variable, bytes, place.variableOffset);
  } else if (place.kind == Kind::Buffer) {
    Values offsets;
    for (unsigned component = 0; component < whole->scalarCount; ++component)
      offsets.push_back(
          builder_.getInt32(resources_->naturalLayout.offsetOfComponent(whole, selection.fixed[0] + component) -
                            resources_->naturalLayout.offsetOfComponent(whole, selection.fixed[0])));
    place.variableOffset = builder_.scaled(
        builder_.choose(selection.variable, ValuesRef(offsets).take_front(selection.choices)), 1, place.variableOffset);
  } else {
    return false;
  }
  selection.variable = nullptr;
  return true;
}

Values Emitter::loadComponents(const Place &place, llvm::ArrayRef<unsigned> components) {
  const Type *whole = place.whole();
  Values result;
  auto loadLeaf = [&](const Leaf &leaf) {
    return leaf.memory
               ? builder_.fromStored(builder_.CreateLoad(builder_.storedTypeOf(whole), addressOf(place, leaf)), whole)
               : slots_[leaf.slot];
  };
  switch (place.kind) {
  case Kind::Temporary:
    for (unsigned component : components)
      result.push_back(place.variableOffset ? loadLeaf(materialize(*place.temporary, place.leaf + component))
                                            : place.temporary->values[place.offset + component]);
    return result;
  case Kind::Variable:
    for (unsigned component : components)
      result.push_back(loadLeaf(place.leaves[place.leaf + component]));
    return result;
  case Kind::Uniform:
  case Kind::Buffer: {
    if (whole->isResource())
      return {uniformHandle(place)};
    if (!whole->isNumeric())
      return undefined(whole);
    llvm::SmallVector<BufferScalar, 16> scalars;
    for (unsigned component : components)
      scalars.push_back({place.offset + layoutOf(place).offsetOfComponent(whole, component), whole});
    return place.kind == Kind::Uniform ? loadUniform(place, scalars) : loadBuffer(place, scalars);
  }
  case Kind::Texel: {
    Values texel = loadTexel(place);
    for (unsigned component : components)
      result.push_back(texel[component]);
    return result;
  }
  case Kind::Signature: return whole->isNumeric() ? loadSignature(place, components) : undefined(whole);
  case Kind::Pointer: return loadPointer(place, components);
  }
  return result;
}

void Emitter::storeComponents(const Place &place, llvm::ArrayRef<unsigned> components, ValuesRef values) {
  const Type *whole = place.whole();
  switch (place.kind) {
  case Kind::Variable:
    for (auto [component, value] : llvm::zip(components, values)) {
      const Leaf &leaf = place.leaves[place.leaf + component];
      if (!leaf.memory)
        slots_.set(leaf.slot, value);
      else if (!llvm::isa<llvm::UndefValue>(value))
        builder_.CreateStore(builder_.toStored(value), addressOf(place, leaf));
    }
    break;
  case Kind::Buffer: {
    llvm::SmallVector<BufferScalar, 16> scalars;
    for (unsigned component : components)
      scalars.push_back({place.offset + layoutOf(place).offsetOfComponent(whole, component), whole});
    storeBuffer(place, scalars, values);
    break;
  }
  case Kind::Texel: {
    // A texel is written whole, so the other components are read first.
    Values texel = components.size() < whole->scalarCount ? loadTexel(place) : Values(whole->scalarCount);
    for (auto [component, value] : llvm::zip(components, values))
      texel[component] = value;
    storeTexel(place, texel);
    break;
  }
  case Kind::Signature: storeSignature(place, components, values); break;
  case Kind::Pointer: storePointer(place, components, values); break;
  case Kind::Temporary:
  case Kind::Uniform: break;
  }
}

/// The components that a place names where its variable index is `choice`.
static void appendComponents(const Place &place, unsigned choice, llvm::SmallVectorImpl<unsigned> &components) {
  for (unsigned at = 0; at < place.type->scalarCount; ++at)
    components.push_back(place.component(at) + choice * place.selection.stride);
}

Values Emitter::load(const Place &given) {
  const Type *type = given.type;
  if (given.kind == Kind::Temporary && !given.variableOffset && !given.selection.whole && !given.bits)
    return Values(given.temporary->values.slice(given.offset, type->scalarCount));
  if (type->isArray() && !spend(uint64_t(CopyWork) * type->count * type->leafCount, statement_))
    return undefined(type);
  Values result;
  if (isInBuffer(given) && type->isAggregate() && !type->hasObject) {
    llvm::SmallVector<BufferScalar, 32> scalars;
    collectScalars(layoutOf(given), type, given.offset, scalars);
    return given.kind == Kind::Uniform ? loadUniform(given, scalars) : loadBuffer(given, scalars);
  }
  if (type->isAggregate()) {
    for (uint32_t at = 0; at < type->count && type->scalarCount; ++at)
      result.append(load(element(given, builder_.getInt32(at), type->element)));
    if (type->isStruct())
      for (const Field *field : type->record->members)
        result.append(load(member(given, *field)));
    return result;
  }
  llvm::SmallVector<unsigned, 16> components;
  if (!given.selection.variable) {
    appendComponents(given, 0, components);
    result = loadComponents(given, components);
    return given.bits ? Values{builder_.readBits(result[0], *given.bits)} : result;
  }
  if (Place addressed = given; addressComponent(addressed))
    return load(addressed);
  for (unsigned choice = 0; choice < given.selection.choices; ++choice)
    appendComponents(given, choice, components);
  Values all = loadComponents(given, components);
  for (unsigned at = 0; at < type->scalarCount; ++at) {
    Values choices;
    for (size_t choice = at; choice < all.size(); choice += type->scalarCount)
      choices.push_back(all[choice]);
    result.push_back(builder_.choose(given.selection.variable, choices));
  }
  return result;
}

void Emitter::store(const Place &given, ValuesRef values) {
  const Type *type = given.type;
  if (type->isArray() && !spend(uint64_t(CopyWork) * type->count * type->leafCount, statement_))
    return;
  if (type->isAggregate()) {
    auto storeNext = [&](const Place &part) {
      ValuesRef own = values.take_front(part.type->scalarCount);
      values = values.drop_front(own.size());
      store(part, own);
    };
    for (uint32_t at = 0; at < type->count && !values.empty(); ++at)
      storeNext(element(given, builder_.getInt32(at), type->element));
    if (type->isStruct())
      for (const Field *field : type->record->members)
        if (!values.empty())
          storeNext(member(given, *field));
    return;
  }
  if (given.isPrecise)
    markPrecise(type, values, true);
  llvm::SmallVector<unsigned, 16> components;
  if (!given.selection.variable) {
    appendComponents(given, 0, components);
    components.truncate(values.size());
    if (given.bits)
      return storeComponents(given, components,
                             builder_.writeBits(loadComponents(given, components)[0], *given.bits, values[0]));
    return storeComponents(given, components, values);
  }
  if (Place addressed = given; addressComponent(addressed))
    return store(addressed, values);
  for (unsigned choice = 0; choice < given.selection.choices; ++choice) {
    components.clear();
    appendComponents(given, choice, components);
    Value *isChosen = builder_.compare(llvm::CmpInst::ICMP_EQ, given.selection.variable, builder_.getInt32(choice));
    // Only this thread sees a variable. Anything else is written only where it is chosen.
    const Value *memory = given.kind == Kind::Variable ? given.leaves[given.leaf].memory : nullptr;
    if (given.kind != Kind::Variable || (memory && memory->getType()->getPointerAddressSpace() != 0)) {
      emitBranches(isChosen, Hint::None, [&] { storeComponents(given, components, values); }, nullptr);
      continue;
    }
    Values merged = loadComponents(given, components);
    for (auto [old, value] : llvm::zip(merged, values))
      old = builder_.select(isChosen, value, old);
    storeComponents(given, components, merged);
  }
}

void Emitter::markPrecise(const Type *type, ValuesRef values, bool isPrecise) {
  if (isPrecise) {
    for (Value *value : values)
      if (!llvm::isa<llvm::Constant>(value) &&
          (value->getType()->isFloatingPointTy() || value->getType()->isIntegerTy()))
        builder_.markPrecise(value);
  } else if (type->hasPreciseField && type->isArray()) {
    for (uint32_t at = 0; at < type->count; ++at)
      markPrecise(type->element, values.slice(at * type->element->scalarCount, type->element->scalarCount), false);
  } else if (type->hasPreciseField) {
    for (const Field *field : type->record->members)
      markPrecise(field->type, values.slice(field->firstScalar, field->type->scalarCount), field->annotations.precise);
  }
}

} // namespace dxkiln::hlsl
