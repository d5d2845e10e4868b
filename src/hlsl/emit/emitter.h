// Turns the checked tree into LLVM IR by partial evaluation: every call is inlined and `[unroll]` loops are unrolled
// as they are emitted, variables are SSA values from the start, and a constant condition emits only the arm it takes.
#pragma once

#include "dxil/semantics.h"
#include "hlsl/ast/intrinsics.h"
#include "hlsl/emit/debug_info.h"
#include "hlsl/emit/place.h"
#include "hlsl/emit/resources.h"
#include "hlsl/emit/slots.h"
#include "hlsl/source/source.h"
#include "ir/shader.h"

#include <llvm/Support/SaveAndRestore.h>

namespace dxkiln::hlsl {

/// An intrinsic's evaluated arguments, and the values that its lowering gives to the `out` ones.
struct IntrinsicCall {
  const Expr &expr;
  const Intrinsic &row;
  /// Empty for an argument that is absent or is a destination.
  llvm::SmallVector<Values, 8> arguments;
  llvm::SmallVector<std::pair<unsigned, Place>, 1> destinations;
  struct Output {
    unsigned operand;
    Scalar scalar;
    Values values;
  };
  llvm::SmallVector<Output, 1> outputs;

  const Type *typeOf(unsigned operand) const { return expr.operands[operand]->type; }
  bool has(unsigned operand) const { return operand < expr.operands.size() && expr.operands[operand]; }
};

/// The intrinsics that need nothing but their arguments.
Values lowerMath(Arithmetic &builder, IntrinsicCall &call, const Options &options);
void lowerTessFactors(Arithmetic &builder, IntrinsicCall &call, dxil::TessellatorPartitioning partitioning);

class Emitter {
public:
  Emitter(TranslationUnit &unit, Source &source, const Options &options, llvm::LLVMContext &context);

  /// For the parser, while the unit is still growing.
  std::optional<int64_t> evaluate(const Expr &expr);
  /// Nothing if there was an error.
  std::optional<ir::Shader> emitShader();

private:
  using Value = llvm::Value;

  /// A loop or switch that is being emitted.
  struct Breakable {
    Join *exit;
    /// Null for a switch.
    Join *next;
    bool isRolled;
    unsigned waveOperationsAtStart;
  };

  /// A function that is being inlined.
  struct Frame {
    const Function &function;
    Join exit;
    std::optional<Place> result;
    llvm::SmallVector<Breakable, 4> breakables;
  };

  /// The statics that a function uses, and the globals that it may assign, with its callees.
  struct Summary {
    llvm::SmallSetVector<const Variable *, 4> used;
    llvm::SmallSetVector<const Variable *, 4> written;
  };

  /// Frees the slots and bindings that were made while it lived.
  class Lifetime {
  public:
    explicit Lifetime(Emitter &emitter)
        : emitter_(emitter), slots_(emitter.slots_.size()), bound_(emitter.bound_.size()) {}
    Lifetime(const Lifetime &) = delete;
    ~Lifetime();

  private:
    Emitter &emitter_;
    size_t slots_, bound_;
  };

  /// Where a parameter enters or leaves its stage.
  struct SignatureUse {
    dxil::Signature &signature;
    dxil::SignaturePoint point;
    dxil::Opcode opcode;
    unsigned stream = 0;
  };

  // emitter.cpp
  void error(Location location, const llvm::Twine &message) { diagnostics_.error(location, message); }
  /// Counts work against the limit. False once there is no point in going on.
  bool spend(uint64_t work, Location location);
  void beginFunction(llvm::Function *function, llvm::ArrayRef<const Function *> roots);
  void locate(Location location);

  // flow.cpp
  bool isReachable() const { return builder_.GetInsertBlock() != nullptr; }
  llvm::BasicBlock *makeBlock() { return llvm::BasicBlock::Create(builder_.getContext()); }
  void enter(llvm::BasicBlock *block);
  /// Ends the current path at `join`.
  void jump(Join &join);
  /// Adds an edge from the current block, which the caller ends with a branch to the block returned.
  llvm::BasicBlock *edgeTo(Join &join);
  void land(Join &join);
  /// Goes on where `test` is `goOn`, and otherwise at `join`.
  llvm::Instruction *leaveUnless(Value *test, bool goOn, Join &join);
  void emitBranches(Value *test, Hint hint, llvm::function_ref<void()> ifTrue, llvm::function_ref<void()> ifFalse);
  void addHint(llvm::Instruction *branch, Hint hint);

  // statements.cpp
  void emit(const Stmt *stmt);
  void emitSwitch(const Stmt &stmt);
  void emitReturn(const Stmt &stmt);
  /// Leaves loops for `join`. `outermost` is the last of the frame's loops and switches that is left.
  void leaveLoops(Join &join, size_t outermost);
  void emitDeclaration(const Variable &variable);

