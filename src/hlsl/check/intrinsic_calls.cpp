// Fits a call's arguments to the signatures in intrinsics.def.
#include "hlsl/ast/intrinsics.h"
#include "hlsl/check/checker.h"
#include "hlsl/check/nodes.h"

#include <llvm/ADT/StringSwitch.h>

namespace dxkiln::hlsl {
namespace {

/// What `T` becomes when the arguments' common scalar is `given`. Nothing if the intrinsic refuses it.
std::optional<Scalar> resolveGeneric(Generic generic, Scalar given) {
  using enum Scalar;
  auto among = [&](std::initializer_list<Scalar> allowed, std::optional<Scalar> otherwise) {
    return llvm::is_contained(allowed, given) ? given : otherwise;
  };
  auto ifLiteral = [&](Scalar scalar) { return isLiteral(given) ? std::optional(scalar) : std::nullopt; };
  switch (generic) {
  case Generic::None:
  case Generic::Any: return given;
  case Generic::Numeric: return given == Bool ? Float : given;
  case Generic::FloatLike:
    return given == LiteralInt ? LiteralFloat : isFloat(given) && given != Double ? given : Float;
  case Generic::AnyFloat: return given == LiteralInt ? LiteralFloat : isFloat(given) ? given : Float;
  case Generic::Float: return Float;
  case Generic::AnyInt: return among({Int16, Uint16, Uint, Int64, Uint64}, Int);
  case Generic::Int16Or32: return among({Int16, Uint16, Uint}, Int);
  case Generic::SignedInt16Or32Only: return among({Int16, Int}, ifLiteral(Int));
  case Generic::UnsignedOnly: return among({Uint, Uint64}, ifLiteral(Uint));
  case Generic::DoubleOnly: return among({Double}, ifLiteral(Double));
  case Generic::Bits32Only: return among({Float, Half, Int, Uint}, ifLiteral(isFloat(given) ? Float : Int));
  case Generic::Bits16Only: return among({Float16, Int16, Uint16}, ifLiteral(isFloat(given) ? Float16 : Int16));
  case Generic::Int32Only: return isUnsigned(given) ? Uint : Int;
  case Generic::Int64Only: return isUnsigned(given) ? Uint64 : Int64;
  case Generic::AtomicOnly: return among({Int, Uint, Int64, Uint64}, std::nullopt);
  case Generic::ExchangeOnly: return among({Int, Uint, Int64, Uint64, Float}, std::nullopt);
  case Generic::FloatOnly: return among({Float}, std::nullopt);
  }
  return std::nullopt;
}

} // namespace

class Checker::SignatureMatcher {
public:
  SignatureMatcher(Checker &checker, const Callee &callee, const Intrinsic &row, IntrinsicMatch &match)
      : checker_(checker), types_(checker.types_), callee_(callee), row_(row), match_(match),
        object_(callee.object ? callee.object->type : nullptr) {}

  bool fit(llvm::ArrayRef<Expr *> arguments) {
    auto [result, list] = row_.signature.drop_back().split('(');
    match_ = {&row_};
    if (!assign(list, arguments) || !inferGenerics())
      return false;
    for (auto [spec, parameter] : llvm::zip(specs_, match_.parameters)) {
      if (!parameter.argument)
        continue;
      const Type *given = parameter.argument->type;
      parameter.type = typeOf(spec, given);
      bool isOut = parameter.passing == IntrinsicMatch::Out;
      if (!parameter.type ||
          !(isOut ? checker_.canConvert(parameter.type, given) : checker_.canConvert(given, parameter.type)))
        return false;
    }
    Spec resultSpec = parse(result);
    match_.resultIsLiteral &= resultSpec.base == "T";
    match_.result = resultSpec.shape == "P" ? product_ : typeOf(resultSpec, nullptr);
    if (resultSpec.shape == "X")
      match_.result = types_.matrix(scalar_, shape_->columns, shape_->rows);
    return true;
  }

private:
  struct Spec {
    llvm::StringRef base;
    llvm::StringRef shape;
  };

  static Spec parse(llvm::StringRef text) {
    size_t length = llvm::isUpper(text[0]) ? 1 : text.take_while(llvm::isLower).size();
    return {text.take_front(length), text.drop_front(length)};
  }

  /// Pairs each parameter with its argument, or with none.
  bool assign(llvm::StringRef list, llvm::ArrayRef<Expr *> arguments) {
    while (!list.empty()) {
      llvm::StringRef text;
      std::tie(text, list) = list.split(',');
      bool isOptional = text.consume_front("?");
      auto passing = text.consume_front("out ")     ? IntrinsicMatch::Out
                     : text.consume_front("inout ") ? IntrinsicMatch::InOut
                     : text.consume_front("ref ")   ? IntrinsicMatch::Reference
                                                    : IntrinsicMatch::In;
      specs_.push_back(parse(text));
      bool isOffset = specs_.back().shape == "O";
      bool isSkipped = arguments.empty() || (isOffset && (object_->object->isCube() || object_->object->isWritable()));
      if (isSkipped && !isOptional)
        return false;
      match_.parameters.push_back(
          {nullptr, isSkipped ? nullptr : arguments.consume_front(), isOffset ? IntrinsicMatch::Offset : passing});
    }
    return arguments.empty();
  }

