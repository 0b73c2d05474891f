#!/usr/bin/env bash
# Packs the build folder given as a .deb, and uses what is in it, away from the checkout.
set -euo pipefail
source "$(dirname "$0")/common.sh"

needed=(dpkg-dev file man-db python3-jsonschema python3-yaml)
install_missing
build=$(realpath "$1")
cd "$scratch"

cpack --config "$build/CPackConfig.cmake" -B packed
dpkg-deb --field packed/*.deb Depends | grep libsystemc
apt-get install --simulate ./packed/*.deb >/dev/null
dpkg-deb --extract packed/*.deb .
prefix=$scratch/usr
PATH=$prefix/bin:$PATH
try_installed "$prefix"

MANWIDTH=100 man --warnings --manpath="$prefix/share/man" wafersim >page 2>warnings
test ! -s warnings
grep -q -e '--vary KEY=A,B,C' page

# completes EXPECTED WORD...
completes() (
  set +eu
  trap - ERR
  source "$prefix/share/bash-completion/completions/wafersim"
  # Bash has this builtin only while it completes.
  compopt() { :; }
  COMP_WORDS=(wafersim "${@:2}") COMP_CWORD=$(($# - 1))
  _wafersim wafersim "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  [[ ${COMPREPLY[*]} == "$1" ]]
)
completes sweep sw
completes 'matvec matvec_tiles' init matv
completes --json run case.yaml --js
completes perfetto run --trace p
completes kernel.pe_length= sweep --vary kernel.pe_l
completes 'col_major row_major' run --set kernel.order =
completes cs3 run --set machine = cs3
completes '' run ca

"$here/schema_test.py" "$prefix/share/wafersim"
"$here/doc_commands.py" "$root"
