#include "hlsl/emit/resources.h"

#include "dxil/names.h"
#include "hlsl/emit/mangling.h"

namespace dxkiln::hlsl {

using dxil::ComponentType;

ComponentType componentOf(const Type *type) {
  ComponentType component =
      type->record && type->record->isStoredUnsigned ? ComponentType::U32 : infoOf(type->scalar).component;
  if (!(type->modifiers & (SNorm | UNorm)))
    return component;
  unsigned width = unsigned(component) - unsigned(ComponentType::F16);
  return ComponentType(unsigned(ComponentType::SNormF16) + 2 * width + ((type->modifiers & UNorm) != 0));
}

dxil::Interpolation interpolationOf(uint8_t words) {
  using enum dxil::Interpolation;
  if (words == 0 || words & NoInterpolation)
    return words ? Constant : Undefined;
  if (words & NoPerspective)
    return words & PerSample  ? LinearNoPerspectiveSample
           : words & Centroid ? LinearNoPerspectiveCentroid
                              : LinearNoPerspective;
  return words & PerSample ? LinearSample : words & Centroid ? LinearCentroid : dxil::Interpolation::Linear;
}

static bool takesRoom(const Type *type) {
  const Type *inner = type->withoutArrays();
  return inner->isNumeric() || inner->isStruct();
}

static uint64_t countResources(const Type *type) {
  if (type->isArray())
    return type->count * countResources(type->element);
  uint64_t count = type->isResource();
  if (type->isStruct() && type->hasObject)
    for (const Field *member : type->record->members)
      count += countResources(member->type);
  return count;
}

/// How many values one leaf of a type stands for.
static uint64_t countElements(const Type *type, unsigned leaf) {
  if (type->isArray())
    return type->count * countElements(type->element, leaf);
  if (!type->isStruct())
    return 1;
  const Field &member = memberAt(*type->record, leaf);
  return countElements(member.type, leaf - member.firstLeaf);
}

Resources::Resources(const TranslationUnit &unit, const Options &options, Diagnostics &diagnostics,
                     std::vector<dxil::Resource> &list)
    : registerLayout(BufferLayout::Rules::Registers, options.rowMajor),
      naturalLayout(BufferLayout::Rules::Natural, options.rowMajor), options_(options), diagnostics_(diagnostics),
      list_(list) {
  // Automatic bindings follow this order: that of declaration, then split resources as they are used, then texture
  // buffers.
  unsigned count = 0;
  llvm::ArrayRef<ConstantBlock *> blocks = unit.blocks;
  auto placeBlocksBefore = [&](unsigned variable) {
    for (; !blocks.empty() && blocks[0]->firstVariable <= variable; blocks = blocks.drop_front())
      blocks_[blocks[0]].position = blocks[0]->isTextureBuffer ? 0 : count++;
  };
  llvm::SmallVector<const Variable *> textureBuffers;
  for (const Variable *global : unit.globals) {
    if (global->storage != Storage::Uniform)
      continue;
    placeBlocksBefore(global->id);
    const Type *inner = global->type->withoutArrays();
    if (takesRoom(inner))
      blocks_[global->block].members.push_back(global);
    else if (inner->isResource() && inner->object->kind == dxil::ResourceKind::TBuffer && !isSplit(*global))
      textureBuffers.push_back(global);
    else if (inner->isResource() && !isSplit(*global))
      positions_[{global, 0, 0}] = count++;
  }
  placeBlocksBefore(UINT_MAX);
  nextSplit_ = count;
  for (const Variable *global : unit.globals)
    if (global->storage == Storage::Uniform && global->type->hasObject && isSplit(*global))
      count += countResources(global->type);
  for (const Variable *global : unit.globals)
    if (global->storage == Storage::Uniform && global->type->in(View))
      count += countResources(global->type->element);
  for (const ConstantBlock *block : unit.blocks)
    if (block->isTextureBuffer)
      blocks_[block].position = count++;
  for (const Variable *global : textureBuffers)
    positions_[{global, 0, 0}] = count++;
  list.resize(count);
  if (options.listsReservedResources)
    listReserved(unit);
}

void Resources::listReserved(const TranslationUnit &unit) {
  for (const Variable *global : unit.globals) {
    if (global->storage != Storage::Uniform)
      continue;
    if (takesRoom(global->type) && !global->block->annotations.registers.empty()) {
      offsetOf(*global);
      positionOf(*global->block);
    } else if (global->type->withoutArrays()->isResource() && !global->annotations.registers.empty()) {
      for (unsigned index = 0; index < (isSplit(*global) ? global->type->scalarCount : 1); ++index)
        positionOf(*global, 0, index);
    }
  }
}

dxil::Field Resources::reflect(const Field &member) {
  dxil::Field field;
  field.name = member.name ? member.name->text : "";
  field.type = reflect(member.type);
  field.cbufferOffset = registerLayout.offsetOf(member);
  field.isBaseClass = member.isBase;
  field.semantic = member.annotations.semantic ? member.annotations.semantic->text : "";
  field.interpolation = interpolationOf(member.annotations.interpolation);
  field.precise = member.annotations.precise;
  for (const Field *bits : member.owner->bitFields)
    if (bits->word == &member)
      field.bitFields.push_back({bits->name ? bits->name->text.str() : "", componentOf(bits->type), bits->bitWidth});
  return field;
}

dxil::DataTypeRef Resources::reflect(const Type *type) {
  if (auto known = reflected_.lookup(type))
    return known;
  using Shape = dxil::DataType::Shape;
  auto data = std::make_shared<dxil::DataType>();
  if (type->isArray()) {
    data->shape = Shape::Array;
    data->element = reflect(type->element);
    data->count = type->count;
  } else if (type->isStruct()) {
    data->shape = Shape::Struct;
    data->name = type->record->qualifiedName;
    data->isClass = type->record->isClass;
    data->cbufferSize = registerLayout.sizeOf(type);
    for (const Field *member : type->record->members)
      if (takesRoom(member->type) && !(member->isBase && member->type->scalarCount == 0))
        data->fields.push_back(reflect(*member));
  } else {
    data->shape = type->isMatrix() ? Shape::Matrix : type->isVector() ? Shape::Vector : Shape::Scalar;
    data->component = componentOf(type);
    data->rows = type->rows;
    data->columns = type->columns;
    data->rowMajor = type->isMatrix() && registerLayout.isRowMajor(type);
  }
  return reflected_[type] = data;
}

dxil::ResourceProperties Resources::propertiesOf(const Type *type) {
  const ObjectInfo &object = *type->object;
  dxil::ResourceProperties properties{object.resourceClass, object.kind};
  properties.globallyCoherent = type->modifiers & GloballyCoherent;
  properties.reorderCoherent = type->modifiers & ReorderCoherent && !properties.globallyCoherent;
  properties.rasterizerOrdered = object.in(RasterizerOrdered);
  properties.comparisonSampler = object.in(ComparisonSampler);
  if (object.isTyped()) {
    // Bools and 64-bit values are kept in 32-bit words.
    unsigned bits = infoOf(type->element->scalar).bits;
    properties.component = bits == 1 || bits == 64 ? ComponentType::U32 : componentOf(type->element);
    properties.componentCount = type->element->scalarCount;
    properties.sampleCount = type->count;
  } else if (object.isStructured()) {
    properties.size = naturalLayout.sizeOf(type->element);
    properties.alignmentLog2 = llvm::Log2_32(naturalLayout.alignmentOf(type->element));
  } else if (object.in(View)) {
    properties.size = registerLayout.sizeOf(type->element);
  } else if (object.in(Feedback)) {
    properties.feedbackType = type->element->isStruct() && type->element->record->qualifiedName.ends_with("USED");
  }
  return properties;
}

void Resources::bind(dxil::Resource &resource, const Annotations &annotations, unsigned offset, bool takesAnyLetter) {
  for (const RegisterBinding &binding : annotations.registers) {
    bool isOwn = binding.letter == dxil::RegisterLetters[unsigned(resource.properties.resourceClass)] ||
                 (takesAnyLetter && binding.letter && annotations.registers.size() == 1);
    if (isOwn)
      resource.firstRegister = binding.number + offset;
    if (isOwn || (!binding.letter && binding.space))
      resource.space = binding.space.value_or(0);
  }
}

void Resources::describe(dxil::Resource &resource, const Type *type) {
  resource.typeName = spellType(type);
  resource.properties = propertiesOf(type);
  if (type->element)
    resource.contents = reflect(type->element);
  uint64_t count = 1;
  for (unsigned dimension : resource.dimensions)
    count = std::min<uint64_t>(count * dimension, dxil::Resource::Unbounded);
  resource.count = count ? count : dxil::Resource::Unbounded;
}

/// How many registers of one class a value of this type takes.
static unsigned countRegisters(const Type *type, dxil::ResourceClass resourceClass) {
  if (type->isArray())
    return type->count * countRegisters(type->element, resourceClass);
  unsigned count = type->isResource() && type->object->resourceClass == resourceClass;
  if (type->isStruct())
    for (const Field *member : type->record->members)
      count += countRegisters(member->type, resourceClass);
  return count;
}

bool Resources::isSplit(const Variable &global) {
  bool isUnbounded = global.type->isArray() && global.type->count == 0;
  return takesRoom(global.type) || (global.block->location.isValid() && !isUnbounded);
}

unsigned Resources::positionOf(const Variable &global, unsigned leaf, unsigned index) {
  auto [entry, isNew] = positions_.try_emplace({&global, leaf, index}, nextSplit_);
  nextSplit_ += isNew;
  dxil::Resource &resource = list_[entry->second];
  if (!resource.name.empty())
    return entry->second;
  resource.name = global.name->text;
  resource.place = diagnostics_.placeOf(global.location);
  // The registers of the resources before it, as a type and how many of it there are.
  llvm::SmallVector<std::pair<const Type *, unsigned>> passed;
  const Type *type = global.type;
  for (uint64_t elements = countElements(type, leaf); !type->isObject();) {
    if (type->isArray() && !isSplit(global)) {
      resource.dimensions.push_back(type->count);
    } else if (type->isArray()) {
      elements /= type->count;
      passed.emplace_back(type->element, index / elements % type->count);
      resource.name += "." + std::to_string(passed.back().second);
    }
    if (type->isArray()) {
      type = type->element;
      continue;
    }
    const Field &member = memberAt(*type->record, leaf);
    for (const Field *earlier : llvm::ArrayRef(type->record->members).take_front(member.index))
      passed.emplace_back(earlier->type, 1);
    resource.name += member.name ? "." + member.name->text.str() : "";
    leaf -= member.firstLeaf;
    type = member.type;
  }
  describe(resource, type);
  unsigned offset = 0;
  for (auto [earlier, count] : passed)
    offset += count * countRegisters(earlier, type->object->resourceClass);
  bind(resource, global.annotations, offset, sharesRegisters(global.type->withoutArrays()));
  if (options_.stage == dxil::Stage::Library && !isSplit(global) && !type->in(View))
    resource.symbol = mangle(global);
  return entry->second;
}

unsigned Resources::positionInView(const Variable &view, unsigned leaf, unsigned index) {
  Variable &contents = viewContents_.try_emplace(view.id, view).first->second;
  contents.type = view.type->element;
  return positionOf(contents, leaf, index);
}

void Resources::layOut(const ConstantBlock &block, Block &layout) {
  auto fixedOffset = [&](const Variable &member) -> std::optional<unsigned> {
    for (const RegisterBinding &binding : member.annotations.registers)
      if (binding.letter == 'c' && block.location.isInvalid())
        return binding.number * RegisterBytes;
    return member.annotations.packOffset;
  };
  uint64_t end = 0;
  std::vector<std::pair<uint64_t, const Variable *>> fixed;
  for (const Variable *member : layout.members)
    if (std::optional<unsigned> offset = fixedOffset(*member))
      fixed.emplace_back(offsets_[member] = *offset, member);
  llvm::sort(fixed, [](auto a, auto b) { return std::pair(a.first, a.second->id) < std::pair(b.first, b.second->id); });
  // As in DXC, members may be views of the same bytes if they start together, and one may lie in another's padding.
  BufferLayout withoutPadding;
  const bool mayOverlap = block.location.isInvalid() || fixed.size() != layout.members.size();
  uint64_t start = 0, taken = 0, takenBeforeStart = 0;
  for (auto [offset, member] : fixed) {
    if (std::exchange(start, offset) != offset)
      takenBeforeStart = taken;
    taken = std::max(taken, offset + withoutPadding.sizeOf(member->type));
    if (offset < takenBeforeStart && !mayOverlap)
      diagnostics_.error(member->location,
                         "'" + member->name->text + "' overlaps another member of its constant buffer");
    else if (registerLayout.place(offset, member->type) != offset)
      diagnostics_.error(member->location,
                         "'" + member->name->text + "' would cross a register's boundary at this offset");
    end = std::max(end, offset + registerLayout.sizeOf(member->type));
  }
  // Values of minimum precision share no register with others.
  bool lastWasMinimum = false;
  for (const Variable *member : layout.members) {
    if (fixedOffset(*member))
      continue;
    bool isMinimum = member->type->isNumeric() && isMinimumPrecision(member->type->scalar);
    if (!member->type->isArray() && std::exchange(lastWasMinimum, isMinimum) != isMinimum)
      end = llvm::alignTo(end, RegisterBytes);
    end = offsets_[member] = registerLayout.place(end, member->type);
    end += registerLayout.sizeOf(member->type);
  }
  layout.size = std::min<uint64_t>(end, UINT_MAX);
}

unsigned Resources::offsetOf(const Variable &uniform) {
  if (!takesRoom(uniform.type))
    return 0;
  if (Block &layout = blocks_[uniform.block]; !layout.size)
    layOut(*uniform.block, layout);
  return offsets_.lookup(&uniform);
}

unsigned Resources::positionOf(const ConstantBlock &block) {
  Block &layout = blocks_[&block];
  dxil::Resource &resource = list_[layout.position];
  if (!resource.name.empty())
    return layout.position;
  auto contents = std::make_shared<dxil::DataType>();
  contents->shape = dxil::DataType::Shape::Struct;
  contents->name = resource.name = block.name;
  for (const Variable *member : layout.members) {
    dxil::Field &field = contents->fields.emplace_back();
    field.name = qualify(member->scope, member->name->text).substr(qualify(block.scope, "").size());
    field.type = reflect(member->type);
    field.cbufferOffset = offsets_.lookup(member);
  }
  contents->cbufferSize = resource.properties.size = *layout.size;
  resource.contents = contents;
  resource.properties.resourceClass = block.isTextureBuffer ? dxil::ResourceClass::SRV : dxil::ResourceClass::CBuffer;
  resource.properties.kind = block.isTextureBuffer ? dxil::ResourceKind::TBuffer : dxil::ResourceKind::CBuffer;
  // `$Globals` is declared by its first member.
  resource.place = diagnostics_.placeOf(
      block.location.isValid() || layout.members.empty() ? block.location : layout.members[0]->location);
  bind(resource, block.annotations);
  // No automatic binding moves `$Globals` to another space.
  if (block.location.isInvalid())
    resource.space = 0;
  return layout.position;
}

} // namespace dxkiln::hlsl
