#!/usr/bin/env bash
# Tries a command line on any system. The arguments start it, as in "wine /path/stridescope-cli.exe".
# With NO_DEVICE=1 it leaves out what needs an OpenCL driver.
set -euo pipefail
data=$(cd "$(dirname "${BASH_SOURCE[0]}")/data" && pwd)
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO" >&2' ERR
program=("$@")
cli() { "${program[@]}" "$@"; }
folder='José 李𠮷'
mkdir "$scratch/$folder"
cd "$scratch"
cp "$data"/{run-v1.json,journal-v1.jsonl,lesson-v1.json,compiled-transpose.cu} "$folder"
export STRIDESCOPE_STATE_DIR=$folder/state

# Files of release 1.0, and text as Notepad and Excel save it.
cli show "$folder/run-v1.json" --csv "$folder/é.csv" >/dev/null
cli show "$folder/journal-v1.jsonl" >/dev/null
cli lesson "$folder/lesson-v1.json" --check >/dev/null 2>&1
sed 's/^# /# Zoë /' "$data/exercise-v1.md" >utf8.md
{ printf '\xFF\xFE' && iconv -f UTF-8 -t UTF-16LE utf8.md; } >wide.md
iconv -f UTF-8 -t CP1252 utf8.md >narrow.md
for file in utf8.md wide.md narrow.md; do
  [[ $(cli exercise $file --cuda) == '// Zoë '* ]]
done

# The second save replaces the first.
cli run stride --device h100 --json "$folder/é.json" >/dev/null
cli run transpose --device h100 --json "$folder/é.json" >/dev/null
[[ $(cli show "$folder/é.json") == *Transpose* ]]
[[ -z ${NO_DEVICE:-} ]] || { echo "The checks without a device passed." && exit; }

right() { [[ $(grep -c '"status": *"ok"' "$1") == "$2" ]]; }
cli run stride --index 14 --grid 6 --samples 2 --json "$folder/sweep.json" >/dev/null
right "$folder/sweep.json" 7
# The system may have no compiler for CUDA, so this is what `compile` makes of kernels/transpose.cu.
cli run "$folder/compiled-transpose.cu" --samples 2 --json cuda.json >/dev/null
right cuda.json 3

# An edit runs in a child process.
edit() { cli run transpose --variant naive --rows 64 --cols 64 --samples 2 --source "$@"; }
cli kernel transpose >"$folder/edit.cl"
edit "$folder/edit.cl" --json edit.json --dump - >dump.bin
right edit.json 1
(($(wc -c <dump.bin) == 64 * 64 * 4))
sed 's/= in\[/= 1 + in[/' "$folder/edit.cl" >wrong.cl
[[ $(edit wrong.cl 2>&1 || echo "exit $?") == *'should be'*'exit 1' ]]

# Finished runs are in the history, and leave no journal.
[[ -z $(ls "$STRIDESCOPE_STATE_DIR/journals") && -n $(ls "$STRIDESCOPE_STATE_DIR/history") ]]
echo "All checks passed."
