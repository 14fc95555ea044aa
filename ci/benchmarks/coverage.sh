# What fuzzing alone reaches: rules and decision points, and branches of engine/promote and engine/txn.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

"$widen" fuzz --no-seeds --no-sanitizers --seed 1 --time "${LIMIT:-60}" --json --out campaign |
  summary '[.coverage[] | to_entries[] | select(.value.reached > 0) | .key] | "\(unique | length) rules and decision points reached"'
# Without the plants, whose branches no run without one takes.
clang-22 -std=c17 -D_GNU_SOURCE -I "$root" -fprofile-instr-generate -fcoverage-mapping -c "$root"/engine/{promote,txn}/*.c
clang-22 -std=c17 -D_GNU_SOURCE -I "$root" -DWIDEN_HARNESS=HARNESS_ENGINE -DWIDEN_CHECK=check_engine "$root"/fuzz/entry/{target,features}.c ./*.o \
  "$build/libwiden_tools.a" -lz3 -fprofile-instr-generate -fsanitize=fuzzer -o replay
./replay -runs=0 campaign/corpus 2>/dev/null
llvm-profdata-22 merge default.profraw -o profile
llvm-cov-22 export replay -instr-profile profile -summary-only "$root"/engine/{promote,txn}/*.c |
  jq -r '.data[0].totals | "\(.branches.covered) of \(.branches.count) branches, \(.lines.covered) of \(.lines.count) lines"'
