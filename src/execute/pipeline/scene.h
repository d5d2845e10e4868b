// A pipeline's acceleration structure.
#pragma once

#include "execute/pipeline/description.h"

namespace dxkiln::execute {

/// Copies the geometry out of the pipeline's buffers. A ray is tested against every primitive.
llvm::Expected<std::unique_ptr<Scene>> buildScene(const Pipeline &pipeline,
                                                  llvm::ArrayRef<InstanceDescription> instances);

} // namespace dxkiln::execute
