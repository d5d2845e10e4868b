// `dxkiln compare`: tells whether two containers behave alike.
#include "execution_options.h"

#include "execute/compare/compare.h"

namespace dxkiln::tool {

ExitStatus compareCommand(Arguments arguments) {
  execute::CompareOptions options;
  std::vector<llvm::StringRef> files;
  OptionReader reader(arguments);
  while (reader.next())
    if (!reader.take("--seed", options.firstSeed, 0, UINT32_MAX) &&
        !reader.take("--seeds", options.seeds, 1, 1'000'000) && !reader.take(options.settings))
      reader.takeFile(files);
  if (!reader.fault.empty())
    return wrongCall(reader.fault);
  if (files.size() != 2)
    return wrongCall("usage: dxkiln compare a.dxil b.dxil");
  llvm::Expected<std::vector<dxil::Program>> programs = readPrograms(files);
  if (!programs)
    return report(programs.takeError());
  switch (execute::compare(programs->front(), programs->back(), options, llvm::outs())) {
  case execute::Verdict::Same: return ExitStatus::Done;
  case execute::Verdict::Unknown: return ExitStatus::NoVerdict;
  default: return ExitStatus::Failed;
  }
}

} // namespace dxkiln::tool
