// Functions that cross a library's boundary, in either direction. Their signatures are DXC's, so that libraries of
// both compilers link.
#include "hlsl/emit/emitter.h"
#include "hlsl/emit/mangling.h"

namespace dxkiln::hlsl {

using llvm::Value;

class Emitter::Boundary {
public:
  Boundary(Emitter &emitter, const Function &function)
      : emitter_(emitter), builder_(emitter.builder_), function_(function),
        returnsByAddress_(function.result->isAggregate()) {
    if (function.self)
      parameters_.push_back(function.self);
    llvm::append_range(parameters_, function.parameters);
  }

  /// Null after an error.
  llvm::Function *declare(llvm::StringRef symbol) {
    if (llvm::Function *known = emitter_.shader_.module->getFunction(symbol))
      return known;
    if (!canCross(function_.result, function_.location) || !llvm::all_of(parameters_, [&](const Variable *parameter) {
          if (parameter->isGroupShared)
            emitter_.error(parameter->location, "a groupshared parameter cannot pass from one library to another");
          return !parameter->isGroupShared && canCross(parameter->type, parameter->location);
        }))
      return nullptr;
    llvm::SmallVector<llvm::Type *> types(parameters_.size() + returnsByAddress_, builder_.getPtrTy());
    for (auto [at, parameter] : llvm::enumerate(parameters_))
      if (!goesByAddress(*parameter))
        types[positionOf(at)] = valueType(parameter->type);
    llvm::Type *result =
        function_.result->isVoid() || returnsByAddress_ ? builder_.getVoidTy() : valueType(function_.result);
    llvm::Function *declared =
        llvm::Function::Create(llvm::FunctionType::get(result, types, false), llvm::Function::ExternalLinkage, symbol,
                               *emitter_.shader_.module);
    llvm::LLVMContext &context = builder_.getContext();
    for (auto [at, parameter] : llvm::enumerate(parameters_))
      if (goesByAddress(*parameter))
        declared->addParamAttr(positionOf(at), llvm::Attribute::getWithByRefType(context, memoryType(parameter->type)));
    if (returnsByAddress_)
      declared->addParamAttr(resultPosition(),
                             llvm::Attribute::getWithStructRetType(context, memoryType(function_.result)));
    return declared;
  }

  void define(llvm::Function &defined) {
    Lifetime lifetime(emitter_);
    emitter_.beginFunction(&defined, &function_);
    emitter_.locate(function_.location);
    for (auto [at, parameter] : llvm::enumerate(parameters_)) {
      Value *argument = defined.getArg(positionOf(at));
      const Type *type = parameter->type;
      Place place =
          goesByAddress(*parameter) ? placeAt(type, argument) : emitter_.temporary(type, unpack(type, argument));
      if (parameter->isOut || !parameter->isWritten)
        emitter_.bind(*parameter, place);
      else
        emitter_.bindValue(*parameter, place);
    }
    Values result = emitter_.load(emitter_.inlineBody(function_));
    if (returnsByAddress_)
      emitter_.store(placeAt(function_.result, defined.getArg(resultPosition())), result);
    builder_.CreateRet(defined.getReturnType()->isVoidTy() ? nullptr : pack(function_.result, result));
  }

  Values call(llvm::Function &declared, llvm::ArrayRef<Expr *> operands) {
    Values arguments(declared.arg_size());
    llvm::SmallVector<std::pair<Place, Place>, 2> copiedOut;
    for (auto [at, parameter] : llvm::enumerate(parameters_)) {
      Place place = emitter_.placeOf(*operands[at]);
      Values given =
          parameter->isIn ? builder_.convertValue(emitter_.load(place), place.type, parameter->type) : Values();
      if (!goesByAddress(*parameter)) {
        arguments[positionOf(at)] = pack(parameter->type, given);
        continue;
      }
      Place copy = allocate(parameter->type);
      arguments[positionOf(at)] = copy.base;
      if (parameter->isIn)
        emitter_.store(copy, given);
      if (parameter->isOut && operands[at]->isAssignable)
        copiedOut.emplace_back(place, copy);
    }
    Place result = returnsByAddress_ ? allocate(function_.result) : Place();
    if (returnsByAddress_)
      arguments[resultPosition()] = result.base;
    llvm::CallInst *call = builder_.CreateCall(&declared, arguments);
    call->setAttributes(declared.getAttributes());
    for (auto &[place, copy] : copiedOut)
      emitter_.store(place, builder_.convertValue(emitter_.load(copy), copy.type, place.type));
    return returnsByAddress_ ? emitter_.load(result) : unpack(function_.result, call);
  }

private:
  static bool goesByAddress(const Variable &parameter) {
    return parameter.isOut || parameter.type->isAggregate() || parameter.type->in(Patch);
  }

