# Changed functions that --llvm checks in a second of processor time, from nothing. LLVM's processes, the probing of
# options and the reduction of findings all count.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

for pass in ${PASSES:-codegenprepare instcombine}; do
  seconds=$(processor_seconds 0,1 "$widen" fuzz --llvm --pass "$pass" --no-seeds --seed "${SEED:-1}" \
    --runs "${INPUTS:-100000}" --json --out "$pass")
  summary "\"$pass: \(.changed / $seconds | round) changed functions/s over $seconds s, \(1000 * .undecided / .changed | round / 10)% undecided\"" <timed.out
done
