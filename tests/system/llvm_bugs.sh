# Each fault is reported on the releases that its about.txt calls wrong, and passes on those that it calls right.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

versions() { sed -n "s/.*$1: \([0-9][0-9, ]*\).*/\1/p" "$about" | tr -d ,; }
for about in "$root"/corpus/llvm-bugs/*/about.txt; do
  options=(--pass codegenprepare --hang 2)
  grep -q '^Pass: TypePromotion' "$about" && options[1]=typepromotion
  mapfile -t -O "${#options[@]}" options < <(grep '^Command:' "$about" | grep -oE ' -(mtriple|mattr|relocation|stress)[^ ]*' | sed 's/^ /--arg=/')
  # The crashes come from reading a freed instruction, which the verifier now and then survives.
  for expected in Right:proved Wrong:refuted 'Crash[es]*:(crash|invalid-ir)' Hang:hang 'Invalid IR:invalid-ir'; do
    for version in $(versions "${expected%:*}"); do
      { "$widen" check --opt "opt-$version" "${options[@]}" "${about%/*}/input.ll" || true; } >result
      grep -qE "@f: .*${expected#*:}" result || { echo "$about on $version is not ${expected#*:}"; cat result; exit 1; }
      echo "$version" >>checked
    done
  done
done
[[ $(wc -l <checked) -eq 83 ]]
