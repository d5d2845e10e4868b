// `-import-binding-table` and `-binding-table-define`: registers for resources whose source names none.
#pragma once

#include "dxil/interface.h"

#include <llvm/Support/Error.h>

namespace dxkiln::driver {

/// `table` is CSV with the columns ResourceName, Binding and Space. `origin` names it in messages.
llvm::Error applyBindingTable(llvm::StringRef table, llvm::StringRef origin, std::vector<dxil::Resource> &resources);

} // namespace dxkiln::driver
