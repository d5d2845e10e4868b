// The intrinsics that are arithmetic on their arguments.
#include "hlsl/emit/emitter.h"
#include "hlsl/emit/number.h"

#include <numbers>

namespace dxkiln::hlsl {
namespace {

using dxil::Opcode;
using llvm::Value;
using Numbers = llvm::SmallVector<Number, 4>;

Number dot(llvm::ArrayRef<Number> a, llvm::ArrayRef<Number> b, bool asOneOperation = true) {
  bool hasOperation = a.size() >= 2 && a.size() <= 4 && isFloat(a[0].scalar) && a[0].scalar != Scalar::Double;
  if (asOneOperation && hasOperation) {
    Values operands;
    for (const Number &factor : llvm::concat<const Number>(a, b))
      operands.push_back(factor.value);
    return a[0].with(a[0].builder->op(Opcode(unsigned(Opcode::Dot2) + a.size() - 2), operands[0]->getType(), operands));
  }
  Number sum = a[0] * b[0];
  for (size_t at = 1; at < a.size(); ++at)
    sum = sum.apply(sum.pick(Opcode::FMad, Opcode::IMad, Opcode::UMad), {a[at].value, b[at].value, sum.value});
  return sum;
}

Number length(llvm::ArrayRef<Number> v) { return v.size() == 1 ? abs(v[0]) : dot(v, v).apply(Opcode::Sqrt); }

Number determinant(llvm::ArrayRef<Number> m, unsigned size) {
  if (size == 1)
    return m[0];
  std::optional<Number> sum;
  for (unsigned skipped = 0; skipped < size; ++skipped) {
    Numbers minor;
    for (unsigned at = size; at < size * size; ++at)
      if (at % size != skipped)
        minor.push_back(m[at]);
    Number term = m[skipped] * determinant(minor, size - 1);
    sum = !sum ? term : skipped % 2 ? *sum - term : *sum + term;
  }
  return *sum;
}

Number power(Number base, Number exponent) {
  const auto *constant = llvm::dyn_cast<llvm::ConstantFP>(exponent.value);
  if (constant && constant->isExactlyValue(2))
    return base * base;
  return (base.apply(Opcode::Log) * exponent).apply(Opcode::Exp);
}

/// HLSL 2016 multiplies, as FXC does, where that takes few steps. It gives negative bases their powers.
std::optional<Number> powerByProducts(Number base, Number exponent, size_t components) {
  const auto *constant = llvm::dyn_cast<llvm::ConstantFP>(exponent.value);
  double value = constant ? constant->getValueAPF().convertToDouble() : 0.5;
  if (value != std::trunc(value) || std::abs(value) > 65536)
    return std::nullopt;
  auto count = unsigned(std::abs(value));
  if (llvm::bit_width(count) + llvm::popcount(count) > (value < 0 ? 1 : 2) * int(components) + 3)
    return std::nullopt;
  std::optional<Number> product;
  for (; count; count /= 2, base = base * base)
    if (count % 2)
      product = product ? *product * base : base;
  return !product ? base.constant(1) : value < 0 ? base.constant(1) / *product : *product;
}

Number arcTangent(Number y, Number x) {
  constexpr double Pi = std::numbers::pi;
  Number angle = (y / x).apply(Opcode::Atan);
  Number onLeft = choose(y >= 0, angle + Pi, angle - Pi);
  Number onAxis = choose(y >= 0, x.constant(Pi / 2), x.constant(-Pi / 2));
  return choose(x < 0, onLeft, choose(x == 0, onAxis, angle));
}

Number classify(Number x, Opcode opcode, dxil::Version model) {
  Arithmetic &builder = *x.builder;
  bool isHalf = infoOf(x.scalar).bits == 16;
  if (model >= dxil::Version{6, 9} && !isMinimumPrecision(x.scalar))
    return {&builder, builder.op(opcode, x.value->getType(), x.value), Scalar::Bool};
  // Earlier models classify only floats, and have no test for normal numbers.
  Number wide = x.to(Scalar::Float);
  Number result{&builder,
                builder.op(opcode == Opcode::IsNormal ? Opcode::IsFinite : opcode, wide.value->getType(), wide.value),
                Scalar::Bool};
  if (opcode != Opcode::IsNormal)
    return result;
  return result & ((wide.bitsAs(Scalar::Uint) & 0x7f800000) >= (isHalf ? 0x38800000 : 0x00800000));
}

class MathLowering {
public:
  MathLowering(Arithmetic &builder, IntrinsicCall &call, const Options &options)
      : builder_(builder), call_(call), options_(options) {
    for (auto [at, values] : llvm::enumerate(call.arguments)) {
      Numbers &numbers = arguments_.emplace_back();
      for (Value *value : values)
        numbers.push_back({&builder, value, call.typeOf(at)->scalar});
    }
  }