  bool mergeShape(llvm::StringRef letter, const Type *given) {
    if (letter == "N" ? given->isMatrix() : (letter == "Q" || letter == "X") && given->isVector())
      return false;
    if (!shape_ || shape_->isScalar())
      shape_ = given;
    else if (!given->isScalar() && given->kind != shape_->kind)
      return false;
    else if (given->isVector())
      shape_ = types_.vector(given->scalar, std::min(given->columns, shape_->columns));
    else if (given->isMatrix())
      shape_ =
          types_.matrix(given->scalar, std::min(given->rows, shape_->rows), std::min(given->columns, shape_->columns));
    return true;
  }

  bool inferGenerics() {
    std::optional<Scalar> common;
    bool isFixed = false;
    for (auto [spec, parameter] : llvm::zip(specs_, match_.parameters)) {
      bool sharesShape = spec.shape.size() == 1 && llvm::StringRef("*NQX").contains(spec.shape[0]);
      if (!parameter.argument || (spec.base != "T" && !sharesShape))
        continue;
      const Type *given = parameter.argument->type;
      if (!given->isNumeric() || (sharesShape && !mergeShape(spec.shape, given)))
        return false;
      if (spec.base == "T" && !isFixed &&
          (parameter.passing != IntrinsicMatch::Out || row_.lowering < Lowering::Atomic))
        common = common ? commonScalar(*common, given->scalar) : given->scalar;
      isFixed |= parameter.passing == IntrinsicMatch::Reference;
    }
    if (!common)
      return true;
    std::optional<Scalar> resolved = resolveGeneric(row_.generic, *common);
    if (!resolved)
      return false;
    match_.resultIsLiteral = isLiteral(*resolved);
    scalar_ = isLiteral(*resolved) ? literalScalar(*resolved) : *resolved;
    if (row_.lowering == Lowering::Mul)
      inferProduct(match_.parameters[0].argument->type, match_.parameters[1].argument->type);
    return true;
  }

  /// Constant integers keep all their bits. Other literals are computed in 32.
  Scalar literalScalar(Scalar literal) const {
    bool isConstant = row_.isPure() && llvm::all_of(match_.parameters, [](const auto &parameter) {
                        return parameter.argument->isConstant;
                      });
    return isFloat(literal) ? Scalar::Float : isConstant ? Scalar::Int64 : Scalar::Int;
  }

  /// A vector is a row on the left and a column on the right. The longer side is cut to the shorter.
  void inferProduct(const Type *left, const Type *right) {
    factors_ = {types_.withScalar(left, scalar_), types_.withScalar(right, scalar_)};
    if (left->isScalar() || right->isScalar()) {
      product_ = factors_[left->isScalar()];
      return;
    }
    unsigned inner = std::min<unsigned>(left->columns, right->isMatrix() ? right->rows : right->columns);
    factors_[0] = left->isMatrix() ? types_.matrix(scalar_, left->rows, inner) : types_.vector(scalar_, inner);
    factors_[1] = right->isMatrix() ? types_.matrix(scalar_, inner, right->columns) : types_.vector(scalar_, inner);
    if (left->isMatrix())
      product_ =
          right->isMatrix() ? types_.matrix(scalar_, left->rows, right->columns) : types_.vector(scalar_, left->rows);
    else
      product_ = right->isMatrix() ? types_.vector(scalar_, right->columns) : types_.scalar(scalar_);
  }

  const Type *shaped(Scalar scalar, llvm::StringRef shape) {
    if (shape.empty())
      return types_.scalar(scalar);
    switch (shape[0]) {
    case '*': return types_.withScalar(shape_, scalar);
    case 'N': return types_.vector(scalar, shape_->columns);
    case 'X': return types_.matrix(scalar, shape_->rows, shape_->columns);
    case 'Q': {
      unsigned size = std::min<unsigned>(shape_->rows, shape_->columns);
      return types_.matrix(scalar, size, size);
    }
    case 'P': return factors_[factorsTaken_++];
    case 'C': return types_.scalarOrVector(scalar, object_->object->coordinates);
    case 'M': return types_.vector(scalar, object_->object->coordinates + 1);
    case 'D':
    case 'O': return types_.scalarOrVector(scalar, object_->object->dimensions);
    default:
      return shape.size() == 1 ? types_.vector(scalar, shape[0] - '0')
                               : types_.matrix(scalar, shape[0] - '0', shape[2] - '0');
    }
  }