  // loops.cpp
  class Trial;
  void emitLoop(const Stmt &stmt);
  bool shouldUnroll(const Stmt &stmt);
  void emitUnrolled(const Stmt &stmt, Join &exit);
  void emitRest(const Stmt &stmt, Join &exit);
  void emitRolled(const Stmt &stmt, Join &exit);
  void emitTrip(const Stmt &stmt, Join &exit, bool isRolled);
  bool countsDown(const Expr &test);
  llvm::SmallVector<unsigned, 16> assignedSlots(EffectsMark from, EffectsMark to);

  // expressions.cpp
  Values values(const Expr &expr);
  Value *scalar(const Expr &expr) { return values(expr)[0]; }
  Place placeOf(const Expr &expr);
  Values emitUnaryOrBinary(const Expr &expr);
  Values emitAssignment(const Expr &expr, std::optional<Place> &target);
  Values emitChoice(const Expr &expr);
  Values emitConstruct(const Expr &expr);
  Values undefined(const Type *type);

  // calls.cpp
  Place emitCall(const Expr &expr);
  /// Emits the body of a function whose parameters are bound.
  Place inlineBody(const Function &function);
  bool canShare(const Place &place, const Variable &parameter, const Function &callee, llvm::ArrayRef<Place> others);
  const Summary &summaryOf(const Function &function);
  void summarize(const Effects &effects, Summary &summary);

  // variables.cpp
  void bind(const Variable &variable, const Place &place);
  Place *bindingOf(const Variable &variable);
  Place placeOf(const Variable &variable, Location use);
  /// Binds a variable to the value at `source`: by a copy if either can change.
  void bindValue(const Variable &variable, const Place &source);
  Place allocate(const Type *type, bool interleaved = false);
  Place allocateFor(const Variable &variable);
  Place allocateGlobal(const Variable &variable, ValuesRef initial);
  using LeafMaker = llvm::function_ref<Value *(llvm::Type *, unsigned firstLeaf, unsigned width)>;
  void makeLeaves(const Type *type, uint64_t count, bool inMemory, bool interleaved, Leaf *first, Leaf *at,
                  LeafMaker maker);
  Value *makeAlloca(llvm::Type *type);
  void initializeStatics(llvm::ArrayRef<const Function *> roots);
  void initializeStatic(const Variable &variable);
  Values defaultValues(const Type *type, bool isZero);
  Place temporary(const Type *type, ValuesRef values);
  /// A place with the same value that no later store changes.
  Place snapshot(const Place &place);
  const Leaf &materialize(Temporary &temporary, unsigned leaf);

  // places.cpp
  Place member(Place place, const Field &field);
  Place element(Place place, Value *index, const Type *type);
  Place components(Place place, llvm::ArrayRef<uint8_t> chosen, const Type *type);
  Values load(const Place &place);
  /// An array or struct may be given only its first scalars.
  void store(const Place &place, ValuesRef values);
  /// Ignores `selection.variable` and `bits`.
  Values loadComponents(const Place &place, llvm::ArrayRef<unsigned> components);
  void storeComponents(const Place &place, llvm::ArrayRef<unsigned> components, ValuesRef values);
  /// Moves a variable component into the address, where the storage allows that.
  bool addressComponent(Place &place);
  Value *addressOf(const Place &place, const Leaf &leaf);
  void markPrecise(const Type *type, ValuesRef values, bool isPrecise);

  // buffers.cpp
  struct BufferScalar {
    uint64_t offset;
    const Type *type;
  };
  Value *resourceHandle(unsigned position, Value *index);
  Value *uniformHandle(const Place &place);
  BufferLayout &layoutOf(const Place &place) {
    return place.kind == Place::Kind::Uniform ? resources_->registerLayout : resources_->naturalLayout;
  }
  Place resourcePlace(const Type *resource, Value *handle, ValuesRef coordinates, const Type *type);
  void collectScalars(BufferLayout &layout, const Type *type, uint64_t offset,
                      llvm::SmallVectorImpl<BufferScalar> &scalars);
  Values loadUniform(const Place &place, llvm::ArrayRef<BufferScalar> scalars);
  Values loadBuffer(const Place &place, llvm::ArrayRef<BufferScalar> scalars, Value **status = nullptr);
  void storeBuffer(const Place &place, llvm::ArrayRef<BufferScalar> scalars, ValuesRef values);
  std::array<Value *, 2> bufferAddress(const Place &place, uint64_t offset);
  Values loadTexel(const Place &place, ValuesRef offset = {}, Value **status = nullptr);
  void storeTexel(const Place &place, ValuesRef values);
  llvm::Type *texelType(const Type *element);
  Values texelValues(Value *result, const Type *element, unsigned count, Value **status);

  // pointers.cpp
  /// Between a library's functions, vectors and matrices keep their types. Elsewhere they are arrays.
  llvm::Type *memoryTypeOf(const Type *type, bool keepsVectors);
  llvm::Type *memoryTypeOf(const Type *type);
  Place pointerPlace(const Type *type, Value *pointer, llvm::Type *pointee = nullptr);
  Place extendPath(Place place, Value *index);
  Value *addressOf(const Place &place);
  Value *addressOfComponent(const Place &place, unsigned component);
  Values loadPointer(const Place &place, llvm::ArrayRef<unsigned> components);
  void storePointer(const Place &place, llvm::ArrayRef<unsigned> components, ValuesRef values);

