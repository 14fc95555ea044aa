# Real code: the engine on stb_image, and the prover on what LLVM 22's CodeGenPrepare does to it.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

compile_real_code
clang-22 -O2 -g -S -emit-llvm -w "$root/tests/programs/stb_image.c" -o stb_image_debug.ll
for name in stb_image stb_image_debug; do
  lines=$(wc -l <"$name.ll")
  pinned "$widen" check -j 1 --json "$name.ll" |
    summary "\"$name ($lines lines): \(.proved) functions proved, \(.commits) commits, \(.rollbacks) rollbacks, \(.seconds) s\""
done
allowing 0,1,3 pinned "$widen" check -j 1 --json --opt opt-22 --budget 2000000 stb_image.ll stb_image_write.ll | jq -sr '
  map(select(.changed == true)) | "CodeGenPrepare changes \(length) functions: " + (group_by(.verdict) | map("\(length) \(.[0].verdict)") | join(", "))'
