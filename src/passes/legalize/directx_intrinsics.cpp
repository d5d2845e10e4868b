// The `llvm.dx.*` intrinsics that work lane by lane and need no resource.
#include "passes/legalize/intrinsics.h"

#include <llvm/IR/IntrinsicsDirectX.h>

#include <numbers>

namespace dxkiln::passes {
using namespace llvm;
using dxil::Opcode;
using dxil::WaveOp;

namespace {

/// Intrinsics whose operands are those of an operation.
constexpr std::pair<Intrinsic::ID, Opcode> SameAsOperation[] = {
    {Intrinsic::dx_thread_id, Opcode::ThreadId},
    {Intrinsic::dx_group_id, Opcode::GroupId},
    {Intrinsic::dx_thread_id_in_group, Opcode::ThreadIdInGroup},
    {Intrinsic::dx_flattened_thread_id_in_group, Opcode::FlattenedThreadIdInGroup},
    {Intrinsic::dx_asdouble, Opcode::MakeDouble},
    {Intrinsic::dx_saturate, Opcode::Saturate},
    {Intrinsic::dx_dot2, Opcode::Dot2},
    {Intrinsic::dx_dot3, Opcode::Dot3},
    {Intrinsic::dx_dot4, Opcode::Dot4},
    {Intrinsic::dx_dot2add, Opcode::Dot2AddHalf},
    {Intrinsic::dx_dot4add_i8packed, Opcode::Dot4AddI8Packed},
    {Intrinsic::dx_dot4add_u8packed, Opcode::Dot4AddU8Packed},
    {Intrinsic::dx_frac, Opcode::Frc},
    {Intrinsic::dx_isinf, Opcode::IsInf},
    {Intrinsic::dx_isnan, Opcode::IsNaN},
    {Intrinsic::dx_imad, Opcode::IMad},
    {Intrinsic::dx_umad, Opcode::UMad},
    {Intrinsic::dx_rsqrt, Opcode::Rsqrt},
    {Intrinsic::dx_wave_active_countbits, Opcode::WaveAllBitCount},
    {Intrinsic::dx_wave_all, Opcode::WaveAllTrue},
    {Intrinsic::dx_wave_any, Opcode::WaveAnyTrue},
    {Intrinsic::dx_wave_getlaneindex, Opcode::WaveGetLaneIndex},
    {Intrinsic::dx_wave_is_first_lane, Opcode::WaveIsFirstLane},
    {Intrinsic::dx_wave_readlane, Opcode::WaveReadLaneAt},
    {Intrinsic::dx_wave_get_lane_count, Opcode::WaveGetLaneCount},
    {Intrinsic::dx_discard, Opcode::Discard},
    {Intrinsic::dx_ddx_coarse, Opcode::DerivCoarseX},
    {Intrinsic::dx_ddy_coarse, Opcode::DerivCoarseY},
    {Intrinsic::dx_ddx_fine, Opcode::DerivFineX},
    {Intrinsic::dx_ddy_fine, Opcode::DerivFineY},
    {Intrinsic::dx_firstbituhigh, Opcode::FirstbitHi},
    {Intrinsic::dx_firstbitshigh, Opcode::FirstbitSHi},
    {Intrinsic::dx_firstbitlow, Opcode::FirstbitLo},
};

/// Nothing if the operation does not take these types.
Terms applyOperation(const IntrinsicLane &lane, Opcode opcode, const Terms &operands) {
  ir::Builder &builder = lane.compilation.builder;
  const dxil::Operation &row = dxil::operation(opcode);
  bool overloadsOperand = row.operandCount && row.operands[0] == dxil::OperandType::Overload;
  Type *overload = !row.isOverloaded() ? nullptr : overloadsOperand ? operands[0].type() : lane.result;
  if (overload && (!row.allowsOverload(ir::scalarKind(overload)) ||
                   (overload->isIntegerTy() && !lane.compilation.isLegalWidth(overload->getIntegerBitWidth()))))
    return {};
  for (auto [operand, expected] : zip(operands, row.operands))
    if (operand.type() != builder.operandType(expected, overload))
      return {};
  return {{builder, builder.op(opcode, overload, SmallVector<Value *, 8>(operands.begin(), operands.end()))}};
}

/// Runs a wave operation on an integer that DXIL lacks at the next width that it has.
Terms applyWidened(const IntrinsicLane &lane, Opcode opcode, Terms operands, bool isSigned) {
  Term x = operands[0];
  if (x.type()->isIntegerTy() && x.bits() < 64 && !lane.compilation.isLegalWidth(x.bits()))
    operands[0] = x.toBits(x.bits() < 32 ? 32 : 64, isSigned);
  Terms results = applyOperation(lane, opcode, operands);
  return results.empty() ? results : Terms{results[0].to(x.type())};
}

Terms reduceWave(const IntrinsicLane &lane, WaveOp operation, bool isSigned) {
  Term x = lane.operands[0];
  auto signedness = isSigned ? dxil::Signedness::Signed : dxil::Signedness::Unsigned;
  return applyWidened(lane, Opcode::WaveActiveOp,
                      {x, x(APInt(8, uint8_t(operation))), x(APInt(8, uint8_t(signedness)))}, isSigned);
}

Term clamp(const IntrinsicLane &lane, Intrinsic::ID atLeast, Intrinsic::ID atMost) {
  return expandAs(lane, atMost, {expandAs(lane, atLeast, {lane.operands[0], lane.operands[1]}), lane.operands[2]});
}

/// What no operation takes at this type.
Terms expandFormula(const IntrinsicLane &lane) {
  Term x = lane.operands[0], y = lane.operands[lane.operands.size() > 1], z = lane.operands.back();
  ir::Builder &builder = x.builder();
  switch (lane.id) {
  case Intrinsic::dx_uclamp: return {clamp(lane, Intrinsic::umax, Intrinsic::umin)};
  case Intrinsic::dx_sclamp: return {clamp(lane, Intrinsic::smax, Intrinsic::smin)};
  case Intrinsic::dx_nclamp: return {clamp(lane, Intrinsic::maxnum, Intrinsic::minnum)};
  case Intrinsic::dx_degrees: return {x * (180 / std::numbers::pi)};
  case Intrinsic::dx_radians: return {x * (std::numbers::pi / 180)};
  case Intrinsic::dx_lerp: return {x + (y - x) * z};
  case Intrinsic::dx_step: return {(y < x).choose(x.number(0), x.number(1))};
  case Intrinsic::dx_imad:
  case Intrinsic::dx_umad: return {x * y + z};
  case Intrinsic::dx_frac: return {x - expandAs(lane, Intrinsic::floor, {x})};
  case Intrinsic::dx_rsqrt: return {x.number(1) / expandAs(lane, Intrinsic::sqrt, {x})};
  case Intrinsic::dx_isnan: return {x.isNaN()};
  case Intrinsic::dx_isinf: return {x.op(Opcode::FAbs) == x(ConstantFP::getInfinity(x.type()))};
  case Intrinsic::dx_legacyf16tof32: return {x(builder.op(Opcode::LegacyF16ToF32, nullptr, {x.toBits(32)}))};
  case Intrinsic::dx_sign: {
    Term positive = x.compare(x.isFloat() ? CmpInst::FCMP_OGT : CmpInst::ICMP_SGT, x.number(0)).toBits(32);
    return {positive - x.isNegative().toBits(32)};
  }
  case Intrinsic::dx_splitdouble: {
    auto [low, high] = builder.splitWords(x);
    return {x(low).to(lane.result), x(high).to(lane.result)};
  }
  case Intrinsic::dx_firstbitlow: return x.bits() < 32 ? Terms{x.toBits(32).op(Opcode::FirstbitLo)} : Terms();
  case Intrinsic::dx_firstbituhigh:
  case Intrinsic::dx_firstbitshigh: {
    bool isSigned = lane.id == Intrinsic::dx_firstbitshigh;
    Term found = x.toBits(32, isSigned).op(isSigned ? Opcode::FirstbitSHi : Opcode::FirstbitHi),
         inWidth = found - (32 - x.bits());
    return x.bits() < 32 ? Terms{found.isNegative().choose(found, inWidth)} : Terms();
  }
  case Intrinsic::dx_wave_readlane: return applyWidened(lane, Opcode::WaveReadLaneAt, lane.operands, false);
  case Intrinsic::dx_wave_reduce_sum: return reduceWave(lane, WaveOp::Sum, true);
  case Intrinsic::dx_wave_reduce_usum: return reduceWave(lane, WaveOp::Sum, false);
  case Intrinsic::dx_wave_reduce_min: return reduceWave(lane, WaveOp::Min, true);
  case Intrinsic::dx_wave_reduce_umin: return reduceWave(lane, WaveOp::Min, false);
  case Intrinsic::dx_wave_reduce_max: return reduceWave(lane, WaveOp::Max, true);
  case Intrinsic::dx_wave_reduce_umax: return reduceWave(lane, WaveOp::Max, false);
  default: return {};
  }
}

} // namespace

Terms expandDirectXIntrinsic(const IntrinsicLane &lane) {
  if (lane.id == Intrinsic::dx_group_memory_barrier_with_group_sync) {
    ir::Builder &builder = lane.compilation.builder;
    return applyOperation(
        lane, Opcode::Barrier,
        {{builder, builder.getInt32(dxil::barrier_mode::GroupSharedFence | dxil::barrier_mode::SyncGroup)}});
  }
  for (auto [id, opcode] : SameAsOperation)
    if (id == lane.id)
      if (Terms results = applyOperation(lane, opcode, lane.operands); !results.empty())
        return results;
  return lane.operands.empty() ? Terms() : expandFormula(lane);
}

} // namespace dxkiln::passes
