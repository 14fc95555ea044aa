# LLVM's faults, unaided: when each cause is first seen, by release and pass. With an alive-tv, its opinion of each.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

opinion() {
  [[ -n $ALIVE_TV && -f $1/pair.ll ]] || return 0
  allowing 0,1 "$ALIVE_TV" --disable-undef-input --src-unroll=2 --tgt-unroll=2 "$1/pair.ll" >opinion 2>&1
  grep -m 1 -oE "doesn't verify|seems to be correct|ERROR: .*" opinion || echo "no opinion"
}

all=(llvm:codegenprepare {13,14,15,16,19,22}:{codegenprepare,typepromotion})
for run in ${RUNS:-${all[*]}}; do
  subject=--opt=opt-${run%:*}
  [[ $run != llvm:* ]] || subject=--llvm
  out=${OUT:-.}/${run/:/-}
  allowing 0,1 "$widen" fuzz "$subject" --pass "${run#*:}" --no-seeds --seed 1 -j "${JOBS:-2}" --time "${LIMIT:-60}" --json --out "$out" >result
  echo -n "-- $run: "
  summary '"\(.changed / .seconds | round) changed functions/s, \(100 * .undecided / (.changed + 1) | round)% undecided"' <result
  find "$out" -name finding.json | mapfile -t records
  for record in "${records[@]}"; do
    peer=$(opinion "${record%/*}")
    jq -r --arg peer "$peer" '"\(.found_after_seconds * 10 | round / 10) s\t\(.instructions) instructions\t\(.cause)\t\($peer)"' "$record"
  done | sort -n
done
