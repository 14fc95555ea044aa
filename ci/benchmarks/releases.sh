# Ordinary C on every release of opt: stb_image from clang 14 and 22, with and without -g.
# The budget is small, since what is measured is whether a release is blamed, not how much is proved.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

for clang in 14 22; do
  for debug in -g0 -g; do
    "clang-$clang" -O2 "$debug" -S -emit-llvm -w "$root/tests/programs/stb_image.c" -o image.ll
    for release in 13 14 15 16 19 22; do
      label="clang-$clang $debug, opt-$release"
      if ! "opt-$release" -disable-output image.ll 2>/dev/null; then
        echo "$label: does not read the file"
        continue
      fi
      allowing 0,1,3 "$widen" check --json --opt "opt-$release" --budget "${BENCH_BUDGET:-100000}" image.ll >checked.json
      summary "\"$label: \(.changed) changed; \(.proved) proved, \(.bounded + .unknown + .unsupported) undecided, \
\(.refuted) refuted, \(.failed) failed; \(.seconds) s\"" <checked.json
      jq -r 'select(.cause) | "  @\(.function): \(.cause)"' checked.json
    done
  done
done
