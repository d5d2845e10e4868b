// Steps that move lanes through the code, and those that concern a thread's own state or its stage.
#include "execute/machine/machine.h"
#include "execute/steps/steps.h"

namespace dxkiln::execute::steps {

using dxil::Opcode;

namespace {

using Arguments = llvm::SmallVector<Bits, dxil::Operation::MaxOperands>;

Arguments argumentsOf(Wave &wave, const Step &step, unsigned lane) {
  Arguments arguments;
  for (const Slot slot : step.operands)
    arguments.push_back(wave.values(slot)[lane]);
  return arguments;
}

void discard(Wave &wave, const Step &step) {
  wave.forEachLane([&](unsigned lane) { wave.helpers[lane] = wave.helpers[lane] || wave.operand(step, 0)[lane]; });
}

void isHelperLane(Wave &wave, const Step &step) {
  wave.forEachLane([&](unsigned lane) { wave.result(step)[lane] = wave.helpers[lane]; });
}

/// A query's handle holds its number in the low half, and the flags of its type above that.
void allocateRayQuery(Wave &wave, const Step &step) {
  wave.forEachLane([&](unsigned lane) {
    wave.rayQuery(lane, step.detail) = {};
    wave.result(step)[lane] = step.detail | wave.operand(step, 0)[lane] << 16;
  });
}

void useRayQuery(Wave &wave, const Step &step) {
  if (wave.code.rayQueryCount == 0)
    return wave.fail("the shader uses a ray query that it never made");
  wave.forEachLane([&](unsigned lane) {
    const Arguments all = argumentsOf(wave, step, lane);
    const llvm::ArrayRef<Bits> arguments = llvm::ArrayRef(all).drop_front();
    RayQuery &query = wave.rayQuery(lane, uint16_t(all[0]));
    if (step.opcode == Opcode::RayQuery_TraceRayInline)
      query.begin(viewOf(wave, step, 1, lane).scene,
                  Ray::from(arguments[1] | all[0] >> 16, arguments[2], arguments.slice(3)));
    else
      wave.result(step)[lane] = performOnQuery(step.opcode, query, arguments);
  });
}

} // namespace

void jump(Wave &wave, const Step &step) {
  wave.follow(wave.code.edges[step.detail], wave.active());
  wave.schedule();
}

void branch(Wave &wave, const Step &step) {
  LaneMask taken;
  wave.forEachLane([&, condition = wave.operand(step, 0)](unsigned lane) { taken[lane] = condition[lane]; });
  const LaneMask others = wave.active() & ~taken;
  wave.follow(wave.code.edges[step.detail], taken);
  wave.follow(wave.code.edges[step.detail + 1], others);
  wave.schedule();
}

void choose(Wave &wave, const Step &step) {
  const Edge *fallback = &wave.code.edges[step.detail];
  const llvm::ArrayRef<Edge> cases(fallback + 1, wave.operand(step, 1)[0]);
  llvm::SmallVector<std::pair<const Edge *, LaneMask>, 4> taken;
  wave.forEachLane([&](unsigned lane) {
    const Bits value = wave.operand(step, 0)[lane];
    const Edge *edge = llvm::partition_point(cases, [&](const Edge &known) { return known.value < value; });
    if (edge == cases.end() || edge->value != value)
      edge = fallback;
    auto *known = llvm::find_if(taken, [&](const auto &way) { return way.first == edge; });
    (known == taken.end() ? taken.emplace_back(edge, LaneMask()) : *known).second.set(lane);
  });
  for (const auto &[edge, lanes] : taken)
    wave.follow(*edge, lanes);
  wave.schedule();
}

void leave(Wave &wave, const Step &) { wave.schedule(); }

void call(Wave &wave, const Step &step) { wave.call(wave.code.routines[step.detail]); }

void barrier(Wave &wave, const Step &) { wave.pause(); }

void askHost(Wave &wave, const Step &step) {
  const Layout &layout = wave.code.layouts[step.detail];
  const Bits mask = lowBits(bitWidth(step.resultType));
  wave.forEachLane([&](unsigned lane) {
    const Arguments arguments = argumentsOf(wave, step, lane);
    wave.result(step)[lane] =
        wave.machine.host->perform({wave, lane, step.opcode, arguments, step.type, layout}) & mask;
  });
}

Handler threadOperation(Opcode opcode) {
  switch (opcode) {
  case Opcode::Discard: return discard;
  case Opcode::IsHelperLane: return isHelperLane;
  case Opcode::AllocateRayQuery:
  case Opcode::AllocateRayQuery2: return allocateRayQuery;
  default: return dxil::operation(opcode).name().starts_with("RayQuery_") ? useRayQuery : nullptr;
  }
}

} // namespace dxkiln::execute::steps
