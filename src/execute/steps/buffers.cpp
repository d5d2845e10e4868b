// Steps that make handles, and those that read and write buffers of every kind.
#include "execute/machine/machine.h"
#include "execute/steps/steps.h"

namespace dxkiln::execute::steps {

using dxil::Opcode;
using dxil::ResourceKind;

namespace {

/// Marks a heap index that waits for `annotateHandle` to say what it is.
constexpr Bits Unannotated = Bits(1) << 63;
constexpr unsigned RowSize = 16;

Bits openRegister(Wave &wave, const dxil::Resource &resource, uint32_t index) {
  return wave.machine.open({resource.properties.resourceClass, false, resource.space.value_or(0), index, &resource},
                           resource.properties);
}

/// Neighbouring lanes seldom differ, so a look-up is repeated only when they do.
template <typename Open> void openEach(Wave &wave, const Step &step, Open open) {
  const Bits *keys = wave.operand(step, 0);
  Bits *result = wave.result(step);
  std::optional<Bits> key;
  Bits handle = 0;
  wave.forEachLane([&](unsigned lane) {
    if (key != keys[lane])
      handle = open(*(key = keys[lane]), lane);
    result[lane] = handle;
  });
}

void handleFromRegister(Wave &wave, const Step &step) {
  openEach(wave, step, [&](Bits index, unsigned) {
    return openRegister(wave, wave.code.interface->resources[step.detail], index);
  });
}

/// The operands are the pointer that the resource was loaded from, and what was loaded.
void handleFromGlobal(Wave &wave, const Step &step) {
  wave.forEachLane([&](unsigned lane) {
    const Bits pointer = wave.operand(step, 0)[lane];
    const Variable &variable =
        wave.code.variables[variableOf(pointer) < wave.code.variables.size() ? variableOf(pointer) : 0];
    const uint32_t element = signExtend(pointer, OffsetWidth) / variable.resourceStride;
    wave.result(step)[lane] = variable.resource ? openRegister(wave, *variable.resource,
                                                               variable.resource->firstRegister.value_or(0) + element)
                                                : wave.operand(step, 1)[lane];
  });
}

void handleFromHeap(Wave &wave, const Step &step) {
  openEach(wave, step, [](Bits index, unsigned) { return index | Unannotated; });
}

void annotateHandle(Wave &wave, const Step &step) {
  openEach(wave, step, [&](Bits handle, unsigned lane) {
    if (!(handle & Unannotated))
      return handle;
    const dxil::ResourceProperties properties =
        dxil::decodeProperties({uint32_t(wave.operand(step, 1)[lane]), uint32_t(wave.operand(step, 2)[lane])});
    return wave.machine.open({properties.resourceClass, true, 0, uint32_t(handle)}, properties);
  });
}

/// A value of minimum precision takes a whole word.
TexelFormat formatInBuffer(const Wave &wave, Scalar type) {
  const unsigned size = wave.code.interface->native16BitTypes ? byteSize(type) : std::max(byteSize(type), 4U);
  return {isFloat(type) ? TexelFormat::Kind::Float : TexelFormat::Kind::UInt, size};
}

/// Reads the components that the code uses, of four that start `step.detail` components after `offset`.
void readComponents(Wave &wave, const Step &step, unsigned lane, const View &view, uint64_t offset) {
  const TexelFormat format = formatInBuffer(wave, step.resultType);
  for (unsigned component = 0; component < 4; ++component) {
    if (step.uses[component] == Meaning::Unused)
      continue;
    const Meaning meaning =
        isFloat(step.resultType) && step.resultType != Scalar::F32 ? format.meaning() : step.uses[component];
    const Access access = {offset + uint64_t(step.detail + component) * format.channelSize, format.channelSize, meaning,
                           wave.machine.owner};
    wave.result(step, component)[lane] = format.decode(view.read(access), step.resultType);
  }
  wave.result(step, StatusResult)[lane] = offset >= view.mappedSize ? Unmapped : 0;
}

template <unsigned Scale> void loadConstants(Wave &wave, const Step &step) {
  std::optional<unsigned> previous;
  const Bits *handles = wave.operand(step, 0);
  const Bits *places = wave.operand(step, 1);
  wave.forEachLane([&](unsigned lane) {
    if (previous && handles[*previous] == handles[lane] && places[*previous] == places[lane]) {
      for (unsigned component = 0; component < 4; ++component)
        wave.result(step, component)[lane] = wave.result(step, component)[*previous];
      return;
    }
    readComponents(wave, step, lane, viewOf(wave, step, 0, lane), places[lane] * Scale);
    previous = lane;
  });
}

bool isUntyped(const View &view) {
  return view.properties.kind == ResourceKind::RawBuffer || view.properties.kind == ResourceKind::StructuredBuffer;
}

/// Of an index at operand `position`, and the offset within a structure that follows it.
uint64_t byteOffset(Wave &wave, const Step &step, unsigned position, unsigned lane, const View &view) {
  const Bits index = wave.operand(step, position)[lane];
  if (view.properties.kind != ResourceKind::StructuredBuffer)
    return index;
  return index * view.stride + wave.operand(step, position + 1)[lane];
}

void loadBuffer(Wave &wave, const Step &step) {
  wave.forEachLane([&](unsigned lane) {
    const View &view = viewOf(wave, step, 0, lane);
    if (isUntyped(view))
      return readComponents(wave, step, lane, view, byteOffset(wave, step, 1, lane, view));
    const Bits index = wave.operand(step, 1)[lane];
    // A texture buffer's rows hold any types, as a constant buffer's do.
    if (view.properties.kind == ResourceKind::TBuffer)
      return readComponents(wave, step, lane, view, index * RowSize);
    const Channels values = view.load({uint32_t(index)}, step.resultType, wave.machine.owner);
    for (unsigned component = 0; component < 4; ++component)
      wave.result(step, component)[lane] = values[component];
    wave.result(step, StatusResult)[lane] = index * view.format.size() >= view.mappedSize ? Unmapped : 0;
  });
}

/// The operands are a handle, two coordinates, four values and a mask.
void storeBuffer(Wave &wave, const Step &step) {
  const TexelFormat format = formatInBuffer(wave, step.type);
  wave.forEachLane([&](unsigned lane) {
    if (wave.helpers[lane])
      return;
    const View &view = viewOf(wave, step, 0, lane);
    auto operand = [&](unsigned position) { return wave.operand(step, position)[lane]; };
    const Channels values = {operand(3), operand(4), operand(5), operand(6)};
    if (!isUntyped(view))
      return view.store({uint32_t(operand(1))}, values, step.type, wave.machine.owner);
    Access access = {byteOffset(wave, step, 1, lane, view) + uint64_t(step.detail) * format.channelSize,
                     format.channelSize, format.meaning(), wave.machine.owner};
    for (unsigned component = 0; component < 4; ++component, access.offset += access.size)
      if (operand(7) >> component & 1)
        view.write(access, format.encode(values[component], step.type));
  });
}

/// Of the three coordinates that start at operand `position`.
std::optional<uint64_t> atomicOffset(Wave &wave, const Step &step, unsigned position, unsigned lane, const View &view) {
  if (isUntyped(view))
    return byteOffset(wave, step, position, lane, view);
  Extent place = {};
  for (unsigned axis = 0; axis < view.dimensions(); ++axis)
    place[axis] = wave.operand(step, position + axis)[lane];
  if (view.isArray())
    place[2] = wave.operand(step, position + view.dimensions())[lane];
  return view.offsetOf({place[0], place[1], place[2]});
}

void atomic(Wave &wave, const Step &step) {
  const bool compares = step.opcode == Opcode::AtomicCompareExchange;
  wave.forEachLane([&](unsigned lane) {
    const View &view = viewOf(wave, step, 0, lane);
    const std::optional<uint64_t> offset = atomicOffset(wave, step, compares ? 1 : 2, lane, view);
    Bits &old = wave.result(step)[lane] = wave.undefined(lane, step.resultType);
    if (!offset || wave.helpers[lane])
      return;
    const Access access = {*offset, byteSize(step.resultType), Meaning::Integer, wave.machine.owner};
    const Bits value = wave.operand(step, 5)[lane];
    old = view.read(access);
    if (!compares)
      view.write(access, combine(Combine(wave.operand(step, 1)[lane]), step.resultType, old, value));
    else if (old == wave.operand(step, 4)[lane])
      view.write(access, value);
  });
}

/// An increment gives the value before it, and a decrement the value after it.
void updateCounter(Wave &wave, const Step &step) {
  const Access access = {.owner = wave.machine.owner};
  wave.forEachLane([&](unsigned lane) {
    Storage *counter = viewOf(wave, step, 0, lane).counter;
    wave.result(step)[lane] = 0;
    if (!counter)
      return wave.fail("the shader uses the counter of a buffer that is bound without `HasCounter: true`");
    if (wave.helpers[lane])
      return;
    const int64_t change = signExtend(wave.operand(step, 1)[lane], 8);
    const Bits old = counter->read(access);
    counter->write(access, uint32_t(old + change));
    wave.result(step)[lane] = uint32_t(change > 0 ? old : old + change);
  });
}

} // namespace

const View &viewOf(Wave &wave, const Step &step, unsigned position, unsigned lane) {
  const View &view = wave.machine.view(wave.operand(step, position)[lane]);
  if (!view.fault.empty() && !wave.helpers[lane])
    wave.fail(view.fault);
  return view;
}

Handler bufferOperation(Opcode opcode) {
  switch (opcode) {
  case Opcode::CreateHandle:
  case Opcode::CreateHandleFromBinding: return handleFromRegister;
  case Opcode::CreateHandleForLib: return handleFromGlobal;
  case Opcode::CreateHandleFromHeap: return handleFromHeap;
  case Opcode::AnnotateHandle: return annotateHandle;
  case Opcode::CBufferLoad: return loadConstants<1>;
  case Opcode::CBufferLoadLegacy: return loadConstants<RowSize>;
  case Opcode::BufferLoad:
  case Opcode::RawBufferLoad:
  case Opcode::RawBufferVectorLoad: return loadBuffer;
  case Opcode::BufferStore:
  case Opcode::RawBufferStore:
  case Opcode::RawBufferVectorStore: return storeBuffer;
  case Opcode::AtomicBinOp:
  case Opcode::AtomicCompareExchange: return atomic;
  case Opcode::BufferUpdateCounter: return updateCounter;
  default: return nullptr;
  }
}

} // namespace dxkiln::execute::steps
