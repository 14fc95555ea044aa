# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that source this
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${WIDEN_BUILD:-$root/build}
widen=$build/widen
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Runs a command on one processor, whatever its exit status.
pinned() { taskset -c "${BENCH_CPU:-0}" "$@" || true; }
# Prints how many seconds a command takes.
timed() {
  local start=$EPOCHREALTIME
  "$@" >"$work/timed.out" 2>&1 || true
  jq -n "($EPOCHREALTIME - $start) * 1000 | round / 1000"
}
summary() { jq -r "select(.summary).summary | $1"; }
median() { jq -s 'sort | .[length / 2 | floor]'; }

# Compiles the libraries that stand for real code to NAME.ll.
compile_real_code() {
  for name in stb_image stb_image_write xxhash; do
    clang-22 -O2 -S -emit-llvm -w "$root/tests/programs/$name.c" -o "$name.ll"
  done
}
