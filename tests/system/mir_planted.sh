# Each fault that is planted by editing machine IR is refuted, and blamed on the right instruction. Unedited, it is proved.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

planted=0
grep -v '^#' "$root/corpus/mir/planted.tsv" | while IFS=$'\t' read -r stage target name kind edit blamed; do
  right=$stage-$target.mir
  if [[ ! -f $right ]]; then
    options=(-global-isel -stop-after=legalizer)
    [[ $stage != isel ]] || options=(-stop-after=finalize-isel)
    [[ $target != riscv64 ]] || options+=(-mattr=+m)
    llc-22 -mtriple="$target" "${options[@]}" "$root/corpus/mir/planted.ll" -o "$right"
    "$widen" check --json --llc llc-22 --mir "$stage" "$right" | summary_holds '.proved == 11'
  fi
  echo "$stage, $target, @$name: $kind"
  sed "/^name: *$name\$/,/^\.\.\./{$edit}" "$right" >wrong.mir
  if [[ $blamed == '(endless)' ]]; then # a target that only loops for too long is neither refuted nor proved
    exits 3 "$widen" check --json --llc llc-22 --mir "$stage" --fn "$name" wrong.mir | summary_holds '.bounded == 1'
    continue
  fi
  exits 1 "$widen" check --json --llc llc-22 --mir "$stage" --fn "$name" wrong.mir >result.json
  # shellcheck disable=SC2016 # the dollar is jq's
  holds --arg blamed "$blamed" 'select(.function) | .verdict == "refuted" and
    (.counterexample.first_difference | contains($blamed))' result.json
  planted=$((planted + 1))
done
echo "$planted faults are refuted"
[[ $planted -ge 30 ]]
