# Installed, and unpacked from its package, everything works away from the checkout.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

cmake --install "$build" --prefix "$work/prefix" --strip >/dev/null
cpack --config "$build/CPackConfig.cmake" -B package >/dev/null 2>&1
depends=$(dpkg-deb --field package/*.deb Depends)
for needed in libllvm22 libz3 libjansson afl++; do [[ $depends == *$needed* ]]; done
dpkg-deb --extract package/*.deb unpacked

for prefix in prefix unpacked/usr; do
  "$prefix/bin/widen" rules --widths 2,8,16,32 --quiet
  "$prefix/bin/widen" check --quiet "$prefix/share/widen/seeds"
  for fuzzer in libfuzzer afl; do "$prefix/bin/widen" fuzz --fuzzer "$fuzzer" --runs 300 --quiet --out "campaign-$fuzzer-${prefix%/*}"; done
  "$prefix/bin/widen" fuzz --harness transaction --runs 50 --quiet --out "linked-${prefix%/*}"
done
grep -q '^.TH WIDEN 1' prefix/share/man/man1/widen.1
bash -c 'source prefix/share/bash-completion/completions/widen; COMP_WORDS=(widen prove --emi) COMP_CWORD=2; _widen; [[ ${COMPREPLY[*]} == --emit-smt ]]'

# The library exports its API alone.
library=$(find prefix -name libwiden.so)
nm -D --defined-only "$library" >exported
grep -q ' widen_context_new$' exported
exits 1 grep -v ' widen_' exported
nm -D --undefined-only "$library" | exits 1 grep -w exit

check_example() {
  "$@" >example.txt
  for line in 'bad input: line 1' 'no pair: .*@typo' 'commit at L4 of E5.*proved' 'add nsw i64' '@src: refuted (value)' '%x = 127'; do grep -q "$line" example.txt; done
}
PKG_CONFIG_PATH=${library%/*}/pkgconfig pkg-config --cflags --libs widen | read -ra flags
gcc "$root/examples/example.c" "${flags[@]}" -o example
LD_LIBRARY_PATH=${library%/*} check_example ./example
cmake -S "$root/examples" -B found -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" >/dev/null
cmake --build found >/dev/null
check_example found/example

# Fetched, it is built with gcc and LLVM 19: the oldest that widen supports.
mkdir repository
cp -r "$root"/{CMakeLists.txt,api,cli,cmake,corpus,engine,fuzz,smt} repository
git -C repository init -q -b main
git -C repository add -A
git -C repository -c user.name=test -c user.email=test@example.invalid commit -qm snapshot
cmake -S "$root/examples" -B fetched -G Ninja -DWIDEN_GIT="file://$work/repository" -DCMAKE_C_COMPILER=gcc -DWIDEN_WERROR=ON -DWIDEN_PROGRAMS=ON \
  -DWIDEN_LLVM_CONFIG=llvm-config-19 >/dev/null
cmake --build fetched
check_example fetched/example
oldest=fetched/_deps/widen-build/widen
"$oldest" --version | grep -c 'LLVM 19'
"$oldest" check --quiet "$root/corpus/seeds"
exits 2 "$oldest" prove "$root/corpus/llvm-bugs/cgp-freeze-samesign/pair.ll" | grep -c 'newer'
