#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

#include "reports/console.h"

namespace opgauge {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";
constexpr size_t kBarWidth = 24;
constexpr std::chrono::milliseconds kBarInterval(100);
constexpr std::chrono::milliseconds kLineInterval(5000);

}  // namespace

void show(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

Progress::Progress(std::FILE* stream, size_t total)
    : stream_(stream), total_(total), on_terminal_(isatty(fileno(stream)) != 0) {}

void Progress::advance(const Result& result) {
  ++done_;
  if (fails_the_run(result.status)) ++failed_;
  const Clock::time_point now = Clock::now();
  const bool first_on_terminal = on_terminal_ && done_ == 1;
  if (!first_on_terminal && now - last_shown_ < (on_terminal_ ? kBarInterval : kLineInterval)) {
    return;
  }
  last_shown_ = now;

  const std::string counts = fmt::format("{}/{} cases, {} failed, {:.0f} s", done_, total_, failed_,
                                         std::chrono::duration<double>(now - start_).count());
  if (!on_terminal_) return show(stream_, counts + '\n');
  const std::string filled(kBarWidth * done_ / std::max(total_, done_), '#');
  show(stream_, fmt::format("{}[{:.<{}}] {}", kClearLine, filled, kBarWidth, counts));
}

void Progress::finish() {
  if (on_terminal_) show(stream_, kClearLine);
}

}  // namespace opgauge
