#include "vulkan/files/files_delegate.h"

#include <map>

#include <fmt/core.h>

#include "cases/safetensors.h"

namespace opgauge {
namespace {

class StoredOutputs : public Program {
 public:
  explicit StoredOutputs(const BuildRequest& request)
      : file_(outputs_file_of(request.case_file)), tensors_(read_safetensors(file_)) {
    if (tensors_.size() > request.graph.outputs.size()) {
      throw std::runtime_error(fmt::format("{} holds {} tensors, but the case has {} outputs",
                                           file_.string(), tensors_.size(),
                                           request.graph.outputs.size()));
    }
  }

  void set_input(size_t /*input*/, const Tensor& /*data*/) override {}
  void execute() override {}

  Tensor read_output(size_t output) override {
    const auto found = tensors_.find(std::to_string(output));
    if (found != tensors_.end()) return found->second;
    throw std::runtime_error(fmt::format("{} has no tensor \"{}\"", file_.string(), output));
  }

 private:
  std::filesystem::path file_;
  std::map<std::string, Tensor> tensors_;
};

class FilesDelegate : public Delegate {
 public:
  DeviceInfo device() const override { return {"stored outputs", "none"}; }

  std::unique_ptr<Program> build(const BuildRequest& request) override {
    if (request.traced) throw Unsupported("stored outputs hold no intermediate values");
    return std::make_unique<StoredOutputs>(request);
  }
};

}  // namespace

std::filesystem::path outputs_file_of(std::filesystem::path case_file) {
  return case_file.replace_extension(".outputs.safetensors");
}

DelegateFactory files_delegate() {
  return {"files", [](const DelegateConfig&) { return std::make_unique<FilesDelegate>(); }};
}

}  // namespace opgauge
