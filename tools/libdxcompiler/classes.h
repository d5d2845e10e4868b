// Makes an object of each class that `DxcCreateInstance` knows.
#pragma once

#include "interfaces.h"

#include <llvm/ADT/ArrayRef.h>

namespace dxkiln::dxc {

Ref<IUnknown> createCompiler();
Ref<IUnknown> createCompilerArguments();
Ref<IUnknown> createContainerBuilder();
Ref<IUnknown> createContainerReflection();
Ref<IUnknown> createLinker();
Ref<IUnknown> createPdbUtils();
Ref<IUnknown> createUtils();
Ref<IUnknown> createValidator();

struct Class {
  Guid id;
  Ref<IUnknown> (*create)();
};

/// Each of the two libraries defines its own list.
llvm::ArrayRef<Class> offeredClasses();

} // namespace dxkiln::dxc
