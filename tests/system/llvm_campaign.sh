# A campaign on LLVM ends in reports that are ready to file.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

exits 1 "$widen" fuzz --llvm --opt opt-16 --opt opt-22 --no-seeds --seed 1 --runs 100000 --max-findings 3 --out linked >/dev/null
for finding in linked/findings/*; do
  (cd "$finding" && PATH=$build:$PATH exits 1 sh -c "$(jq -r .reproduce finding.json)" >/dev/null)
  grep -q '^opt-22: \(refuted\|failed\)' "$finding/report.md"
  [[ -f $finding/pair.ll ]] || continue
  # The test for LLVM's tree fails while the fault is there.
  "$widen" keep --lit "$finding" -o test.ll >/dev/null
  PATH=$(llvm-config-22 --bindir):$PATH exits 1 sh -c "$(sed -n '1s/; RUN: //; 1s/%s/test.ll/gp' test.ll)" | grep -c 'CHECK-NOT'
done

# The oldest release reads all that is written for it.
exits 1 "$widen" fuzz --opt opt-13 --pass typepromotion --no-seeds --seed 1 --runs 100000 --max-findings 1 --out oldest >/dev/null
{ "$widen" fuzz --llc llc-22 --no-seeds --seed 1 --runs 300 --json --out machine || true; } | summary '.changed > 100' | grep -cx true
