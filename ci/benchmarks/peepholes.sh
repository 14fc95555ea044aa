# Time to find each wrong peephole of a plugin that is not instrumented, from nothing. It is the processor time of a
# campaign with one job, reduction included, so a busy machine changes it little. Two jobs take about half as long.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

source_file=$root/tests/tools/wrong_peepholes.cpp
plugin=${PLUGIN:-$work/wrong.so}
[[ -f $plugin ]] || build_plugin "$source_file" "$plugin" -O1
names=${PEEPHOLES:-$(sed -n 's/^PEEPHOLE(\(.*\)) {/\1/p' "$source_file")}
for name in $names; do
  seconds=$(processor_seconds 0,1,2 "$widen" fuzz --plugin "$plugin" --pass "wrong-$name" --no-seeds \
    --seed "${SEED:-1}" --runs "${INPUTS:-200000}" --max-findings 1 --json --out "$name")
  summary "{name: \"$name\", seconds: $seconds, found: (.findings > 0), inputs: .executions, changed} | tojson" <timed.out
done | tee results.json | jq -r --unbuffered '"\(.name)\t\(if .found then "found" else "missed" end)\t\(.seconds) s\t\(.inputs) inputs\t\(.changed) changed"'
jq -sr 'map(select(.found)) as $found | def middle: sort | .[length / 2 | floor];
  "\($found | length) of \(length) found; processor seconds: median \(map(.seconds) | middle), worst \(map(.seconds) | max)"' results.json
