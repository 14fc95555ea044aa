# The engine's rules, and the suggestions for LLVM's faults, on one processor.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

TIMEFORMAT='  %U+%S s of processor time'
time pinned "$widen" rules -j 1 --json |
  jq -rs '"\(map(select(.every_width)) | length) of \(map(select(.file)) | length) rules proved for every width"'
for pair in "$root"/corpus/llvm-bugs/*/pair.ll; do
  time allowing 1 pinned "$widen" prove -j 1 --suggest --json "$pair" |
    jq -r 'select(.file) | "\(.file | split("/")[-2]): \([.suggestions[].kind] | unique)"'
done
