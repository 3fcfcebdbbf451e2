# shellcheck shell=bash disable=SC2034
# What the scripts beside this file install, by the names that Debian and Ubuntu use.

build_tools=(g++ cmake ninja-build ccache glslc)

# These are needed for the architecture that the program is built for.
libraries=(
  libcli11-dev libeigen3-dev libfmt-dev libfp16-dev libgmock-dev libgtest-dev libpugixml-dev
  librandom123-dev librapidcheck-dev libutfcpp-dev libvalijson-dev libvulkan-dev libxxhash-dev
  nlohmann-json3-dev rapidjson-dev
  mesa-vulkan-drivers
)

test_tools=(git dpkg-dev file vulkan-validationlayers)
arm64_tools=(g++-aarch64-linux-gnu qemu-user)
lint_tools=(git clang-format clang-tidy shellcheck)

# From conda-forge, since Debian has none of these or too old a version.
conda_lint_tools=(ruff=0.16 mypy=1.20 actionlint=1.7)
conda_ggml=(llama.cpp=9222 libstdcxx libgcc)
