// The handlers that steps run. Each look-up gives null for what its file does not handle.
#pragma once

#include "dxil/entities.h"
#include "execute/machine/code.h"

namespace dxkiln::execute::steps {

/// What an atomic or wave operation does with two values. The first nine are `dxil::AtomicOp`'s.
enum class Combine : uint8_t { Add, And, Or, Xor, Min, Max, UMin, UMax, Exchange, Multiply, Subtract, Nand };
Bits combine(Combine how, Scalar type, Bits left, Bits right);

// arithmetic.cpp. Arithmetic on floats takes F32 or F64: halves are widened first.
Handler arithmetic(dxil::InstructionKind kind, Scalar type);
Handler arithmetic(dxil::Opcode opcode, Scalar type);
Handler comparison(dxil::Predicate predicate, Scalar type);
void select(Wave &wave, const Step &step);
void copy(Wave &wave, const Step &step);
/// Moves a float by a few units in the last place. `detail` is set where it may be left alone if it looks exact.
/// A second operand is one term of the sum that the float is.
void roundDifferently(Wave &wave, const Step &step);

// control.cpp. `detail` is the first edge, the callee, or the layout of a request's pointee.
void jump(Wave &wave, const Step &step);
void branch(Wave &wave, const Step &step);
/// The second operand is the number of cases, whose edges follow the default's, sorted by value.
void choose(Wave &wave, const Step &step);
void leave(Wave &wave, const Step &step);
void call(Wave &wave, const Step &step);
void barrier(Wave &wave, const Step &step);
void askHost(Wave &wave, const Step &step);
Handler threadOperation(dxil::Opcode opcode);

// variables.cpp. `detail` is an element's size, an offset from the pointer, or a `Combine`.
void advancePointer(Wave &wave, const Step &step);
void load(Wave &wave, const Step &step);
void store(Wave &wave, const Step &step);
void atomicUpdate(Wave &wave, const Step &step);
void atomicCompareExchange(Wave &wave, const Step &step);

// cross_lane.cpp
Handler crossLane(dxil::Opcode opcode);
/// The change of `values` across (axis 0) or down the quad of `lane`.
float derivative(Wave &wave, const Bits *values, unsigned lane, unsigned axis, bool fine);

// buffers.cpp. `detail` is the resource's position in the interface, or the first component that is moved.
Handler bufferOperation(dxil::Opcode opcode);
/// The view of an operand that is a handle. The run fails if nothing is bound there.
const View &viewOf(Wave &wave, const Step &step, unsigned position, unsigned lane);

// textures.cpp
Handler textureOperation(dxil::Opcode opcode);

/// The position of the status among the results of a load, and the status of memory that is not mapped.
constexpr unsigned StatusResult = 4;
constexpr Bits Unmapped = 1;

} // namespace dxkiln::execute::steps