  Values lower() {
    Values result;
    for (const Number &number : whole())
      result.push_back(number.value);
    return result;
  }

private:
  template <typename Function> Numbers map(size_t count, Function function) {
    Numbers result;
    for (size_t at = 0; at < count; ++at)
      result.push_back(function(at));
    return result;
  }

  template <typename Function> void output(unsigned operand, Function function) {
    Numbers numbers = map(arguments_[0].size(), [&](size_t at) { return function(arguments_[0][at]); });
    call_.outputs.push_back(
        {operand, numbers[0].scalar, Values(llvm::map_range(numbers, [](Number n) { return n.value; }))});
  }

  /// The operation of the table, on one component of each argument that shares the result's shape.
  Number operation(size_t at) {
    const Intrinsic &row = call_.row;
    Number first = arguments_[0][at];
    Opcode opcode =
        row.signedOpcode == Opcode::None ? row.opcode : first.pick(row.opcode, row.signedOpcode, row.unsignedOpcode);
    const dxil::Operation &info = dxil::operation(opcode);
    Values operands;
    for (auto [index, values] : llvm::enumerate(call_.arguments)) {
      if (index == 0 || !info.isConvergent())
        operands.push_back(values[at]);
      else
        operands.append(values);
    }
    if (operands.size() < info.operandCount)
      operands.push_back(builder_.getInt8(row.mode));
    if (operands.size() < info.operandCount)
      operands.push_back(builder_.getInt8(isUnsigned(first.scalar)));
    llvm::Type *overload = opcode == Opcode::MakeDouble ? builder_.getDoubleTy() : first.value->getType();
    return {&builder_, builder_.op(opcode, info.isOverloaded() ? overload : nullptr, operands),
            call_.expr.type->scalar};
  }

  Number component(size_t at) {
    auto argument = [&](size_t index) { return arguments_[index][at]; };
    Number x = argument(0);
    switch (call_.row.lowering) {
    case Lowering::Abs: return abs(x);
    case Lowering::And: return x & argument(1);
    case Lowering::Or: return x | argument(1);
    case Lowering::Atan2: return arcTangent(x, argument(1));
    case Lowering::Bitcast: return x.bitsAs(call_.expr.type->scalar);
    case Lowering::Clamp: return min(max(x, argument(1)), argument(2));
    case Lowering::Classify: return classify(x, call_.row.opcode, options_.shaderModel);
    case Lowering::ColorToBytes: return (arguments_[0][at % 2 ? at : 2 - at] * 255.001953).to(Scalar::Int);
    case Lowering::Degrees: return x * (180 / std::numbers::pi);
    case Lowering::Radians: return x * (std::numbers::pi / 180);
    case Lowering::Exp: return (x * std::numbers::log2e).apply(Opcode::Exp);
    case Lowering::Log: return x.apply(Opcode::Log) * std::numbers::ln2;
    case Lowering::Log10: return x.apply(Opcode::Log) * (std::numbers::ln2 / std::numbers::ln10);
    case Lowering::Ldexp: return argument(1).apply(Opcode::Exp) * x;
    case Lowering::Lerp: return x + argument(2) * (argument(1) - x);
    case Lowering::Pow:
      if (options_.languageVersion <= 2016 && llvm::all_equal(call_.arguments[1]))
        if (std::optional<Number> product = powerByProducts(x, argument(1), arguments_[0].size()))
          return *product;
      return power(x, argument(1));
    case Lowering::Rcp: return x.constant(1) / x;
    case Lowering::Select: return choose(x, argument(1), argument(2));
    case Lowering::Step: return choose(argument(1) < x, x.constant(0), x.constant(1));
    case Lowering::Fwidth: return abs(x.apply(Opcode::DerivCoarseX)) + abs(x.apply(Opcode::DerivCoarseY));
    case Lowering::Modf: return x - x.apply(Opcode::Round_z);
    case Lowering::Frexp:
      return choose(x == 0, x.constant(0), ((x.bitsAs(Scalar::Uint) & 0x007fffff) | 0x3f000000).bitsAs(Scalar::Float));
    case Lowering::Sign:
      return isUnsigned(x.scalar) ? (x > 0).to(Scalar::Int) : (x > 0).to(Scalar::Int) - (x < 0).to(Scalar::Int);
    case Lowering::Fmod: {
      Number quotient = x / argument(1);
      Number fraction = abs(quotient).apply(Opcode::Frc);
      return choose(quotient >= 0, fraction, -fraction) * argument(1);
    }
    case Lowering::SmoothStep: {
      Number t = ((argument(2) - x) / (argument(1) - x)).apply(Opcode::Saturate);
      return t * t * (t.constant(3) - t * 2);
    }
    case Lowering::FirstBitHigh: {
      // The operation counts from the top.
      Number fromTop{&builder_, x.apply(isUnsigned(x.scalar) ? Opcode::FirstbitHi : Opcode::FirstbitSHi).value,
                     Scalar::Int};
      return choose(fromTop == -1, fromTop.constant(-1), fromTop.constant(infoOf(x.scalar).bits - 1) - fromTop);
    }
    default: return operation(at);
    }
  }

