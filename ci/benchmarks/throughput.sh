# Checked commits and rollbacks a second on one processor, once the corpus is warm.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

rates='"\(.transactions / .seconds | round) transactions/s, \(.undecided) of \(.executions) inputs undecided, \(100 - 100 * .wasted / .executions | round)% cause a transaction"'
pinned "$widen" fuzz --no-sanitizers --seed 1 --time 5 --out campaign >/dev/null
for options in --no-sanitizers --fuzzer=afl --fuzzer=builtin --fuzzer=libfuzzer; do
  echo -n "$options: "
  pinned "$widen" fuzz "$options" --seed 2 --time "${LIMIT:-15}" --json --out campaign | summary "$rates"
done
