# Campaigns on pass plugins in the linked LLVM: by the shape of the change, and by real coverage.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

build_plugin "$root/tests/tools/wrong_peepholes.cpp" wrong.so
build_plugin "$root/tests/tools/guarded_plugin.cpp" guarded.so -O1 -fsanitize=fuzzer-no-link
campaign=("$widen" fuzz --no-seeds --seed 1 --max-findings 1 --json)

allowing 1 "${campaign[@]}" --plugin wrong.so --pass wrong-compare_add --runs 20000 --out linked | summary_holds '.changed < 1000'
exits 1 "${campaign[@]}" --plugin wrong.so --opt opt-22 --pass wrong-sext_trunc --runs 20000 --out program >/dev/null
printf 'define i32 @f(i32 %%x) {\n  %%a = add i32 %%x, 5\n  ret i32 %%a\n}\n' >add.ll
exits 1 "${campaign[@]}" --plugin guarded.so --pass guarded --corpus add.ll --runs 100000 --out steered >/dev/null
for finding in {linked,program,steered}/findings/*; do
  holds '.instructions <= 3' "$finding/finding.json"
  reproduces "$finding"
done

# The seed is right under the rewrite. Only a search round it makes the two constants overflow.
printf 'define i8 @f(i8 %%x) {\n  %%a = udiv i8 %%x, 3\n  %%b = udiv i8 %%a, 5\n  ret i8 %%b\n}\n' >seed.ll
exits 1 "${campaign[@]}" --plugin wrong.so --pass wrong-udiv_udiv --corpus seed.ll --runs 300 --out near >/dev/null

# This seed is a special case, and no single change to it both keeps the rewrite and shows its fault.
printf 'define i8 @f(i8 %%x) {\n  %%a = sdiv exact i8 %%x, 1\n  %%b = mul i8 %%a, 1\n  ret i8 %%b\n}\n' >special.ll
exits 1 "${campaign[@]}" --plugin wrong.so --pass wrong-late_quotient_product --corpus special.ll --runs 420 --out general >/dev/null

# The plugin's own option is known, and a crash in libFuzzer's process is a finding.
allowing 1 "${campaign[@]}" --plugin guarded.so --pass guarded --arg=-guarded-crashes --corpus add.ll --runs 100000 --out crashed |
  holds 'select(.cause).reason == "crash"'
exits 2 "${campaign[@]}" --plugin guarded.so --pass guarded --fuzzer builtin --runs 2000 --out blind | grep -c 'changed none of them'

exits 2 "${campaign[@]}" --plugin absent.so --out absent | grep -c 'no such plugin'
exits 2 "${campaign[@]}" --plugin seed.ll --pass instcombine --runs 1 --out text | grep -c 'cannot load the plugin'
