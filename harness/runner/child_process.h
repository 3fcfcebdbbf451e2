// A forked process, and the lines that pass between it and its parent. Delegates run only in these,
// so the parent never loads a driver and outlives whatever one does.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <sys/types.h>

namespace opgauge {

/// One end of a connection. Lines hold no newline.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  int socket() const { return socket_; }

  /// Queues a line for `flush`.
  void write(std::string_view line);

  /// If the other end is gone the lines are dropped; the next read tells.
  void flush();

  /// Waits for more bytes; false once the other end is gone.
  bool receive();

  /// The next whole line among the bytes received so far.
  std::optional<std::string> take_line();

  /// Waits for the next line; nothing once the other end is gone.
  std::optional<std::string> read_line();

  /// As `write` and `read_line`, for any bytes.
  void write_block(std::string_view bytes);
  std::optional<std::string> read_block();

 private:
  int socket_;
  std::string outgoing_;
  std::string incoming_;
  size_t taken_ = 0;
};

class ChildProcess {
 public:
  /// Runs `body` in the child, which ends when that returns or when the parent dies. The parent
  /// must have no other thread.
  explicit ChildProcess(const std::function<void(Channel&)>& body);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  Channel& channel() { return *channel_; }

  /// Ends the child if it still runs, and says how it ended, such as `Segmentation fault (signal
  /// 11)`.
  std::string end();

 private:
  pid_t pid_ = -1;
  std::optional<Channel> channel_;
};

}  // namespace opgauge
