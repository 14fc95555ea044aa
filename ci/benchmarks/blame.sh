# blame on a small miscompiled program, and on every step of stb_image, with two processors.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

# Runs blame with 4 GB for each process, and leaves its results in steps.json and its use of memory and processors in usage.json.
blame() {
  (
    ulimit -v 4000000
    allowing 0,1,3 taskset -c "${BENCH_CPUS:-0,1}" time --quiet -o usage.json -f '{"kilobytes": %M, "user": %U, "system": %S}' \
      "$widen" blame -j 2 --json "$@" >steps.json
  )
}
usage() { jq -r '"  \(.user + .system | round) s of processor time; the largest process has \(.kilobytes / 1024 | round) MB"' usage.json; }

blame "$root/tests/programs/stride.c" --out found
jq -r 'select(.cause) | "stride.c: \(.pass), @\(.function), line \(.line)"' steps.json
summary '"stride.c: \(.seconds) s with its reduction"' <steps.json
usage

blame "$root/tests/programs/stb_image.c"
# shellcheck disable=SC2016 # the dollars are jq's
summary '([.passes[].steps] | add) as $steps | "stb_image: \($steps) steps, \(.proved) proved, \(.refuted) refuted, " +
  "\(.failed) failed, \(.not_checked) not checked; \(.seconds) s"' <steps.json
usage
summary '.passes | sort_by(-.undecided)[:5][] | "  \(.pass): \(.undecided) of \(.steps) undecided"' <steps.json
jq -r 'select(.cause) | "@\(.function), line \(.line): \(.cause)"' steps.json