  // signatures.cpp
  class SignatureBuilder;
  Values signatureOperands(const Place &place, const SignatureLeaf &leaf);
  Place declareSignature(const SignatureUse &use, const Type *type, const Annotations &annotations, Location location);
  Values loadSignature(const Place &place, llvm::ArrayRef<unsigned> components);
  void storeSignature(const Place &place, llvm::ArrayRef<unsigned> components, ValuesRef values);

  // entry_points.cpp
  class StageBinder;
  const Function *findFunction(llvm::StringRef name, Location use, const llvm::Twine &role);
  void emitEntryPoint(const Function &function, dxil::Stage stage, llvm::StringRef exportedName = {});
  void emitClipPlanes(const Attribute &planes);
  void emitClassicStage(const Function &function, bool isPatchConstantFunction);

  // attributes.cpp
  class AttributeReader;
  void readAttributes(const Function &function);
  std::vector<uint8_t> compileRootSignature(llvm::StringRef text, Location location, bool isLocal = false);

  // library.cpp
  class Library;
  void emitLibrary();
  void emitRayStage(const Function &function);
  void initializeSharedStatic(const Variable &variable);

  // subobjects.cpp
  void emitSubobjects();

  // nodes.cpp
  void readNodeAttributes(const Function &function);
  Place declareNodePort(const Function &function, const Variable &parameter);
  Place recordPlace(const Expr &call);
  Values lowerNodeMethod(IntrinsicCall &call);

  // external_functions.cpp
  class Boundary;
  void emitExported(const Function &function, llvm::StringRef symbol);
  Place emitExternalCall(const Expr &expr);

  // intrinsics.cpp
  Values emitIntrinsic(const Expr &expr);
  Values lower(IntrinsicCall &call);
  Values lowerDirect(IntrinsicCall &call);
  Values lowerEvaluate(IntrinsicCall &call);
  Value *lowerQuadVote(IntrinsicCall &call);
  Value *lowerHelperLane();
  void lowerBarrier(IntrinsicCall &call);
  void discard(Value *test);

  // resource_intrinsics.cpp
  Values lowerResourceIntrinsic(IntrinsicCall &call);
  Value *atomic(const Place &place, uint8_t mode, Scalar scalar, ValuesRef operands, Location location);
  Values lowerAtomic(IntrinsicCall &call);
  Values lowerSample(IntrinsicCall &call);
  Values lowerGather(IntrinsicCall &call);
  Values lowerLoad(IntrinsicCall &call);
  void lowerDimensions(IntrinsicCall &call);

  TranslationUnit &unit_;
  Source &source_;
  Diagnostics &diagnostics_;
  const Options &options_;
  ir::Shader shader_;
  Arithmetic builder_;
  llvm::BumpPtrAllocator arena_;
  std::optional<Resources> resources_;
  /// Constants are evaluated here, in a function that is dropped with whatever did not fold.
  llvm::BasicBlock *scratch_ = nullptr;
  uint64_t work_ = 0;
  /// The last place that `locate` was given.
  Location statement_;

  /// By `Variable::id`. Null outside the variable's lifetime.
  std::vector<Place *> bindings_;
  std::vector<unsigned> bound_;
  llvm::DenseMap<const Function *, std::unique_ptr<Summary>> summaries_;
  unsigned summaryDepth_ = 0;
  llvm::DenseMap<llvm::Constant *, llvm::GlobalVariable *> constantArrays_;
  llvm::DenseMap<const Type *, llvm::Type *> memoryTypes_[2];
  /// A library's functions are called one after another from outside, so they cannot keep statics in SSA values.
  bool staticsAreGlobal_ = false;
  /// Such a static, and the flag that tells whether it has its first value, if that is not a constant.
  llvm::DenseMap<const Variable *, std::pair<Place, llvm::GlobalVariable *>> sharedStatics_;

  // The state of the LLVM function being emitted.
  llvm::Function *function_ = nullptr;
  /// Null in a library's plain function.
  dxil::EntryPoint *entry_ = nullptr;
  /// The entry block holds allocas and handles, which serve the whole function.
  llvm::Instruction *entryEnd_ = nullptr;
  llvm::DenseMap<std::pair<unsigned, Value *>, Value *> handles_;
  Slots slots_;
  Frame *frame_ = nullptr;
  llvm::SmallVector<const Function *, 16> callStack_;
  unsigned waveOperations_ = 0;
  llvm::SmallVector<Place, 1> streams_;
  /// Those that the parameters have read so far.
  std::array<bool, unsigned(dxil::SemanticKind::Invalid)> systemValues_ = {};
  /// Before shader model 6.6, whether the pixel was discarded.
  Value *discardedFlag_ = nullptr;
  /// Null unless locations are wanted.
  std::unique_ptr<DebugInfo> debug_;
};

} // namespace dxkiln::hlsl
