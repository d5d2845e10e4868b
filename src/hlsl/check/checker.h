// Builds checked expressions and declarations as the parser meets them.
// After an error a method returns an expression of the error type, which draws no further message.
#pragma once

#include "hlsl/check/symbols.h"

namespace dxkiln::hlsl {

/// What the checker needs from the stages around it.
class CheckerHost {
public:
  /// The instance of a function template that fits these arguments, or null.
  virtual Function *deduce(Template &pattern, llvm::ArrayRef<TemplateArgument> given,
                           llvm::ArrayRef<Expr *> arguments) = 0;
  /// Parses a deferred body, if that is possible yet.
  virtual void requireBody(Function &function, Location use) = 0;
  /// The value of a constant integer expression.
  virtual std::optional<int64_t> evaluate(const Expr &expr) = 0;

protected:
  ~CheckerHost() = default;
};

/// A function or method as a call names it.
struct Callee {
  Name *name = nullptr;
  Location location;
  Scope *qualifier = nullptr;
  Expr *object = nullptr;
  std::optional<TemplateArguments> templateArguments;
};

enum class Conversion : uint8_t { Implicit, Explicit };

class Checker {
public:
  Checker(TranslationUnit &unit, Source &source, const Options &options, Symbols &symbols, CheckerHost &host)
      : unit_(unit), types_(unit.types), source_(source), diagnostics_(source.diagnostics()), options_(options),
        symbols_(symbols), host_(host) {}

  // expressions.cpp
  Expr *make(ExprKind kind, Location location, const Type *type, llvm::ArrayRef<Expr *> operands = {});
  Expr *invalid(Location location);
  Expr *error(Location location, const llvm::Twine &message);
  Expr *integer(Location location, Scalar scalar, int64_t value);
  Expr *real(Location location, Scalar scalar, double value);
  Expr *string(Location location, llvm::StringRef text);
  Expr *sizeOf(Location location, const Type *type);
  /// `what` names the place that needs the constant, as in "an array's length".
  std::optional<int64_t> constantInteger(Expr *expr, const llvm::Twine &what);

  // access.cpp
  Expr *reference(Location location, Variable *variable);
  Expr *self(Location location);
  Expr *member(Location location, Expr *object, Name *name);
  Expr *field(Location location, Expr *object, const Field *field);
  /// `isNarrowed` says that a member or another index follows.
  Expr *index(Location location, Expr *object, Expr *index, bool isNarrowed);

  // conversions.cpp
  bool canConvert(const Type *from, const Type *to, Conversion conversion = Conversion::Implicit);
  Expr *convert(Expr *expr, const Type *to, Conversion conversion = Conversion::Implicit);
  Expr *condition(Expr *expr);
  /// Gives an expression of literal type the type that it has on its own.
  Expr *concrete(Expr *expr);
  const Type *concrete(const Type *type);

  // initializers.cpp
  Expr *construct(Location location, const Type *type, llvm::ArrayRef<Expr *> arguments);
  /// Completes `type` if it is an array without a length.
  Expr *initialize(const Type *&type, Expr *initializer);

  // operators.cpp
  Expr *unary(Location location, Operator op, Expr *operand);
  Expr *increment(Location location, Operator op, Expr *operand, bool postfix);
  Expr *binary(Location location, Operator op, Expr *left, Expr *right);
  Expr *assign(Location location, Operator op, Expr *left, Expr *right);
  Expr *conditional(Location location, Expr *test, Expr *ifTrue, Expr *ifFalse);
  Expr *comma(Location location, Expr *left, Expr *right);

  // calls.cpp
  Expr *call(const Callee &callee, llvm::ArrayRef<Expr *> arguments);
  /// Null if the first operand's type has no such operator.
  Expr *callOperator(Location location, llvm::StringRef spelling, llvm::ArrayRef<Expr *> operands);

  // declarations.cpp
  /// Enters a name into the current scope, unless that would redefine it.
  void declare(Decl *decl);
  bool requireComplete(Location location, const Type *type, const llvm::Twine &what);
  void checkVariable(Variable &variable);
  void checkObjectElement(Location location, const ObjectInfo &object, const Type *element);
  void checkRegisters(const Annotations &annotations, const Type *type);

