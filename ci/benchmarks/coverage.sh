# What fuzzing alone reaches: rules and decision points, and branches of engine/promote and engine/txn.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

"$widen" fuzz --no-seeds --no-sanitizers --seed 1 --time "${LIMIT:-240}" --json --out campaign |
  summary '[.coverage[] | to_entries[] | select(.value.reached > 0) | .key] | "\(unique | length) rules and decision points reached"'
# Without the plants, whose branches no run without one takes.
clang-22 -std=c17 -D_GNU_SOURCE -I "$root" -fprofile-instr-generate -fcoverage-mapping -c "$root"/engine/{promote,txn}/*.c
clang-22 -std=c17 -D_GNU_SOURCE -I "$root" "$root"/fuzz/entry/{target,features,without_llvm}.c ./*.o \
  "$build/libwiden_tools.a" -lz3 -fprofile-instr-generate -fsanitize=fuzzer -o replay-engine
./replay-engine -runs=0 campaign/corpus 2>/dev/null
llvm-profdata-22 merge default.profraw -o profile
llvm-cov-22 export replay-engine -instr-profile profile "$root"/engine/{promote,txn}/*.c >coverage.json
jq -r '.data[0].totals | "in all: \(.branches.covered) of \(.branches.count) branches, \(.lines.covered) of \(.lines.count) lines"' coverage.json

# The total counts the insides of macros such as REQUIRE, the conditions of plants, and the parsing of options.
grep -n PLANTED "$root"/engine/{promote,txn}/*.c | cut -d: -f1,2 >planted
jq -r --rawfile planted planted '($planted | split("\n")) as $skipped
  | [.data[0].files[] | select(.filename | test("/(pass_names|coverage).c$") | not) | .filename as $file
    | .branches[] | select("\($file):\(.[0])" | IN($skipped[]) | not) | .[4], .[5]]
  | "as written in the engine: \(map(select(. > 0)) | length) of \(length) branches"' coverage.json
