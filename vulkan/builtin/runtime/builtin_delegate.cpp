#include <memory>
#include <utility>

#include "vulkan/builtin/builtin.h"
#include "vulkan/builtin/runtime/context.h"
#include "vulkan/builtin/runtime/program.h"

namespace opgauge {
namespace {

class BuiltinDelegate : public Delegate {
 public:
  BuiltinDelegate(const DelegateConfig& config, const KernelReplacements& replacements)
      : context_(builtin::Context::open(config, replacements)) {}

  DeviceInfo device() const override { return context_->device.info(); }

  std::unique_ptr<Program> build(const BuildRequest& request) override {
    return std::make_unique<builtin::BuiltinProgram>(context_, request);
  }

  void flush() override { context_->queue.submit(); }
  std::optional<DelegateCounters> counters() const override { return context_->queue.counters(); }

 private:
  std::shared_ptr<builtin::Context> context_;
};

}  // namespace

DelegateFactory builtin_delegate() { return builtin_delegate({}); }

DelegateFactory builtin_delegate(KernelReplacements replacements) {
  for (const auto& replacement : replacements) builtin::kernel_named(replacement.first);
  return {"builtin", [kernels = std::move(replacements)](const DelegateConfig& config) {
            return std::make_unique<BuiltinDelegate>(config, kernels);
          }};
}

}  // namespace opgauge
