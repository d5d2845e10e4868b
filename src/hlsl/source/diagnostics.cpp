#include "hlsl/source/diagnostics.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/TextDiagnostic.h>

namespace dxkiln::hlsl {

using Level = clang::DiagnosticsEngine::Level;

constexpr size_t MaxInstantiationNotes = 6;

Diagnostics::Diagnostics(const Options &options, const clang::LangOptions &language, llvm::raw_ostream &out)
    : options_(options), language_(language), out_(out) {
  printOptions_.ShowColors = options.colorDiagnostics;
  printOptions_.ShowLineNumbers = false;
  printOptions_.ShowPresumedLoc = true;
  printOptions_.SnippetLineLimit = 1;
  if (options.msvcDiagnostics)
    printOptions_.setFormat(clang::DiagnosticOptions::MSVC);
}

Diagnostics::~Diagnostics() = default;

Diagnostics::Instantiation::Instantiation(Diagnostics &owner, Location location, llvm::StringRef name)
    : owner_(owner), trap_(std::exchange(owner.trap_, nullptr)) {
  owner.instantiations_.emplace_back(location, name);
}

Diagnostics::Instantiation::~Instantiation() {
  owner_.instantiations_.pop_back();
  owner_.trap_ = trap_;
}

void Diagnostics::print(Level level, Location location, const llvm::Twine &message) {
  std::string text = message.str();
  if (level != Level::Note)
    lastWasShown_ = shown_.insert({location.getRawEncoding(), std::hash<std::string>()(text)}).second;
  if (!lastWasShown_)
    return;
  if (location.isInvalid()) {
    out_ << options_.sourcePath << (level == Level::Warning ? ": warning: " : ": error: ") << text << '\n';
    return;
  }
  if (!printer_)
    printer_ = std::make_unique<clang::TextDiagnostic>(out_, language_, printOptions_);
  printer_->emitDiagnostic(clang::FullSourceLoc(location, *sources_), level, text, {}, {});
}

void Diagnostics::error(Location location, const llvm::Twine &message) {
  lastWasShown_ = false;
  if (trap_) {
    trap_->caught = true;
    return;
  }
  if (stopped_)
    return;
  print(Level::Error, location, message);
  for (auto [where, name] : llvm::reverse(llvm::ArrayRef(instantiations_).take_back(MaxInstantiationNotes)))
    note(where, "in the instance of '" + name + "' that is needed here");
  if (lastWasShown_ && ++errorCount_ == options_.errorLimit) {
    print(Level::Error, {}, "stopping after " + llvm::Twine(errorCount_) + (errorCount_ == 1 ? " error" : " errors"));
    stopped_ = true;
  }
}

Diagnostics::Action Diagnostics::actionFor(Location location, llvm::StringRef group, Gravity gravity) const {
  Action shown = options_.warningsAsErrors && gravity != Gravity::Advice ? Action::Fail : Action::Warn;
  Action action = gravity == Gravity::Error ? Action::Fail : options_.noWarnings ? Action::Ignore : shown;
  for (llvm::StringRef flag : options_.warnings) {
    if (flag.consume_front("no-error=")) {
      if (flag == group && action == Action::Fail)
        action = Action::Warn;
    } else if (flag.consume_front("no-")) {
      if (flag == group || flag == "everything")
        action = Action::Ignore;
    } else if (flag.consume_front("error=")) {
      if (flag == group)
        action = Action::Fail;
    } else if (flag == group && !options_.noWarnings) {
      action = shown;
    }
  }
  llvm::SmallVector<Action> pushed;
  for (const Pragma &pragma : pragmas_) {
    if (location.isInvalid() || sources_->isBeforeInTranslationUnit(location, pragma.location))
      break;
    if (pragma.action == Action::Push)
      pushed.push_back(action);
    else if (pragma.action == Action::Pop)
      action = pushed.empty() ? action : pushed.pop_back_val();
    else if (pragma.group == group || pragma.group == "everything")
      action = pragma.action;
  }
  return action;
}

void Diagnostics::warning(Location location, llvm::StringRef group, const llvm::Twine &message, Gravity gravity) {
  lastWasShown_ = false;
  if (trap_ || stopped_)
    return;
  Action action = actionFor(location, group, gravity);
  const bool isPromoted = action == Action::Fail && gravity != Gravity::Error;
  const std::string flag = options_.namesWarnings ? ((isPromoted ? " [-Werror,-W" : " [-W") + group + "]").str() : "";
  if (action == Action::Fail)
    error(location, message + flag);
  else if (action == Action::Warn)
    print(Level::Warning, location, message + flag);
}

void Diagnostics::note(Location location, const llvm::Twine &message) {
  if (location.isValid())
    print(Level::Note, location, message);
}

SourcePlace Diagnostics::placeOf(Location location) const {
  if (!options_.trackLocations || location.isInvalid())
    return {};
  const clang::PresumedLoc place = sources_->getPresumedLoc(location);
  return {place.getFilename(), place.getLine(), place.getColumn()};
}

void Diagnostics::addPragma(Location location, Action action, llvm::StringRef group) {
  pragmas_.push_back({location, action, group.str()});
}

void Diagnostics::HandleDiagnostic(Level level, const clang::Diagnostic &diagnostic) {
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  if (level == Level::Note) {
    note(diagnostic.getLocation(), message);
  } else if (level == Level::Warning) {
    llvm::StringRef group = diagnostic.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(diagnostic.getID());
    // Clang warns of much that is plain HLSL.
    if (llvm::is_contained({"macro-redefined", "#warnings", "#pragma-messages", "extra-tokens", "comment"}, group))
      warning(diagnostic.getLocation(), group, message);
    else
      lastWasShown_ = false;
  } else if (level >= Level::Error) {
    error(diagnostic.getLocation(), message);
    stopped_ |= level == Level::Fatal;
  }
}

} // namespace dxkiln::hlsl
