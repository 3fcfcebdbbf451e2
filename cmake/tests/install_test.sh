#!/usr/bin/env bash
# Installs opgauge outside the checkout, and runs it and the example delegate there.
#
#   install_test.sh archive|deb|git BUILD-FOLDER [CMAKE-OPTION...]
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace

origin=$1
build=$2
cmake_options=("${@:3}")
checkout=$(cd "$(dirname "$0")/../.." && pwd)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
prefix="$scratch/opgauge here"

# judges_relu PROGRAM DELEGATE: the program finds bundled cases, and passes some.
judges_relu() {
  rm -rf opgauge-report
  "$1" run --op aten.relu.default --jobs 1
  grep -q "\"delegate\":\"$2\"" opgauge-report/report.json
  grep -q '"status":"pass"' opgauge-report/report.json
}

# reads_installed_cases PROGRAM: it takes its cases from the installation, not from the checkout.
reads_installed_cases() {
  echo '{"format": 1, "op": "aten.relu.default",
         "cases": [{"name": "here", "args": {"self": {"shape": [3]}}}]}' \
    >"$prefix/share/opgauge/suites/only-installed.json"
  [[ $("$1" list --filter 'only-installed/*') == *only-installed/here/float32/buffer* ]]
}

install_from_archive() {
  cpack --config "$build/CPackConfig.cmake" -G TGZ
  mkdir "$prefix"
  tar -xf opgauge-*.tar.gz --strip-components 1 -C "$prefix"

  cmake -S "$prefix/share/doc/opgauge/examples/own_delegate" -B example "${cmake_options[@]}" \
    -DCMAKE_PREFIX_PATH="$prefix" --no-warn-unused-cli
  cmake --build example
  judges_relu example/own_delegate own
  reads_installed_cases example/own_delegate
}

install_from_deb() {
  cpack --config "$build/CPackConfig.cmake" -G DEB
  [[ $(dpkg-deb --field opgauge_*.deb Depends) == *libvulkan1*libc6* ]]
  dpkg-deb --extract opgauge_*.deb unpacked
  mv unpacked/usr "$prefix"
}

install_from_git() {
  # A repository of the files as they are now, so that changes are tested before their commit.
  local git=(git --git-dir "$scratch/opgauge.git" --work-tree "$checkout")
  git init --quiet --bare --initial-branch main opgauge.git
  "${git[@]}" add --all
  "${git[@]}" -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet -m Snapshot

  cmake -S "$checkout/cmake/tests/parent" -B parent "${cmake_options[@]}" -DOPGAUGE_INSTALL=ON \
    -DURL="file://$scratch/opgauge.git" -DCHECKOUT="$scratch/fetched"
  cmake --build parent --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  judges_relu parent/own_delegate/own_delegate own
  cmake --install parent --prefix "$prefix" >/dev/null
  rm -rf fetched parent
}

"install_from_$origin"
"$prefix/bin/opgauge" --version
judges_relu "$prefix/bin/opgauge" builtin
reads_installed_cases "$prefix/bin/opgauge"
