// A graph on the built-in delegate: carries inputs to its executable, and outputs back.
#pragma once

#include <memory>
#include <vector>

#include "vulkan/builtin/runtime/context.h"
#include "vulkan/builtin/runtime/executable.h"
#include "vulkan/delegate.h"

namespace opgauge::builtin {

class BuiltinProgram : public Program {
 public:
  BuiltinProgram(std::shared_ptr<Context> context, const BuildRequest& request);

  void resize(const Graph& graph) override;
  void set_input(size_t input, const Tensor& data) override;
  void execute() override;
  Tensor read_output(size_t output) override;

 private:
  /// What one execution writes for the host.
  struct Results {
    std::shared_ptr<const Executable> executable;
    SharedAllocation guards;
    std::vector<SharedAllocation> outputs;
    bool guards_checked = false;
  };

  std::shared_ptr<Context> context_;
  std::vector<Layout> layouts_;
  std::vector<ValueId> outputs_;
  std::shared_ptr<const Executable> executable_;

  /// For each input, the data that the next execution uploads, if any.
  std::vector<SharedAllocation> uploads_;
  std::shared_ptr<Results> results_;
  Ticket last_batch_ = 0;
};

}  // namespace opgauge::builtin
