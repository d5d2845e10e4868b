// What libdxil offers. The linker leaves the compiler out of it.
#include "classes.h"

llvm::ArrayRef<dxkiln::dxc::Class> dxkiln::dxc::offeredClasses() {
  static constexpr Class Classes[] = {{class_id::ContainerBuilder, createContainerBuilder},
                                      {class_id::Validator, createValidator}};
  return Classes;
}
