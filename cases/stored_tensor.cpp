#include "cases/stored_tensor.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "cases/error.h"
#include "cases/files.h"

namespace opgauge {
namespace {

static_assert(std::endian::native == std::endian::little);

void reverse_element_bytes(Tensor& tensor) {
  const size_t size = size_of(tensor.dtype());
  const std::span<std::byte> bytes = tensor.bytes();
  for (size_t at = 0; at < bytes.size(); at += size) std::ranges::reverse(bytes.subspan(at, size));
}

Tensor from_column_major(const Tensor& stored) {
  Tensor ordered(stored.type());
  const size_t size = size_of(stored.dtype());
  for (int64_t from = 0; from < stored.count(); ++from) {
    int64_t rest = from;
    int64_t to = 0;
    for (const int64_t extent : stored.shape()) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::memcpy(&ordered.bytes()[to * size], &stored.bytes()[from * size], size);
  }
  return ordered;
}

}  // namespace

void StoredTensor::check() const {
  try {
    check_shape(type.shape);
  } catch (const InputError& error) {
    reject("{}: {}", file.string(), error.what());
  }
  const uint64_t size = size_of_file(file);
  if (offset <= size && type.byte_size() <= size - offset) return;
  reject("{}: the file is cut short: {} needs {} bytes from byte {} on, and the file has {}",
         file.string(), describe(type), type.byte_size(), offset, size);
}

Tensor StoredTensor::read() const {
  Tensor tensor(type);
  read_file_part(file, offset, tensor.bytes());
  if (big_endian) reverse_element_bytes(tensor);
  return column_major ? from_column_major(tensor) : tensor;
}

}  // namespace opgauge
