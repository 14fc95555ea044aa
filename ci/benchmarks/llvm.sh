# LLVM's faults, unaided: when each cause is first seen, by release and pass. With an alive-tv, its opinion of each.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

all=(llvm:codegenprepare {13,14,15,16,19,22}:{codegenprepare,typepromotion})
for run in ${RUNS:-${all[*]}}; do
  subject=--opt=opt-${run%:*}
  [[ $run != llvm:* ]] || subject=--llvm
  out=${OUT:-.}/${run/:/-}
  allowing 0,1 "$widen" fuzz "$subject" --pass "${run#*:}" --no-seeds --seed "${SEED:-1}" -j "${JOBS:-2}" --time "${LIMIT:-60}" --json --out "$out" >result
  echo -n "-- $run: "
  summary '"\(.changed / .seconds | round) changed functions/s, \(100 * .undecided / (.changed + 1) | round)% undecided"' <result
  list_findings "$out"
done
