#include "harness/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace opgauge {

void parallel_for(size_t count, int threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::mutex error_mutex;
  std::exception_ptr error;
  size_t error_index = count;

  const auto take_work = [&] {
    for (size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        next = count;
        const std::lock_guard lock(error_mutex);
        if (index < error_index) error = std::current_exception();
        error_index = std::min(error_index, index);
      }
    }
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min<size_t>(threads, count)) helpers.emplace_back(take_work);
  take_work();
  helpers.clear();
  if (error) std::rethrow_exception(error);
}

}  // namespace opgauge
