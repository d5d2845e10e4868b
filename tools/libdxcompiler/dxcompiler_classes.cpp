// What libdxcompiler offers.
#include "classes.h"

llvm::ArrayRef<dxkiln::dxc::Class> dxkiln::dxc::offeredClasses() {
  static constexpr Class Classes[] = {{class_id::Compiler, createCompiler},
                                      {class_id::CompilerArguments, createCompilerArguments},
                                      {class_id::ContainerBuilder, createContainerBuilder},
                                      {class_id::ContainerReflection, createContainerReflection},
                                      {class_id::Linker, createLinker},
                                      {class_id::PdbUtils, createPdbUtils},
                                      {class_id::Utils, createUtils},
                                      {class_id::Validator, createValidator}};
  return Classes;
}
