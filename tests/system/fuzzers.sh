# Both fuzzers and every harness run clean, repeat themselves, and find planted faults.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

fuzz() { "$widen" fuzz --seed 1 --json --out "$@"; }
counts() { summary '[.executions, .transactions, .changed, .corpus]'; }

"$build/libexec/widen/widen-fuzz-engine" "$root"/corpus/genomes/* 2>/dev/null
fuzz first --runs 3000 | counts >first.txt
fuzz again --runs 3000 | counts | diff first.txt -
for harness in transaction semantics roundtrip; do fuzz "$harness" --harness "$harness" --runs 500 | summary '.transactions > 100' | grep -cx true; done
fuzz opinions --harness paranoid --no-sanitizers --no-seeds --runs 100 >/dev/null
fuzz paranoid --paranoid --no-sanitizers --runs 40 --budget 200000 | summary '.commits > 20' | grep -cx true
fuzz afl --fuzzer afl --runs 10000 | summary '.transactions > 5000 and .corpus > 100' | grep -cx true
fuzz focused --fuzzer builtin --focus E10 --runs 3000 >/dev/null
exits 1 "$widen" fuzz --focus T1 --target i386 --runs 200 --out unfocused | grep -c 'T1 never committed'

for trial in libfuzzer:e5-without-nsw libfuzzer:trunc-wrong-flag libfuzzer:undo-type afl:constant-sext builtin:extload-before-load; do
  exits 1 "$widen" fuzz --seed 1 --fuzzer "${trial%:*}" --plant "${trial#*:}" --max-findings 1 --runs 200000 --out "${trial#*:}" >/dev/null
  finding=$(echo "${trial#*:}"/findings/*)
  jq -e '.instructions <= 10' "$finding/finding.json" >/dev/null
  (cd "$finding" && PATH=$build:$PATH exits 1 sh -c "$(jq -r .reproduce finding.json)" >/dev/null)
  "$widen" keep "$finding" -o kept >/dev/null
done
# This finding shrinks further only once its arguments are in their canonical order.
exits 1 "$widen" fuzz --seed 5 --no-seeds --plant addr-ignores-scale --max-findings 1 --runs 200000 --out reordered >/dev/null
jq -e '.minimal and .instructions <= 10' reordered/findings/*/finding.json >/dev/null
exits 1 "$widen" prove e5-without-nsw/findings/*/pair.ll >/dev/null
exits 2 "$widen" keep e5-without-nsw -o kept | grep -c 'is a campaign'
"$widen" check --exercise --stress kept >/dev/null

# Pruning drops inputs that add nothing. If one fails meanwhile, nothing is dropped, and no file is left lying about.
fuzz pruned --no-sanitizers --no-seeds --runs 1 >/dev/null
for ((i = 0; i < 1100; i++)); do printf '%03x' "$i" >"pruned/corpus/empty-$i"; done
cp -r pruned unpruned
fuzz pruned --no-sanitizers --no-seeds --runs 1 | summary '.corpus < 200' | grep -cx true
cp "$root"/corpus/genomes/* unpruned/corpus
WIDEN_PLANT=undo-flags fuzz unpruned --no-sanitizers --no-seeds --runs 1 | summary '.corpus > 1100' | grep -cx true
exits 1 compgen -G 'crash-*'

# On its own a target aborts, and leaves a file that reduce takes.
WIDEN_PLANT=undo-flags exits 77 "$build/libexec/widen/widen-fuzz-engine" -seed=1 -runs=200000 >/dev/null
"$widen" reduce --plant undo-flags crash-* -o reduced.ll | grep -c 'does not restore the flags'
