#include "vulkan/executorch/executorch.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <string_view>

#include "vulkan/devices.h"
#include "vulkan/executorch/claims.h"
#include "vulkan/executorch/device_memory.h"
#include "vulkan/executorch/exported_data.h"
#include "vulkan/executorch/lowering.h"

namespace opgauge::executorch {
namespace {

namespace vkapi = vkcompute::vkapi;

/// Runs `work`, and gives ExecuTorch's exceptions the meanings that the harness knows.
template <class Work>
auto translating_errors(Work&& work) {
  try {
    return work();
  } catch (const vkapi::ShaderNotSupportedError& error) {
    throw Unsupported(error.what());
  } catch (const vkapi::Error& error) {
    const std::string_view text = error.what();
    if (text.find("DEVICE_LOST") != std::string_view::npos) throw DeviceLost(error.what());
    throw;
  }
}

/// ExecuTorch polls a fence every 100 microseconds, which on a CPU device takes time from the
/// shaders. It calls Vulkan through volk's variables, so its waits can be made longer from here.
void lengthen_fence_waits() {
  static PFN_vkWaitForFences wait = nullptr;
  wait = vkWaitForFences;
  vkWaitForFences = [](VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                       uint64_t /*timeout*/) {
    return wait(device, count, fences, all,
                std::chrono::nanoseconds(std::chrono::seconds(1)).count());
  };
}

vkcompute::GraphConfig config_for(vkapi::Adapter& adapter) {
  vkcompute::GraphConfig config;
  config.external_adapter = &adapter;
  return config;
}

bool shapes_differ(const Graph& built, const Graph& resized, const Node& node) {
  return std::ranges::any_of(node.inputs(), [&](ValueId value) {
    return built[value].type.shape != resized[value].type.shape;
  });
}

class ExecuTorchProgram final : public Program {
 public:
  ExecuTorchProgram(const BuildRequest& request, std::span<const Layout> layouts,
                    vkapi::Adapter& adapter)
      : built_(request.graph),
        first_inputs_(request.inputs.begin(), request.inputs.end()),
        graph_(config_for(adapter)),
        lowered_(lower(request, layouts, graph_)) {
    graph_.prepare();
    graph_.prepack();
    lowered_.constants.clear();
    for (size_t i = 0; i < first_inputs_.size(); ++i) {
      if (!lowered_.inputs[i].packed) first_inputs_[i] = {};
    }
    poisoner_.emplace(graph_);
  }

  void resize(const Graph& graph) override {
    for (const Node& node : graph.nodes) {
      if (!claim_for(node.op).traits.has(Trait::Resizes) && shapes_differ(built_, graph, node)) {
        throw Unsupported("ExecuTorch does not claim to resize " + node.op);
      }
    }
    for (size_t i = 0; i < graph.input_count; ++i) {
      const Shape& shape = graph.values[i].type.shape;
      const LoweredInput& input = lowered_.inputs[i];
      if (input.packed && shape != built_.values[i].type.shape) throw changed_weight(i);
      if (input.slot) graph_.resize_input(static_cast<int64_t>(*input.slot), shape);
    }
    for (const auto& [node, symint] : lowered_.positions) {
      graph_.set_symint(symint, static_cast<int32_t>(graph.nodes[node].integer("start_pos")));
    }
    graph_.propagate_resize();
  }

  void set_input(size_t input, const Tensor& data) override {
    const LoweredInput& lowered = lowered_.inputs[input];
    if (lowered.packed && !(data == first_inputs_[input])) throw changed_weight(input);
    if (!lowered.slot || data.count() == 0) return;

    const vkcompute::ValueRef staging = graph_.inputs()[*lowered.slot].staging;
    const Tensor exported = narrowed(data);
    if (data.dtype() == DType::Int8) {
      graph_.get_staging(staging)->copy_from(exported.bytes().data(), exported.bytes().size());
    } else {
      graph_.maybe_cast_and_copy_into_staging(staging, exported.bytes().data(), data.count(),
                                              scalar_type_of(data.dtype()));
    }
  }

  void execute() override {
    translating_errors([&] {
      for (const vkcompute::IOValueRef& output : graph_.outputs()) {
        poison_staging(graph_, output.staging);
      }
      poisoner_->submit();
      graph_.execute();
    });
  }

  Tensor read_output(size_t output) override {
    const auto [value, staging] = graph_.outputs()[output];
    const DType dtype = built_[built_.outputs[output]].type.dtype;
    Tensor result(exported_dtype(dtype), graph_.sizes_of(value));
    if (result.count() == 0) return result.to(dtype);

    if (dtype == DType::Int8) {
      graph_.get_staging(staging)->copy_to(result.bytes().data(), result.bytes().size());
    } else {
      graph_.maybe_cast_and_copy_from_staging(staging, result.bytes().data(), result.count(),
                                              scalar_type_of(dtype));
    }
    return result.to(dtype);
  }

 private:
  Unsupported changed_weight(size_t input) const {
    return Unsupported("ExecuTorch needs a constant " + built_.values[input].name);
  }

  const Graph& built_;

  /// Kept for the inputs that were packed as weights.
  std::vector<Tensor> first_inputs_;

  // The graph waits for its queue as it goes, so it must go before the poisoner's commands do.
  std::optional<MemoryPoisoner> poisoner_;
  vkcompute::ComputeGraph graph_;
  LoweredGraph lowered_;
};

/// All graphs share one adapter, and with it their pipelines and memory blocks.
class ExecuTorchDelegate final : public Delegate {
 public:
  explicit ExecuTorchDelegate(const VulkanDevice& device)
      : info_(device.info),
        runtime_({.enable_validation_messages = false,
                  .init_default_device = false,
                  .default_selector = vkapi::AdapterSelector::Auto,
                  .num_requested_queues = 1}),
        adapter_(*runtime_.get_adapter_p(
            runtime_.create_adapter([&](const auto& /*devices*/) { return device.index; }))) {
    lengthen_fence_waits();
  }

  DeviceInfo device() const override { return info_; }

  std::unique_ptr<Program> build(const BuildRequest& request) override {
    const std::vector<Layout> layouts =
        plan_layouts(request.graph, request.layout, adapter_.max_texture3d_dim());
    return translating_errors(
        [&] { return std::make_unique<ExecuTorchProgram>(request, layouts, adapter_); });
  }

 private:
  DeviceInfo info_;
  vkapi::Runtime runtime_;
  vkapi::Adapter& adapter_;
};

std::unique_ptr<Delegate> create_delegate(const DelegateConfig& config) {
  const VulkanDevice device = choose_vulkan_device(list_vulkan_devices(), config.device);
  if (volkInitialize() != VK_SUCCESS) throw NoDevice("ExecuTorch cannot load the Vulkan loader");
  try {
    return std::make_unique<ExecuTorchDelegate>(device);
  } catch (const vkapi::Error& error) {
    throw NoDevice("ExecuTorch cannot use " + device.info.name + ": " + error.what());
  }
}

}  // namespace

DelegateFactory factory() { return {"executorch", create_delegate}; }

}  // namespace opgauge::executorch
