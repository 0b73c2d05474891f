#!/usr/bin/env bash
# Installs the build folder given, moves the copy, and builds and runs the examples against it.
set -euo pipefail
source "$(dirname "$0")/common.sh"

cmake --install "$1" --prefix "$scratch/first" >/dev/null
cd "$scratch"
mv first "moved copy"
for example in own_kernel tlm_platform; do
  build_example "moved copy/share/wafersim/examples/$example" $example \
    -DCMAKE_PREFIX_PATH="$scratch/moved copy"
done
try_own_kernel own_kernel/pingsim
tlm_platform/platform
