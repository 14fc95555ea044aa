# llvm-reduce and C-Vise take widen as their test.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

{ grep -v '^;' "$root/corpus/llvm-bugs/cgp-freeze-samesign/input.ll"; printf 'define i8 @other() {\n  ret i8 0\n}\n'; } | grep -v '^target' >small.ll
llvm-reduce-22 --test="$widen" --test-arg=interesting --test-arg=--llvm small.ll -o by-llvm.ll >/dev/null 2>&1
printf '#!/bin/sh\nexec "%s" interesting --llvm --reason poison small.ll\n' "$widen" >for-cvise
chmod +x for-cvise
cvise --not-c --n 2 --skip-initial-passes --no-give-up --pass-group-file <(echo '{"first": [], "main": [{"pass": "lines", "arg": "0"}], "last": []}') ./for-cvise small.ll >/dev/null 2>&1
for result in by-llvm.ll small.ll; do
  "$widen" interesting --llvm "$result" | grep -c samesign
  exits 1 grep -q other "$result"
done
exits 1 "$widen" interesting --llvm --reason crash small.ll
