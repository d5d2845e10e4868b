// Expands every intrinsic that is left: those that combine a vector's lanes here, and the rest lane by lane.
#include "passes/legalize/intrinsics.h"
#include "passes/legalize/lanes.h"
#include "passes/legalize/legalize.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsDirectX.h>

namespace dxkiln::passes {
using namespace llvm;
using dxil::Opcode;

namespace {

/// How a reduction combines two lanes: by an instruction, or by another intrinsic.
struct Reduction {
  Intrinsic::ID id;
  unsigned opcode;
  Intrinsic::ID step = Intrinsic::not_intrinsic;
};

constexpr Reduction Reductions[] = {{Intrinsic::vector_reduce_add, Instruction::Add},
                                    {Intrinsic::vector_reduce_mul, Instruction::Mul},
                                    {Intrinsic::vector_reduce_and, Instruction::And},
                                    {Intrinsic::vector_reduce_or, Instruction::Or},
                                    {Intrinsic::vector_reduce_xor, Instruction::Xor},
                                    {Intrinsic::vector_reduce_fadd, Instruction::FAdd},
                                    {Intrinsic::vector_reduce_fmul, Instruction::FMul},
                                    {Intrinsic::vector_reduce_smax, 0, Intrinsic::smax},
                                    {Intrinsic::vector_reduce_smin, 0, Intrinsic::smin},
                                    {Intrinsic::vector_reduce_umax, 0, Intrinsic::umax},
                                    {Intrinsic::vector_reduce_umin, 0, Intrinsic::umin},
                                    {Intrinsic::vector_reduce_fmax, 0, Intrinsic::maxnum},
                                    {Intrinsic::vector_reduce_fmin, 0, Intrinsic::minnum},
                                    {Intrinsic::vector_reduce_fmaximum, 0, Intrinsic::maximum},
                                    {Intrinsic::vector_reduce_fminimum, 0, Intrinsic::minimum}};

class Expander {
public:
  Expander(Compilation &compilation, CallInst &call)
      : builder_(compilation.before(call)), call_(call),
        lane_{compilation, call.getIntrinsicID(), {}, call.getType(), ir::isFast(call)} {}

  /// Null if there is no expansion.
  Value *run() {
    if (lane_.id == Intrinsic::ptrmask && call_.getType()->isPointerTy()) {
      Value *mask = call_.getArgOperand(1), *address = builder_.CreatePtrToInt(call_.getArgOperand(0), mask->getType());
      return builder_.CreateIntToPtr(builder_.binary(Instruction::And, address, mask), call_.getType());
    }
    if (is_contained(
            {Intrinsic::masked_load, Intrinsic::masked_store, Intrinsic::masked_gather, Intrinsic::masked_scatter},
            lane_.id))
      return accessMasked();
    for (Value *operand : call_.args()) {
      Type *scalar = operand->getType()->getScalarType();
      if (!scalar->isIntegerTy() && ir::scalarKind(scalar) == dxil::OperandType::Void)
        return nullptr;
      operands_.emplace_back(map_range(lanesOf(builder_, operand), [&](Value *lane) { return Term(builder_, lane); }));
    }
    if (Terms lanes = combineLanes(); !lanes.empty())
      return gather(lanes, call_.getType());
    return expandEachLane();
  }

private:
  Value *gather(const Terms &lanes, Type *type) {
    return fromLanes(builder_, Values(lanes.begin(), lanes.end()), type);
  }

  Value *expandEachLane() {
    Type *type = call_.getType();
    ArrayRef<Type *> results = type->isStructTy() ? type->subtypes() : ArrayRef(type);
    if (results.empty())
      return nullptr;
    lane_.result = results.back()->getScalarType();
    SmallVector<Terms, 2> lanes(results.size());
    for (unsigned position = 0; position < laneCount(results[0]); ++position) {
      lane_.operands.clear();
      for (const Terms &operand : operands_)
        lane_.operands.push_back(operand[position < operand.size() ? position : 0]);
      Terms made = expandLane(lane_);
      if (made.size() != results.size() || made[0].type() != results[0]->getScalarType())
        return nullptr;
      for (auto [list, value] : zip_equal(lanes, made))
        list.push_back(value);
    }
    Values members;
    for (auto [list, member] : zip_equal(lanes, results))
      members.push_back(gather(list, member));
    return type->isStructTy() ? fromMembers(builder_, members, type) : members[0];
  }

  Term dot(const Terms &left, const Terms &right) {
    if (left[0].isFloat() && left[0].bits() < 64 && left.size() >= 2 && left.size() <= 4) {
      Values operands(left.begin(), left.end());
      operands.append(right.begin(), right.end());
      return left[0](builder_.op(Opcode(unsigned(Opcode::Dot2) + left.size() - 2), left[0].type(), operands));
    }
    Term sum = left[0] * right[0];
    for (auto [x, y] : drop_begin(zip(left, right)))
      sum = sum + x * y;
    return sum;
  }

  /// Matrices are stored column by column.
  static Terms transpose(const Terms &matrix, size_t rows) {
    Terms turned;
    for (size_t row = 0; row < rows; ++row)
      for (size_t at = row; at < matrix.size(); at += rows)
        turned.push_back(matrix[at]);
    return turned;
  }

  Terms multiply(const Terms &left, const Terms &right, size_t inner) {
    Terms rows = transpose(left, left.size() / inner), product;
    for (size_t column = 0; column < right.size(); column += inner)
      for (size_t row = 0; row < rows.size(); row += inner)
        product.push_back(dot(Terms(ArrayRef(rows).slice(row, inner)), Terms(ArrayRef(right).slice(column, inner))));
    return product;
  }

