#include "driver/timing.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/TimeProfiler.h>

namespace dxkiln::driver {

/// The trace ends with each stage's total, longest first.
static void printTotals(llvm::StringRef trace, llvm::raw_ostream &out) {
  const llvm::json::Value root = llvm::cantFail(llvm::json::parse(trace));
  out << "     time  stage, with those inside it\n";
  for (const llvm::json::Value &value : *root.getAsObject()->getArray("traceEvents")) {
    const llvm::json::Object &event = *value.getAsObject();
    if (llvm::StringRef name = event.getString("name").value_or(""); name.consume_front("Total "))
      out << llvm::formatv("{0,6:f2} ms  {1}\n", event.getNumber("dur").value_or(0) / 1000, name);
  }
}

void runTimed(const Options &options, Result &result, llvm::function_ref<void()> work) {
  if (!options.reportTime && options.outputs.timeTrace.empty())
    return work();
  llvm::timeTraceProfilerInitialize(/*TimeTraceGranularity=*/0, "dxkiln");
  {
    const llvm::TimeTraceScope whole("compile", options.frontEnd.sourcePath);
    work();
  }
  llvm::SmallString<0> trace;
  llvm::raw_svector_ostream out(trace);
  llvm::timeTraceProfilerWrite(out);
  llvm::timeTraceProfilerCleanup();
  result.timeTrace = trace.str();
  if (llvm::raw_string_ostream messages(result.diagnostics); options.reportTime)
    printTotals(trace, messages);
}

} // namespace dxkiln::driver
