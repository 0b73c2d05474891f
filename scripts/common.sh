# What the scripts share: the list of packages, their installation, and the build.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's names. GCC needs make to optimize in parallel when it links.
build_packages=(g++ make cmake ninja-build pkgconf libsystemc-dev libboost-graph-dev libcli11-dev
  libfmt-dev libyaml-cpp-dev nlohmann-json3-dev zlib1g-dev libjs-chart.js)
test_packages=(libgtest-dev libgmock-dev)
lint_packages=(clang-format-19 clang-tidy-19)
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)

needed=("${build_packages[@]}")

is_debian() { grep -qsx 'ID=debian' /etc/os-release; }

# Ends the script after naming what the user must install.
ask_for() {
  echo "wafersim needs these packages, given by their Debian names; install them and try again:"
  echo "  $*"
  exit 1
} >&2

install_missing() {
  is_debian || return 0
  local package missing=() as_root=()
  for package in "${needed[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || ask_for "${missing[@]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  # One unreachable package source fails the update, though the others may be enough.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" || ask_for "${missing[@]}"
} >&2 </dev/null

# configure FOLDER [CMAKE_ARGUMENT...]
configure() {
  local folder=$1 generator=()
  shift
  [[ -e $folder/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" && return
  is_debian || ask_for "${needed[@]}"
  exit 1
} >&2

# One compiler for each core, or for each GiB of free memory if that is fewer.
job_count() {
  local jobs free
  jobs=$(nproc)
  if free=$(grep -s MemAvailable /proc/meminfo); then
    free=$((${free//[^0-9]/} >> 20))
    ((free >= jobs)) || jobs=$((free > 1 ? free : 1))
  fi
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs}"
}

# build [CMAKE_BUILD_ARGUMENT...]
build() { cmake --build "$root/build" --parallel "$(job_count)" "$@"; } >&2 </dev/null

# build_sanitized TARGET...
#
# Builds in build-sanitize, with ASan, UBSan and the coverage that guides the fuzz targets.
build_sanitized() {
  needed+=("${test_packages[@]}" "${sanitizer_packages[@]}")
  install_missing
  configure "$root/build-sanitize" -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=None \
    -DWAFERSIM_SANITIZE=ON -DWAFERSIM_TESTS=ON -DWAFERSIM_LTO=OFF
  cmake --build "$root/build-sanitize" --parallel "$(job_count)" --target "$@"
} >&2 </dev/null
