# What the installation tests share: a scratch folder to work in, and a trial of a program.
# shellcheck shell=bash

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source "$here/../../scripts/common.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
set -o errtrace

# try_installed PREFIX
try_installed() {
  "$1/bin/wafersim" run "$1/share/wafersim/scenarios/bandwidth_test.yaml"
  "$1/bin/wafersim" sweep "$1/share/wafersim/scenarios/studies/message_size.yaml" --out sizes
  test -s sizes/report.html
}

# build_example SOURCE FOLDER [CMAKE_ARGUMENT...]
build_example() {
  cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING "${@:3}"
  cmake --build "$2" --parallel "$(job_count)"
}

# try_own_kernel PROGRAM
try_own_kernel() {
  "$1" init ping >ping.yaml
  "$1" sweep ping.yaml --vary kernel.width=2,9
  "$1" run ping.yaml --set kernel.name=bandwidth_test
}
