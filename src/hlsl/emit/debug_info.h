// Source locations, scopes and variables of the emitted code. The emitter has one only if the options ask for it.
#pragma once

#include "hlsl/emit/place.h"
#include "hlsl/emit/slots.h"
#include "hlsl/source/source.h"

namespace dxkiln::hlsl {

class DebugInfo {
public:
  DebugInfo(llvm::Module &module, const Source &source, const Options &options, llvm::IRBuilderBase &builder,
            Slots &slots, const std::vector<Place *> &bindings);
  ~DebugInfo();

  void beginFunction(llvm::Function &function, const Function &written);
  /// Gives the instructions from here on this location.
  void locate(Location location);
  /// For a variable that has just been bound. Parameters count from 1.
  void declare(const Variable &variable, unsigned parameter = 0);
  void finish(const TranslationUnit &unit);

  /// While one lives, code belongs to an expression, a block or an inlined function. It does nothing without an owner.
  class Within {
  public:
    template <typename Node> Within(const std::unique_ptr<DebugInfo> &owner, const Node &node) : owner_(owner.get()) {
      if (owner_)
        owner_->enter(node);
    }
    Within(const Within &) = delete;
    ~Within() {
      if (owner_)
        owner_->leave();
    }

  private:
    DebugInfo *owner_;
  };

private:
  struct State;

  void enter(const Expr &expr);
  void enter(const Stmt &block);
  /// Its parameters must be bound.
  void enter(const Function &function);
  void leave();

  std::unique_ptr<State> state_;
};

} // namespace dxkiln::hlsl
