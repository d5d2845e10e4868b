// Errors and warnings of the front end: which are shown, and how they are printed.
#pragma once

#include "hlsl/front_end.h"
#include "hlsl/source/token.h"
#include "support/error.h"

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/LangOptions.h>
#include <llvm/ADT/Twine.h>

namespace clang {
class TextDiagnostic;
}

namespace dxkiln::hlsl {

/// What a warning is when no flag names its group. `-WX` does not touch advice.
enum class Gravity : uint8_t { Advice, Warning, Error };

class Diagnostics : public clang::DiagnosticConsumer {
public:
  enum class Action : uint8_t { Ignore, Warn, Fail, Push, Pop };

  Diagnostics(const Options &options, const clang::LangOptions &language, llvm::raw_ostream &out);
  ~Diagnostics() override;

  void setSources(clang::SourceManager &sources) { sources_ = &sources; }
  clang::DiagnosticOptions &printOptions() { return printOptions_; }

  void error(Location location, const llvm::Twine &message);
  /// `group` is the name that `-W` flags and pragmas use.
  void warning(Location location, llvm::StringRef group, const llvm::Twine &message,
               Gravity gravity = Gravity::Warning);
  /// Shown only if the error or warning before it was.
  void note(Location location, const llvm::Twine &message);

  /// For the errors of later stages. Empty unless the options ask to track locations.
  SourcePlace placeOf(Location location) const;

  /// Records a `#pragma dxc diagnostic`, which holds from `location` on.
  void addPragma(Location location, Action action, llvm::StringRef group);

  bool hasErrors() const { return errorCount_ != 0; }
  /// After a fatal error, or too many, further work would only add noise.
  bool shouldStop() const { return stopped_; }
  void stop() { stopped_ = true; }

  /// While one lives, errors are counted in it and not shown: a template that fails to substitute is no error.
  class Trap {
  public:
    explicit Trap(Diagnostics &owner) : owner_(owner), outer_(std::exchange(owner.trap_, this)) {}
    Trap(const Trap &) = delete;
    ~Trap() { owner_.trap_ = outer_; }
    bool caught = false;

  private:
    Diagnostics &owner_;
    Trap *outer_;
  };

  /// While one lives, errors are shown even under a trap, followed by a note on where the template was needed.
  class Instantiation {
  public:
    Instantiation(Diagnostics &owner, Location location, llvm::StringRef name);
    Instantiation(const Instantiation &) = delete;
    ~Instantiation();

  private:
    Diagnostics &owner_;
    Trap *trap_;
  };

private:
  struct Pragma {
    Location location;
    Action action;
    std::string group;
  };

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic) override;
  Action actionFor(Location location, llvm::StringRef group, Gravity gravity) const;
  void print(clang::DiagnosticsEngine::Level level, Location location, const llvm::Twine &message);

  const Options &options_;
  const clang::LangOptions &language_;
  llvm::raw_ostream &out_;
  clang::DiagnosticOptions printOptions_;
  clang::SourceManager *sources_ = nullptr;
  std::unique_ptr<clang::TextDiagnostic> printer_;
  std::vector<Pragma> pragmas_;
  std::vector<std::pair<Location, llvm::StringRef>> instantiations_;
  /// Inlined and unrolled code would repeat its messages.
  llvm::DenseSet<std::pair<unsigned, size_t>> shown_;
  Trap *trap_ = nullptr;
  unsigned errorCount_ = 0;
  bool lastWasShown_ = false;
  bool stopped_ = false;
};

} // namespace dxkiln::hlsl