  /// The address of the result comes first, or after a method's object.
  unsigned resultPosition() const { return function_.self != nullptr; }
  unsigned positionOf(size_t parameter) const {
    return parameter + (returnsByAddress_ && parameter >= resultPosition());
  }

  bool canCross(const Type *type, Location location) {
    bool isPlain = !type->hasObject || (type->in(Patch) && function_.body);
    if (!isPlain)
      emitter_.error(location, quote(type) + " holds an object, which cannot pass from one library to another");
    return isPlain;
  }

  llvm::Type *memoryType(const Type *type) { return emitter_.memoryTypeOf(type, /*keepsVectors=*/true); }
  Place placeAt(const Type *type, Value *pointer) { return emitter_.pointerPlace(type, pointer, memoryType(type)); }

  /// DXIL has no variables that are arrays of arrays, so such a one is flat, and its address is cast.
  Place allocate(const Type *type) {
    const Type *inner = type->withoutArrays();
    uint64_t count = 1;
    for (const Type *outer = type; outer != inner; outer = outer->element)
      count *= outer->count;
    llvm::Type *element = memoryType(inner);
    return placeAt(type, emitter_.makeAlloca(type->isArray() ? llvm::ArrayType::get(element, count) : element));
  }

  llvm::Type *valueType(const Type *type) {
    if (type->isMatrix())
      return memoryType(type);
    return type->isVector() ? llvm::FixedVectorType::get(builder_.typeOf(type), type->columns) : builder_.typeOf(type);
  }

  /// A matrix is a struct, which DXIL builds and takes apart only in memory. As a value it goes row by row.
  Place matrixCopy(const Type *type) { return allocate(emitter_.unit_.types.modified(type, RowMajor)); }

  Value *pack(const Type *type, ValuesRef values) {
    if (type->isMatrix()) {
      Place copy = matrixCopy(type);
      emitter_.store(copy, values);
      return builder_.CreateLoad(copy.pointee, copy.base);
    }
    if (!type->isVector())
      return values[0];
    Value *vector = builder_.undefined(valueType(type));
    for (auto [at, value] : llvm::enumerate(values))
      vector = builder_.CreateInsertElement(vector, value, builder_.getInt32(at));
    return vector;
  }

  Values unpack(const Type *type, Value *packed) {
    if (type->isMatrix()) {
      Place copy = matrixCopy(type);
      builder_.CreateStore(packed, copy.base);
      return emitter_.load(copy);
    }
    Values values;
    for (unsigned at = 0; at < type->scalarCount; ++at)
      values.push_back(type->isVector() ? builder_.CreateExtractElement(packed, builder_.getInt32(at)) : packed);
    return values;
  }

  Emitter &emitter_;
  Arithmetic &builder_;
  const Function &function_;
  bool returnsByAddress_;
  llvm::SmallVector<const Variable *, 8> parameters_;
};

void Emitter::emitExported(const Function &function, llvm::StringRef symbol) {
  Boundary boundary(*this, function);
  llvm::Function *defined = boundary.declare(symbol);
  if (defined && !defined->empty())
    error(function.location, quote(function.name) + " is exported under a name that is already taken");
  if (!diagnostics_.hasErrors())
    boundary.define(*defined);
}

Place Emitter::emitExternalCall(const Expr &expr) {
  const Function &callee = *expr.function;
  Boundary boundary(*this, callee);
  llvm::Function *declared = boundary.declare(mangle(callee, callee.name->text));
  return temporary(expr.type, declared ? boundary.call(*declared, expr.operands) : undefined(expr.type));
}

} // namespace dxkiln::hlsl
