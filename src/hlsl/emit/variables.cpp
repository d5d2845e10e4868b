// The storage of variables and temporaries.
#include "hlsl/emit/emitter.h"
#include "hlsl/emit/mangling.h"

namespace dxkiln::hlsl {

/// A static array with more scalars than this starts from an initialised global, not from a store for each.
constexpr unsigned LargeStatic = 32;

void Emitter::bind(const Variable &variable, const Place &place) {
  if (bindings_.size() <= variable.id)
    bindings_.resize(unit_.variableCount);
  Place *bound = bindings_[variable.id] = new (arena_) Place(place);
  bound->isPrecise |= variable.annotations.precise;
  // Constants, uniforms and groupshared variables serve every function.
  if (!variable.isConstant &&
      (variable.storage <= Storage::Static || (variable.storage == Storage::Uniform && variable.isWritten)))
    bound_.push_back(variable.id);
}

Place *Emitter::bindingOf(const Variable &variable) {
  return variable.id < bindings_.size() ? bindings_[variable.id] : nullptr;
}

static bool areConstants(ValuesRef values) { return llvm::all_of(values, llvm::IsaPred<llvm::Constant>); }

Place Emitter::placeOf(const Variable &variable, Location use) {
  if (const Place *bound = bindingOf(variable))
    return *bound;
  Place place;
  if (variable.isConstant) {
    // Chains of constants are as long as the source makes them, so they count like calls.
    llvm::SaveAndRestore depth(summaryDepth_, summaryDepth_ + 1);
    if (summaryDepth_ > 512)
      spend(UINT32_MAX, use);
    place = temporary(variable.type, values(*variable.initializer));
    if (!areConstants(place.temporary->values))
      return place;
  } else if (variable.storage == Storage::Uniform) {
    place.kind = Place::Kind::Uniform;
    place.type = variable.type;
    place.uniform = &variable;
    place.offset = resources_->offsetOf(variable);
  } else if (variable.storage == Storage::GroupShared) {
    place = allocateGlobal(variable, {});
  } else {
    // It is used in its own initialiser, or by the methods of a local struct.
    return temporary(variable.type, undefined(variable.type));
  }
  bind(variable, place);
  return *bindingOf(variable);
}

Place Emitter::temporary(const Type *type, ValuesRef values) {
  llvm::BasicBlock *block = builder_.GetInsertBlock();
  Place place;
  place.type = type;
  place.temporary = new (arena_) Temporary{type, values.copy(arena_), block, block->empty() ? nullptr : &block->back()};
  return place;
}

Place Emitter::snapshot(const Place &place) {
  using enum Place::Kind;
  bool isReadOnly =
      place.kind == Uniform || (place.kind == Buffer && !place.resource->object->isWritable()) ||
      (place.kind == Signature && place.type->leafCount && place.signature->opcode != dxil::Opcode::None &&
       dxil::operation(place.signature->opcode).memory == dxil::Memory::ReadNone) ||
      (place.kind == Pointer && ir::opcodeOf(place.base) == dxil::Opcode::GetMeshPayload);
  // Only the parts that are used are loaded later. A buffer's plain structs are loaded now: the use may be in a loop.
  bool isLazy =
      isReadOnly && (place.type->hasArray || place.awaitsVertex || (place.kind == Uniform && place.type->isStruct()));
  if (isLazy || (place.kind == Temporary && !place.selection.variable &&
                 (place.type->hasArray || !place.index || constantOf(place.index))))
    return place;
  return temporary(place.type, load(place));
}

void Emitter::bindValue(const Variable &variable, const Place &source) {
  if (!variable.isWritten || source.type->in(Stream | Patch)) {
    Place place = snapshot(source);
    if (variable.annotations.precise || variable.type->hasPreciseField)
      markPrecise(variable.type, load(place), variable.annotations.precise);
    return bind(variable, place);
  }
  Values initial = load(source);
  bind(variable, allocateFor(variable));
  store(*bindingOf(variable), initial);
}

llvm::Value *Emitter::makeAlloca(llvm::Type *type) {
  return new llvm::AllocaInst(type, 0, nullptr, llvm::Align(4), "", entryEnd_->getIterator());
}

/// Fills the leaves from `at` on for `count` values of `type`. `maker` gives the memory of `width` adjacent leaves.
void Emitter::makeLeaves(const Type *type, uint64_t count, bool inMemory, bool interleaved, Leaf *first, Leaf *at,
                         LeafMaker maker) {
  if (type->isArray())
    return makeLeaves(type->element, count * type->count, true, interleaved, first, at, maker);
  if (type->isStruct()) {
    for (const Field *member : type->record->members)
      makeLeaves(member->type, count, inMemory, interleaved, first, at + member->firstLeaf, maker);
    return;
  }
  uint16_t width = interleaved ? type->leafCount : 1;
  for (unsigned component = 0; component < type->leafCount; ++component) {
    Leaf &leaf = at[component];
    if (!inMemory) {
      leaf = {nullptr, nullptr, unsigned(slots_.size())};
      slots_.add(builder_.undefined(builder_.typeOf(type)));
      continue;
    }
    leaf = {at->memory, llvm::ArrayType::get(builder_.storedTypeOf(type), count * width), 0, width,
            uint16_t(component % width)};
    if (leaf.offset == 0)
      leaf.memory = maker(leaf.memoryType, &leaf - first, width);
  }
}

static Place variablePlace(const Type *type, const Leaf *leaves) {
  Place place;
  place.kind = Place::Kind::Variable;
  place.type = type;
  place.leaves = leaves;
  return place;
}

Place Emitter::allocate(const Type *type, bool interleaved) {
  Leaf *leaves = arena_.Allocate<Leaf>(type->leafCount);
  makeLeaves(type, 1, false, interleaved, leaves, leaves,
             [&](llvm::Type *array, unsigned, unsigned) { return makeAlloca(array); });
  return variablePlace(type, leaves);
}

Place Emitter::allocateFor(const Variable &variable) { return allocate(variable.type, variable.hasDynamicComponent); }

/// Appends the scalars of `width` adjacent leaves, from `leaf` on, element by element.
static void gatherLeaf(const Type *type, ValuesRef values, unsigned leaf, unsigned width, Values &gathered) {
  if (type->isArray()) {
    for (uint32_t at = 0; at < type->count; ++at)
      gatherLeaf(type->element, values.drop_front(at * type->element->scalarCount), leaf, width, gathered);
  } else if (type->isStruct()) {
    const Field *member = &memberAt(*type->record, leaf);
    gatherLeaf(member->type, values.drop_front(member->firstScalar), leaf - member->firstLeaf, width, gathered);
  } else {
    llvm::append_range(gathered, values.slice(leaf, width));
  }
}

static llvm::Constant *constantArray(Arithmetic &builder, ValuesRef values) {
  llvm::SmallVector<llvm::Constant *, 32> elements;
  for (llvm::Value *value : values)
    elements.push_back(llvm::cast<llvm::Constant>(builder.toStored(value)));
  return llvm::ConstantArray::get(llvm::ArrayType::get(elements[0]->getType(), elements.size()), elements);
}

/// `initial` is empty for groupshared memory.
Place Emitter::allocateGlobal(const Variable &variable, ValuesRef initial) {
  bool isShared = variable.storage == Storage::GroupShared;
  auto makeGlobal = [&](llvm::Type *type, llvm::Constant *initializer) {
    auto *global =
        new llvm::GlobalVariable(*shader_.module, type, false, llvm::GlobalValue::InternalLinkage, initializer,
                                 variable.name ? variable.name->text : "", nullptr, llvm::GlobalValue::NotThreadLocal,
                                 isShared ? dxil::GroupSharedAddressSpace : 0);
    // As in DXC, such an array keeps its symbol, and takes room even if the library only writes it.
    if (isShared && options_.stage == dxil::Stage::Library && !variable.isInternal && variable.type->isArray() &&
        variable.type->element->isScalar()) {
      global->setName(mangle(variable));
      global->setLinkage(llvm::GlobalValue::ExternalLinkage);
      global->setInitializer(nullptr);
    }
    global->setAlignment(llvm::Align(std::max(4U, resources_->naturalLayout.alignmentOf(variable.type))));
    return global;
  };
  if (variable.isMeshPayload && isShared) {
    llvm::Type *type = memoryTypeOf(variable.type);
    return pointerPlace(variable.type, makeGlobal(type, llvm::UndefValue::get(type)));
  }
  Leaf *leaves = arena_.Allocate<Leaf>(variable.type->leafCount);
  makeLeaves(variable.type, 1, true, variable.hasDynamicComponent, leaves, leaves,
             [&](llvm::Type *array, unsigned leaf, unsigned width) {
               Values gathered;
               if (!isShared)
                 gatherLeaf(variable.type, initial, leaf, width, gathered);
               return makeGlobal(array, isShared ? llvm::UndefValue::get(array) : constantArray(builder_, gathered));
             });
  return variablePlace(variable.type, leaves);
}

const Leaf &Emitter::materialize(Temporary &temporary, unsigned index) {
  if (!temporary.leaves) {
    temporary.leaves = arena_.Allocate<Leaf>(temporary.type->leafCount);
    std::uninitialized_value_construct_n(temporary.leaves, temporary.type->leafCount);
  }
  Leaf &leaf = temporary.leaves[index];
  if (leaf.memory)
    return leaf;
  Values gathered;
  gatherLeaf(temporary.type, temporary.values, index, 1, gathered);
  work_ += gathered.size();
  if (areConstants(gathered) && !ir::isHandle(gathered[0]->getType())) {
    llvm::Constant *array = constantArray(builder_, gathered);
    llvm::GlobalVariable *&global = constantArrays_[array];
    if (!global) {
      global = new llvm::GlobalVariable(*shader_.module, array->getType(), true, llvm::GlobalValue::InternalLinkage,
                                        array, "constants");
      global->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    }
    return leaf = {global, array->getType()};
  }
  llvm::IRBuilderBase::InsertPointGuard guard(builder_);
  bool followsPhis = !temporary.after || llvm::isa<llvm::PHINode>(temporary.after);
  builder_.SetInsertPoint(temporary.block, followsPhis ? temporary.block->getFirstNonPHIIt()
                                                       : std::next(temporary.after->getIterator()));
  // The stores belong to the line that made the value, not to the next.
  if (debug_ && temporary.after && temporary.after->getDebugLoc())
    builder_.SetCurrentDebugLocation(temporary.after->getDebugLoc());
  for (Value *&value : gathered)
    value = builder_.toStored(value);
  leaf.memoryType = llvm::ArrayType::get(gathered[0]->getType(), gathered.size());
  leaf.memory = makeAlloca(leaf.memoryType);
  for (auto [at, value] : llvm::enumerate(gathered))
    builder_.CreateStore(value, builder_.CreateConstInBoundsGEP2_32(leaf.memoryType, leaf.memory, 0, at));
  return leaf;
}

/// What a variable without an initialiser starts with. Ray queries and hit objects construct themselves.
Values Emitter::defaultValues(const Type *type, bool isZero) {
  llvm::SmallVector<const Type *, 16> scalars;
  flatten(type, scalars);
  Values result;
  for (const Type *scalar : scalars) {
    Value *flags = builder_.getInt32(scalar->count & 0xffff);
    if (scalar->in(Query) && scalar->count >> 16)
      result.push_back(
          builder_.op(dxil::Opcode::AllocateRayQuery2, nullptr, {flags, builder_.getInt32(scalar->count >> 16)}));
    else if (scalar->in(Query))
      result.push_back(builder_.op(dxil::Opcode::AllocateRayQuery, nullptr, flags));
    else if (scalar->in(HitObject))
      result.push_back(builder_.op(dxil::Opcode::HitObject_MakeNop, nullptr));
    else
      result.push_back(isZero && scalar->isNumeric() ? builder_.number(scalar->scalar, 0)
                                                     : builder_.undefined(builder_.typeOf(scalar)));
  }
  return result;
}

void Emitter::initializeStatic(const Variable &variable) {
  locate(variable.location);
  const Type *type = variable.type;
  if (variable.storage == Storage::Uniform)
    return variable.isWritten ? bindValue(variable, placeOf(variable, variable.location)) : void();
  if (staticsAreGlobal_ && variable.isWritten && !type->hasObject)
    return initializeSharedStatic(variable);
  if (staticsAreGlobal_ && variable.isWritten && !entry_)
    error(variable.location,
          quote(variable.name) + " holds an object and changes, so exported functions cannot use it");
  Place initial = variable.initializer ? placeOf(*variable.initializer) : temporary(type, defaultValues(type, true));
  bool isConstant = initial.kind == Place::Kind::Temporary && !type->hasObject && areConstants(load(initial));
  if (!variable.isWritten ||
      !(isConstant && type->isArray() && type->scalarCount > LargeStatic && options_.stage != dxil::Stage::Library))
    return bindValue(variable, initial);
  bind(variable, allocateGlobal(variable, load(initial)));
}

/// Gives the statics that `roots` can reach their first values, in order of declaration.
void Emitter::initializeStatics(llvm::ArrayRef<const Function *> roots) {
  if (roots.empty())
    return;
  Summary reached;
  for (const Function *root : roots)
    reached.used.insert_range(summaryOf(*root).used);
  for (const auto &[variable, effects] : unit_.initializerEffects) {
    Summary own;
    summarize(effects, own);
    if (!own.written.empty())
      reached.used.insert(variable);
  }
  for (size_t at = 0; at < reached.used.size(); ++at)
    if (auto effects = unit_.initializerEffects.find(reached.used[at]); effects != unit_.initializerEffects.end())
      summarize(effects->second, reached);
  auto statics = reached.used.takeVector();
  llvm::sort(statics, [](const Variable *a, const Variable *b) { return a->id < b->id; });
  for (const Variable *variable : statics) {
    if (!bindingOf(*variable))
      initializeStatic(*variable);
    if (debug_ && variable->isWritten)
      debug_->declare(*variable);
  }
}

} // namespace dxkiln::hlsl
