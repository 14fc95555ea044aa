# Faults in a pass plugin, which show only once a call has been inlined, are traced to its pass.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

build_plugin "$root/tests/tools/faulty_plugin.cpp" plugin.so
plugin=$PWD/plugin.so
divide_by() { printf 'int ratio(int a, int b) {\n  return a / b;\n}\nint part(int x) {\n  return ratio(x, %s);\n}\n' "$1" >part.c; }
blame() { exits 1 "$widen" blame --opt opt-22 --timeout 600 --json part.c "$@" -- "-fpass-plugin=$plugin" >steps.json; }
only_failure_is() {
  holds -s "map(select(.cause) | [.function, .pass, .reason, .line]) == [$1]" steps.json
}

divide_by 8
blame --out wrong
only_failure_is '["part", "ShiftDivision", "value", 2]'
holds -s 'map(select(.pass == "Inliner").verdict) == ["proved"]' steps.json
for finding in wrong/findings/*; do
  holds '.instructions == 2' "$finding/finding.json"
  reproduces "$finding"
done

# check and reduce find it in the module too, though neither function shows it alone.
clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm part.c
subject=(--opt opt-22 "--arg=-load-pass-plugin=$plugin" --pass 'default<O2>' --json)
exits 1 "$widen" check "${subject[@]}" part.ll | holds 'select(.function == "part").pass == "ShiftDivision"'
"$widen" reduce "${subject[@]}" part.ll -o small.ll | summary_holds '.instructions == 2'

# An inliner is held to widen's own.
blame --pass 'function(sroa),swapping-inliner'
only_failure_is '["part", "SwappingInliner", "value", 2]'

# A pass that could have looked into a callee must go wrong again without it. This one runs only as part of the pipeline.
echo '__attribute__((noinline)) int thrice(int x) { return 3 * x; } int part(int x) { return thrice(x) / 8; }' >part.c
blame
only_failure_is '["part", "ShiftDivision", "value", 1]'

divide_by 1001
blame
only_failure_is '["part", "ShiftDivision", "crash", 4]'
divide_by 1003
blame --hang 2
only_failure_is '["part", "ShiftDivision", "hang", 4]'
divide_by 1005
blame
only_failure_is '["part", "ShiftDivision", "invalid-ir", 4]'
