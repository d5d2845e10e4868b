// The DXBC container: a signed list of parts, each with a four-letter name.
#pragma once

#include "dxil/kinds.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <array>
#include <vector>

namespace dxkiln::dxil {

using Digest = std::array<uint8_t, 16>;

/// Owns neither its name nor its data.
struct Part {
  llvm::StringRef name;
  llvm::ArrayRef<uint8_t> data;
};

/// A view of a container's bytes.
struct Container {
  /// All zero if it is unsigned.
  Digest digest = {};
  std::vector<Part> parts;
  /// The whole container, less anything after the size that its header states.
  llvm::ArrayRef<uint8_t> bytes;

  /// The first part of that name, or null.
  const Part *find(llvm::StringRef name) const;
};

/// Whether `bytes` start as a container does.
bool isContainer(llvm::ArrayRef<uint8_t> bytes);
llvm::Expected<Container> readContainer(llvm::ArrayRef<uint8_t> bytes);
/// The result is unsigned. Parts keep their exact sizes: validators before 1.7 want signature parts unpadded.
std::vector<uint8_t> writeContainer(llvm::ArrayRef<Part> parts);

/// The signature that a whole container should have.
Digest containerDigest(llvm::ArrayRef<uint8_t> container);
void signContainer(llvm::MutableArrayRef<uint8_t> container);

/// The content of a DXIL, STAT or ILDB part. The DXIL version is 1.x for shader model 6.x.
struct ProgramPart {
  Stage stage = Stage::Compute;
  Version shaderModel = {6, 0};
  Version dxilVersion = {1, 0};
  llvm::ArrayRef<uint8_t> bitcode;
};

llvm::Expected<ProgramPart> readProgramPart(llvm::ArrayRef<uint8_t> data);
std::vector<uint8_t> writeProgramPart(const ProgramPart &program);

class Module;
/// The module in a container's DXIL, STAT or ILDB part. An error if there is no such part.
/// Without `needsCode`, only a library's functions keep their bodies, which say what each one uses.
llvm::Expected<Module> readModule(const Container &container, llvm::StringRef partName = "DXIL", bool needsCode = true);

} // namespace dxkiln::dxil
