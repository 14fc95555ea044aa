# A campaign on LLVM ends in reports that are ready to file.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

exits 1 "$widen" fuzz --llvm --opt opt-16 --opt opt-22 --no-seeds --seed 1 --runs 100000 --max-findings 3 --out linked >/dev/null
llvm_tools=$(llvm-config-22 --bindir)
for finding in linked/findings/*; do
  reproduces "$finding"
  grep -q '^opt-22: \(refuted\|failed\)' "$finding/report.md"
  [[ -f $finding/pair.ll ]] || continue
  # The test for LLVM's tree fails while the fault is there.
  "$widen" keep --lit "$finding" -o test.ll >/dev/null
  command=$(sed -n '1s/; RUN: //; 1s/%s/test.ll/gp' test.ll)
  PATH=$llvm_tools:$PATH exits 1 sh -c "$command" | grep -c 'CHECK-NOT'
done
[[ -f test.ll ]] # some finding had a pair

# The oldest release reads all that is written for it.
exits 1 "$widen" fuzz --opt opt-13 --pass typepromotion --no-seeds --seed 1 --runs 100000 --max-findings 1 --out oldest >/dev/null
allowing 0,1 "$widen" fuzz --llc llc-22 --no-seeds --seed 1 --runs 300 --json --out machine | summary_holds '.changed > 100'

# Wrong machine code comes with its assembly, a driver and the pass at fault, and makes a test that fails.
mkdir -p aarch64/pending
cp "$root/tests/programs/llc-shl-nsw.ll" "aarch64/pending/0.ll"
exits 1 "$widen" fuzz --llc llc-22 --no-seeds --seed 1 --runs 1 --out aarch64 >/dev/null
findings=(aarch64/findings/*)
finding=${findings[0]}
holds '.guilty_pass | test("CodeGen Prepare")' "$finding/finding.json"
grep -q '^## Assembly' "$finding/report.md"
grep -q ret "$finding/reduced.s"
exits 1 sh "$finding/run.sh" | grep -c '^wrote: [0-9a-f]'
printf '#!/bin/sh\nexec llc-22 -disable-cgp-ext-ld-promotion "$@"\n' >mended-llc
chmod +x mended-llc
LLC=./mended-llc sh "$finding/run.sh"
"$widen" keep --lit "$finding" -o test.ll >/dev/null
command=$(sed -n '1s/; RUN: //; 1s/%s/test.ll/gp' test.ll)
PATH=$llvm_tools:$PATH exits 1 sh -c "$command" | grep -c 'CHECK-NOT'
PATH=$llvm_tools:$PATH sh -c "./mended-$command"
jq '.command |= sub("llc-22"; "./mended-llc")' "$finding/finding.json" >mended.json
mv mended.json "$finding/finding.json"
exits 2 "$widen" keep --lit "$finding" -o refused.ll | grep -c 'compiles the input correctly'
