// `dxkiln [options] <input>`: compiles one shader.
#include "command.h"

namespace dxkiln::tool {

ExitStatus compileCommand(Arguments) { return wrongCall("compiling is not built yet"); }

} // namespace dxkiln::tool
