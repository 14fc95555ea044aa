# A fuzz target runs on its own, picks its harness from its name, and loads LLVM only if that harness needs it.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

targets=$build/libexec/widen
genomes=("$root"/corpus/genomes/*)
"$targets/widen-fuzz-engine" "${genomes[@]}" 2>/dev/null
for target in "$targets"/widen-{fuzz,fast}-{engine,transaction,semantics,paranoid,roundtrip,boundary,optimizer,values}; do
  "$target" "${genomes[0]}" 2>&1 | grep -c '^Executed'
done

for target in "$targets"/widen-*-{engine,transaction,semantics}; do
  ldd "$target" >libraries
  exits 1 grep LLVM libraries
done
ldd "$targets/widen-fuzz-roundtrip" | grep -c LLVM

# It aborts at a failure, and leaves a file that reduce takes.
WIDEN_PLANT=undo-flags exits 77 "$targets/widen-fuzz-engine" -seed=1 -runs=200000 >/dev/null
"$widen" reduce --plant undo-flags crash-* -o reduced.ll | grep -c 'does not restore the flags'

# The transaction harness adds random actions even where an input's header, here without traits, asks for none.
for genome in "${genomes[@]}"; do { printf '\1\0\0\0'; tail -c +5 "$genome"; } >"plain-${genome##*/}"; done
WIDEN_PLANT=undo-type exits 77 "$targets/widen-fuzz-transaction" plain-* | grep -c '^widen check.*--exercise'
WIDEN_PLANT=undo-type exits 77 "$targets/widen-fuzz-engine" plain-* | grep '^widen check' | exits 1 grep -e --exercise

for name in fuzzer widen-fuzz-roundtrip; do
  ln -s "$targets/widen-fuzz-engine" "$name"
  exits 2 "./$name" -runs=1 | grep -c 'must end in one of: -engine'
done
