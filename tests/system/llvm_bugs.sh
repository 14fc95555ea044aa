# Each fault is reported on the releases that its about.txt calls wrong, and passes on those that it calls right.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

# usage: expect LABEL STATUS VERDICT, for each release that follows the label in about.txt
expect() {
  local versions
  versions=$(sed -n "s/.*$1: \([0-9][0-9, ]*\).*/\1/p" "$about" | tr -d ,)
  for version in $versions; do
    allowing "$2" "$widen" check --opt "opt-$version" "${options[@]}" "${about%/*}/input.ll" >result
    grep -qE "@f: $3" result || { echo "$about on $version is not $3"; cat result; exit 1; }
    checked=$((checked + 1))
  done
}

checked=0
for about in "$root"/corpus/llvm-bugs/*/about.txt; do
  options=(--pass codegenprepare --hang 2)
  if grep -q '^Pass: TypePromotion' "$about"; then options[1]=typepromotion; fi
  grep '^Command:' "$about" | tr ' ' '\n' | sed -nE 's/^-(mtriple|mattr|relocation|stress|cgp)/--arg=&/p' | mapfile -t -O "${#options[@]}" options
  expect Right 0 proved
  expect Wrong 1 refuted
  # The crashes come from reading a freed instruction, which the verifier now and then survives.
  expect 'Crash[es]*' 1 'failed \((crash|invalid-ir)\)'
  expect Hang 1 'failed \(hang\)'
  expect 'Invalid IR' 1 'failed \(invalid-ir\)'
done
[[ $checked -eq 101 ]]
