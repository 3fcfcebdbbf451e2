// A whole delegate: relu on float32 buffers, on the first device and its first queue family.
#include <vulkan/vulkan_raii.hpp>

#include "harness/command_line.h"

using namespace opgauge;
constexpr auto kStorage = vk::DescriptorType::eStorageBuffer;
constexpr auto kCompute = vk::ShaderStageFlagBits::eCompute;
constexpr float kPriority = 1;
constexpr uint32_t kShader[] = {
#include "relu.inc"
};

struct OwnDelegate : Delegate {
  vk::raii::Context context;
  vk::raii::Instance instance{context, vk::InstanceCreateInfo()};
  vk::raii::PhysicalDevice physical = instance.enumeratePhysicalDevices().at(0);
  vk::DeviceQueueCreateInfo queues{{}, 0, 1, &kPriority};
  vk::raii::Device gpu{physical, vk::DeviceCreateInfo({}, queues)};
  vk::DescriptorSetLayoutBinding binding{0, kStorage, 1, kCompute};
  vk::raii::DescriptorSetLayout set_layout{gpu, {{}, binding}};
  vk::raii::PipelineLayout layout{gpu, {{}, *set_layout}};
  vk::raii::ShaderModule shader{gpu, {{}, sizeof kShader, kShader}};
  vk::raii::Pipeline pipeline{gpu, nullptr, {{}, {{}, kCompute, *shader, "main"}, *layout}};

  DeviceInfo device() const override { return {physical.getProperties().deviceName.data()}; }
  std::unique_ptr<Program> build(const BuildRequest& request) override;

  vk::raii::DeviceMemory host_memory_for(const vk::raii::Buffer& buffer) const {
    const vk::MemoryRequirements needs = buffer.getMemoryRequirements();
    const auto types = physical.getMemoryProperties().memoryTypes;
    uint32_t type = 0;  // Vulkan promises every buffer a coherent type that the host can map.
    while ((needs.memoryTypeBits >> type & 1) == 0 ||
           !(types[type].propertyFlags & vk::MemoryPropertyFlagBits::eHostCoherent)) {
      ++type;
    }
    return {gpu, vk::MemoryAllocateInfo(needs.size, type)};
  }

  Tensor relu(const Tensor& input) const {
    const size_t size = input.bytes().size();
    if (size == 0) return input;
    const vk::raii::Buffer buffer(gpu, {{}, size, vk::BufferUsageFlagBits::eStorageBuffer});
    const vk::raii::DeviceMemory memory = host_memory_for(buffer);
    buffer.bindMemory(*memory, 0);
    auto* const mapped = static_cast<std::byte*>(memory.mapMemory(0, size));
    std::ranges::copy(input.bytes(), mapped);

    const vk::DescriptorPoolSize one(kStorage, 1);
    const vk::raii::DescriptorPool set_pool(gpu, {{}, 1, one});
    const auto set = gpu.allocateDescriptorSets({*set_pool, *set_layout})[0].release();
    const vk::DescriptorBufferInfo whole(*buffer, 0, size);
    gpu.updateDescriptorSets(vk::WriteDescriptorSet(set, 0, 0, kStorage, {}, whole), {});
    dispatch_and_wait(set);

    Tensor output(input.type());
    std::copy_n(mapped, size, output.bytes().begin());
    return output;
  }

  void dispatch_and_wait(vk::DescriptorSet set) const {
    const vk::raii::CommandPool pool(gpu, vk::CommandPoolCreateInfo());
    const auto commands = std::move(gpu.allocateCommandBuffers({*pool, {}, 1})[0]);
    commands.begin({});
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
    commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *layout, 0, set, {});
    commands.dispatch(16, 1, 1);
    const vk::MemoryBarrier show(vk::AccessFlagBits::eShaderWrite, vk::AccessFlagBits::eHostRead);
    commands.pipelineBarrier(vk::PipelineStageFlagBits::eComputeShader,
                             vk::PipelineStageFlagBits::eHost, {}, show, {}, {});
    commands.end();
    gpu.getQueue(0, 0).submit(vk::SubmitInfo({}, {}, *commands));
    gpu.waitIdle();
  }
};

struct Relu : Program {
  const OwnDelegate& delegate;
  Tensor input, output;

  Relu(const OwnDelegate& owner, Tensor first) : delegate(owner), input(std::move(first)) {}
  void set_input(size_t, const Tensor& data) override { input = data; }
  void execute() override { output = delegate.relu(input); }
  Tensor read_output(size_t) override { return output; }
};

std::unique_ptr<Program> OwnDelegate::build(const BuildRequest& request) {
  const std::vector<Node>& nodes = request.graph.nodes;
  if (nodes.size() != 1 || nodes[0].op != "aten.relu.default") throw Unsupported("only relu");
  if (request.inputs[0].dtype() != DType::Float32) throw Unsupported("only float32");
  if (request.layout_of(ValueId{0}) != Layout::Buffer) throw Unsupported("only buffers");
  return std::make_unique<Relu>(*this, request.inputs[0]);
}

int main(int argc, char** argv) {
  const auto create = [](const DelegateConfig&) { return std::make_unique<OwnDelegate>(); };
  return run_command_line(argc, argv, {"own", create});
}
