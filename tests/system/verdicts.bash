# shellcheck shell=bash disable=SC2154,SC2312 # common.bash comes first, and sets pipefail
# Each pair in corpus/verdicts says on its first line which verdict it must have, or must not have, and on its second why.
# The expectations are model-labelled, from the LangRef. NAME.src.ll is compared with NAME.tgt.ll.
# A pair that Z3 cannot decide unaided names its modes, and one that needs options names those.

# check_verdicts MODE
check_verdicts() {
  local source text expected verdict arguments options
  for source in "$root"/corpus/verdicts/*.ll; do
    text=$(<"$source")
    [[ $source != *.tgt.ll && ($text != *'; modes: '* || $text =~ '; modes: '[^$'\n']*$1) ]] || continue
    expected=${text%%$'\n'*} expected=${expected#'; expect: '}
    arguments=("$source") options=()
    [[ $source != *.src.ll ]] || arguments+=("${source/.src./.tgt.}")
    # One that may stay undecided spends all its budget.
    [[ $expected != not-* ]] || arguments+=(--budget 3000000)
    if [[ $text =~ '; options: '([^$'\n']*) ]]; then read -ra options <<<"${BASH_REMATCH[1]}"; fi
    allowing 0,1,3 "$widen" prove --json "$1" "${options[@]}" "${arguments[@]}" >result
    verdict=$(sed -n 's/^{"file".*, "verdict": "\([a-z]*\)".*/\1/p' result | tail -1)
    if [[ -z $verdict || not-$verdict == "$expected" || ($expected != not-* && $verdict != "$expected") ]]; then
      echo "$source: ${verdict:-no verdict}, but expected $expected" >&2
      return 1
    fi
  done
}
