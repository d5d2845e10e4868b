// Gives types their layouts, variables their memory, and values their slots.
#include "execute/decode/decoder.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstring>

namespace dxkiln::execute {

using namespace dxil;

namespace {
constexpr unsigned MaxConstantDepth = 64;
constexpr uint32_t MaxSlots = 1 << 24;
} // namespace

void Decoder::measureTypes() {
  for (const TypeId id : module_.all<Type>()) {
    const Type &type = module_[id];
    Shape shape;
    if (type.kind == TypeKind::Integer || type.kind == TypeKind::Float || type.kind == TypeKind::Pointer) {
      const uint64_t size = type.kind == TypeKind::Pointer ? sizeof(Bits)
                            : type.bits == 1               ? 4
                                                           : llvm::PowerOf2Ceil(llvm::divideCeil(type.bits, 8));
      shape = {size, std::max<uint64_t>(size, 1), 1};
    } else if (type.kind == TypeKind::Array || type.kind == TypeKind::Vector || type.kind == TypeKind::Struct) {
      shape = shapeBefore(id, type.kind == TypeKind::Struct ? type.members.size() : type.count);
      shape.size = std::min(llvm::alignTo(shape.size, shape.alignment), MaxSize);
      shape.scalars = std::min(shape.scalars, MaxSize);
    }
    shapes_.push_back(shape);
  }
}

Decoder::Shape Decoder::shapeBefore(TypeId aggregate, uint64_t index) const {
  const Type &type = module_[aggregate];
  if (type.kind != TypeKind::Struct) {
    const Shape element = type.element ? shapes_[type.element.index] : Shape();
    return {element.size * index, element.alignment, element.scalars * index};
  }
  Shape shape;
  for (const auto [position, id] : llvm::enumerate(type.members)) {
    const Shape &member = shapes_[id.index];
    shape.alignment = type.packed ? 1 : std::max(shape.alignment, member.alignment);
    shape.size = type.packed ? shape.size : llvm::alignTo(shape.size, member.alignment);
    if (position == index)
      break;
    shape.size += member.size;
    shape.scalars += member.scalars;
  }
  return shape;
}

Scalar Decoder::scalarOf(TypeId id) {
  while (module_[id].kind == TypeKind::Struct && !module_[id].members.empty())
    id = module_[id].members.front();
  const Type &type = module_[module_.scalarType(id)];
  if (type.kind == TypeKind::Float)
    return type.bits == 16 ? Scalar::F16 : type.bits == 32 ? Scalar::F32 : Scalar::F64;
  if (type.kind != TypeKind::Integer)
    return Scalar::I64;
  for (const Scalar scalar : {Scalar::I1, Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64})
    if (type.bits == bitWidth(scalar))
      return scalar;
  fail(llvm::formatv("DXIL has no type i{0}", type.bits));
  return Scalar::I64;
}

Layout Decoder::layoutOf(TypeId whole) {
  Layout layout = {uint32_t(shapes_[whole.index].size)};
  if (layout.size == MaxSize) {
    fail(llvm::formatv("a variable takes {0} MiB or more", MaxSize >> 20));
    return {};
  }
  std::vector<std::pair<TypeId, uint32_t>> work = {{whole, 0}};
  while (!work.empty()) {
    const auto [id, offset] = work.back();
    work.pop_back();
    const Type &type = module_[id];
    if (shapes_[id.index].scalars == 0)
      continue;
    if (type.kind != TypeKind::Struct && type.kind != TypeKind::Array && type.kind != TypeKind::Vector) {
      layout.members.push_back({offset, scalarOf(id)});
      continue;
    }
    for (size_t index = type.kind == TypeKind::Struct ? type.members.size() : type.count; index-- > 0;)
      work.emplace_back(module_.memberType(id, index), offset + shapeBefore(id, index).size);
  }
  return layout;
}

uint32_t Decoder::addLayout(TypeId type) {
  code_.layouts.push_back(layoutOf(type));
  return code_.layouts.size() - 1;
}

Decoder::Slots Decoder::newSlots(uint64_t count) {
  if (count > MaxScalars || code_.slotCount + count > MaxSlots) {
    fail("the shader has too many values to run");
    return Slots(std::min<uint64_t>(count, 8));
  }
  code_.slotCount += count;
  return llvm::to_vector_of<Slot, 8>(llvm::seq<Slot>(code_.slotCount - count, code_.slotCount));
}

Slot Decoder::constant(Bits bits) {
  const auto [known, isNew] = constants_.try_emplace(bits);
  if (isNew) {
    known->second = newSlots(1)[0];
    code_.constants.emplace_back(known->second, bits);
  }
  return known->second;
}

Bits Decoder::undefined(Scalar type) {
  return code_.variation.undefined ? arbitraryValue(mix(code_.variation.seed, ++undefinedCount_), type) : 0;
}

void Decoder::appendConstant(Value value, std::vector<Bits> &scalars, unsigned depth) {
  const auto *constant = module_.find<Constant>(value);
  if (depth > MaxConstantDepth || !constant) {
    const auto global = value.as<GlobalId>();
    if (!global)
      fail("the shader uses a value that it has not defined");
    return scalars.push_back(global ? globals_[global.index] : 0);
  }
  switch (constant->kind) {
  case ConstantKind::Aggregate:
    for (const Value element : constant->operands)
      if (shapes_[module_.typeOf(element).index].scalars != 0 && !failure_)
        appendConstant(element, scalars, depth + 1);
    return;
  case ConstantKind::Undef:
  case ConstantKind::Zero:
    for (const Layout::Member &member : layoutOf(constant->type).members)
      scalars.push_back(constant->kind == ConstantKind::Undef ? undefined(member.type) : 0);
    return;
  case ConstantKind::Expression: return scalars.push_back(evaluate(*constant, depth));
  default: return scalars.push_back(constant->bits);
  }
}

Bits Decoder::evaluate(const Constant &expression, unsigned depth) {
  std::vector<Bits> operands;
  for (const Value operand : expression.operands)
    if (!failure_)
      appendConstant(operand, operands, depth + 1);
  const InstructionKind kind = expression.expression;
  if (operands.empty() || operands.size() != expression.operands.size() ||
      (kind != InstructionKind::GetElementPtr && kind != InstructionKind::BitCast &&
       kind != InstructionKind::AddrSpaceCast)) {
    fail("the shader has a constant expression that is no address");
    return 0;
  }
  TypeId type = module_.typeOf(expression.operands[0]);
  Bits offset = 0;
  for (size_t position = 1; position < operands.size() && type; ++position) {
    const int64_t index = signExtend(operands[position], bitWidth(scalarOf(expression.operands[position])));
    offset += shapeBefore(type, index).size;
    type = module_[type].kind == TypeKind::Struct ? module_.memberType(type, index) : module_[type].element;
  }
  return advanced(operands[0], offset);
}

Bits Decoder::addVariable(TypeId type, Variable::Space space, uint64_t count) {
  std::vector<uint8_t> &memory = code_.memory[size_t(space)];
  uint64_t size = shapes_[type.index].size * std::min(count, MaxSize);
  if (memory.size() + size >= MaxSize) {
    fail(llvm::formatv("the shader's variables take {0} MiB or more", MaxSize >> 20));
    size = 0;
  }
  if (code_.variables.size() >= MaxVariables / 2)
    fail("the shader has too many variables to run");
  code_.variables.push_back({space, uint32_t(memory.size()), uint32_t(size)});
  memory.resize(memory.size() + size);
  const Bits pointer = pointerTo(code_.variables.size() - 1);
  initialize(pointer, type, {});
  return pointer;
}

void Decoder::initialize(Bits pointer, TypeId type, Value initializer) {
  const auto *constant = module_.find<Constant>(initializer);
  if (failure_ || ((!initializer || (constant && constant->kind == ConstantKind::Zero)) && !code_.variation.undefined))
    return;
  std::vector<Bits> scalars;
  if (initializer)
    appendConstant(initializer, scalars);
  const Variable &variable = code_.variables[variableOf(pointer)];
  const Layout layout = layoutOf(type);
  for (const auto [index, member] : llvm::enumerate(layout.members)) {
    const Bits bits = index < scalars.size() ? scalars[index] : undefined(member.type);
    if (member.offset + byteSize(member.type) <= variable.size)
      std::memcpy(&code_.memory[size_t(variable.space)][variable.offset + member.offset], &bits, byteSize(member.type));
  }
}

void Decoder::declareGlobals() {
  llvm::StringMap<const Resource *> resources;
  if (interface_.stage == Stage::Library)
    for (const Resource &resource : interface_.resources)
      resources[resource.symbolName()] = &resource;
  for (const GlobalId id : module_.all<Global>()) {
    const Global &global = module_[id];
    if (const Resource *resource = resources.lookup(global.name)) {
      TypeId element = global.valueType;
      while (module_[element].kind == TypeKind::Array)
        element = module_[element].element;
      globals_.push_back(pointerTo(code_.variables.size()));
      code_.variables.push_back(
          {.resource = resource, .resourceStride = uint32_t(std::max<uint64_t>(shapes_[element.index].size, 1))});
      continue;
    }
    const Variable::Space unshared = global.isConstant ? Variable::Space::Constant : Variable::Space::Lane;
    globals_.push_back(addVariable(global.valueType,
                                   global.addressSpace == GroupSharedAddressSpace ? Variable::Space::Group : unshared));
  }
  for (const GlobalId id : module_.all<Global>())
    if (module_[id].initializer)
      initialize(globals_[id.index], module_[id].valueType, module_[id].initializer);
}

llvm::ArrayRef<Slot> Decoder::slots(Value value) {
  if (!values_.contains(value.bits())) {
    std::vector<Bits> scalars;
    if (shapes_[module_.typeOf(value).index].scalars <= MaxScalars)
      appendConstant(value, scalars);
    define(value, llvm::map_to_vector(scalars, [&](Bits bits) { return constant(bits); }));
  }
  return values_.lookup(value.bits());
}

Slot Decoder::slot(Value value, size_t element) {
  const llvm::ArrayRef<Slot> scalars = slots(value);
  return scalars[std::min(element, scalars.size() - 1)];
}

void Decoder::define(Value value, llvm::ArrayRef<Slot> scalars) {
  const uint64_t count = shapes_[module_.typeOf(value).index].scalars;
  if (count > MaxScalars)
    fail(llvm::formatv("a value has more than {0} scalars", MaxScalars));
  Slots fitted(scalars);
  fitted.resize(std::clamp<uint64_t>(count, 1, MaxScalars), constant(0));
  values_[value.bits()] = llvm::ArrayRef(fitted).copy(code_.arena);
}

} // namespace dxkiln::execute
