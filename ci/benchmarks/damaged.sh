# Verdicts beside alive-tv's, on functions of LLVM's own tests whose optimized form has been damaged.
# LLVM_TESTS is the llvm/test folder of a checkout. Opposite verdicts are listed, and kept in the folder KEEP if that is set.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

if [[ -z $ALIVE_TV || -z ${LLVM_TESTS:-} ]]; then
  echo "skipped: this needs alive-tv and LLVM_TESTS"
  exit 0
fi
seed=${SEED:-1}
random_bytes() { openssl enc -aes-128-ctr -pbkdf2 -nosalt -pass "pass:$seed" </dev/zero 2>/dev/null | head -c 4000000; }
allowing 0,1,141 random_bytes >random

# Each step may refuse a test that was written for another release.
# shellcheck disable=SC2016 # the inner shell expands them
make_pair='llvm-extract-22 -S -func "$2" "$1" -o before.ll && opt-22 -S -passes="$3" before.ll -o optimized.ll &&
  "$4" optimized.ll "$5" >after.ll && opt-22 -disable-output after.ll'
theirs='/seems to be correct/ { said = "proved" } /Transformation doesn.t verify/ { said = "refuted" } END { print said ? said : "undecided" }'
for suite in 'InstCombine instcombine<no-verify-fixpoint>' 'GVN gvn' 'DeadStoreElimination dse' 'LICM loop-mssa(licm)' 'SimplifyCFG simplifycfg'; do
  grep -roP '^define [^@]*@\K[\w.]+(?=\()' --include='*.ll' "$LLVM_TESTS/Transforms/${suite% *}" | sort | shuf --random-source=random >functions
  made=0
  while IFS=: read -r file name; do
    ((made < ${COUNT:-60})) || break
    timeout 20 bash -c "$make_pair" - "$file" "$name" "${suite#* }" "$build/tests/damage" "$seed$made" 2>/dev/null || continue
    made=$((made + 1))
    allowing 0,1,3,124 timeout 20 "$widen" prove --json --budget 5000000 before.ll after.ll >ours
    ours=$(jq -nr '[inputs.verdict // empty][0] | if . == "proved" or . == "refuted" then . else "undecided" end' ours)
    allowing 0,1,124,134,139,255 timeout 20 "$ALIVE_TV" --disable-undef-input --smt-to=2000 before.ll after.ll >theirs 2>&1
    verdicts="widen $ours, alive-tv $(awk "$theirs" theirs)"
    echo "$verdicts"
    [[ $verdicts == *proved* && $verdicts == *refuted* ]] || continue
    echo "opposite: ${file#"$LLVM_TESTS"/} @$name: $verdicts" >&2
    [[ -z ${KEEP:-} ]] || install -D -t "$KEEP/$name" before.ll after.ll
  done <functions
done | sort | uniq -c
