# The ClusterFuzzLite build script, run as the service would run it.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

mkdir out work
flags='-O0 -fsanitize=address -fsanitize=fuzzer-no-link'
(cd "$root"; CC=clang-22 CXX=clang++-22 CFLAGS=$flags CXXFLAGS=$flags LIB_FUZZING_ENGINE=-fsanitize=fuzzer SRC=$root WORK=$work/work OUT=$work/out bash .clusterfuzzlite/build.sh)
rm -r work
ldd out/widen-fuzz-engine | grep -c "$work/out/lib/libz3"
ldd out/widen-fuzz-engine | exits 1 grep LLVM
find out -type l | diff /dev/null -
[[ -s out/widen-fuzz-engine_seed_corpus.zip ]]
out/widen-fuzz-engine -seed=1 -runs=300 2>/dev/null
WIDEN_PLANT=undo-type exits 77 out/widen-fuzz-transaction -seed=1 -runs=5000 >/dev/null
