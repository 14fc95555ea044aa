# How many single steps of -O2 on real C are decided, and how many of the changes that LLVM's loop passes make to their tests.
# STEPS_SOURCE is the C file, and LLVM_TESTS the llvm/test folder of a checkout. alive-tv only bounds loops, so it is left out of those.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=ci/benchmarks/samples.bash
source "$root/ci/benchmarks/samples.bash"

# tally FOLDER TITLE
tally() {
  local pair
  for pair in "$1"/*; do
    allowing 0,1,2,3 time --quiet -o "$pair/time" -f '{"cpu": [%U, %S]}' \
      "$widen" prove -j 1 --json --budget 4000000 --timeout 20 "$pair"/{before,after}.ll >"$pair/result" 2>/dev/null
    jq -sc --rawfile origin "$pair/origin" '{verdict: (map(.verdict // empty)[0] // "none"), cpu: (last.cpu | add), $origin}' "$pair"/{result,time}
  done >"$1.json"
  jq -sr --arg title "$2" '"\(length) \($title): \(group_by(.verdict) | map("\(length) \(.[0].verdict)") | join(", ")); " +
    "processor time: mean \(map(.cpu) | add / length * 1000 | round) ms, median \(map(.cpu) | sort | .[length / 2 | floor] * 1000 | round) ms",
    (.[] | select(.verdict == "refuted") | "refuted: \(.origin | rtrimstr("\n"))")' "$1.json"
  [[ -z ${KEEP:-} ]] || cp -r "$1" "$KEEP"
}

draw_steps steps 120 "${STEPS_SOURCE:-$root/tests/programs/stb_image_write.c}"
tally steps 'steps of -O2'
if [[ -n $ALIVE_TV ]]; then
  for pair in steps/*; do their_verdict --disable-undef-input --smt-to=5000 "$pair"/{before,after}.ll; done | sort | uniq -c | sed 's/^ */alive-tv: /'
fi
[[ -n ${LLVM_TESTS:-} ]] || { echo "the loop passes are skipped: they need LLVM_TESTS"; exit 0; }
draw_tests indvars 80 indvars "$LLVM_TESTS/Transforms/IndVarSimplify"
tally indvars "functions of IndVarSimplify's tests"
draw_tests lsr 40 loop-reduce "$LLVM_TESTS/Transforms/LoopStrengthReduce"
tally lsr "functions of LoopStrengthReduce's tests"
