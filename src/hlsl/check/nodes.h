// The rules of work graph nodes: their attributes, inputs and outputs.
#pragma once

#include "dxil/interface.h"
#include "hlsl/ast/ast.h"
#include "hlsl/source/diagnostics.h"

namespace dxkiln::hlsl {

/// The type that a method of a node's output gives: its records, or one output of an array.
const Type *nodeObjectMadeBy(const Intrinsic &method, const Type *output, Types &types);

/// What the type of a node object alone says of it: the flags, and the record's size and alignment.
dxil::NodePort describeNodeObject(const Type *type);

/// Checks the declaration of a node's entry point, and describes it.
dxil::NodeProperties checkNode(const Function &function, Diagnostics &diagnostics);

} // namespace dxkiln::hlsl
