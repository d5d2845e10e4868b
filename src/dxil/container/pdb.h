// A shader's PDB: a multi-stream file (MSF) whose only real content is a container of debug parts.
#pragma once

#include "dxil/container/container.h"

namespace dxkiln::dxil {

bool isPdb(llvm::ArrayRef<uint8_t> bytes);
/// `hash` is the shader's, by which debuggers match the two.
std::vector<uint8_t> writePdb(llvm::ArrayRef<uint8_t> container, const Digest &hash);
/// The container in a PDB.
llvm::Expected<std::vector<uint8_t>> readPdb(llvm::ArrayRef<uint8_t> bytes);
/// Other bytes stay as they are. `storage` keeps a PDB's container.
llvm::Error replacePdbByContainer(llvm::ArrayRef<uint8_t> &bytes, std::vector<uint8_t> &storage);

} // namespace dxkiln::dxil
