// Steps that read other lanes: wave and quad operations, and derivatives. Reading an inactive lane is undefined.
#include "execute/machine/machine.h"
#include "execute/steps/steps.h"

namespace dxkiln::execute::steps {

using dxil::Opcode;

namespace {

template <typename Formula> void setEach(Wave &wave, const Step &step, Formula formula) {
  wave.forEachLane([&, result = wave.result(step)](unsigned lane) { result[lane] = formula(lane); });
}

void setAll(Wave &wave, const Step &step, Bits value) {
  setEach(wave, step, [&](unsigned) { return value; });
}

LaneMask lanesBefore(unsigned lane) { return ~(~LaneMask() << lane); }

template <typename Test> LaneMask votersWhere(const Wave &wave, Test test) {
  LaneMask lanes = wave.voters();
  for (unsigned lane = 0; lane < wave.width; ++lane)
    lanes[lane] = lanes[lane] && test(lane);
  return lanes;
}

LaneMask ballotOf(Wave &wave, const Step &step) {
  return votersWhere(wave, [condition = wave.operand(step, 0)](unsigned lane) { return condition[lane] != 0; });
}

/// The wave's width if no lane votes.
unsigned firstVoter(const Wave &wave) {
  const LaneMask voters = wave.voters();
  unsigned lane = 0;
  while (lane < wave.width && !voters[lane])
    ++lane;
  return lane;
}

void setMask(Wave &wave, const Step &step, unsigned lane, const LaneMask &mask) {
  for (unsigned word = 0; word < 4; ++word)
    wave.result(step, word)[lane] = (mask >> 32 * word & LaneMask(UINT32_MAX)).to_ullong();
}

/// The four words that follow the first operand.
LaneMask maskOperand(Wave &wave, const Step &step, unsigned lane) {
  LaneMask mask;
  for (unsigned word = 0; word < 4; ++word)
    mask |= LaneMask(wave.operand(step, 1 + word)[lane]) << 32 * word;
  return mask;
}

Bits readLane(Wave &wave, const Step &step, unsigned reader, Bits source) {
  return source < wave.width && wave.active()[source] ? wave.operand(step, 0)[source]
                                                      : wave.undefined(reader, step.type);
}

bool areEqual(Bits left, Bits right, Scalar type) {
  return isFloat(type) ? toReal(left, type) == toReal(right, type) : left == right;
}

/// An operand that is the same in every lane.
Bits constantOperand(Wave &wave, const Step &step, unsigned position) { return wave.operand(step, position)[0]; }

Combine combinationOf(Wave &wave, const Step &step) {
  if (step.opcode == Opcode::WaveActiveBit)
    return std::array{Combine::And, Combine::Or, Combine::Xor}[constantOperand(wave, step, 1) % 3];
  if (step.opcode == Opcode::WaveMultiPrefixOp)
    return std::array{Combine::Add, Combine::And, Combine::Or, Combine::Xor,
                      Combine::Multiply}[constantOperand(wave, step, 5) % 5];
  const bool isSigned =
      isFloat(step.type) || dxil::Signedness(constantOperand(wave, step, 2)) == dxil::Signedness::Signed;
  return std::array{Combine::Add, Combine::Multiply, isSigned ? Combine::Min : Combine::UMin,
                    isSigned ? Combine::Max : Combine::UMax}[constantOperand(wave, step, 1) % 4];
}

Bits reduce(Wave &wave, const Step &step, const LaneMask &lanes) {
  const Combine how = combinationOf(wave, step);
  const Bits *values = wave.operand(step, 0);
  std::optional<Bits> total;
  for (unsigned lane = 0; lane < wave.width; ++lane)
    if (lanes[lane])
      total = total ? combine(how, step.type, *total, values[lane]) : values[lane];
  if (how == Combine::Multiply)
    return total.value_or(isFloat(step.type) ? fromReal(1, step.type) : 1);
  return total.value_or(how == Combine::And ? lowBits(bitWidth(step.type)) : 0);
}

void allEqual(Wave &wave, const Step &step) {
  const Bits *values = wave.operand(step, 0);
  const unsigned first = firstVoter(wave);
  auto differs = [&](unsigned lane) { return lane != first && !areEqual(values[lane], values[first], step.type); };
  setAll(wave, step, votersWhere(wave, differs).none());
}

void match(Wave &wave, const Step &step) {
  const Bits *values = wave.operand(step, 0);
  wave.forEachLane([&](unsigned lane) {
    setMask(wave, step, lane, votersWhere(wave, [&](unsigned other) { return values[other] == values[lane]; }));
  });
}

void quadVote(Wave &wave, const Step &step) {
  const bool all = dxil::QuadVoteOp(constantOperand(wave, step, 1)) == dxil::QuadVoteOp::All;
  setEach(wave, step, [&](unsigned lane) {
    for (unsigned other = lane & ~3U; other <= (lane | 3); ++other)
      if (wave.active()[other] && (wave.operand(step, 0)[other] != 0) != all)
        return !all;
    return all;
  });
}

void acrossLanes(Wave &wave, const Step &step) {
  auto each = [&](auto formula) { setEach(wave, step, formula); };
  switch (step.opcode) {
  case Opcode::WaveGetLaneIndex: return each([](unsigned lane) { return lane; });
  case Opcode::WaveGetLaneCount: return setAll(wave, step, wave.machine.waveSize);
  case Opcode::WaveIsFirstLane: return each([first = firstVoter(wave)](unsigned lane) { return lane == first; });
  case Opcode::WaveAnyTrue: return setAll(wave, step, ballotOf(wave, step).any());
  case Opcode::WaveAllTrue: return setAll(wave, step, ballotOf(wave, step) == wave.voters());
  case Opcode::WaveAllBitCount: return setAll(wave, step, ballotOf(wave, step).count());
  case Opcode::WaveActiveAllEqual: return allEqual(wave, step);
  case Opcode::WaveMatch: return match(wave, step);
  case Opcode::WaveActiveBallot:
    return wave.forEachLane([&, ballot = ballotOf(wave, step)](unsigned lane) { setMask(wave, step, lane, ballot); });
  case Opcode::WavePrefixBitCount:
    return each([ballot = ballotOf(wave, step)](unsigned lane) { return (ballot & lanesBefore(lane)).count(); });
  case Opcode::WaveMultiPrefixBitCount:
    return each([&, ballot = ballotOf(wave, step)](unsigned lane) {
      return (ballot & lanesBefore(lane) & maskOperand(wave, step, lane)).count();
    });
  case Opcode::WaveActiveOp:
  case Opcode::WaveActiveBit: return setAll(wave, step, reduce(wave, step, wave.voters()));
  case Opcode::WavePrefixOp:
    return each([&](unsigned lane) { return reduce(wave, step, wave.voters() & lanesBefore(lane)); });
  case Opcode::WaveMultiPrefixOp:
    return each([&](unsigned lane) {
      return reduce(wave, step, wave.voters() & lanesBefore(lane) & maskOperand(wave, step, lane));
    });
  case Opcode::WaveReadLaneFirst: return setAll(wave, step, readLane(wave, step, 0, firstVoter(wave)));
  case Opcode::WaveReadLaneAt:
    return each([&](unsigned lane) { return readLane(wave, step, lane, wave.operand(step, 1)[lane]); });
  case Opcode::QuadReadLaneAt:
    return each(
        [&](unsigned lane) { return readLane(wave, step, lane, (lane & ~3U) | wave.operand(step, 1)[lane] % 4); });
  case Opcode::QuadOp:
    return each(
        [&](unsigned lane) { return readLane(wave, step, lane, lane ^ (constantOperand(wave, step, 1) + 1) % 4); });
  default: return quadVote(wave, step);
  }
}

template <unsigned Axis, bool Fine> void derive(Wave &wave, const Step &step) {
  setEach(wave, step, [&](unsigned lane) { return bitsOf(derivative(wave, wave.operand(step, 0), lane, Axis, Fine)); });
}

} // namespace

float derivative(Wave &wave, const Bits *values, unsigned lane, unsigned axis, bool fine) {
  const unsigned from = lane & ~(fine ? 1U << axis : 3U);
  const unsigned to = from | 1U << axis;
  if (!wave.active()[from] || !wave.active()[to])
    return asFloat(wave.undefined(lane, Scalar::F32));
  return asFloat(values[to]) - asFloat(values[from]);
}

Handler crossLane(Opcode opcode) {
  switch (opcode) {
  case Opcode::DerivCoarseX: return derive<0, false>;
  case Opcode::DerivCoarseY: return derive<1, false>;
  case Opcode::DerivFineX: return derive<0, true>;
  case Opcode::DerivFineY: return derive<1, true>;
  default: break;
  }
  const llvm::StringRef name = dxil::operation(opcode).name();
  return name.starts_with("Wave") || name.starts_with("Quad") ? acrossLanes : nullptr;
}

} // namespace dxkiln::execute::steps
