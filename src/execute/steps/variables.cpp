// Steps on local, static and group-shared variables. Past a variable's end, a load is undefined and a store is lost.
#include "execute/machine/wave.h"
#include "execute/steps/steps.h"

namespace dxkiln::execute::steps {

void advancePointer(Wave &wave, const Step &step) {
  const Bits *pointer = wave.operand(step, 0);
  const Bits *index = wave.operand(step, 1);
  Bits *result = wave.result(step);
  wave.forEachLane([=, width = bitWidth(step.type), stride = step.detail](unsigned lane) {
    result[lane] = advanced(pointer[lane], Bits(signExtend(index[lane], width)) * stride);
  });
}

void load(Wave &wave, const Step &step) {
  wave.forEachLane([&, pointer = wave.operand(step, 0), result = wave.result(step)](unsigned lane) {
    result[lane] = wave.load(lane, advanced(pointer[lane], step.detail), step.type);
  });
}

void store(Wave &wave, const Step &step) {
  wave.forEachLane([&, pointer = wave.operand(step, 0), value = wave.operand(step, 1)](unsigned lane) {
    wave.store(lane, advanced(pointer[lane], step.detail), step.type, value[lane]);
  });
}

void atomicUpdate(Wave &wave, const Step &step) {
  wave.forEachLane([&](unsigned lane) {
    const Bits pointer = wave.operand(step, 0)[lane];
    const Bits old = wave.result(step)[lane] = wave.load(lane, pointer, step.type);
    wave.store(lane, pointer, step.type, combine(Combine(step.detail), step.type, old, wave.operand(step, 1)[lane]));
  });
}

void atomicCompareExchange(Wave &wave, const Step &step) {
  wave.forEachLane([&](unsigned lane) {
    const Bits pointer = wave.operand(step, 0)[lane];
    const Bits old = wave.result(step)[lane] = wave.load(lane, pointer, step.type);
    const bool matches = old == wave.operand(step, 1)[lane];
    wave.result(step, 1)[lane] = matches;
    if (matches)
      wave.store(lane, pointer, step.type, wave.operand(step, 2)[lane]);
  });
}

} // namespace dxkiln::execute::steps
