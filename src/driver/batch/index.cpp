// An index holds no times, so an unchanged batch leaves it untouched, and merged shards give that of a whole batch.
#include "driver/batch/index.h"

#include "support/error.h"
#include "support/files.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace dxkiln::driver {
namespace {

namespace json = llvm::json;

json::Value textValue(llvm::StringRef text) { return json::isUTF8(text) ? text.str() : json::fixUTF8(text); }

void writeEntry(llvm::raw_ostream &line, const Job &job, const std::optional<JobPlan> &plan, JobOutcome outcome) {
  json::OStream out(line);
  out.objectBegin();
  out.attribute("line", job.line);
  out.attributeArray("permutation", [&] {
    for (const std::string &choice : job.choices)
      out.value(textValue(choice));
  });
  out.attribute("input", plan ? textValue(plan->options.frontEnd.sourcePath) : nullptr);
  out.attribute("output", plan ? textValue(plan->mainOutput()) : nullptr);
  out.attribute("succeeded", outcome != JobOutcome::Failed);
  out.objectEnd();
}

} // namespace

std::string indexPath(llvm::StringRef outputFolder, std::optional<Shard> shard) {
  return (outputFolder + "/index" + (shard ? llvm::formatv(".{0}-of-{1}", shard->index, shard->count).str() : "") +
          ".json")
      .str();
}

llvm::Error writeIndex(const BatchOptions &options, const Manifest &manifest, llvm::ArrayRef<JobOutcome> outcomes,
                       llvm::vfs::FileSystem &files) {
  const Shard shard = options.shard.value_or(Shard());
  return streamChangedFile(indexPath(options.outputFolder, options.shard), [&](llvm::raw_ostream &text) {
    json::OStream out(text, /*IndentSize=*/1);
    out.object([&] {
      out.attribute("manifest", manifest.identity());
      out.attributeArray("shaders", [&] {
        for (size_t index = shard.index; index < manifest.size(); index += shard.count) {
          const Job job = manifest.job(index);
          out.rawValue([&](llvm::raw_ostream &line) {
            writeEntry(line, job, llvm::expectedToOptional(planJob(job, options, files)), outcomes[index]);
          });
        }
      });
    });
    text << '\n';
  });
}

llvm::Error readShardIndex(const BatchOptions &options, const Manifest &manifest, Shard shard,
                           llvm::MutableArrayRef<JobOutcome> outcomes) {
  const std::string path = indexPath(options.outputFolder, shard);
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> file = readFile(path);
  if (!file)
    return file.takeError();
  const std::optional<json::Value> index = llvm::expectedToOptional(json::parse((*file)->getBuffer()));
  const json::Object *object = index ? index->getAsObject() : nullptr;
  const json::Array *shaders = object ? object->getArray("shaders") : nullptr;
  if (!shaders || shaders->size() != shard.share(manifest.size()) ||
      object->getString("manifest") != manifest.identity())
    return inputError("this is not an index of '" + options.manifest + "' as it stands now", {path});
  for (auto [position, entry] : llvm::enumerate(*shaders)) {
    const bool succeeded = entry.getAsObject() && entry.getAsObject()->getBoolean("succeeded").value_or(false);
    outcomes[shard.index + position * shard.count] = succeeded ? JobOutcome::Compiled : JobOutcome::Failed;
  }
  return llvm::Error::success();
}

} // namespace dxkiln::driver
