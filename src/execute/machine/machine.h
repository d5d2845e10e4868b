// Runs groups of threads, one group at a time, on one core.
#pragma once

#include "execute/machine/wave.h"

#include <llvm/Support/Error.h>

#include <atomic>
#include <map>

namespace dxkiln::execute {

/// One thread's call of an operation whose meaning depends on the stage.
struct Request {
  Wave &wave;
  unsigned lane;
  dxil::Opcode opcode;
  llvm::ArrayRef<Bits> arguments;
  /// Of the result, or of the value that is stored.
  Scalar type;
  /// Of what the result or the last argument points to, if either is a pointer.
  const Layout &layout;

  unsigned thread() const { return wave.firstThread + lane; }
  llvm::MutableArrayRef<uint8_t> pointee() const { return wave.memory(lane, arguments.back(), layout.size); }
  /// Ends the run: the stage has no such operation.
  Bits refuse() const;
};

/// What surrounds the threads: it gives them their identities and inputs, and takes their outputs.
class Host {
public:
  virtual ~Host() = default;
  virtual void begin(Wave &) {}
  virtual Bits perform(const Request &request) = 0;
  virtual void end(Wave &) {}
};

/// The message of an error that the executor made.
std::string causeOf(llvm::Error error);

struct Settings {
  /// For shaders that do not demand a size.
  unsigned waveSize = 32;
  /// How many steps all the threads of one group may take together.
  uint64_t stepLimit = 2'000'000'000;
  /// Where this is set and becomes true, the run fails at once.
  const std::atomic<bool> *cancelled = nullptr;
};

class Machine {
public:
  Machine(const Code &code, Device &device, const Settings &settings);

  /// `function` is the entry point's own, unless another is named.
  llvm::Error run(const dxil::EntryPoint &entry, unsigned threadCount, Host &host, llvm::StringRef function = {});

  /// A handle is a view's number. Zero is no view.
  Bits open(const Location &location, const dxil::ResourceProperties &properties);
  const View &view(Bits handle) const { return *views_[handle < views_.size() ? handle : 0]; }

  uint8_t *sharedMemory(Variable::Space space) { return memory_[size_t(space)].data(); }
  /// Memory that a host lends to the group until the next run, such as a mesh shader's payload.
  Bits addRecord(std::vector<uint8_t> bytes);
  llvm::MutableArrayRef<uint8_t> record(Bits pointer);
  /// False if the run must end.
  bool spend(uint64_t steps);
  uint64_t stepsTaken() const { return steps_; }
  void fail(const llvm::Twine &cause);

  const Code &code;
  Host *host = nullptr;
  unsigned waveSize = 0;
  /// The blocks that any run has entered.
  llvm::BitVector reached;
  /// See `Access::owner`.
  uint32_t owner = 0;

private:
  bool prepareWaves(unsigned count, unsigned width);
  void runTogether(const Routine &routine, unsigned firstThread, unsigned endThread);

  Device &device_;
  Settings settings_;
  std::vector<std::unique_ptr<Wave>> waves_;
  std::array<std::vector<uint8_t>, 3> memory_;
  std::vector<std::vector<uint8_t>> records_;
  std::vector<std::unique_ptr<View>> views_;
  std::map<std::tuple<const dxil::Resource *, uint32_t, std::array<uint32_t, 2>>, Bits> handles_;
  uint64_t steps_ = 0;
  std::optional<std::string> failure_;
};

/// The threads of a compute, mesh or amplification shader's group, in the order of their lanes.
class ThreadGrid {
public:
  static constexpr unsigned MaxThreads = 1024;
  static llvm::Expected<ThreadGrid> of(const dxil::EntryPoint &entry, const Code &code);

  unsigned size() const { return threads_.size(); }
  /// Nothing if the request is not for a thread's or group's number.
  std::optional<Bits> identify(const Request &request, const Extent &group) const;

private:
  Extent extent_ = {};
  std::vector<Extent> threads_;
};

} // namespace dxkiln::execute