  Numbers product() {
    const Numbers &a = arguments_[0], &b = arguments_[1];
    const Type *left = call_.typeOf(0);
    if (left->isScalar() || call_.typeOf(1)->isScalar())
      return map(call_.expr.type->scalarCount, [&](size_t at) { return a[at % a.size()] * b[at % b.size()]; });
    size_t inner = left->columns;
    size_t columns = b.size() / inner;
    return map(call_.expr.type->scalarCount, [&](size_t at) {
      Numbers column = map(inner, [&](size_t row) { return b[row * columns + at % columns]; });
      return dot(llvm::ArrayRef(a).slice(at / columns * inner, inner), column, call_.expr.type->isScalar());
    });
  }

  Numbers refraction() {
    const Numbers &ray = arguments_[0], &normal = arguments_[1];
    Number ratio = arguments_[2][0];
    Number cosine = dot(ray, normal);
    Number square = ratio.constant(1) - ratio * ratio * (ratio.constant(1) - cosine * cosine);
    Number scale = ratio * cosine + square.apply(Opcode::Sqrt);
    return map(ray.size(),
               [&](size_t at) { return choose(square >= 0, ratio * ray[at] - scale * normal[at], ratio.constant(0)); });
  }

  Numbers addWide() {
    Numbers sum;
    for (size_t at = 0; at < arguments_[0].size(); at += 2) {
      Number low = arguments_[0][at];
      Values parts = builder_.extract(low.apply(Opcode::UAddc, {low.value, arguments_[1][at].value}).value, 2);
      Number carry{&builder_, parts[1], Scalar::Bool};
      sum.append({low.with(parts[0]), arguments_[0][at + 1] + arguments_[1][at + 1] + carry.to(Scalar::Uint)});
    }
    return sum;
  }

  Numbers packed() {
    const Intrinsic &row = call_.row;
    Scalar result = call_.expr.type->scalar;
    Values operands = {row.lowering == Lowering::DotAdd ? call_.arguments[2][0] : builder_.getInt8(row.mode)};
    for (const Values &values : llvm::ArrayRef(call_.arguments).take_front(2))
      for (Value *value : values)
        operands.push_back(
            row.opcode == Opcode::Dot2AddHalf ? builder_.cast(value, call_.typeOf(0)->scalar, Scalar::Float16) : value);
    Value *value = builder_.op(
        row.opcode, row.lowering == Lowering::Pack ? operands[1]->getType() : builder_.typeOf(result), operands);
    Values parts = row.lowering == Lowering::Unpack ? builder_.extract(value, 4) : Values{value};
    return map(parts.size(), [&](size_t at) { return Number{&builder_, parts[at], result}; });
  }

