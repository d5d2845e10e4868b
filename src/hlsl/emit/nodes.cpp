// Work graph nodes: the handles of their inputs and outputs, and the records behind them.
#include "hlsl/check/nodes.h"

#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

using dxil::Opcode;
using llvm::Value;

/// Every new handle is told its object's flags and record size.
static Value *annotate(Arithmetic &builder, Value *handle, const Type *type) {
  dxil::NodePort port = describeNodeObject(type);
  bool isOutput = handle->getType() == builder.operandType(dxil::OperandType::NodeHandle);
  llvm::Type *info = builder.operandType(isOutput ? dxil::OperandType::NodeInfo : dxil::OperandType::NodeRecordInfo);
  Value *words = llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(info),
                                           {builder.getInt32(port.flags), builder.getInt32(port.recordSize)});
  return builder.op(isOutput ? Opcode::AnnotateNodeHandle : Opcode::AnnotateNodeRecordHandle, nullptr, {handle, words});
}

void Emitter::readNodeAttributes(const Function &function) {
  entry_->node = checkNode(function, diagnostics_);
  if (entry_->node.launch == dxil::NodeLaunch::Thread)
    entry_->threads = {1, 1, 1};
}

Place Emitter::declareNodePort(const Function &function, const Variable &parameter) {
  if (entry_->stage != dxil::Stage::Node) {
    error(parameter.location, "only a node takes " + quote(parameter.type));
    return {};
  }
  auto isOutput = [](const Variable *port) {
    return port->type->in(NodeObject) && port->type->object->nodeFlags & dxil::NodePort::Output;
  };
  size_t outputsBefore =
      std::count_if(function.parameters.begin(), llvm::find(function.parameters, &parameter), isOutput);
  Value *handle = isOutput(&parameter)
                      ? builder_.op(Opcode::CreateNodeOutputHandle, nullptr, builder_.getInt32(outputsBefore))
                      : builder_.op(Opcode::CreateNodeInputRecordHandle, nullptr, builder_.getInt32(0));
  return temporary(parameter.type, annotate(builder_, handle, parameter.type));
}

Place Emitter::recordPlace(const Expr &call) {
  Value *handle = scalar(*call.operands[0]);
  Value *index = call.operands.size() > 1 && call.operands[1] ? scalar(*call.operands[1]) : builder_.getInt32(0);
  locate(call.location);
  llvm::Type *record = memoryTypeOf(call.type, /*keepsVectors=*/false);
  return pointerPlace(call.type, builder_.op(Opcode::GetNodeRecordPtr, record, {handle, index}), record);
}

Values Emitter::lowerNodeMethod(IntrinsicCall &call) {
  Opcode opcode = call.row.opcode;
  Value *handle = call.arguments[0][0];
  if (opcode == Opcode::FinishedCrossGroupSharing) {
    if (!(describeNodeObject(call.typeOf(0)).flags & dxil::NodePort::TrackInputSharing))
      error(call.expr.location, "'" + call.row.name + "' needs a record with 'NodeTrackRWInputSharing'");
    return {builder_.op(opcode, nullptr, handle)};
  }
  Value *argument = call.arguments[1][0];
  if (opcode == Opcode::IndexNodeHandle)
    return {annotate(builder_, builder_.op(opcode, nullptr, {handle, argument}), call.typeOf(0))};
  Value *isPerThread = builder_.getInt1(call.row.name.contains("Thread"));
  Value *records = builder_.op(opcode, nullptr, {handle, argument, isPerThread});
  return call.expr.type->isVoid() ? Values() : Values{annotate(builder_, records, call.expr.type)};
}

} // namespace dxkiln::hlsl
