// The `Process...TessFactors` intrinsics, which fit raw factors to the tessellator's partitioning.
#include "hlsl/emit/emitter.h"
#include "hlsl/emit/number.h"

namespace dxkiln::hlsl {

using Partitioning = dxil::TessellatorPartitioning;
enum class Reduction : uint8_t { Average, Least, Most };

static Number clampFactor(Number factor, Partitioning partitioning) {
  return min(max(factor, factor.constant(partitioning == Partitioning::FractionalEven ? 2 : 1)),
             factor.constant(partitioning == Partitioning::FractionalOdd ? 63 : 64));
}

static Number roundUp(Number factor, Partitioning partitioning) {
  if (partitioning == Partitioning::Pow2)
    return ((factor.bitsAs(Scalar::Uint) + 0x007fffff) & 0x7f800000).bitsAs(Scalar::Float);
  return partitioning == Partitioning::Integer ? factor.apply(dxil::Opcode::Round_pi) : factor;
}

static Number reduce(llvm::ArrayRef<Number> edges, Reduction reduction) {
  Number result = edges[0];
  for (Number edge : edges.drop_front())
    result = reduction == Reduction::Average ? result + edge
             : reduction == Reduction::Least ? min(result, edge)
                                             : max(result, edge);
  return reduction == Reduction::Average ? result * (1.0 / edges.size()) : result;
}

void lowerTessFactors(Arithmetic &builder, IntrinsicCall &call, Partitioning partitioning) {
  auto number = [&](llvm::Value *value) { return Number{&builder, value, Scalar::Float}; };
  auto fitted = [&](ValuesRef factors) {
    return Values(llvm::map_range(factors, [&](llvm::Value *raw) {
      return roundUp(clampFactor(number(raw), partitioning), partitioning).value;
    }));
  };
  call.outputs.push_back({2, Scalar::Float, fitted(call.arguments[0])});
  if (call.arguments.size() == 4) {
    call.outputs.push_back({3, Scalar::Float, fitted(call.arguments[1])});
    return;
  }
  llvm::SmallVector<Number, 4> edges, inside;
  for (llvm::Value *raw : call.arguments[0])
    edges.push_back(max(number(raw), number(raw).constant(1)));
  auto reduction = Reduction(call.row.mode);
  size_t axes = call.arguments[1].size();
  Number three = edges[0].constant(3);
  for (size_t axis = 0; axis < axes; ++axis) {
    auto own = llvm::ArrayRef(edges).slice(axis * 2, edges.size() / axes);
    Number scale = number(call.arguments[1][axis]).apply(dxil::Opcode::Saturate);
    Number factor = clampFactor(reduce(own, reduction) * scale, partitioning);
    // Below three, an odd partitioning would lose its inner ring, so the scale is left out.
    if (partitioning == Partitioning::FractionalOdd) {
      Number unscaled = reduce(own, reduction == Reduction::Most ? reduction : Reduction::Average);
      factor = choose(factor < three, min(clampFactor(unscaled, partitioning), three), factor);
    }
    inside.push_back(factor);
  }
  Values unrounded;
  for (Number factor : inside) {
    bool joinsAxes = axes == 2 && partitioning == Partitioning::FractionalOdd;
    unrounded.push_back(
        (joinsAxes ? choose(factor < three, min(max(inside[0], inside[1]), three), factor) : factor).value);
  }
  call.outputs.push_back({3, Scalar::Float, fitted(unrounded)});
  call.outputs.push_back({4, Scalar::Float, unrounded});
}

} // namespace dxkiln::hlsl
