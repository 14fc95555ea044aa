# Time to find each planted fault from an empty corpus on one processor, and the size of its reduced input.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

plants=${PLANTS:-$("$widen" fuzz --list-plants | cut -d' ' -f1)}
for fuzzer in ${FUZZERS:-libfuzzer afl}; do
  limit=60
  [[ $fuzzer != afl ]] || limit=300
  for plant in $plants; do
    allowing 0,1 pinned "$widen" fuzz --fuzzer "$fuzzer" --plant "$plant" --no-seeds --seed "${SEED:-1}" --time "${LIMIT:-$limit}" \
      --max-findings 1 --json --out "$fuzzer-$plant" |
      jq -sc --arg plant "$plant" '{plant: $plant, seconds: .[-1].summary.first_failure_seconds} + (.[0] | {instructions, cause})'
  done | tee "$fuzzer.json" | jq -r --unbuffered '"\(.plant)\t\(.seconds)\t\(.instructions)\t\(.cause)"'
  jq -sr --arg fuzzer "$fuzzer" 'map(select(.cause)) as $found | def middle: sort | .[length / 2 | floor];
    "\($fuzzer): \($found | length) of \(length) found; seconds: median \($found | map(.seconds) | middle), worst \($found | map(.seconds) | max);"
    + " reduced instructions: median \($found | map(.instructions) | middle), most \($found | map(.instructions) | max)"' "$fuzzer.json"
done