  Terms combineLanes() {
    if (operands_.empty())
      return {};
    const Terms &first = operands_[0];
    Terms lanes;
    switch (lane_.id) {
    case Intrinsic::dx_all:
    case Intrinsic::dx_any:
      for (Term lane : first)
        lanes.push_back(lane != 0);
      return {reduce({lane_.id, lane_.id == Intrinsic::dx_all ? Instruction::And : Instruction::Or}, lanes)};
    case Intrinsic::dx_dot2:
    case Intrinsic::dx_dot3:
    case Intrinsic::dx_dot4:
      for (const Terms &operand : operands_)
        lanes.push_back(operand[0]);
      return call_.getType()->isDoubleTy() ? Terms{dot(Terms(ArrayRef(lanes).take_front(lanes.size() / 2)),
                                                       Terms(ArrayRef(lanes).take_back(lanes.size() / 2)))}
                                           : Terms();
    case Intrinsic::dx_fdot:
    case Intrinsic::dx_sdot:
    case Intrinsic::dx_udot: return {dot(first, operands_[1])};
    case Intrinsic::dx_cross:
      for (unsigned axis = 0; first.size() == 3 && axis < 3; ++axis) {
        Term product = first[(axis + 1) % 3] * operands_[1][(axis + 2) % 3];
        lanes.push_back(product - first[(axis + 2) % 3] * operands_[1][(axis + 1) % 3]);
      }
      return lanes;
    case Intrinsic::dx_normalize: {
      Term scale = expandAs(lane_, Intrinsic::dx_rsqrt, {dot(first, first)});
      return Terms(map_range(first, [&](Term lane) { return lane * scale; }));
    }
    case Intrinsic::dx_wave_ballot: {
      Value *ballot = builder_.op(Opcode::WaveActiveBallot, nullptr, {first[0]});
      return Terms(
          map_range(seq(4U), [&](unsigned word) { return first[0](builder_.CreateExtractValue(ballot, word)); }));
    }
    case Intrinsic::matrix_transpose: return transpose(first, numberOf(operands_[1][0]));
    case Intrinsic::matrix_multiply: return multiply(first, operands_[1], numberOf(operands_[3][0]));
    case Intrinsic::vector_reverse: return Terms(reverse(first));
    default: break;
    }
    const Reduction *reduction = find_if(Reductions, [&](const Reduction &row) { return row.id == lane_.id; });
    if (reduction == std::end(Reductions))
      return {};
    for (const Terms &operand : operands_)
      lanes.append(operand);
    return {reduce(*reduction, lanes)};
  }

  Term reduce(const Reduction &reduction, const Terms &lanes) {
    Term total = lanes[0];
    for (Term lane : drop_begin(lanes))
      total = reduction.opcode ? total.apply(Instruction::BinaryOps(reduction.opcode), lane)
                               : expandAs(lane_, reduction.step, {total, lane});
    return total;
  }

  /// One branch for each lane.
  Value *accessMasked() {
    bool isStore = call_.getType()->isVoidTy();
    Value *pointers = call_.getArgOperand(isStore), *vector = call_.getArgOperand(isStore ? 0 : 2);
    Type *scalar = vector->getType()->getScalarType();
    const DataLayout &layout = lane_.compilation.layout();
    if (!layout.typeSizeEqualsStoreSize(scalar))
      return nullptr;
    Values lanes = lanesOf(builder_, vector), places = lanesOf(builder_, pointers),
           mask = lanesOf(builder_, call_.getArgOperand(isStore + 1));
    for (unsigned position = 0; position < lanes.size(); ++position) {
      uint64_t offset = places.size() == lanes.size() ? 0 : position * layout.getTypeStoreSize(scalar);
      Align alignment = commonAlignment(call_.getParamAlign(isStore).valueOrOne(), offset);
      lanes[position] = emitCases(
          builder_, builder_.resize(mask[position], builder_.getInt32Ty()), {0, 1}, [&](unsigned isSet) -> Values {
            Value *place = builder_.CreatePtrAdd(places[offset ? 0 : position], builder_.getInt32(offset));
            if (isSet && isStore)
              builder_.CreateAlignedStore(lanes[position], place, alignment);
            return {isSet && !isStore ? builder_.CreateAlignedLoad(scalar, place, alignment) : lanes[position]};
          })[0];
    }
    return fromLanes(builder_, lanes, vector->getType());
  }

  ir::Builder &builder_;
  CallInst &call_;
  IntrinsicLane lane_;
  SmallVector<Terms, 4> operands_;
};

} // namespace

Terms expandLane(const IntrinsicLane &lane) {
  for (auto *family : {expandIntegerIntrinsic, expandFloatIntrinsic, expandDirectXIntrinsic})
    if (Terms results = family(lane); !results.empty())
      return results;
  return {};
}

bool expandIntrinsics(Compilation &compilation, Function &function) {
  bool changed = false;
  for (Instruction *instruction : instructionsInOrder(function)) {
    auto *call = dyn_cast<IntrinsicInst>(instruction);
    if (!call || call->isLifetimeStartOrEnd() ||
        call->getCalledFunction()->getName().starts_with("llvm.dx.resource.") ||
        is_contained({Intrinsic::dx_load_input, Intrinsic::dx_store_output}, call->getIntrinsicID()))
      continue;
    Value *result = Expander(compilation, *call).run();
    if (!result) {
      compilation.refuse(*call, "DXIL cannot compute " + call->getCalledFunction()->getName());
      break;
    }
    replace(*call, call->getType()->isVoidTy() ? nullptr : result);
    changed = true;
  }
  return changed;
}

} // namespace dxkiln::passes