  /// Null if `given` cannot be of this kind.
  const Type *objectType(llvm::StringRef base, const Type *given) {
    auto named = [&](llvm::StringRef name) { return types_.object(findObject(name)); };
    if (base == "sampler" || base == "cmp" || base == "anysampler")
      return named(base == "cmp" || (base == "anysampler" && given->in(ComparisonSampler)) ? "SamplerComparisonState"
                                                                                           : "SamplerState");
    if (base == "scene")
      return named("RaytracingAccelerationStructure");
    if (base == "hit")
      return named("dx::HitObject");
    if (base == "node")
      return nodeObjectMadeBy(row_, object_, types_);
    if (base == "record")
      return given->in(NodeObject) && given->object->nodeGroups & (OneRecord | ManyRecords) ? given : nullptr;
    bool fits = base == "ray"      ? given->isStruct() && given->record->location.isInvalid() && given->scalarCount == 8
                : base == "struct" ? given->isStruct() && !given->hasObject
                : base == "query"  ? given->in(Query)
                : base == "texture"
                    ? given->in(Gathered2D) && given->object->coordinates == object_->object->coordinates
                    : given->isResource() && given->object->isWritable();
    return fits ? given : nullptr;
  }

  const Type *typeOf(Spec spec, const Type *given) {
    using enum Scalar;
    bool native = checker_.options_.native16BitTypes;
    auto scalar = llvm::StringSwitch<std::optional<Scalar>>(spec.base)
                      .Case("T", scalar_)
                      .Case("float", Float)
                      .Case("uint", Uint)
                      .Case("int", Int)
                      .Case("bool", Bool)
                      .Case("double", Double)
                      .Case("half", native ? Float16 : Half)
                      .Case("short", native ? Int16 : Min16Int)
                      .Case("ushort", native ? Uint16 : Min16Uint)
                      .Case("ulong", Uint64)
                      .Case("sbytes", PackedS8)
                      .Case("ubytes", PackedU8)
                      .Default(std::nullopt);
    if (scalar)
      return shaped(*scalar, spec.shape);
    if (spec.base == "void")
      return types_.voidType();
    if (spec.base == "E")
      return object_->element;
    if (spec.base == "S")
      return shaped(firstScalarOf(object_->element), spec.shape);
    if (spec.base == "size")
      return given->isNumeric() && given->scalarCount == 1 && (isFloat(given->scalar) || given->scalar >= Int)
                 ? types_.scalar(Uint)
                 : nullptr;
    if (spec.base != "F")
      return objectType(spec.base, given && given->in(View) && spec.base == "struct" ? given->element : given);
    if (callee_.templateArguments && !callee_.templateArguments->empty())
      return callee_.templateArguments->front().type;
    return !given || (given->isScalar() && given->scalar == LiteralInt) ? types_.scalar(Uint)
                                                                        : checker_.concrete(given);
  }

