# widen generalize on 100 fresh right pairs from the InstCombine tests in LLVM_TESTS, which is LLVM's llvm/test.
# The pairs and their rules are kept in the folder KEEP if that is set.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=ci/benchmarks/samples.bash
source "$root/ci/benchmarks/samples.bash"
[[ -n ${LLVM_TESTS:-} ]] || { echo "skipped: this needs LLVM_TESTS"; exit 0; }

draw_casts pairs 100 "$LLVM_TESTS/Transforms/InstCombine"
TIMEFORMAT='%U s of processor time in all'
time for pair in pairs/*; do
  allowing 0,3 pinned "$widen" generalize --json "$pair/before.ll" "$pair/after.ll" -o "$pair/rule.ll"
done >results.json
[[ -z ${KEEP:-} ]] || cp -r pairs results.json "$KEEP"
jq -rs 'def count(f): map(select(f)) | length;
  "\(length) pairs: \(count(.free_widths == .widths and .widths > 0)) generalized in all their widths, " +
  "\(count(.free_widths == .widths and .every_width)) of them proved for every width; " +
  "\(count(.free_widths > 0 and .free_widths < .widths)) in some widths; \(count(.constants > 0)) with constants as arguments; " +
  "median \(map(.seconds) | sort | .[length / 2 | floor]) s, slowest \(map(.seconds) | max) s"' results.json
