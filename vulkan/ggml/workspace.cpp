#include "vulkan/ggml/workspace.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>
#include <unordered_set>

#include <fmt/core.h>

#include "cases/poison.h"

namespace opgauge::ggml {
namespace {

constexpr size_t kGuardBytes = 256;

DType dtype_of(const ggml_tensor* tensor) {
  if (tensor->type == GGML_TYPE_F16) return DType::Float16;
  return tensor->type == GGML_TYPE_I32 ? DType::Int32 : DType::Float32;
}

/// Many elements of `dtype` with these bits.
std::span<const std::byte> pattern_of(uint64_t bits, DType dtype) {
  static std::map<uint64_t, std::vector<std::byte>> patterns;
  std::vector<std::byte>& pattern = patterns[bits];
  if (pattern.empty()) {
    pattern.resize(size_t{1} << 18);
    for (size_t at = 0; at < pattern.size(); at += size_of(dtype)) {
      std::memcpy(&pattern[at], &bits, size_of(dtype));
    }
  }
  return pattern;
}

std::span<const std::byte> unwritten_pattern(const ggml_tensor* tensor) {
  return pattern_of(unwritten_poison(dtype_of(tensor)), dtype_of(tensor));
}

std::span<const std::byte> guard_pattern(const ggml_tensor* neighbour) {
  return pattern_of(padding_poison(dtype_of(neighbour)), dtype_of(neighbour));
}

/// The tensors that the outputs depend on, in the order in which they were made.
std::vector<ggml_tensor*> live_tensors(ggml_context* context, std::vector<ggml_tensor*> pending) {
  std::unordered_set<ggml_tensor*> live;
  while (!pending.empty()) {
    ggml_tensor* tensor = pending.back();
    pending.pop_back();
    if (!live.insert(tensor).second) continue;
    std::ranges::copy_if(tensor->src, std::back_inserter(pending), std::identity());
  }
  std::vector<ggml_tensor*> ordered;
  for (auto* next = ggml_get_first_tensor(context); next;
       next = ggml_get_next_tensor(context, next)) {
    if (live.contains(next)) ordered.push_back(next);
  }
  return ordered;
}

size_t offset_of(const ggml_tensor* tensor) {
  return static_cast<std::byte*>(tensor->data) -
         static_cast<std::byte*>(ggml_backend_buffer_get_base(tensor->buffer));
}

Tensor as_int32_indices(const Tensor& data) {
  const Tensor wide = data.to(DType::Int64);
  const auto is_valid = [](int64_t index) {
    return index >= 0 && index <= std::numeric_limits<int32_t>::max();
  };
  need(std::ranges::all_of(wide.elements<int64_t>(), is_valid), "ggml has no negative indices");
  return data.to(DType::Int32);
}

}  // namespace

Workspace::Workspace(Backend& backend, const Graph& graph) : backend_(backend), lowering_(graph) {
  std::ranges::copy_if(lowering_.outputs(), std::back_inserter(job_.outputs), std::identity());
  need(!job_.outputs.empty(), "ggml runs nothing for an empty result");
  const std::vector<ggml_tensor*> tensors = live_tensors(lowering_.context(), job_.outputs);
  for (const ggml_tensor* tensor : tensors) backend.need_support(tensor);
  job_.tensor_count = tensors.size();
  place(tensors);
  plan_downloads();
}

Workspace::~Workspace() {
  try {
    backend_.wait_for(batch_);
  } catch (const DeviceLost&) {  // NOLINT(bugprone-empty-catch)
    // Nobody wants this result, and the next wait meets the same loss.
  }
}

void Workspace::place(const std::vector<ggml_tensor*>& tensors) {
  const size_t alignment = std::max(backend_.alignment(), kGuardBytes);
  size_t next = alignment;
  for (ggml_tensor* tensor : tensors) {
    if (tensor->view_src != nullptr) continue;
    const size_t end = next + ggml_nbytes(tensor);
    slots_.push_back({tensor, next, end, GGML_PAD(end + kGuardBytes, alignment)});
    next = slots_.back().guard_end;
  }

  device_buffer_ = backend_.device_memory().borrow(next);
  auto* base = static_cast<std::byte*>(ggml_backend_buffer_get_base(device_buffer_.get()));
  whole_ = ggml_new_tensor_1d(lowering_.context(), GGML_TYPE_I8, static_cast<int64_t>(next));
  ggml_backend_tensor_alloc(device_buffer_.get(), whole_, base);
  for (const Slot& slot : slots_) {
    ggml_backend_tensor_alloc(device_buffer_.get(), slot.tensor, base + slot.begin);
  }
  for (ggml_tensor* tensor : tensors) {
    if (tensor->view_src != nullptr) ggml_backend_view_init(tensor);
  }
}

/// Outputs and guards come back, and so do the tensors between them that are too small to skip.
void Workspace::plan_downloads() {
  constexpr size_t kWorthSkipping = size_t{1} << 15;
  std::vector<Download>& downloads = job_.downloads;
  downloads = {{whole_, 0, slots_.front().begin, nullptr}};
  for (const Slot& slot : slots_) {
    const bool is_output = (slot.tensor->flags & GGML_TENSOR_FLAG_OUTPUT) != 0;
    if (!is_output && slot.end - slot.begin >= kWorthSkipping) {
      downloads.push_back({whole_, slot.end, 0, nullptr});
    }
    downloads.back().size = slot.guard_end - downloads.back().offset;
  }

  size_t total = 0;
  for (const Download& download : downloads) total += download.size;
  host_buffer_ = backend_.host_memory().borrow(total);
  auto* next = static_cast<std::byte*>(ggml_backend_buffer_get_base(host_buffer_.get()));
  for (Download& download : downloads) download.to = std::exchange(next, next + download.size);
}

void Workspace::write_input(size_t input, const Tensor& data) {
  const auto [tensor, holds_indices] = lowering_.inputs()[input];
  if (tensor == nullptr || tensor->buffer == nullptr) return;
  backend_.wait_for(batch_);
  const Tensor stored = holds_indices ? as_int32_indices(data) : data;
  ggml_backend_tensor_set(tensor, stored.bytes().data(), 0, stored.bytes().size());
}

void Workspace::fill(size_t begin, size_t end, std::span<const std::byte> pattern) {
  for (size_t at = begin; at < end; at += pattern.size()) {
    ggml_backend_tensor_set(whole_, pattern.data(), at, std::min(pattern.size(), end - at));
  }
}

void Workspace::run() {
  backend_.wait_for(batch_);
  fill(0, slots_.front().begin, guard_pattern(slots_.front().tensor));
  for (const auto& [tensor, begin, end, guard_end] : slots_) {
    const bool is_input = (tensor->flags & GGML_TENSOR_FLAG_INPUT) != 0;
    if (!is_input) fill(begin, end, unwritten_pattern(tensor));
    fill(end, guard_end, guard_pattern(tensor));
  }
  batch_ = backend_.enqueue(job_);
}

const std::byte* Workspace::downloaded(size_t offset) const {
  const Download& download =
      *std::prev(std::ranges::upper_bound(job_.downloads, offset, {}, &Download::offset));
  return download.to + (offset - download.offset);
}

void Workspace::check_guards() const {
  const auto is_intact = [&](size_t begin, size_t end, const Slot& slot) {
    return std::memcmp(downloaded(begin), guard_pattern(slot.tensor).data(), end - begin) == 0;
  };
  if (!is_intact(0, slots_.front().begin, slots_.front())) {
    throw std::runtime_error("a shader wrote before the first tensor");
  }
  for (const Slot& slot : slots_) {
    if (is_intact(slot.end, slot.guard_end, slot)) continue;
    throw std::runtime_error(
        fmt::format("a shader wrote past the end of {}",
                    slot.tensor->op == GGML_OP_NONE ? "an operand" : ggml_op_desc(slot.tensor)));
  }
}

Tensor Workspace::read_output(size_t output) {
  backend_.wait_for(batch_);
  check_guards();
  const TensorType& type = lowering_.graph()[lowering_.graph().outputs[output]].type;
  const ggml_tensor* tensor = lowering_.outputs()[output];
  if (tensor == nullptr) return Tensor(type);

  Tensor result(dtype_of(tensor), type.shape);
  std::memcpy(result.bytes().data(), downloaded(offset_of(tensor)), result.bytes().size());
  return result.to(type.dtype);
}

}  // namespace opgauge::ggml
