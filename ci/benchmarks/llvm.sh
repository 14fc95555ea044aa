# LLVM's faults, unaided: when each cause is first seen, by release and pass. With an alive-tv, its opinion of each.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

opinion() {
  [[ -n $ALIVE_TV && -f $1/pair.ll ]] || return 0
  "$ALIVE_TV" --disable-undef-input --src-unroll=2 --tgt-unroll=2 "$1/pair.ll" 2>&1 | grep -m 1 -oE "doesn't verify|seems to be correct|ERROR: .*" || true
}

all=(llvm:codegenprepare {13,14,15,16,19,22}:{codegenprepare,typepromotion})
for run in ${RUNS:-${all[*]}}; do
  subject=--opt=opt-${run%:*}
  [[ $run != llvm:* ]] || subject=--llvm
  out=${OUT:-.}/${run/:/-}
  echo "-- $run: $({ "$widen" fuzz "$subject" --pass "${run#*:}" --no-seeds --seed 1 -j "${JOBS:-2}" --time "${LIMIT:-60}" --json --out "$out" 2>/dev/null || true; } |
    summary '"\(.changed / .seconds | round) changed functions/s, \(100 * .undecided / (.changed + 1) | round)% undecided"')"
  for finding in "$out"/findings/*/; do
    [[ -d $finding ]] || continue
    echo "$(jq -r '"\(.found_after_seconds * 10 | round / 10) s\t\(.instructions) instructions\t\(.cause)"' "$finding/finding.json")"$'\t'"$(opinion "$finding")"
  done | sort -n
done
