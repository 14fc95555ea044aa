# libFuzzer, the builtin fuzzer and every harness run clean, repeat themselves, and find planted faults.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

fuzz() { "$widen" fuzz --seed 1 --json --out "$@"; }
counts() { summary '[.executions, .transactions, .changed, .corpus]'; }

fuzz first --runs 3000 | counts >first.txt
holds 'all(. > 100)' first.txt
fuzz again --runs 3000 | counts | diff first.txt -
for harness in transaction semantics roundtrip; do fuzz "$harness" --harness "$harness" --runs 500 | summary_holds '.transactions > 100'; done
fuzz opinions --harness paranoid --no-sanitizers --no-seeds --runs 100 | summary_holds '.executions >= 100 and .changed > 20'
fuzz paranoid --paranoid --no-sanitizers --runs 40 --budget 200000 | summary_holds '.commits > 20'
fuzz focused --fuzzer builtin --focus E10 --runs 3000 | summary_holds 'any(.coverage[]; .["E10"].committed > 0)'
exits 1 "$widen" fuzz --focus T1 --target i386 --runs 200 --out unfocused | grep -c 'T1 never committed'

for plant in e5-without-nsw trunc-wrong-flag undo-type; do finds_plant libfuzzer "$plant"; done
finds_plant builtin extload-before-load
# This finding shrinks further only once its arguments are in their canonical order.
exits 1 "$widen" fuzz --seed 5 --no-seeds --plant addr-ignores-scale --max-findings 1 --runs 200000 --out reordered >/dev/null
holds '.minimal and .instructions <= 10' reordered/findings/*/finding.json
exits 1 "$widen" prove e5-without-nsw/findings/*/pair.ll >/dev/null
exits 2 "$widen" keep e5-without-nsw -o kept | grep -c 'is a campaign'
"$widen" check --exercise --stress kept >/dev/null

# Pruning drops inputs that add nothing. If one fails meanwhile, nothing is dropped, and no file is left lying about.
# These runs are so short that they may check nothing.
allowing 0,2 fuzz pruned --no-sanitizers --no-seeds --runs 1 >/dev/null
for ((i = 0; i < 1100; i++)); do printf '%03x' "$i" >"pruned/corpus/empty-$i"; done
cp -r pruned unpruned
allowing 0,2 fuzz pruned --no-sanitizers --no-seeds --runs 1 | summary_holds '.corpus < 200'
cp "$root"/corpus/genomes/* unpruned/corpus
WIDEN_PLANT=undo-flags allowing 0,2 fuzz unpruned --no-sanitizers --no-seeds --runs 1 | summary_holds '.corpus > 1100'
exits 1 compgen -G 'crash-*'
