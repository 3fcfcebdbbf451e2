#include "vulkan/builtin/runtime/queue.h"

#include <array>
#include <utility>

#include "vulkan/builtin/launch.h"

namespace opgauge::builtin {
namespace {

using Access = vk::AccessFlagBits;
using Stage = vk::PipelineStageFlagBits;

constexpr uint32_t kSetsPerBatch = 512;
constexpr vk::PipelineStageFlags kWorkStages = Stage::eComputeShader | Stage::eTransfer;
constexpr vk::AccessFlags kWrites = Access::eShaderWrite | Access::eTransferWrite;
constexpr vk::AccessFlags kReads = Access::eShaderRead | Access::eTransferRead;

}  // namespace

Queue::Queue(const Device& device, std::chrono::milliseconds deadline)
    : device_(device),
      deadline_(deadline),
      queue_(device.handle(), device.queue_family(), 0),
      fences_(device) {}

template <class Call>
void Queue::watch(Call call) {
  if (failed_) throw DeviceLost("the device hung or was lost in an earlier case");
  try {
    call();
  } catch (const vk::DeviceLostError& error) {
    failed_ = true;
    throw DeviceLost(error.what());
  } catch (const DeviceTimeout&) {
    failed_ = true;
    throw;
  }
}

Queue::Batch Queue::make_batch() const {
  const vk::raii::Device& device = device_.handle();
  const std::array<vk::DescriptorPoolSize, 3> sizes = {
      {{vk::DescriptorType::eStorageBuffer, kSetsPerBatch * kSlots},
       {vk::DescriptorType::eStorageImage, kSetsPerBatch * kSlots},
       {vk::DescriptorType::eUniformBuffer, kSetsPerBatch}}};
  Batch batch;
  batch.pool = device.createCommandPool({{}, device_.queue_family()});
  batch.commands = std::move(
      device.allocateCommandBuffers({*batch.pool, vk::CommandBufferLevel::ePrimary, 1}).front());
  batch.descriptors = device.createDescriptorPool({{}, kSetsPerBatch, sizes});
  return batch;
}

Queue::Batch& Queue::open_batch() {
  if (open_.empty()) {
    if (idle_.empty()) idle_.push_back(make_batch());
    open_.splice(open_.end(), idle_, idle_.begin());
    open_.front().ticket = submits_ + 1;
    open_.front().commands.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  }
  return open_.front();
}

vk::DescriptorSet Queue::descriptor_set(vk::DescriptorSetLayout layout) {
  if (open_batch().sets == kSetsPerBatch) submit();
  Batch& batch = open_batch();
  ++batch.sets;
  // Resetting the pool frees its sets, so they are not owned one by one.
  return device_.handle().allocateDescriptorSets({*batch.descriptors, layout}).front().release();
}

void Queue::barrier() {
  commands().pipelineBarrier(kWorkStages, kWorkStages, {},
                             vk::MemoryBarrier(kWrites, kReads | kWrites), {}, {});
}

void Queue::reset_image(vk::Image image) {
  const vk::ImageMemoryBarrier transition(kWrites, kReads | kWrites, vk::ImageLayout::eUndefined,
                                          vk::ImageLayout::eGeneral, VK_QUEUE_FAMILY_IGNORED,
                                          VK_QUEUE_FAMILY_IGNORED, image,
                                          {vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1});
  commands().pipelineBarrier(kWorkStages, kWorkStages, {}, {}, {}, transition);
}

Ticket Queue::keep(std::shared_ptr<const void> resources) {
  Batch& batch = open_batch();
  batch.kept.push_back(std::move(resources));
  return batch.ticket;
}

void Queue::submit() {
  if (open_.empty()) return;
  if (in_flight_.size() == kMaxInFlight) retire_oldest();
  watch([this] {
    Batch& batch = open_.front();
    // A fence alone does not make the device's writes visible to the host.
    batch.commands.pipelineBarrier(Stage::eTransfer, Stage::eHost, {},
                                   vk::MemoryBarrier(Access::eTransferWrite, Access::eHostRead), {},
                                   {});
    batch.commands.end();
    batch.fence = fences_.acquire();
    queue_.submit(vk::SubmitInfo({}, {}, *batch.commands), batch.fence);
  });
  ++submits_;
  in_flight_.splice(in_flight_.end(), open_);
}

void Queue::retire_oldest() {
  Batch& batch = in_flight_.front();
  watch([&] { fences_.wait(batch.fence, deadline_); });
  batch.pool.reset();
  batch.descriptors.reset();
  batch.sets = 0;
  batch.kept.clear();
  idle_.splice(idle_.begin(), in_flight_, in_flight_.begin());
}

void Queue::wait(Ticket ticket) {
  if (ticket > submits_) submit();
  while (!in_flight_.empty() && in_flight_.front().ticket <= ticket) retire_oldest();
}

bool Queue::drain() noexcept {
  try {
    wait(submits_);
    return !failed_;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace opgauge::builtin
