#include "harness/mutate/plant.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <system_error>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases/error.h"
#include "vulkan/builtin/builtin.h"

namespace opgauge::mutate {
namespace {

/// A file with no name, for a standard stream of the compiler.
class StreamFile {
 public:
  explicit StreamFile(std::string_view content = "") : file_(std::tmpfile(), std::fclose) {
    if (!file_ || pwrite(descriptor(), content.data(), content.size(), 0) != std::ssize(content)) {
      throw std::system_error(errno, std::generic_category(), "cannot write a temporary file");
    }
  }

  int descriptor() const { return fileno(file_.get()); }

  template <class Elements>
  Elements read() const {
    Elements elements(lseek(descriptor(), 0, SEEK_END) / sizeof(typename Elements::value_type), 0);
    if (pread(descriptor(), elements.data(), std::span(elements).size_bytes(), 0) < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot read a temporary file");
    }
    return elements;
  }

 private:
  std::unique_ptr<FILE, int (*)(FILE*)> file_;
};

/// With the build's own options, so that what a fault leaves alone gives the same bits.
std::vector<uint32_t> compile_kernel(const std::string& source) {
  const std::array streams = {StreamFile(source), StreamFile(), StreamFile()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < std::ssize(streams); ++stream) {
    posix_spawn_file_actions_adddup2(&actions, streams[stream].descriptor(), stream);
  }
  const auto words = std::to_array<const char*>(
      {"glslc", "--target-env=vulkan1.1", "-O", "-fshader-stage=compute", "-", "-o", "-", nullptr});
  pid_t compiler = 0;
  const int error = posix_spawnp(&compiler, words[0], &actions, nullptr,
                                 const_cast<char* const*>(words.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) reject("cannot run glslc, which compiles the mutants: {}", std::strerror(error));

  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(compiler, &status, 0));
  if (status != 0) throw NotPlanted("glslc: " + streams[STDERR_FILENO].read<std::string>());
  return streams[STDOUT_FILENO].read<std::vector<uint32_t>>();
}

/// The leading bytes of `tensor` under another type, with zeros after them.
Tensor in_memory_of(const TensorType& type, const Tensor& tensor) {
  Tensor other(type);
  std::ranges::fill(other.bytes(), std::byte{});
  std::copy_n(tensor.bytes().begin(), std::min(tensor.bytes().size(), type.byte_size()),
              other.bytes().begin());
  return other;
}

/// Goes on computing with the sizes that it was built for.
class StaleProgram : public Program {
 public:
  StaleProgram(std::unique_ptr<Program> real, const Graph& built)
      : real_(std::move(real)), built_(built), current_(&built) {}

  void resize(const Graph& graph) override { current_ = &graph; }
  void set_input(size_t input, const Tensor& data) override {
    real_->set_input(input, in_memory_of(built_.values[input].type, data));
  }
  void execute() override { real_->execute(); }
  Tensor read_output(size_t output) override {
    return in_memory_of((*current_)[current_->outputs[output]].type, real_->read_output(output));
  }

 private:
  std::unique_ptr<Program> real_;
  const Graph& built_;
  const Graph* current_;
};

class StaleDelegate : public Delegate {
 public:
  explicit StaleDelegate(const DelegateConfig& config) : real_(builtin_delegate().create(config)) {}

  DeviceInfo device() const override { return real_->device(); }
  std::unique_ptr<Program> build(const BuildRequest& request) override {
    return std::make_unique<StaleProgram>(real_->build(request), request.graph);
  }

 private:
  std::unique_ptr<Delegate> real_;
};

}  // namespace

DelegateFactory plant(const Mutant& mutant) {
  if (mutant.ignores_resize) {
    return {builtin_delegate().name,
            [](const DelegateConfig& config) { return std::make_unique<StaleDelegate>(config); }};
  }
  if (mutant.source.empty()) throw NotPlanted("the shader no longer has the code that it changes");
  return builtin_delegate({{mutant.target.kernel, compile_kernel(mutant.source)}});
}

}  // namespace opgauge::mutate
