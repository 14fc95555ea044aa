# Real libraries are promoted with every transaction proved, on all targets, and then still give the same output.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

compile_real_code
for name in stb_image stb_image_write xxhash; do
  "$widen" opt --passes all --json "$name.ll" -o "$name.promoted.ll" | summary_holds '.commits > 100 and .rollbacks > 0'
  for target in i386 aarch64 armv7 riscv64; do "$widen" check --quiet --stress --target "$target" "$name.ll"; done
done
clang-22 -O1 -w "$root/tests/programs/main.c" stb_image.ll stb_image_write.ll xxhash.ll -Xclang -disable-llvm-passes -lm -o plain
clang-22 -O1 -w "$root/tests/programs/main.c" ./*.promoted.ll -Xclang -disable-llvm-passes -lm -o promoted
./plain >plain.txt
./promoted | diff plain.txt -
results=$(sort -u plain.txt | wc -l)
[[ $results -ge 12 ]]

clang-22 -O2 -g -c -emit-llvm -w "$root/tests/programs/stb_image.c" -o debug.bc
"$widen" opt --quiet debug.bc -o debug.promoted.bc
opt-22 -passes=verify -disable-output debug.promoted.bc
