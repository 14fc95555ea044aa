# shellcheck shell=bash disable=SC2154,SC2312 # common.bash comes first, and sets pipefail
# Draws fresh pairs. SEED chooses the sample.
seed=${SEED:-1}
codegenprepare='require<profile-summary>,function(codegenprepare)'

body() { sed -n '/^define/,/^}/ { /^define/d; s/ *;.*//; s/#[0-9]*//g; p }' "$1"; }

# draw_promoted FOLDER COUNT [damaged]: generated functions before and after CodeGenPrepare, as FOLDER/N.ll
draw_promoted() {
  local targets=(x86_64 x86_64 x86_64 aarch64 aarch64 aarch64 i386 i386 riscv64 armv7) made=0 n old new
  mkdir -p "$1"
  for ((n = 0; made < $2; n++)); do
    "$build/tests/chains" "${targets[n % 10]}" "$((seed * 100000 + n))" | opt-22 -S -o before.ll
    opt-22 -S -passes="$codegenprepare" before.ll -o after.ll
    old=$(body before.ll)
    new=$(body after.ll)
    [[ $old != "$new" ]] || continue
    if [[ -n ${3:-} ]]; then
      "$build/tests/damage" after.ll "$seed$n" >damaged.ll || continue
      mv damaged.ll after.ll
    fi
    sed -n '1,/^}/p' before.ll >"$1/$made.ll"
    sed -n '/^define/,/^}/ { s/@src/@tgt/; p }' after.ll >>"$1/$made.ll"
    made=$((made + 1))
  done
}

# Lists FILE:NAME for each function under a folder of LLVM's tests, in a random order.
shuffled_functions() {
  head -c 4000000 /dev/zero | openssl enc -aes-128-ctr -pbkdf2 -nosalt -pass "pass:$seed" >random
  grep -roP '^define [^@]*@\K[\w.]+(?=\()' --include='*.ll' "$1" | sort | shuf --random-source=random
}

# draw_tests FOLDER COUNT PIPELINE TESTS: functions that the pipeline changes, as FOLDER/N/{before.ll,after.ll,origin}.
# It leaves out those that call a target's intrinsics, and the tests of targets that widen does not know.
draw_tests() {
  local made=0 file name triple old new
  shuffled_functions "$4" | grep -vE '/(AMDGPU|NVPTX|Hexagon|Mips|PowerPC|SystemZ|SPARC|WebAssembly|XCore|VE)/' >functions
  while IFS=: read -r file name; do
    ((made < $2)) || break
    triple=$(allowing 0,1 grep -oPm1 -- '-mtriple[= ]\K\S+' "$file" | sed -n 1p)
    [[ -n $triple || $3 != "$codegenprepare" ]] || grep -q 'target triple' "$file" || triple=x86_64-linux-gnu
    # Each step may refuse a test that was written for another release.
    llvm-extract-22 -S -func "$name" "$file" -o alone.ll 2>/dev/null || continue
    if grep -qE '@llvm\.(x86|aarch64|arm|riscv|ppc)\.' alone.ll; then continue; fi
    opt-22 -S ${triple:+"-mtriple=$triple"} alone.ll -o before.ll 2>/dev/null || continue
    timeout 20 opt-22 -S -passes="$3" before.ll -o after.ll 2>/dev/null || continue
    old=$(body before.ll)
    new=$(body after.ll)
    [[ -n $new && $old != "$new" ]] || continue
    install -D -m 644 -t "$1/$made" before.ll after.ll
    echo "${file#"$4"/} @$name" >"$1/$made/origin"
    made=$((made + 1))
  done <functions
}

# draw_casts FOLDER COUNT TESTS: functions of scalar integers alone that have a cast, and that InstCombine changes in a
# way that widen proves. They are laid out as by draw_tests.
draw_casts() {
  local made=0 file name text old new
  shuffled_functions "$3" >functions
  while IFS=: read -r file name; do
    ((made < $2)) || break
    text=$(sed -n "/^define.*@$name(/,/^}/ { s/;.*//; p }" "$file")
    [[ $text =~ \ (trunc|zext|sext)\  && ! $text =~ [\<*]|ptr|half|float|double|fp128|fp80 ]] || continue
    llvm-extract-22 -S -func "$name" "$file" -o before.ll 2>/dev/null || continue
    timeout 20 opt-22 -S -passes='instcombine<no-verify-fixpoint>' before.ll -o after.ll 2>/dev/null || continue
    old=$(body before.ll)
    new=$(body after.ll)
    [[ $old != "$new" ]] || continue
    "$widen" prove --timeout 20 before.ll after.ll >/dev/null 2>&1 || continue
    install -D -m 644 -t "$1/$made" before.ll after.ll
    echo "${file#"$3"/} @$name" >"$1/$made/origin"
    made=$((made + 1))
  done <functions
}

# draw_steps FOLDER COUNT FILE.c: single steps of -O2 on some of its functions, each of at most 1,500 lines of IR.
draw_steps() {
  local name dump previous old new made=0
  mkdir -p "$1.source"
  clang-22 -O2 -w -Xclang -disable-llvm-passes -S -emit-llvm "$3" -o "$1.source/all.ll"
  shuffled_functions "$1.source" | sed -n '1,70s/.*://p' >functions
  while read -r name; do
    previous=$1.source/$name.ll
    llvm-extract-22 -S -func "$name" "$1.source/all.ll" -o "$previous"
    [[ $(wc -l <"$previous") -le 1500 ]] || continue
    opt-22 -passes='default<O2>' -print-changed=quiet -print-module-scope -disable-output "$previous" 2>&1 |
      sed 's/^\*\*\* IR Dump/; &/' | csplit -sz -n 3 -f "$1.source/$name.step" - '/^; \*\*\* IR Dump/' '{*}'
    old=$(body "$previous")
    for dump in "$1.source/$name".step*; do
      new=$(body "$dump")
      [[ $new == "$old" ]] || echo "$previous $dump"
      previous=$dump old=$new
    done
  done <functions | shuf --random-source=random -n "$2" | while read -r previous dump; do
    install -D -m 644 "$previous" "$1/$made/before.ll"
    install -m 644 "$dump" "$1/$made/after.ll"
    sed -n '1s/^; \*\*\* IR Dump After \(.*\) \*\*\*$/\1/p' "$dump" >"$1/$made/origin"
    made=$((made + 1))
  done
}

# These print proved, refuted or undecided.
our_verdict() {
  allowing 0,1,2,3 "$widen" prove --json --timeout 20 "$@" 2>/dev/null |
    jq -nr '[inputs.verdict // empty][0] | if . == "proved" or . == "refuted" then . else "undecided" end'
}
their_verdict() {
  allowing 0,1,124,134,139,255 timeout 20 "$ALIVE_TV" "$@" 2>&1 |
    awk '/seems to be correct/ { said = "proved" } /Transformation doesn.t verify/ { said = "refuted" } END { print said ? said : "undecided" }'
}
