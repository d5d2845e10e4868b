#include "result.h"

#include "support/error.h"

namespace dxkiln::dxc {
namespace {

class Result final : public Object<Result, IDxcResult> {
public:
  Result(Status status, std::vector<Output> outputs)
      : status_(status), primary_(outputs.front().kind), outputs_(std::move(outputs)) {
    std::ranges::sort(outputs_, {}, &Output::kind);
  }

  Status GetStatus(Status *status) override { return give(status_, status); }

  Status GetResult(IDxcBlob **primaryOutput) override {
    const Output *output = find(PrimaryOutput());
    return give(output ? output->contents : nullptr, primaryOutput);
  }

  Status GetErrorBuffer(IDxcBlobEncoding **diagnostics) override {
    const Output *output = find(OutputKind::Errors);
    return give(output ? query<IDxcBlobEncoding>(*output->contents) : nullptr, diagnostics);
  }

  Bool HasOutput(OutputKind kind) override { return find(kind) != nullptr; }

  Status GetOutput(OutputKind kind, const Guid &id, void **object, IDxcBlobWide **name) override {
    give(Ref<IDxcBlobWide>(), name);
    const Output *output = find(kind);
    if (!output || !object)
      return refuse(Status::InvalidArgument, object);
    const Status status = output->contents->QueryInterface(id, object);
    if (!failed(status) && !output->name.empty())
      give(wideBlob(output->name), name);
    return status;
  }

  uint32_t GetNumOutputs() override { return outputs_.size(); }
  OutputKind GetOutputByIndex(uint32_t index) override {
    return index < outputs_.size() ? outputs_[index].kind : OutputKind::None;
  }
  OutputKind PrimaryOutput() override { return primary_ == OutputKind::Errors ? OutputKind::None : primary_; }

private:
  const Output *find(OutputKind kind) const {
    const auto found = std::ranges::find(outputs_, kind, &Output::kind);
    return found == outputs_.end() ? nullptr : &*found;
  }

  Status status_;
  OutputKind primary_;
  std::vector<Output> outputs_;
};

} // namespace

Ref<IDxcResult> makeResult(Status status, std::vector<Output> outputs) {
  return Result::create(status, std::move(outputs));
}

Ref<IDxcResult> makeFailure(Status status, llvm::Error error, llvm::StringRef file) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printError(std::move(error), file, out);
  return makeResult(status, {{OutputKind::Errors, utf8Blob(text)}});
}

} // namespace dxkiln::dxc
