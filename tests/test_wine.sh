#!/usr/bin/env bash
# Tries the command line and the simulator for Windows in a new Wine prefix,
# whose OpenCL.dll passes calls on to PoCL.
set -euo pipefail
program=$(readlink -f "$1")
smoke=$(dirname "${BASH_SOURCE[0]}")/test_smoke.sh
WINEPREFIX=$(mktemp -d)
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
export POCL_CACHE_DIR=$WINEPREFIX/pocl
trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
unset DISPLAY
wineserver --persistent
wineboot --init &>/dev/null

"$smoke" wine "$program"
wine "$2" "$(dirname "$smoke")/data/ptx"

export WINEDLLOVERRIDES=opencl=
[[ $(wine "$program" devices 2>&1) == *'No OpenCL device was found'* ]]
NO_DEVICE=1 "$smoke" wine "$program"
