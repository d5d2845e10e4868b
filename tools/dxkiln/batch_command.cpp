// `dxkiln batch shaders.txt -o DIR`: compiles many shaders in one process.
#include "command.h"

#include "driver/batch/batch.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

#include <thread>

namespace dxkiln::tool {
namespace {

constexpr unsigned MaxThreads = 1024;
constexpr std::chrono::milliseconds WatchInterval(200);

struct Request {
  driver::BatchOptions batch;
  bool useCache = true;
  bool watch = false;
  /// How many shards to merge, if that is all there is to do.
  unsigned merge = 0;
};

bool readNumber(llvm::StringRef text, unsigned &number, unsigned least, unsigned most = ~0U) {
  return !text.getAsInteger(10, number) && number >= least && number <= most;
}

/// What the value should have been, or empty if it is fine. Nothing if there is no such option.
std::optional<llvm::StringRef> setOption(Request &request, llvm::StringRef name, llvm::StringRef value) {
  driver::BatchOptions &batch = request.batch;
  if (name == "-o" || name == "--cache") {
    (name == "-o" ? batch.outputFolder : batch.cacheFolder) = value;
    return value.empty() ? "a folder" : "";
  }
  if (name == "-j")
    return readNumber(value, batch.threads, 1, MaxThreads) ? "" : "a number of threads from 1 to 1024";
  if (name == "--merge")
    return readNumber(value, request.merge, 1) ? "" : "the number of shards";
  if (name == "--cache-size") {
    unsigned megabytes = 0;
    const bool valid = readNumber(value, megabytes, 0);
    batch.cacheBytes = uint64_t(megabytes) << 20;
    return valid ? "" : "a number of megabytes";
  }
  if (name == "--shard") {
    driver::Shard &shard = batch.shard.emplace();
    const auto [index, count] = value.split('/');
    return readNumber(count, shard.count, 1) && readNumber(index, shard.index, 0, shard.count - 1)
               ? ""
               : "I/N, with I from 0 to N-1";
  }
  return std::nullopt;
}

llvm::Error takeArgument(Request &request, Arguments &arguments) {
  const llvm::StringRef word = arguments.consume_front();
  if (word == "--watch") {
    request.watch = true;
  } else if (word == "--no-cache") {
    request.useCache = false;
  } else if (word.starts_with("-") && word != "-") {
    auto [name, value] = word.starts_with("--") ? word.split('=') : std::pair(word.take_front(2), word.drop_front(2));
    if (name == word && !arguments.empty())
      value = arguments.consume_front();
    const std::optional<llvm::StringRef> wanted = setOption(request, name, value);
    if (!wanted)
      return llvm::createStringError("unknown option '" + word + "'; see dxkiln batch --help");
    if (!wanted->empty())
      return llvm::createStringError("'" + name + "' needs " + *wanted);
  } else if (!std::exchange(request.batch.manifest, word.str()).empty()) {
    return llvm::createStringError("batch takes one list of shaders");
  }
  return llvm::Error::success();
}

llvm::Expected<Request> parseRequest(Arguments arguments) {
  Request request;
  while (!arguments.empty())
    if (llvm::Error error = takeArgument(request, arguments))
      return error;
  driver::BatchOptions &batch = request.batch;
  if (batch.manifest.empty() || batch.outputFolder.empty())
    return llvm::createStringError("batch needs a list of shaders and '-o <folder>'");
  if (request.merge && (request.watch || batch.shard))
    return llvm::createStringError("'--merge' excludes '--shard' and '--watch'");
  if (request.watch && batch.manifest == "-")
    return llvm::createStringError("'--watch' cannot watch standard input");
  if (!request.useCache)
    batch.cacheFolder.clear();
  else if (batch.cacheFolder.empty())
    batch.cacheFolder = batch.outputFolder + "/.cache";
  batch.interactive = llvm::errs().is_displayed() && llvm::errs().has_colors();
  batch.color = batch.interactive && !llvm::sys::Process::GetEnv("NO_COLOR");
  return request;
}

/// The linker puts a hash of the whole program near its start. Reading it all would take longer than a small batch.
llvm::Expected<driver::Fingerprint> identifyBuild() {
  constexpr size_t HeaderBytes = 4096;
  const auto program = llvm::MemoryBuffer::getFile(llvm::sys::fs::getMainExecutable("dxkiln", nullptr), false,
                                                   /*RequiresNullTerminator=*/false);
  if (!program)
    return llvm::createStringError("the cache needs to read the program's own file; try --no-cache");
  const llvm::StringRef bytes = (*program)->getBuffer();
  return driver::fingerprintOf((bytes.take_front(HeaderBytes) + llvm::Twine(bytes.size())).str());
}

ExitStatus statusOf(llvm::Expected<bool> succeeded) {
  if (!succeeded)
    return report(succeeded.takeError());
  return *succeeded ? ExitStatus::Done : ExitStatus::Failed;
}

} // namespace

ExitStatus batchCommand(Arguments arguments) {
  llvm::Expected<Request> request = parseRequest(arguments);
  if (!request)
    return wrongCall(llvm::toString(request.takeError()));
  driver::BatchOptions &batch = request->batch;
  if (request->merge)
    return statusOf(driver::mergeShards(batch, request->merge, llvm::errs()));
  if (request->useCache)
    if (llvm::Error error = identifyBuild().moveInto(batch.build))
      return report(std::move(error));
  while (true) {
    const auto files = llvm::makeIntrusiveRefCnt<driver::Snapshot>(llvm::vfs::getRealFileSystem());
    const ExitStatus status = statusOf(driver::runBatch(batch, files, llvm::errs()));
    if (!request->watch)
      return status;
    llvm::errs() << "Watching for changes. Ctrl-C stops.\n";
    do
      std::this_thread::sleep_for(WatchInterval);
    while (!files->isStale());
  }
}

} // namespace dxkiln::tool
