#include "vulkan/builtin/runtime/queue.h"

#include <array>
#include <utility>

#include "vulkan/builtin/launch.h"

namespace opgauge::builtin {
namespace {

constexpr uint32_t kSetsPerPool = 512;

vk::raii::DescriptorPool make_descriptor_pool(const vk::raii::Device& device) {
  const std::array<vk::DescriptorPoolSize, 3> sizes = {
      {{vk::DescriptorType::eStorageBuffer, kSetsPerPool * kSlots},
       {vk::DescriptorType::eStorageImage, kSetsPerPool * kSlots},
       {vk::DescriptorType::eUniformBuffer, kSetsPerPool}}};
  return device.createDescriptorPool({{}, kSetsPerPool, sizes});
}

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
  Batch batch;
  batch.pool = device.createCommandPool({{}, device_.queue_family()});
  batch.commands = std::move(
      device.allocateCommandBuffers({*batch.pool, vk::CommandBufferLevel::ePrimary, 1}).front());
  return batch;
}

Queue::Batch& Queue::open_batch() {
  if (open_.empty()) {
    if (idle_.empty()) idle_.push_back(make_batch());
    open_.splice(open_.end(), idle_, idle_.begin());
    open_.front().ticket = submits_ + 1;
  }
  return open_.front();
}

vk::DescriptorSet Queue::descriptor_set(vk::DescriptorSetLayout layout) {
  Batch& batch = open_batch();
  const size_t pool = batch.sets / kSetsPerPool;
  if (pool == batch.descriptors.size()) {
    batch.descriptors.push_back(make_descriptor_pool(device_.handle()));
  }
  ++batch.sets;
  // Resetting a pool frees its sets, so they are not owned one by one.
  return device_.handle().allocateDescriptorSets({*batch.descriptors[pool], layout})[0].release();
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
    batch.commands.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    batch.phases.record_and_clear(batch.commands);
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
  for (const vk::raii::DescriptorPool& pool : batch.descriptors) pool.reset();
  batch.sets = 0;
  batch.kept.clear();
  idle_.splice(idle_.begin(), in_flight_, in_flight_.begin());
}

void Queue::close(Ticket ticket) {
  if (ticket > submits_) submit();
}

void Queue::wait(Ticket ticket) {
  close(ticket);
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
