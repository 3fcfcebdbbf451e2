#include "harness/host.h"

#include <sched.h>

namespace opgauge {

std::string host_architecture() {
#if defined(__x86_64__)
  return "x86_64";
#elif defined(__aarch64__)
  return "arm64";
#else
#error "opgauge has tolerances for x86-64 and arm64 only"
#endif
}

std::string compiler_name() {
#if defined(__clang__)
  return "clang " __clang_version__;
#else
  return "gcc " __VERSION__;
#endif
}

std::string opgauge_version() { return OPGAUGE_VERSION; }

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::filesystem::path program_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::filesystem::path find_data_folder(const std::filesystem::path& otherwise) {
  const auto installed = program_folder().parent_path() / "share" / "opgauge";
  return std::filesystem::weakly_canonical(std::filesystem::exists(installed) ? installed
                                                                              : otherwise);
}

}  // namespace opgauge
