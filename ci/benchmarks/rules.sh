# The engine's rules, and the suggestions for LLVM's faults, on one processor.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

pinned "$widen" rules -j 1 --json >rules.json
jq -rs '"\(map(select(.every_width)) | length) rules proved for every width"' rules.json
summary '"\(.proved) rules proved, \(.seconds) s"' <rules.json
allowing 1 pinned "$widen" prove -j 1 --suggest --json "$root"/corpus/llvm-bugs/*/pair.ll |
  jq -r 'select(.file) | "\(.file | split("/")[-2]): \([.suggestions[].kind] | unique), \(.seconds) s"'
