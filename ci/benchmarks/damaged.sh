# Verdicts beside alive-tv's, on functions of LLVM's own tests whose optimized form has been damaged.
# LLVM_TESTS is the llvm/test folder of a checkout. Opposite verdicts are listed, and kept in the folder KEEP if that is set.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=ci/benchmarks/samples.bash
source "$root/ci/benchmarks/samples.bash"

if [[ -z $ALIVE_TV || -z ${LLVM_TESTS:-} ]]; then
  echo "skipped: this needs alive-tv and LLVM_TESTS"
  exit 0
fi

# Each step may refuse a test that was written for another release.
# shellcheck disable=SC2016 # the inner shell expands them
make_pair='llvm-extract-22 -S -func "$2" "$1" -o before.ll && opt-22 -S -passes="$3" before.ll -o optimized.ll &&
  "$4" optimized.ll "$5" >after.ll && opt-22 -disable-output after.ll'
for suite in 'InstCombine instcombine<no-verify-fixpoint>' 'GVN gvn' 'DeadStoreElimination dse' 'LICM loop-mssa(licm)' 'SimplifyCFG simplifycfg'; do
  shuffled_functions "$LLVM_TESTS/Transforms/${suite% *}" >functions
  made=0
  while IFS=: read -r file name; do
    ((made < ${COUNT:-60})) || break
    timeout 20 bash -c "$make_pair" - "$file" "$name" "${suite#* }" "$build/tests/damage" "$seed$made" 2>/dev/null || continue
    made=$((made + 1))
    ours=$(our_verdict --budget 5000000 before.ll after.ll)
    theirs=$(their_verdict --disable-undef-input --smt-to=2000 before.ll after.ll)
    verdicts="widen $ours, alive-tv $theirs"
    echo "$verdicts"
    [[ $verdicts == *proved* && $verdicts == *refuted* ]] || continue
    echo "opposite: ${file#"$LLVM_TESTS"/} @$name: $verdicts" >&2
    [[ -z ${KEEP:-} ]] || install -D -t "$KEEP/$name" before.ll after.ll
  done <functions
done | sort | uniq -c
