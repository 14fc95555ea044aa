# Time to find each wrong peephole of a plugin that is not instrumented, from nothing, up to the reduced finding.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

source_file=$root/tests/tools/wrong_peepholes.cpp
plugin=${PLUGIN:-$work/wrong.so}
[[ -f $plugin ]] || build_plugin "$source_file" "$plugin" -O1
names=${PEEPHOLES:-$(sed -n 's/^PEEPHOLE(\(.*\)) {/\1/p' "$source_file")}
for name in $names; do
  allowing 0,1,2 "$widen" fuzz --plugin "$plugin" --pass "wrong-$name" --no-seeds --seed "${SEED:-1}" -j "${JOBS:-2}" \
    --time "${LIMIT:-30}" --max-findings 1 --json --out "$name" >result
  summary "{name: \"$name\", seconds: (.seconds * 10 | round / 10), found: (.findings > 0), inputs: .executions, changed} | tojson" <result
done | tee results.json | jq -r --unbuffered '"\(.name)\t\(if .found then "found" else "missed" end)\t\(.seconds) s\t\(.inputs) inputs\t\(.changed) changed"'
jq -sr 'map(select(.found)) as $found | def middle: sort | .[length / 2 | floor];
  "\($found | length) of \(length) found; seconds: median \(map(.seconds) | middle), worst \(map(.seconds) | max)"' results.json
