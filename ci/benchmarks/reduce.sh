# widen reduce against llvm-reduce with widen interesting as its test, on real faults buried in 200 instructions.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

instructions() { opt-22 -S "$1" | grep -c '^  [^ ;]'; }
compare() {
  local name=$1 ours theirs reason our_size their_size
  shift
  ours=$(timed pinned "$widen" reduce --json "$@" buried.ll -o ours.ll)
  reason=$(jq -r '.reason // empty' timed.out)
  local test=(interesting -j1 "$@" --reason "$reason")
  theirs=$(timed allowing 0,124 pinned timeout "${LIMIT:-3600}" llvm-reduce-22 --test="$widen" "${test[@]/#/--test-arg=}" buried.ll -o theirs.ll)
  our_size=$(instructions ours.ll)
  their_size=$(instructions theirs.ll)
  jq -nr "\"$name: widen $our_size instructions in $ours s; llvm-reduce $their_size in $theirs s; ratio \($theirs / $ours | round)\""
}

faults=(llvm-bugs/cgp-{addr-inbounds-reorder,addr-select-iv,ext-shl-nsw,ext-undef-operand,extuses-nneg,freeze-samesign}/input
  regressions/{wide-stride,provenance,narrow-index,vector-sdiv})
for fault in ${FAULTS:-${faults[*]}}; do
  "$build/tests/bury" "$root/corpus/$fault.ll" 1 >buried.ll
  compare "$fault" --llvm --arg=-relocation-model=static --arg=-stress-cgp-store-extract
done

compile_real_code
llvm-link-22 -S --suppress-warnings stb_image.ll "$root/corpus/llvm-bugs/cgp-ext-shl-nsw/input.ll" -o buried.ll
compare "in stb_image" --llvm --fn f
