// The commands of one batch, sorted into phases with a barrier before each. A GPU drains at every
// barrier, so programs share them: a batch has as many as its longest program needs.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "vulkan/builtin/runtime/device.h"

namespace opgauge::builtin {

/// Commands that do not depend on each other.
class Phase {
 public:
  using Command = std::function<void(const vk::raii::CommandBuffer&)>;

  /// What the command refers to must live until its batch has finished.
  void add(Command command) { commands_.push_back(std::move(command)); }

  size_t size() const { return commands_.size(); }

  /// Discards an image's contents as the phase begins, which readies it for use.
  void reset_image(vk::Image image);

  void record(const vk::raii::CommandBuffer& buffer) const;

 private:
  std::vector<vk::ImageMemoryBarrier> resets_;
  std::vector<Command> commands_;
};

class Phases {
 public:
  /// Adds phases as needed. The reference stays valid until `record_and_clear`.
  Phase& operator[](size_t number);

  /// After all earlier batches, and so that the host may read what transfers wrote.
  void record_and_clear(const vk::raii::CommandBuffer& buffer);

 private:
  std::deque<Phase> phases_;
};

}  // namespace opgauge::builtin
