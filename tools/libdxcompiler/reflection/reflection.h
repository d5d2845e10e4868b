// Makes an `ID3D12ShaderReflection` or an `ID3D12LibraryReflection`, which keeps nothing of the caller's bytes.
// The answers are those of DXC's library, oddities included, because engines are written against them.
// One is not kept: DXC hides a member whose struct has a name such as `BufferHandle`, which it takes for a resource.
#pragma once

#include "interfaces.h"

#include "dxil/container/container.h"

namespace dxkiln::dxil {
struct Interface;
} // namespace dxkiln::dxil

namespace dxkiln::dxc {

/// The parts that hold a module, the best for reflection first.
constexpr llvm::StringLiteral ProgramPartNames[] = {"STAT", "ILDB", "DXIL"};

Status reflectParts(const dxil::Container &container, const Guid &id, void **reflection);

/// Takes a container, a compile's reflection output, or the contents of a part that holds a module.
Status reflectBytes(llvm::ArrayRef<uint8_t> bytes, const Guid &id, void **reflection);

Ref<IUnknown> reflectShader(const dxil::Module &module, dxil::Interface interface);
/// Null if the RDAT part does not fit the interface.
Ref<IUnknown> reflectLibrary(dxil::Interface interface, llvm::ArrayRef<uint8_t> runtimeData);

uint32_t versionCode(dxil::Stage stage, dxil::Version shaderModel);

/// Direct3D gives the bit of one optional feature to `[earlydepthstencil]`.
uint64_t requirementFlags(uint64_t features, bool earlyDepthStencil);

} // namespace dxkiln::dxc
