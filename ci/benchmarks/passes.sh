# Campaigns on other passes, each seeded with its own folder of LLVM's tests: how much stays undecided, and what is found.
# With an alive-tv, its opinion of each finding.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

: "${LLVM_TESTS:?set LLVM_TESTS to the llvm/test folder of LLVM}"
declare -A folders=([instcombine]=InstCombine [indvars]=IndVarSimplify [aggressive-instcombine]=AggressiveInstCombine
  [correlated-propagation]=CorrelatedValuePropagation [separate-const-offset-from-gep]=SeparateConstOffsetFromGEP
  [constraint-elimination]=ConstraintElimination [slp-vectorizer]=SLPVectorizer)
for pass in ${PASSES:-${!folders[@]}}; do
  out=${OUT:-.}/$pass
  allowing 0,1 "$widen" fuzz --llvm --pass "$pass" --no-seeds --corpus "$LLVM_TESTS/Transforms/${folders[$pass]}" \
    --seed "${SEED:-1}" -j "${JOBS:-2}" --time "${LIMIT:-600}" --json --out "$out" >result
  echo -n "-- $pass: "
  summary '"\(.changed) changed functions, \(1000 * .undecided / .changed | round / 10)% undecided"' <result
  list_findings "$out"
done
