# How many pairs widen and alive-tv decide, with 20 s for each pair.
# LLVM_TESTS is the llvm/test folder of a checkout, and ALIVE_TESTS the tests/alive-tv folder of Alive2's.
# Pairs with opposite verdicts are listed, and the samples are kept in the folder KEEP if that is set.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=ci/benchmarks/samples.bash
source "$root/ci/benchmarks/samples.bash"

# compare NAME OURS THEIRS
compare() {
  echo "widen $2, alive-tv $3"
  [[ $2 == "$3" || "$2 $3" == *undecided* ]] || echo "opposite: $1: widen $2, alive-tv $3" >&2
}

llvm_sample() {
  local pair ours theirs=undecided
  draw_tests "$1" "$2" "$3" "$LLVM_TESTS/Transforms/$1"
  echo "$2 functions of $1:"
  for pair in "$1"/*; do
    [[ -z $ALIVE_TV ]] || theirs=$(their_verdict --disable-undef-input --smt-to=5000 "$pair"/{before,after}.ll)
    ours=$(our_verdict "$pair"/{before,after}.ll)
    compare "$pair $(<"$pair/origin")" "$ours" "$theirs"
  done | sort | uniq -c
  [[ -z ${KEEP:-} ]] || cp -r "$1" "$KEEP"
}

# Each runs with its own options. Those that ask for another semantics or pick functions are left out.
alive_sample() {
  local source files stated options ours theirs
  echo "Alive2's own pairs that it decides:"
  find "$ALIVE_TESTS" -name '*.srctgt.ll' -o -name '*.src.ll' | sort | while read -r source; do
    files=("$source")
    [[ $source == *.srctgt.ll ]] || files+=("${source%.src.ll}.tgt.ll")
    stated=$(sed -n 's/^; *TEST-ARGS: *//p' "$source")
    read -ra options <<<"$stated"
    [[ ! ${options[*]} =~ tgt-is-asm|disallow-ub|-func= ]] || continue
    theirs=$(their_verdict "${options[@]}" "${files[@]}")
    [[ $theirs != undecided ]] || continue
    [[ ${options[*]} == *disable-undef-input* ]] || files+=(--undef-inputs)
    ours=$(our_verdict "${files[@]}")
    compare "${source#"$ALIVE_TESTS"/}" "$ours" "$theirs"
  done | sort | uniq -c
}

[[ -n ${LLVM_TESTS:-}${ALIVE_TESTS:-} ]] || echo "skipped: this needs LLVM_TESTS or ALIVE_TESTS"
if [[ -n ${LLVM_TESTS:-} ]]; then
  llvm_sample InstCombine 200 'instcombine<no-verify-fixpoint>'
  llvm_sample CodeGenPrepare 80 "$codegenprepare"
fi
[[ -z ${ALIVE_TESTS:-} || -z $ALIVE_TV ]] || alive_sample
