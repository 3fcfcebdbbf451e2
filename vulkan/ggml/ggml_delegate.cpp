#include "vulkan/ggml/ggml_delegate.h"

#include <map>
#include <memory>

#include "vulkan/devices.h"
#include "vulkan/ggml/workspace.h"

namespace opgauge {
namespace {

class GgmlProgram : public Program {
 public:
  GgmlProgram(ggml::Backend& backend, const BuildRequest& request) : backend_(backend) {
    for (size_t input = 0; input < request.graph.input_count; ++input) {
      if (request.graph.values[input].constant) constants_[input] = request.inputs[input];
    }
    build(request.graph);
  }

  /// ggml's graphs have fixed shapes, and its users too make a new one for each size.
  void resize(const Graph& graph) override { build(graph); }

  void set_input(size_t input, const Tensor& data) override {
    workspace_->write_input(input, data);
  }
  void execute() override { workspace_->run(); }
  Tensor read_output(size_t output) override { return workspace_->read_output(output); }

 private:
  void build(const Graph& graph) {
    // The old memory goes back first, so that the new graph meets what the old one left.
    workspace_.reset();
    workspace_ = std::make_unique<ggml::Workspace>(backend_, graph);
    for (const auto& [input, data] : constants_) workspace_->write_input(input, data);
  }

  ggml::Backend& backend_;
  std::map<size_t, Tensor> constants_;
  std::unique_ptr<ggml::Workspace> workspace_;
};

class GgmlDelegate : public Delegate {
 public:
  explicit GgmlDelegate(const VulkanDevice& device) : info_(device.info), backend_(device) {}

  DeviceInfo device() const override { return info_; }

  std::unique_ptr<Program> build(const BuildRequest& request) override {
    for (const Value& value : request.graph.values) {
      ggml::need(value.layout.value_or(request.layout) == Layout::Buffer, "ggml has only buffers");
    }
    return std::make_unique<GgmlProgram>(backend_, request);
  }

  void flush() override { backend_.flush(); }

 private:
  DeviceInfo info_;
  ggml::Backend backend_;
};

}  // namespace

DelegateFactory ggml_delegate() {
  return {"ggml", [](const DelegateConfig& config) {
            return std::make_unique<GgmlDelegate>(
                choose_vulkan_device(list_vulkan_devices(), config.device));
          }};
}

}  // namespace opgauge
