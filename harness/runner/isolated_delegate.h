// A delegate that passes each call on to the real one in a child process. With it, code that tries
// one case after another, each depending on the last, needs to know nothing of processes.
#pragma once

#include <exception>
#include <optional>
#include <string>

#include "harness/config.h"
#include "harness/runner/child_process.h"
#include "harness/runner/wire.h"

namespace opgauge {

/// A crash becomes DeviceLost, and a call that passes the timeout DeviceTimeout. The next `build`
/// then starts another process.
class IsolatedDelegate : public Delegate {
 public:
  /// Throws NoDevice. `config` must outlive this.
  explicit IsolatedDelegate(const RunConfig& config);

  DeviceInfo device() const override { return device_; }
  std::unique_ptr<Program> build(const BuildRequest& request) override;
  void flush() override;

  /// Ends the process, so that the next case meets nothing that earlier ones left behind.
  void forget();

 private:
  class RemoteProgram;

  void start();
  Wire call(const std::string& request);
  Wire await_answer(std::chrono::milliseconds limit);

  const RunConfig& config_;
  DeviceInfo device_;
  std::optional<ChildProcess> process_;

  /// Programs are numbered across processes. Those below `first_program_` died with theirs.
  uint64_t next_program_ = 0;
  uint64_t first_program_ = 0;

  /// What went wrong as a program was destroyed. The next call throws it.
  std::exception_ptr late_error_;
};

}  // namespace opgauge
