# Ordinary C is checked on every opt that reads it, and no release is blamed. ci/benchmarks/releases.sh is the larger form.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

checks() {
  allowing 0,3 "$widen" check --json --budget 20000 --opt "$@" | summary_holds '.changed > 3 and .proved > 3'
}
compile() { "$1" -O2 -DSTBI_ONLY_TGA -emit-llvm -w "$root/tests/programs/stb_image.c" "${@:2}"; }

compile clang-14 -g -S -o typed.ll
for release in 14 15 16 19 22; do checks "opt-$release" typed.ll; done
compile clang-14 -c -o typed.bc
checks opt-14 typed.bc
# This one opt-19 cannot read as it is.
compile clang-22 -g -S -o new.ll
checks opt-19 new.ll
