# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that source this
set -Eeuo pipefail
shopt -s inherit_errexit failglob lastpipe
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=${WIDEN_BUILD:-$root/build}
widen=$build/widen
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Runs a command, and fails unless its exit status is in a list such as 0,3.
allowing() {
  local allowed=$1 status=0
  shift
  "$@" || status=$?
  [[ ,$allowed, == *,$status,* ]] || { echo "exit status $status, not $allowed: $*" >&2; return 1; }
}
# Runs a command on one processor.
pinned() { taskset -c "${BENCH_CPU:-0}" "$@"; }
# Prints how many seconds a command takes, and leaves its output in timed.out.
timed() {
  local start=$EPOCHREALTIME
  "$@" >"$work/timed.out" 2>&1
  jq -n "($EPOCHREALTIME - $start) * 1000 | round / 1000"
}
# Prints the processor time of a command and of all that it starts, also those that it kills, and leaves its standard
# output in timed.out. The first argument is the exit statuses to allow. It needs perf.
processor_seconds() {
  allowing "$1" perf stat -x, -e task-clock -o "$work/clock" "${@:2}" >"$work/timed.out" 2>"$work/timed.errors"
  awk -F, '/task-clock/ { printf "%.2f", $1 / 1000 }' "$work/clock"
}
# Builds a pass plugin for the linked LLVM, with any further flags.
build_plugin() {
  local headers
  headers=$(llvm-config-22 --includedir)
  clang-22 -std=c++17 -shared -fPIC -isystem "$headers" "${@:3}" "$1" -o "$2"
}
# Applies a jq filter to the summary in widen's JSON, and fails if there is none.
summary() { jq -nr "[inputs.summary // empty] | if length == 1 then .[0] | $1 else error(\"no summary\") end"; }
median() { jq -s 'sort | .[length / 2 | floor]'; }

# Compiles the libraries that stand for real code to NAME.ll.
compile_real_code() {
  for name in stb_image stb_image_write xxhash; do
    clang-22 -O2 -S -emit-llvm -w "$root/tests/programs/$name.c" -o "$name.ll"
  done
}

opinion() {
  [[ -n $ALIVE_TV && -f $1/pair.ll ]] || return 0
  allowing 0,1 "$ALIVE_TV" --disable-undef-input --src-unroll=2 --tgt-unroll=2 "$1/pair.ll" >opinion 2>&1
  grep -m 1 -oE "doesn't verify|seems to be correct|ERROR: .*" opinion || echo "no opinion"
}

# When each finding of a campaign was first seen, its size, its cause, and what alive-tv says if there is one.
list_findings() {
  local records record peer
  find "$1" -name finding.json | mapfile -t records
  for record in "${records[@]}"; do
    peer=$(opinion "${record%/*}")
    jq -r --arg peer "$peer" '"\(.found_after_seconds * 10 | round / 10) s\t\(.instructions) instructions\t\(.cause)\t\($peer)"' "$record"
  done | sort -n
}