  Checker &checker_;
  Types &types_;
  const Callee &callee_;
  const Intrinsic &row_;
  IntrinsicMatch &match_;
  const Type *object_;
  llvm::SmallVector<Spec, 8> specs_;
  Scalar scalar_ = Scalar::Float;
  const Type *shape_ = nullptr;
  std::array<const Type *, 2> factors_ = {};
  unsigned factorsTaken_ = 0;
  const Type *product_ = nullptr;
};

/// How many values `GetDimensions` gives, without the count of mip levels.
static unsigned dimensionCount(const ObjectInfo &object) {
  if (!object.isTexture() && !object.in(Feedback))
    return object.isStructured() ? 2 : 1;
  return object.coordinates - object.isCube() + object.in(Multisampled);
}

bool Checker::matchIntrinsic(const Callee &callee, uint32_t family, llvm::ArrayRef<Expr *> arguments,
                             IntrinsicMatch &match) {
  const Intrinsic *row = family ? Symbols::intrinsic(callee.name) : nullptr;
  for (; row && row != intrinsics().end() && row->name == callee.name->text; ++row) {
    if (!(row->families & family) || (callee.templateArguments && !row->signature.contains('F')))
      continue;
    if (row->families == NodeObject && !(row->mode & callee.object->type->object->nodeGroups))
      continue;
    if (row->lowering == Lowering::Dimensions &&
        arguments.size() != dimensionCount(*callee.object->type->object) + 2 * row->mode)
      continue;
    if (SignatureMatcher(*this, callee, *row, match).fit(arguments))
      return true;
  }
  return false;
}

bool Checker::checkIntrinsicUse(const Callee &callee, const IntrinsicMatch &match) {
  const Intrinsic &row = *match.row;
  Location location = callee.location;
  auto fail = [&](const llvm::Twine &why) {
    diagnostics_.error(location, quote(callee.name) + " " + why);
    return false;
  };
  if (row.lowering == Lowering::ByteLoad || row.lowering == Lowering::ByteStore) {
    const Type *type = row.lowering == Lowering::ByteLoad ? match.result : match.parameters[1].type;
    if (type->hasObject || !(type->isNumeric() || type->isAggregate()))
      return fail("needs numeric data, not " + quote(type));
    if (callee.templateArguments && (options_.languageVersion < 2018 || callee.templateArguments->size() != 1))
      return fail("takes one template argument, from HLSL 2018 on");
    return requireComplete(location, type, "the data");
  }
  if (const Type *element = callee.object ? callee.object->type->element : nullptr;
      row.opcode == dxil::Opcode::TextureGatherRaw && (!isUnsigned(element->scalar) || element->scalarCount != 1))
    return fail("needs a texture of unsigned scalars");
  if (row.signature.ends_with("struct)") && hasLongVector(match.parameters.back().type))
    return fail("cannot pass a vector of more than four components to another shader");
  if (row.lowering == Lowering::AddUint64 && match.result->columns != 2 && match.result->columns != 4)
    return fail("takes uint2 or uint4");
  if (row.lowering == Lowering::Sample && !isFloat(firstScalarOf(callee.object->type->element)) &&
      (options_.shaderModel < dxil::Version{6, 7} || row.families == Compared))
    return fail("cannot sample " + quote(callee.object->type) +
                (row.families == Compared ? "" : " before shader model 6.7"));
  return true;
}

Expr *Checker::callIntrinsic(const Callee &callee, const IntrinsicMatch &match) {
  const Intrinsic &row = *match.row;
  if (!checkIntrinsicUse(callee, match))
    return invalid(callee.location);
  llvm::SmallVector<Expr *, 8> operands;
  if (callee.object) {
    operands.push_back(callee.object);
    if (row.opcode == dxil::Opcode::HitObject_SetShaderTableIndex && callee.object->isAssignable)
      recordWrite(callee.object);
  }
  for (const IntrinsicMatch::Parameter &parameter : match.parameters) {
    Expr *argument = parameter.argument;
    if (argument && (parameter.passing == IntrinsicMatch::In || parameter.passing == IntrinsicMatch::Offset)) {
      bool isQuiet = argument->type->isNumeric() && argument->type->scalarCount <= parameter.type->scalarCount;
      argument = convert(argument, parameter.type, isQuiet ? Conversion::Explicit : Conversion::Implicit);
      effects->pendingConstants +=
          parameter.passing == IntrinsicMatch::Offset && !argument->isConstant && row.lowering != Lowering::Gather;
    } else if (argument && !requireAssignable(argument, argument->location)) {
      return invalid(callee.location);
    }
    if (argument && argument->isError())
      return argument;
    if (Variable *root = argument ? rootVariable(argument) : nullptr) {
      root->isAtomicTarget |= parameter.passing == IntrinsicMatch::Reference;
      root->isMeshPayload |= row.opcode == dxil::Opcode::DispatchMesh && argument->type->isStruct();
    }
    bool isDestination =
        argument && parameter.passing != IntrinsicMatch::In && parameter.passing != IntrinsicMatch::Offset;
    operands.push_back(isDestination ? make(ExprKind::Destination, argument->location, argument->type, argument)
                                     : argument);
  }
  effects->pendingConstants += row.lowering == Lowering::Evaluate && !operands.back()->isConstant;
  Expr *expr = make(ExprKind::IntrinsicCall, callee.location, match.result, operands);
  if (expr->isError())
    return expr;
  expr->intrinsic = &row;
  expr->isAssignable =
      row.lowering == Lowering::NodeRecord && callee.object->type->object->nodeFlags & dxil::NodePort::ReadWrite;
  expr->isConstant &= row.isPure();
  expr->isCheap &= row.isPure();
  // Copies of a barrier would gain nothing.
  effects->weight += row.opcode == dxil::Opcode::Barrier ? 1000 : 0;
  uint32_t scalars = match.result->scalarCount;
  for (const Expr *operand : operands)
    scalars = std::max(scalars, operand ? operand->type->scalarCount : 1);
  // No constant makes a store go away.
  effects->weight += expr->isConstant ? 0 : 2 * scalars + (!callee.object ? 0 : match.result->isVoid() ? 12 : 4);
  if (!match.resultIsLiteral)
    return expr;
  Scalar literal = isFloat(match.result->scalar) ? Scalar::LiteralFloat : Scalar::LiteralInt;
  return make(ExprKind::Convert, callee.location, types_.withScalar(match.result, literal), expr);
}

} // namespace dxkiln::hlsl
