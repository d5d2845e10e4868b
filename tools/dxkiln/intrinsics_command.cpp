// `dxkiln intrinsics`: lists HLSL's intrinsic functions and methods.
#include "command.h"

#include "hlsl/reference.h"

namespace dxkiln::tool {

ExitStatus intrinsicsCommand(Arguments arguments) {
  if (!arguments.empty())
    return wrongCall("'intrinsics' takes no arguments");
  hlsl::printIntrinsicReference(llvm::outs());
  return ExitStatus::Done;
}

} // namespace dxkiln::tool
