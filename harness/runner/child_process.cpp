#include "harness/runner/child_process.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace opgauge {
namespace {

[[noreturn]] void live_as_child(pid_t parent, int socket,
                                const std::function<void(Channel&)>& body) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);

  // Ctrl-C and a job's SIGTERM reach the whole process group; the parent decides what follows.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);

  // A crash is an everyday result here, and a driver's core dump takes seconds.
  const rlimit no_core_dumps{};
  setrlimit(RLIMIT_CORE, &no_core_dumps);

  Channel channel(socket);
  body(channel);
  channel.flush();
  std::fflush(nullptr);

  // The parent's static objects are not ours to destroy.
  _exit(0);
}

}  // namespace

Channel::~Channel() { close(socket_); }

void Channel::write(std::string_view line) { outgoing_.append(line).push_back('\n'); }

void Channel::flush() {
  for (std::string_view rest = outgoing_; !rest.empty();) {
    const ssize_t sent = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) break;
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  outgoing_.clear();
}

bool Channel::receive() {
  incoming_.erase(0, std::exchange(taken_, 0));
  std::array<char, 1 << 16> buffer;
  const ssize_t received = TEMP_FAILURE_RETRY(read(socket_, buffer.data(), buffer.size()));
  if (received > 0) incoming_.append(buffer.data(), received);
  return received > 0;
}

std::optional<std::string> Channel::take_line() {
  const size_t end = incoming_.find('\n', taken_);
  if (end == std::string::npos) return std::nullopt;
  const size_t start = std::exchange(taken_, end + 1);
  return incoming_.substr(start, end - start);
}

std::optional<std::string> Channel::read_line() {
  std::optional<std::string> line = take_line();
  while (!line && receive()) line = take_line();
  return line;
}

void Channel::write_block(std::string_view bytes) {
  write(std::to_string(bytes.size()));
  outgoing_.append(bytes);
}

std::optional<std::string> Channel::read_block() {
  const std::optional<std::string> header = read_line();
  if (!header) return std::nullopt;
  const size_t size = std::stoull(*header);
  while (incoming_.size() - taken_ < size) {
    if (!receive()) return std::nullopt;
  }
  return incoming_.substr(std::exchange(taken_, taken_ + size), size);
}

ChildProcess::ChildProcess(const std::function<void(Channel&)>& body) {
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect to a worker");
  }
  channel_.emplace(sockets[0]);

  // Or the child would print again what is still buffered.
  std::fflush(nullptr);
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    channel_.reset();
    live_as_child(parent, sockets[1], body);
  }
  const int error = errno;
  close(sockets[1]);
  if (pid_ < 0) throw std::system_error(error, std::generic_category(), "cannot start a worker");
}

ChildProcess::~ChildProcess() {
  if (pid_ > 0) end();
}

std::string ChildProcess::end() {
  // A process that is already ending keeps its own status.
  kill(pid_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  pid_ = -1;
  if (!WIFSIGNALED(status)) return fmt::format("exit status {}", WEXITSTATUS(status));
  return fmt::format("{} (signal {})", strsignal(WTERMSIG(status)), WTERMSIG(status));
}

}  // namespace opgauge
