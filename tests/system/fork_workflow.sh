# The commands of the workflow for a fork of LLVM, on a small project whose opt is a script.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

workflow=$root/examples/llvm-fork.yml
# Runs the commands of the step with the given id, as GitHub's bash does.
step() {
  awk -v id="$1" '/^      - / { within = $3 == id } within && sub(/^          /, "")' "$workflow" >step.sh
  [[ -s step.sh ]] || return 99
  bash --noprofile --norc -eo pipefail step.sh
}
declare -f step >step.bash
export workflow
run_step() { exits "$1" bash -c "source step.bash; step $2"; }
failures() { xmllint --xpath 'count(//failure)' "$1"; }

sed -n 's/^  \(TESTS\|PASS\): /\1=/p' "$workflow" | mapfile -t settings
export "${settings[@]}" SECONDS_TO_FUZZ=3600 MIN_CHECKED=1
mkdir -p widen/build "fork/$TESTS"
# The workflow's campaigns are random and run by the clock, which a test's must not.
cat >widen/build/widen <<END
#!/bin/bash
[[ \$1 != fuzz ]] || set -- "\$@" --seed 3733526565 --runs 3000 -j 1
exec "$widen" "\$@"
END
chmod +x widen/build/widen
cat >fork/llvm/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(fork NONE)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_custom_target(opt COMMAND cp ${PROJECT_SOURCE_DIR}/opt bin/opt)
END
printf '#!/bin/sh\nexec opt-22 "$@"\n' >fork/llvm/opt
chmod +x fork/llvm/opt
cat >"fork/$TESTS/shift.ll" <<'END'
; RUN: opt -passes=instcombine -S < %s | FileCheck %s
define i8 @f(i8 %x) {
  %half = udiv i8 %x, 2
  ret i8 %half
}
END
cp -r fork base

# A change that does nothing passes, whatever faults LLVM has.
run_step 0 build
run_step 0 tests
run_step 0 campaign
holds 'all(.runs[]; .same_as_baseline == .changed and .changed > 0 and .undecided == 0)' campaign/campaign.json
run_step 0 report
failures tests.xml | grep -cx 0
failures campaign.xml | grep -cx 0

# One that is wrong fails both steps, until it is known.
printf '#!/bin/sh\nopt-22 "$@" | sed "s/ lshr / ashr /; s/ = zext i/ = sext i/"\n' >fork/llvm/opt
run_step 0 build
run_step 1 tests | sed -n 's/^  cause: //p' >causes
grep -q 'udiv/urem becomes ashr' causes
failures tests.xml | grep -cx 1
run_step 1 campaign
run_step 0 report
grep -q '<table id="findings"' campaign/report.html
cp causes fork/.widen-known
run_step 0 tests

# Each artifact is there.
sed -n '/upload-artifact/,$s/^            //p' "$workflow" | xargs ls -d | wc -l | grep -cx 4
