# Reduction keeps the fault, for every kind of input and oracle.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

bugs=$root/corpus/llvm-bugs
reduced() { "$widen" reduce --json "$@" | jq -sr '"\(.[1].summary.instructions) \(.[1].summary.minimal) \(.[0].cause)"'; }

"$build/tests/bury" "$bugs/cgp-ext-shl-nsw/input.ll" 1 >buried.ll
"$build/tests/bury" "$bugs/cgp-ext-shl-nsw/input.ll" 2 >elsewhere.ll
cp buried.ll original.ll
reduced --llvm buried.ll -o one.ll | grep -cE '^[4-7] true .*shl nsw becomes a wider shl nsw'
reduced --opt opt-22 -j 2 elsewhere.ll -o other.ll >/dev/null
diff one.ll other.ll
cmp buried.ll original.ll
exits 2 "$widen" reduce --llvm buried.ll -o ./buried.ll | grep -c 'never overwrites'
exits 2 "$widen" reduce buried.ll -o none.ll | grep -c 'does not fail'

"$build/tests/bury" "$bugs/cgp-addr-select-iv/input.ll" 1 >invalid.ll
reduced --llvm invalid.ll -o invalid.reduced.ll | grep -cE '^1?[0-9] true .*does not dominate'

# A pair does not slip to another difference.
{ sed 's/@f(/@src(/' buried.ll; opt-22 -S -codegenprepare buried.ll | sed -n '/^define/,/^}/{s/@f(/@tgt(/;p}'; } >pair.ll
reduced pair.ll -o pair.reduced.ll | grep -cE '^1?[0-9] true shl nsw becomes a wider shl nsw'

cat >script <<'SCRIPT'
#!/bin/sh
grep -q 'shl nsw i24' "$1"
SCRIPT
cat >flaky <<'SCRIPT'
#!/bin/sh
mkdir once 2>/dev/null
SCRIPT
chmod +x script flaky
reduced --test ./script "$bugs/cgp-ext-shl-nsw/input.ll" -o scripted.ll | grep -c '^2 true'
exits 2 "$widen" reduce --test ./flaky buried.ll -o flaky.ll | grep -c 'only sometimes'
