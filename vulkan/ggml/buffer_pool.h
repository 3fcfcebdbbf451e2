// Lends ggml buffers of one kind, because allocating one costs more than a small case does.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>

#include <ggml-cpp.h>

namespace opgauge::ggml {

class BufferPool {
 public:
  /// Goes back to its pool, which must outlive it.
  using Loan = std::unique_ptr<ggml_backend_buffer, std::function<void(ggml_backend_buffer*)>>;

  explicit BufferPool(ggml_backend_buffer_type_t type) : type_(type) {}

  /// At least `bytes` long. Says Unsupported if the device has no such buffer to give.
  Loan borrow(size_t bytes);

 private:
  ggml_backend_buffer* allocate(size_t bytes);

  ggml_backend_buffer_type_t type_;
  std::multimap<size_t, ggml_backend_buffer_ptr> idle_;
};

}  // namespace opgauge::ggml
