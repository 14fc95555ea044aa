# How much machine IR is decided and how fast, whether a proof ever disagrees with running the code, and how soon a
# campaign finds the legalizer's kept nsw. PARTS chooses among "decide", "agree" and "find".
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

seed=${SEED:-1}
parts=${PARTS:-decide agree find}

# Checks so many new functions, leaves the results in proof.json, and prints the processor time.
prove() {
  "$build/tests/generate" "$target" "$seed" "$1" scalar >functions.ll
  processor_seconds 0,1,3 "$widen" check -j1 --json --llc llc-22 --mir "$stage" --hang 1 functions.ll
  mv timed.out proof.json
}

decide() {
  local seconds
  seconds=$(prove "${FUNCTIONS:-1000}")
  jq -rs --argjson seconds "$seconds" 'map(select(.function)) |
    "\(length / $seconds | round) functions/s: \(group_by(.verdict) | map("\(length) \(.[0].verdict)") | join(", "))",
    (map(select(.verdict == "refuted") | .why =
      if .detail | contains("running the code shows") then "running shows it"
      elif .cause | endswith("does not hold") then "a flag, from the \(.pass)"
      else "\(.function): \(.counterexample.first_difference)" end) | group_by(.why)[] | "  \(length)\t\(.[0].why)")' proof.json
}

agree() {
  local selector=()
  [[ $stage == isel ]] || selector=(--arg=-global-isel --arg=-global-isel-abort=0)
  prove "${AGREEING:-3000}" >/dev/null
  jq -r 'select(.verdict == "proved") | "--func=\(.function)"' proof.json >proved
  llvm-extract-22 -S @proved functions.ll -o proved.ll
  allowing 0,1,3 "$widen" check -j1 --json --llc llc-22 "${selector[@]}" proved.ll >run.json
  summary '"of those proved, running agrees on \(.bounded), differs on \(.refuted), and cannot judge \(.unknown + .unsupported + .failed)"' <run.json
  jq -r 'select(.verdict == "refuted") | "  \(.function)\t\(.cause)"' run.json
}

find_kept_flag() {
  allowing 0,1 "$widen" fuzz -j1 --llc llc-22 --mir "$stage" --target "$target" --no-seeds --seed "$seed" --hang 1 \
    --time "${LIMIT:-60}" --out "$target" >/dev/null 2>&1
  list_findings "$target"
}

for setting in ${SETTINGS:-legalizer:aarch64 legalizer:riscv64 isel:riscv64 isel:x86_64}; do
  stage=${setting%:*} target=${setting#*:}
  echo "$stage, $target"
  [[ $parts != *decide* ]] || decide
  [[ $parts != *agree* ]] || agree
  [[ $parts != *find* || $stage == isel ]] || find_kept_flag
done
