// `dxkiln run`: runs a pipeline's shaders on the CPU, checks its results, and prints or draws its buffers.
#include "execution_options.h"

#include "execute/pipeline/checks.h"
#include "execute/pipeline/picture.h"
#include "execute/pipeline/run.h"
#include "support/error.h"
#include "support/files.h"
#include "support/source_files.h"

namespace dxkiln::tool {
namespace {

using namespace execute;

struct RunOptions {
  std::vector<llvm::StringRef> files;
  llvm::StringRef output;
  llvm::StringRef picture;
  bool quiet = false;
  unsigned cores = 0;
  Settings settings;
};

llvm::Error writeOutput(Pipeline &pipeline, const RunOptions &options) {
  if (!options.picture.empty()) {
    llvm::Expected<Bytes> png = encodePng(*findNamed(pipeline.buffers, options.picture));
    return png ? writeFile(options.output, *png) : png.takeError();
  }
  if (options.quiet)
    return llvm::Error::success();
  std::string text;
  llvm::raw_string_ostream out(text);
  printBuffers(pipeline, out);
  return writeFile(options.output.empty() ? "-" : options.output, text);
}

llvm::Error runFiles(const RunOptions &options) {
  SourceFiles files(llvm::vfs::getRealFileSystem());
  llvm::Expected<llvm::MemoryBufferRef> yaml = files.read(options.files[0]);
  if (!yaml)
    return yaml.takeError();
  llvm::Expected<Pipeline> pipeline = readPipeline({yaml->getBuffer(), options.files[0]});
  if (!pipeline)
    return pipeline.takeError();
  if (!options.picture.empty() && !findNamed(pipeline->buffers, options.picture))
    return inputError("there is no buffer named '" + options.picture + "'");
  llvm::Expected<std::vector<dxil::Program>> programs = readPrograms(llvm::ArrayRef(options.files).drop_front());
  if (!programs)
    return programs.takeError();
  if (llvm::Error error = runPipeline(*pipeline, *programs, options.settings, options.cores))
    return error;
  if (llvm::Error error = checkResults(*pipeline))
    return error;
  return writeOutput(*pipeline, options);
}

} // namespace

ExitStatus runCommand(Arguments arguments) {
  RunOptions options;
  OptionReader reader(arguments);
  while (reader.next()) {
    if (reader.take("--quiet"))
      options.quiet = true;
    else if (!reader.take("-o", options.output) && !reader.take("-r", options.picture) &&
             !reader.take("-j", options.cores, 1, 1024) && !reader.take(options.settings))
      reader.takeFile(options.files);
  }
  if (!reader.fault.empty())
    return wrongCall(reader.fault);
  if (options.files.size() < 2)
    return wrongCall("usage: dxkiln run pipeline.yaml shader.dxil...");
  if (!options.picture.empty() && options.output.empty())
    return wrongCall("-r needs -o, to name the picture's file");
  return report(runFiles(options), options.files[0]);
}

} // namespace dxkiln::tool