  Numbers whole() {
    const Numbers &a = arguments_[0];
    const Numbers &b = arguments_[arguments_.size() > 1];
    switch (call_.row.lowering) {
    case Lowering::All:
    case Lowering::Any: {
      Number result = a[0].to(Scalar::Bool);
      for (const Number &next : llvm::drop_begin(a))
        result = call_.row.lowering == Lowering::All ? result & next.to(Scalar::Bool) : result | next.to(Scalar::Bool);
      return {result};
    }
    case Lowering::Cross:
      return map(3, [&](size_t at) { return a[(at + 1) % 3] * b[(at + 2) % 3] - a[(at + 2) % 3] * b[(at + 1) % 3]; });
    case Lowering::Determinant: return {determinant(a, call_.typeOf(0)->rows)};
    case Lowering::Distance: return {length(map(a.size(), [&](size_t at) { return a[at] - b[at]; }))};
    case Lowering::Dot: return {dot(a, b)};
    case Lowering::Dst: return {a[0].constant(1), a[1] * b[1], a[2], b[3]};
    case Lowering::Length: return {length(a)};
    case Lowering::Mul: return product();
    case Lowering::Refract: return refraction();
    case Lowering::AddUint64: return addWide();
    case Lowering::DotAdd:
    case Lowering::Pack:
    case Lowering::Unpack: return packed();
    case Lowering::FaceForward: {
      Number faces = dot(b, arguments_[2]) < 0;
      return map(a.size(), [&](size_t at) { return choose(faces, a[at], -a[at]); });
    }
    case Lowering::Lit: {
      Number zero = a[0].constant(0), one = a[0].constant(1);
      return {one, choose(a[0] < 0, zero, a[0]), choose((a[0] < 0) | (b[0] < 0), zero, power(b[0], arguments_[2][0])),
              one};
    }
    case Lowering::Normalize: {
      Number scale = dot(a, a).apply(Opcode::Rsqrt);
      return map(a.size(), [&](size_t at) { return a[at] * scale; });
    }
    case Lowering::Reflect: {
      Number twice = dot(a, b) * 2;
      return map(a.size(), [&](size_t at) { return a[at] - b[at] * twice; });
    }
    case Lowering::Transpose: {
      const Type *matrix = call_.typeOf(0);
      return map(a.size(), [&](size_t at) { return a[at % matrix->rows * matrix->columns + at / matrix->rows]; });
    }
    case Lowering::Msad4:
      return map(4, [&](size_t at) {
        Number window = at ? (b[0] >> 8.0 * at) | (b[1] << 32 - 8.0 * at) : b[0];
        return window.apply(Opcode::Msad, {a[0].value, window.value, arguments_[2][at].value});
      });
    case Lowering::SinCos:
      output(1, [](Number x) { return x.apply(Opcode::Sin); });
      output(2, [](Number x) { return x.apply(Opcode::Cos); });
      return {};
    case Lowering::SplitDouble:
      for (unsigned half : {0, 1})
        output(1 + half, [&](Number x) { return Number{&builder_, builder_.splitWords(x.value)[half], Scalar::Uint}; });
      return {};
    case Lowering::Modf: output(1, [](Number x) { return x.apply(Opcode::Round_z); }); break;
    case Lowering::Frexp:
      output(1, [](Number x) {
        return choose(x == 0, x.constant(0), (((x.bitsAs(Scalar::Int) >> 23) & 0xff) - 126).to(Scalar::Float));
      });
      break;
    default: break;
    }
    return map(a.size(), [&](size_t at) { return component(at); });
  }

  Arithmetic &builder_;
  IntrinsicCall &call_;
  const Options &options_;
  llvm::SmallVector<Numbers, 3> arguments_;
};

} // namespace

Values lowerMath(Arithmetic &builder, IntrinsicCall &call, const Options &options) {
  return MathLowering(builder, call, options).lower();
}

} // namespace dxkiln::hlsl
