# check --run-lines with identical compilers, on two processors, over LLVM's own tests.
# LLVM_TRANSFORMS names the llvm/test/Transforms of a checkout.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

[[ -d ${LLVM_TRANSFORMS:-} ]] || { echo "set LLVM_TRANSFORMS to the absolute path of llvm/test/Transforms" >&2; exit 2; }
for release in 16 22; do
  env time -f '%e s, with %U s of user and %S s of system time' -o time.txt \
    "$widen" check -j 2 --json --run-lines --opt "opt-$release" --baseline "opt-$release" \
    "$LLVM_TRANSFORMS/CodeGenPrepare" "$LLVM_TRANSFORMS/TypePromotion" >checked.json
  summary "\"opt-$release: \(.run_lines.run) of \(.run_lines.total) RUN lines, \(.same_as_baseline) functions the same, \
\(.refuted + .failed) failures of which \(.excused) in the baseline too\"" <checked.json
  cat time.txt
done
