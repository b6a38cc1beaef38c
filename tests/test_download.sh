#!/usr/bin/env bash
# Tries what a package can do with no OpenCL driver, and with no compiler but its own.
#
#   tests/test_download.sh FOLDER_OF_PROGRAMS PART...
#
# The parts are kernels, grades, programs and window. PROGRAMS may name another folder of whole programs.
set -euo pipefail
data=$(cd "$(dirname "${BASH_SOURCE[0]}")/data" && pwd)
bin=$(cd "$1" && pwd)
shift
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
set -E
trap 'echo "failed at line $LINENO" >&2' ERR
cd "$scratch"
export STRIDESCOPE_STATE_DIR=$scratch/state
cli() { "$bin/stridescope-cli" "$@"; }
score() { cli grade "$1" "$2" --own --csv - 2>/dev/null | sed -n 2p | cut -d, -f3; }

try_kernels() {
  cli exercise transpose --cuda >starter.cu
  [[ $(cli explain starter.cu) == *'writes "out": 32 sectors per request, where 4'* ]]
  [[ $(cli step starter.cu --block 0 --thread 1,0) == *'writes out[4096]'* ]]
  [[ $(score transpose starter.cu) == 0 ]]
  [[ $(score transpose "$data/solutions/transpose.cu") == 10 ]]
  [[ $(score transpose "$data/solutions/transpose.cl") == 10 ]]
  [[ $(cli grade transpose starter.cu --csv -) == *'Clang 19.1.7'* ]]
  # This kernel cannot be built without the standard headers.
  { echo '#include <array>' && sed 's/out\[col \* rows + row\]/out[std::array<int, 1>{col * rows + row}[0]]/' starter.cu; } >array.cu
  grep -q std::array array.cu
  [[ $(cli explain array.cu) == *'writes "out": 32 sectors'* ]]

  # What releases 1.0 and 1.1 saved.
  for file in run-v1.json journal-v1.jsonl figure-v1.json; do
    cli show "$data/$file" >/dev/null
  done
  cli lesson "$data/lesson-v1.json" --check >/dev/null 2>&1
  cli lesson "$data/lesson-v2.json" --check >/dev/null 2>&1
  cli run reduce --device "$data/recording-v1.json" >/dev/null
  [[ $(score "$data/exercise-v1.md" "$data/release-1.1/state/kernels/exercises/lab.md/lab.cu") == 2 ]]
}

try_grades() {
  local file exercise least most got
  while IFS=, read -r file exercise least most _; do
    got=$(score "$exercise" "$data/grading/$file")
    echo "$file: ${got:-needs review}"
    [[ -z $got$least ]] || awk "BEGIN { exit !($got >= $least && $got <= $most) }"
  done < <(tail -n +2 "$data/grading/scores.csv")
}

try_programs() {
  local folder name arguments code place
  for folder in "${PROGRAMS:-$data/programs}"/*/; do
    [[ -e $folder/expected || -e $folder/fault ]] || continue
    name=$(basename "$folder")
    cp -R "$folder" "$name"
    chmod -R u+w "$name"
    arguments=()
    [[ ! -e $name/args ]] || read -ra arguments <"$name/args"
    code=0
    cli simulate "$name" -- "${arguments[@]}" >out.txt 2>log.txt || code=$?
    if [[ -e $name/expected ]]; then
      [[ $code == 0 ]] && cmp -s out.txt "$name/expected"
    else
      read -r place _ <"$name/fault"
      [[ $code == 1 ]] && grep -q "^$place:.*error: " log.txt
    fi || { echo "$name is wrong, and exited with $code:" && cat out.txt log.txt && false; }
    echo "$name: right"
  done
  [[ -e log.txt ]]
}

try_window() {
  local file
  "$bin/stridescope" --export plot.svg "$data/run-v1.json"
  grep -q Bandwidth plot.svg
  cp -R "$data/release-1.1/state" old-state
  for file in figure-v1.json lesson-v1.json solutions/transpose.cu; do
    STRIDESCOPE_STATE_DIR=$scratch/old-state "$bin/stridescope" --screenshot window.png "$data/$file"
    (($(wc -c <window.png) > 20000))
    rm window.png
  done
}

(($#))
for part in "$@"; do
  "try_$part"
  echo "The checks of $part passed."
done
