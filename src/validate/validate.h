// Checks a shader against the rules of Microsoft's validator 1.9, which it must keep before it may be signed.
#pragma once

#include "dxil/interface.h"
#include "dxil/module.h"
#include "support/error.h"

namespace dxkiln::validate {

enum class Rule : uint8_t {
#define RULE(name, blame, message) name,
#include "validate/rules.def"
  Count
};

/// Whose fault it is when a shader that we compile breaks a rule.
enum class Blame : uint8_t {
  Shader,
  /// Ours if the input is HLSL, and the input's if it is IR.
  FrontEnd,
  BackEnd
};

llvm::StringRef nameOf(Rule rule);
Blame blameOf(Rule rule);

struct Finding {
  Rule rule;
  std::string message;
  /// Of the instruction or, for a declaration, of the first instruction that it bears on.
  SourcePlace place;
  /// As text. Empty if the finding is not about one.
  std::string instruction;
};
using Findings = std::vector<Finding>;

/// Any more are left out.
constexpr size_t MaxFindings = 50;

/// Takes a finalized module, or one that was read, with its interface.
Findings validateModule(const dxil::Module &module, const dxil::Interface &interface);

/// The rule for the members of constant buffers, which holds only where the module itself describes them.
Findings validateConstantBuffers(const dxil::Interface &interface);

/// Also checks that the parts agree with the module, and the signature if there is one.
/// An error if the container, its module or its metadata cannot be read.
llvm::Expected<Findings> validateContainer(llvm::ArrayRef<uint8_t> bytes);

enum class Source : uint8_t { Hlsl, Ir, Container };

/// An input error for each finding that the input is to blame for. If there is none, an internal error for the rest.
llvm::Error asError(const Findings &findings, Source source);

} // namespace dxkiln::validate
