#include "harness/runner/isolated_delegate.h"

#include <algorithm>
#include <deque>
#include <map>

#include <fmt/core.h>
#include <poll.h>

#include "harness/runner/case_runner.h"
#include "harness/runner/worker.h"

namespace opgauge {
namespace {

enum class RemoteCall : uint8_t { Build, Resize, SetInput, Execute, ReadOutput, Destroy, Flush };
enum class RemoteAnswer : uint8_t { Done, Unsupported, Error, DeviceLost, DeviceTimeout };

/// A program, with all that must outlive it.
struct HostedProgram {
  std::deque<Graph> graphs;
  std::deque<Tensor> later_inputs;
  std::vector<Tensor> first_inputs;
  std::unique_ptr<Program> program;
};

/// The child's side.
class DelegateHost {
 public:
  explicit DelegateHost(const RunConfig& config) : config_(config) {}

  void serve(Channel& channel) {
    prepare_worker_process(usable_cores());
    answer(channel, [&] {
      delegate_ = config_.delegate.create(config_.delegate_config());
      return Wire::pack(RemoteAnswer::Done, delegate_->device().name, delegate_->device().driver);
    });
    while (std::optional<std::string> request = channel.read_block()) {
      answer(channel, [&] { return perform(Wire(std::move(*request))); });
    }
  }

 private:
  static void answer(Channel& channel, const std::function<std::string()>& work) {
    const auto fail = [&](RemoteAnswer kind, const std::string& why) {
      channel.write_block(Wire::pack(kind, why));
    };
    try {
      channel.write_block(work());
    } catch (const Unsupported& refusal) {
      fail(RemoteAnswer::Unsupported, refusal.what());
    } catch (const DeviceLost& error) {
      fail(RemoteAnswer::DeviceLost, std::string("the device was lost: ") + error.what());
    } catch (const DeviceTimeout& error) {
      fail(RemoteAnswer::DeviceTimeout, error.what());
    } catch (...) {
      fail(RemoteAnswer::Error, describe_current_exception());
    }
    channel.flush();
  }

  void build(uint64_t id, Wire& request) {
    HostedProgram hosted;
    const Graph& graph = hosted.graphs.emplace_back(request.take<Graph>());
    hosted.first_inputs = request.take<std::vector<Tensor>>();
    hosted.program = delegate_->build({graph, request.take<Layout>(), hosted.first_inputs,
                                       request.take<std::string>(), request.take<bool>()});
    programs_[id] = std::move(hosted);
  }

  std::string perform(Wire request) {
    const auto call = request.take<RemoteCall>();
    const auto id = request.take<uint64_t>();
    const auto hosted = [&]() -> HostedProgram& { return programs_.at(id); };
    switch (call) {
      case RemoteCall::Build:
        build(id, request);
        break;
      case RemoteCall::Resize:
        hosted().program->resize(hosted().graphs.emplace_back(request.take<Graph>()));
        break;
      case RemoteCall::SetInput: {
        const Tensor& data = hosted().later_inputs.emplace_back(request.take<Tensor>());
        hosted().program->set_input(request.take<size_t>(), data);
        break;
      }
      case RemoteCall::Execute:
        hosted().program->execute();
        break;
      case RemoteCall::ReadOutput:
        return Wire::pack(RemoteAnswer::Done,
                          hosted().program->read_output(request.take<size_t>()));
      case RemoteCall::Destroy:
        programs_.erase(id);
        break;
      case RemoteCall::Flush:
        delegate_->flush();
        break;
    }
    return Wire::pack(RemoteAnswer::Done);
  }

  const RunConfig& config_;
  std::unique_ptr<Delegate> delegate_;
  std::map<uint64_t, HostedProgram> programs_;
};

}  // namespace

class IsolatedDelegate::RemoteProgram : public Program {
 public:
  RemoteProgram(IsolatedDelegate& owner, uint64_t id) : owner_(owner), id_(id) {}

  ~RemoteProgram() override {
    try {
      if (is_alive()) call(RemoteCall::Destroy);
    } catch (...) {
      owner_.late_error_ = std::current_exception();
    }
  }

  void resize(const Graph& graph) override { call(RemoteCall::Resize, graph); }
  void set_input(size_t input, const Tensor& data) override {
    call(RemoteCall::SetInput, data, input);
  }
  void execute() override { call(RemoteCall::Execute); }
  Tensor read_output(size_t output) override {
    return call(RemoteCall::ReadOutput, output).take<Tensor>();
  }

 private:
  bool is_alive() const { return id_ >= owner_.first_program_; }

  template <class... Arguments>
  Wire call(RemoteCall what, const Arguments&... arguments) {
    if (!is_alive()) throw DeviceLost("the delegate's process has ended");
    return owner_.call(Wire::pack(what, id_, arguments...));
  }

  IsolatedDelegate& owner_;
  uint64_t id_;
};

IsolatedDelegate::IsolatedDelegate(const RunConfig& config) : config_(config) { start(); }

std::unique_ptr<Program> IsolatedDelegate::build(const BuildRequest& request) {
  if (!process_) start();
  const uint64_t id = next_program_++;
  call(Wire::pack(RemoteCall::Build, id, request.graph,
                  std::vector(request.inputs.begin(), request.inputs.end()), request.layout,
                  request.case_file.string(), request.traced));
  return std::make_unique<RemoteProgram>(*this, id);
}

void IsolatedDelegate::flush() {
  if (process_ || late_error_) call(Wire::pack(RemoteCall::Flush, uint64_t{0}));
}

void IsolatedDelegate::forget() {
  process_.reset();
  first_program_ = next_program_;
}

void IsolatedDelegate::start() {
  process_.emplace([this](Channel& channel) { DelegateHost(config_).serve(channel); });
  try {
    Wire answer = await_answer(std::max<std::chrono::milliseconds>(
        config_.delegate_config().deadline, kLeastTimeOutsideCases));
    device_ = {answer.take<std::string>(), answer.take<std::string>()};
  } catch (const std::exception& error) {
    forget();
    throw NoDevice(error.what());
  }
}

Wire IsolatedDelegate::call(const std::string& request) {
  if (late_error_) std::rethrow_exception(std::exchange(late_error_, nullptr));
  process_->channel().write_block(request);
  process_->channel().flush();
  try {
    return await_answer(config_.delegate_config().deadline);
  } catch (const DeviceLost&) {
    forget();
    throw;
  } catch (const DeviceTimeout&) {
    forget();
    throw;
  }
}

Wire IsolatedDelegate::await_answer(std::chrono::milliseconds limit) {
  pollfd socket = {process_->channel().socket(), POLLIN};
  if (TEMP_FAILURE_RETRY(poll(&socket, 1, static_cast<int>(limit.count()))) == 0) {
    throw DeviceTimeout(describe_silence(limit));
  }
  std::optional<std::string> block = process_->channel().read_block();
  if (!block) throw DeviceLost("the delegate ended with " + process_->end());

  Wire answer(std::move(*block));
  switch (answer.take<RemoteAnswer>()) {
    case RemoteAnswer::Unsupported:
      throw Unsupported(answer.take<std::string>());
    case RemoteAnswer::Error:
      throw std::runtime_error(answer.take<std::string>());
    case RemoteAnswer::DeviceLost:
      throw DeviceLost(answer.take<std::string>());
    case RemoteAnswer::DeviceTimeout:
      throw DeviceTimeout(answer.take<std::string>());
    case RemoteAnswer::Done:
      break;
  }
  return answer;
}

}  // namespace opgauge
