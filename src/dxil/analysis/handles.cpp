// Follows handles and pointers back to their origins. The module may be invalid, so every walk is bounded.

#include "dxil/analysis/handles.h"

namespace dxkiln::dxil {
namespace {

/// Only a cycle, or unreachable code, makes a longer chain.
constexpr unsigned MaxSteps = 256;

bool derivesPointer(InstructionKind kind) {
  return kind == InstructionKind::GetElementPtr || kind == InstructionKind::BitCast ||
         kind == InstructionKind::AddrSpaceCast;
}

} // namespace

Value underlyingObject(const Module &module, Value pointer) {
  for (unsigned step = 0; step < MaxSteps; ++step) {
    const auto *instruction = module.find<Instruction>(pointer);
    const auto *constant = module.find<Constant>(pointer);
    if (instruction && derivesPointer(instruction->kind))
      pointer = instruction->operands[0];
    else if (constant && constant->kind == ConstantKind::Expression && derivesPointer(constant->expression))
      pointer = constant->operands[0];
    else
      break;
  }
  return pointer;
}

HandleResolver::HandleResolver(const Module &module, const Interface &interface) : module_(module) {
  for (const Resource &resource : interface.resources) {
    auto resourceClass = unsigned(resource.properties.resourceClass);
    byId_[resourceClass].push_back(&resource);
    if (interface.shaderModel >= Version{6, 6})
      byBinding_.insert(
          {{resource.lowerBound(), resource.upperBound(), resource.spaceNumber(), resourceClass}, &resource});
    if (GlobalId global = interface.isLibrary() ? module.findGlobal(resource.symbolName()) : GlobalId())
      byGlobal_[global.index] = &resource;
  }
}

const Instruction *HandleResolver::creationOf(Value handle) const {
  for (unsigned step = 0; step < MaxSteps; ++step) {
    const auto *instruction = module_.find<Instruction>(handle);
    if (!instruction || instruction->kind == InstructionKind::Call)
      return instruction;
    if (instruction->kind == InstructionKind::Select)
      handle = instruction->operands[1];
    else if (instruction->kind == InstructionKind::Phi && !instruction->operands.empty())
      handle = instruction->operands[0];
    else
      break;
  }
  return nullptr;
}

const Instruction *HandleResolver::originOf(Value handle) const {
  const Instruction *call = creationOf(handle);
  for (unsigned step = 0; step < MaxSteps && call && call->opcode == Opcode::AnnotateHandle; ++step)
    call = creationOf(call->argument(0));
  return call;
}

const Resource *HandleResolver::resourceOfSymbol(Value pointer) const {
  auto global = underlyingObject(module_, pointer).as<GlobalId>();
  return global ? byGlobal_.lookup(global.index) : nullptr;
}

const Resource *HandleResolver::resourceOf(Value handle) const {
  const Instruction *call = originOf(handle);
  switch (call ? call->opcode : Opcode::None) {
  case Opcode::CreateHandle: {
    uint64_t resourceClass = module_.integerValue(call->argument(0)).value_or(~0U);
    uint64_t id = module_.integerValue(call->argument(1)).value_or(~0U);
    return resourceClass < byId_.size() && id < byId_[resourceClass].size() ? byId_[resourceClass][id] : nullptr;
  }
  case Opcode::CreateHandleFromBinding: {
    std::array<uint64_t, 4> binding;
    for (unsigned field = 0; field < binding.size(); ++field)
      binding[field] = module_.integerElement(call->argument(0), field).value_or(~0ULL);
    auto found = byBinding_.find(binding);
    return found == byBinding_.end() ? nullptr : found->second;
  }
  case Opcode::CreateHandleForLib: {
    const auto *load = module_.find<Instruction>(call->argument(0));
    return load && load->kind == InstructionKind::Load ? resourceOfSymbol(load->operands[0]) : nullptr;
  }
  default: return nullptr;
  }
}

bool HandleResolver::isLibraryArrayElement(Value handle) const {
  const Instruction *call = originOf(handle);
  if (!call || call->opcode != Opcode::CreateHandleForLib)
    return false;
  const auto *load = module_.find<Instruction>(call->argument(0));
  return load && load->kind == InstructionKind::Load && load->operands[0].kind() != ValueKind::Global;
}

ResourceProperties HandleResolver::propertiesOf(Value handle) const {
  if (const Instruction *call = creationOf(handle); call && call->opcode == Opcode::AnnotateHandle) {
    auto word = [&](unsigned index) { return uint32_t(module_.integerElement(call->argument(1), index).value_or(0)); };
    return decodeProperties({word(0), word(1)});
  }
  const Resource *resource = resourceOf(handle);
  return resource ? resource->properties : ResourceProperties();
}

} // namespace dxkiln::dxil
