#include "vulkan/ggml/backend.h"

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include <dlfcn.h>
#include <fmt/core.h>

namespace opgauge::ggml {
namespace {

void log_errors(ggml_log_level level, const char* text, void* /*user_data*/) {
  if (level == GGML_LOG_LEVEL_ERROR) std::fputs(text, stderr);
}

/// The library holds some 60 MB of shaders, so only a process that runs cases loads it.
ggml_backend_reg_t load_vulkan_back_end() {
  void* library = dlopen("libggml-vulkan.so", RTLD_NOW);
  void* entry = library ? dlsym(library, "ggml_backend_vk_reg") : nullptr;
  if (entry == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<ggml_backend_reg_t (*)()>(entry)();
}

ggml_backend_t open_back_end(const VulkanDevice& device) {
  // Unless it is named here, ggml skips a device that runs on the CPU.
  setenv("GGML_VK_VISIBLE_DEVICES", std::to_string(device.index).c_str(), 1);
  // Or else ggml starts a debugger at each failed assertion.
  setenv("GGML_NO_BACKTRACE", "1", 0);
  ggml_log_set(log_errors, nullptr);
  try {
    ggml_backend_reg_t registry = load_vulkan_back_end();
    if (registry == nullptr) throw std::runtime_error("its Vulkan back end did not start");
    return ggml_backend_dev_init(ggml_backend_reg_dev_get(registry, 0), nullptr);
  } catch (const std::exception& error) {
    throw NoDevice(fmt::format("ggml cannot use {}: {}", device.info.name, error.what()));
  }
}

/// After an exception from Vulkan, ggml's command buffers are in no known state.
template <class Step>
void or_device_lost(Step step) {
  try {
    step();
  } catch (const std::exception& error) {
    throw DeviceLost(fmt::format("ggml: {}", error.what()));
  }
}

}  // namespace

Backend::Backend(const VulkanDevice& device)
    : renews_back_end_(device.kind == "CPU"),
      backend_(open_back_end(device)),
      done_(ggml_backend_event_new(ggml_backend_get_device(backend_.get()))),
      device_memory_(ggml_backend_get_default_buffer_type(backend_.get())),
      host_memory_(ggml_backend_dev_host_buffer_type(ggml_backend_get_device(backend_.get()))) {}

void Backend::need_support(const ggml_tensor* node) const {
  if (ggml_backend_supports_op(backend_.get(), node)) return;
  const ggml_tensor* operand = node->src[0] ? node->src[0] : node;
  throw Unsupported(fmt::format("ggml's Vulkan back end declines {} from {} ({} bytes) to {}",
                                ggml_op_desc(node), ggml_type_name(operand->type),
                                ggml_nbytes(operand), ggml_type_name(node->type)));
}

uint64_t Backend::enqueue(const Job& job) {
  queued_.push_back(&job);
  return started_ + 1;
}

void Backend::flush() {
  if (queued_.empty()) return;
  or_device_lost([&] {
    finish_batch();
    start_batch();
  });
}

void Backend::wait_for(uint64_t batch) {
  if (batch > started_) flush();
  if (batch > finished_) or_device_lost([&] { finish_batch(); });
}

void Backend::start_batch() {
  const std::vector<const Job*> jobs = std::exchange(queued_, {});
  ++started_;
  size_t tensors = 0;
  for (const Job* job : jobs) tensors += job->tensor_count;
  running_graph_.reset(
      ggml_init({.mem_size = ggml_graph_overhead_custom(tensors, false), .no_alloc = true}));
  ggml_cgraph* graph = ggml_new_graph_custom(running_graph_.get(), tensors, false);
  for (const Job* job : jobs) {
    for (ggml_tensor* output : job->outputs) ggml_build_forward_expand(graph, output);
  }

  const ggml_status status = ggml_backend_graph_compute_async(backend_.get(), graph);
  if (status != GGML_STATUS_SUCCESS) throw std::runtime_error(ggml_status_to_string(status));
  for (const Job* job : jobs) {
    for (const auto& [from, offset, size, to] : job->downloads) {
      ggml_backend_tensor_get_async(backend_.get(), from, to, offset, size);
    }
  }
  ggml_backend_event_record(done_.get(), backend_.get());
}

void Backend::finish_batch() {
  if (finished_ == started_) return;
  // ggml_backend_synchronize spins, which takes a core from a driver that runs on the CPU. Waiting
  // for an event sleeps.
  ggml_backend_event_synchronize(done_.get());
  ggml_backend_synchronize(backend_.get());
  finished_ = started_;
  if (renews_back_end_) {
    backend_.reset(ggml_backend_dev_init(ggml_backend_get_device(backend_.get()), nullptr));
  }
}

}  // namespace opgauge::ggml
