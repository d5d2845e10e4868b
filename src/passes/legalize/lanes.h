// Treats a scalar as a vector of one, for code that handles both.
#pragma once

#include "passes/common/control_flow.h"

namespace dxkiln::passes {

inline unsigned laneCount(const llvm::Type *type) {
  return type->isVectorTy() ? llvm::cast<llvm::FixedVectorType>(type)->getNumElements() : 1;
}

inline Values lanesOf(ir::Builder &builder, llvm::Value *value) {
  if (!value->getType()->isVectorTy())
    return {value};
  Values lanes;
  for (unsigned lane = 0; lane < laneCount(value->getType()); ++lane)
    lanes.push_back(builder.CreateExtractElement(value, builder.getInt32(lane)));
  return lanes;
}

inline llvm::Value *fromLanes(ir::Builder &builder, llvm::ArrayRef<llvm::Value *> lanes, llvm::Type *type) {
  if (!type->isVectorTy())
    return lanes[0];
  llvm::Value *vector = llvm::UndefValue::get(type);
  for (unsigned lane = 0; lane < laneCount(type); ++lane)
    vector = builder.CreateInsertElement(vector, lanes[lane], builder.getInt32(lane));
  return vector;
}

inline llvm::Value *fromMembers(ir::Builder &builder, llvm::ArrayRef<llvm::Value *> members, llvm::Type *type) {
  llvm::Value *record = llvm::UndefValue::get(type);
  for (unsigned position = 0; position < members.size(); ++position)
    record = builder.CreateInsertValue(record, members[position], position);
  return record;
}

} // namespace dxkiln::passes