  // paths.cpp
  void checkFunctionBody(const Function &function, Location end);

  // attributes.cpp
  /// Replaces integers by their values. False after an error.
  bool checkAttributeArguments(const Attribute &attribute);
  /// `site` is an `AttributeSite`, or zero where no attribute applies.
  void checkAttributeSites(llvm::ArrayRef<Attribute> attributes, uint8_t site);

  // slips.cpp
  void warnOfSlip(Location location, llvm::StringRef group, const llvm::Twine &message);
  Expr *statementCondition(Expr *expr);
  Expr *unusedValue(Expr *expr);
  /// For an initial value or a result.
  void checkLoneValue(const Expr &value);

  /// The function being parsed, if any, and where its effects or those of a global's initialiser are recorded.
  Function *function = nullptr;
  Effects *effects = &discardedEffects_;

private:
  /// An intrinsic's row, with the types that it takes for the arguments at hand.
  struct IntrinsicMatch {
    enum Passing : uint8_t { In, Out, InOut, Reference, Offset };
    struct Parameter {
      /// Null for an argument that is absent.
      const Type *type;
      Expr *argument;
      Passing passing;
    };
    const Intrinsic *row = nullptr;
    const Type *result = nullptr;
    bool resultIsLiteral = false;
    llvm::SmallVector<Parameter, 8> parameters;
  };
  class SignatureMatcher;

  bool modern() const { return options_.languageVersion >= 2021; }
  bool requireModel(Location location, dxil::Version model, const llvm::Twine &what);

  bool checkAttributeArgument(const Attribute &attribute, char kind, Expr *&argument);
  void checkPrecedence(Location location, Operator op, const Expr &left, const Expr &right);

  Expr *contents(Expr *view);
  Expr *leadingComponents(Expr *vector, const Type *to);
  Expr *swizzle(Location location, Expr *object, llvm::StringRef text);
  Expr *indexObject(Location location, Expr *object, Expr *index);
  Expr *toIndex(Expr *index, uint32_t bound, bool mustBeInRange);
  bool requireAssignable(Expr *target, Location location);
  void recordWrite(Expr *target);
  static Variable *rootVariable(const Expr *expr);

  bool canConvertAggregate(const Type *from, const Type *to, Conversion conversion);
  Expr *convertNumeric(Expr *expr, const Type *to);
  Expr *retypeLiteral(Expr *expr, Scalar target);
  Expr *toBase(Expr *object, const Record *base);
  void warnOfLoss(const Expr *expr, const Type *to);
  uint64_t conversionCost(const Type *from, const Type *to);

  const Type *commonShape(const Type *left, const Type *right);
  const Type *operationType(Location location, Operator op, Expr *left, Expr *right, bool assigns);

  std::optional<uint64_t> costOfCall(const Function &candidate, llvm::ArrayRef<Expr *> arguments);
  Expr *callFunction(const Callee &callee, Function &target, llvm::ArrayRef<Expr *> arguments);
  Expr *reportNoMatch(const Callee &callee, llvm::ArrayRef<Decl *> sets, llvm::ArrayRef<Expr *> arguments,
                      uint32_t family);

  // subobjects.cpp
  Expr *initializeSubobject(const Type *type, Expr *list);

  // intrinsic_calls.cpp
  bool matchIntrinsic(const Callee &callee, uint32_t family, llvm::ArrayRef<Expr *> arguments, IntrinsicMatch &match);
  Expr *callIntrinsic(const Callee &callee, const IntrinsicMatch &match);
  bool checkIntrinsicUse(const Callee &callee, const IntrinsicMatch &match);

  TranslationUnit &unit_;
  Types &types_;
  Source &source_;
  Diagnostics &diagnostics_;
  const Options &options_;
  Symbols &symbols_;
  CheckerHost &host_;
  Effects discardedEffects_;
};

/// Refuses the attributes that an entry point of this stage cannot have.
void checkStageAttributes(const Function &function, dxil::Stage stage, Diagnostics &diagnostics);
bool derivesFrom(const Record *record, const Record *base);
bool hasLongVector(const Type *type);

} // namespace dxkiln::hlsl
