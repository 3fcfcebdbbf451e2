// What opgauge asks of a back end. The harness calls a delegate from one thread of a worker
// process, so a crash or a hang in here costs one case.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "cases/graph.h"

namespace opgauge {

/// The delegate cannot run this case on this device; the message says why. Any exception that is
/// not declared in this file fails the case.
class Unsupported : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// There is no usable device, so the run ends with status 3.
class NoDevice : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The case gets the status `crash`, and the worker is replaced.
class DeviceLost : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A wait passed its deadline. The case gets the status `timeout`, and the worker is replaced.
class DeviceTimeout : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct DeviceInfo {
  /// Such as `llvmpipe (LLVM 15.0.6, 256 bits)`.
  std::string name;

  /// Vulkan's driverName and driverInfo, such as `llvmpipe Mesa 22.3.6 (LLVM 15.0.6)`. Tolerance
  /// rules and known failures match it.
  std::string driver;
};

struct DelegateCounters {
  uint64_t fences_created = 0;
  uint64_t submits = 0;
};

struct BuildRequest {
  /// A bound graph, at its largest shapes. It outlives the program.
  const Graph& graph;

  /// The layout of each value that has none of its own.
  Layout layout;

  /// The first run's data for every input. A delegate may treat as constant any input that it
  /// needs so, and then says Unsupported if `set_input` brings other data.
  std::span<const Tensor> inputs;

  /// The file that the case was read from.
  std::filesystem::path case_file;

  /// Whether this is a graph case's second build, with every computed value as an output, by which
  /// each node is judged. If that is Unsupported, the graph is judged end to end alone.
  bool traced = false;

  Layout layout_of(ValueId value) const { return graph[value].layout.value_or(layout); }
};

/// A graph that is built for a device. A run is: `resize` if shapes change, `set_input` for each
/// input that is not constant, `execute`, and `read_output` for each output.
class Program {
 public:
  virtual ~Program() = default;

  /// Takes the built graph with other shapes, none larger than at first on any dim, and perhaps
  /// with other `start_pos` arguments. It outlives the run.
  virtual void resize(const Graph& graph);

  virtual void set_input(size_t input, const Tensor& data) = 0;

  /// May only queue the work. The harness queues several programs before it reads from any.
  virtual void execute() = 0;

  /// Waits for the work. The tensor has the shape that the delegate believes the output to have.
  virtual Tensor read_output(size_t output) = 0;
};

class Delegate {
 public:
  virtual ~Delegate() = default;

  virtual DeviceInfo device() const = 0;
  virtual std::unique_ptr<Program> build(const BuildRequest& request) = 0;

  /// Starts queued work without waiting, so that the device works while the reference does.
  virtual void flush() {}

  /// Totals since the delegate was made, if it can tell.
  virtual std::optional<DelegateCounters> counters() const { return std::nullopt; }
};

struct DelegateConfig {
  /// `--device`: an index from `opgauge devices`, or part of a name. Empty for the best device.
  std::string device;

  /// The longest that a wait for the device may take.
  std::chrono::milliseconds deadline = std::chrono::seconds(60);
};

/// A back end, as the command line knows it.
struct DelegateFactory {
  /// The value of `--delegate`, which tolerance rules and known failures match too.
  std::string name;

  /// Called once in each worker process.
  std::function<std::unique_ptr<Delegate>(const DelegateConfig&)> create;
};

}  // namespace opgauge
