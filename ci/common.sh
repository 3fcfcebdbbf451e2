# shellcheck shell=bash
# Installing and building, for the scripts beside this file. All of it reports on standard error,
# which leaves standard output to the program that a script runs.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=ci/packages.sh
source "$root/ci/packages.sh"

# With relative paths in the compiler cache, every checkout can use it.
export CCACHE_BASEDIR=$root

say() { printf '== %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    sudo "$@"
  fi
}

# install_packages NAME...: quick, and needs no rights, when nothing is missing.
install_packages() {
  if ! has apt-get; then
    say "This is not Debian or Ubuntu, so install what they call: $*"
    return
  fi
  local installed name missing=()
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
  for name; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $name"$'\n'* ]] || missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || has sudo || die "as root, run: apt-get install ${missing[*]}"

  say "Installing ${missing[*]}"
  # One unreachable source fails the update, though the others may have all that is needed.
  as_root apt-get update -qq >&2 || say "Some package lists could not be updated"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}

# is_made FOLDER RECIPE and mark_made FOLDER RECIPE: a folder is made again if its recipe changed,
# or if making it was interrupted.
is_made() { [[ -f $1/.recipe && $(<"$1/.recipe") == "$2" ]]; }
mark_made() { printf '%s\n' "$2" >"$1/.recipe"; }

# install_from_conda PREFIX ARGUMENT...
install_from_conda() {
  local prefix=$1
  shift
  is_made "$prefix" "$*" && return
  has micromamba || die "micromamba is needed, to install from conda-forge: $*"
  say "Installing from conda-forge: $*"
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2
  mark_made "$prefix" "$*"
}

# The rest of llama.cpp's dependencies are large, and ggml's Vulkan back end loads none of them.
ggml_prefix=$root/build-tools/ggml
install_ggml() { install_from_conda "$ggml_prefix" --no-deps "${conda_ggml[@]}"; }

# configure FOLDER [CMAKE-OPTION...]: a folder that is there already keeps its other settings.
configure() {
  local folder=$root/$1
  shift
  if [[ ! -f $folder/build.ninja && ! -f $folder/Makefile ]]; then
    # Most compile time goes into headers, which a unity build reads once for many files.
    set -- -G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 "$@"
  fi
  (($# == 0)) || cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >&2
}

# build FOLDER [TARGET...]
build() {
  local folder=$root/$1
  shift
  cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    --target "${@:-all}" >&2
}
