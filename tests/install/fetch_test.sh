#!/usr/bin/env bash
# Builds an example on a fresh clone of the last commit, without optimization. Then installs that
# clone, deletes it and its build, and uses the installed copy.
set -euo pipefail
source "$(dirname "$0")/common.sh"

needed+=(git)
install_missing
cd "$scratch"

# The checkout may be shallow or on no branch.
git init -q --bare --initial-branch=main origin
git -C origin fetch -q --depth=1 "file://$root" HEAD:main

build_example "$root/examples/own_kernel" fetched -DWAFERSIM_GIT_URL="file://$scratch/origin" \
  -DWAFERSIM_INSTALL=ON
try_own_kernel fetched/pingsim

cmake --install fetched --prefix installed >/dev/null
rm -rf fetched origin
try_installed installed
