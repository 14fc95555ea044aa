# shellcheck shell=bash disable=SC2154 # common.bash comes first
# Draws fresh pairs. SEED chooses the sample.
seed=${SEED:-1}
codegenprepare='require<profile-summary>,function(codegenprepare)'

body() { sed -n '/^define/,/^}/ { /^define/d; s/ *;.*//; s/#[0-9]*//g; p }' "$1"; }
is_changed() { [[ -n $(body "$2") && $(body "$1") != "$(body "$2")" ]]; }
join_pair() { sed -n '1,/^}/p' "$1" && sed -n '/^define/,/^}/p' "$2" | sed '1s/@src/@tgt/'; }

# draw_promoted FOLDER COUNT [damaged]: generated functions before and after CodeGenPrepare, as FOLDER/N.ll
draw_promoted() {
  local targets=(x86_64 x86_64 x86_64 aarch64 aarch64 aarch64 i386 i386 riscv64 armv7) made=0 n
  mkdir -p "$1"
  for ((n = 0; made < $2; n++)); do
    "$build/tests/chains" "${targets[n % 10]}" "$((seed * 100000 + n))" | opt-22 -S -o before.ll
    opt-22 -S -passes="$codegenprepare" before.ll -o after.ll
    is_changed before.ll after.ll || continue
    if [[ -n ${3:-} ]]; then
      "$build/tests/damage" after.ll "$seed$n" >damaged.ll || continue
      mv damaged.ll after.ll
    fi
    join_pair before.ll after.ll >"$1/$((made++)).ll"
  done
}

random_bytes() { openssl enc -aes-128-ctr -pbkdf2 -nosalt -pass "pass:$seed" </dev/zero 2>/dev/null | head -c 4000000; }
# Lists FILE:NAME for each function under a folder of LLVM's tests, in a random order.
shuffled_functions() {
  allowing 0,1,141 random_bytes >random
  grep -roP '^define [^@]*@\K[\w.]+(?=\()' --include='*.ll' "$1" | sort | shuf --random-source=random
}

# A step may refuse a test that was written for another release.
extract_and_run() {
  local triple
  triple=$(grep -oPm1 -- '-mtriple[= ]\K\S+' "$1" | head -1) || true
  [[ -n $triple || $3 != *codegenprepare* ]] || grep -q 'target triple' "$1" || triple=x86_64-linux-gnu
  llvm-extract-22 -S -func "$2" "$1" -o alone.ll && ! grep -qE '@llvm\.(x86|aarch64|arm|riscv|ppc)\.' alone.ll &&
    opt-22 -S ${triple:+"-mtriple=$triple"} alone.ll -o before.ll &&
    timeout 20 opt-22 -S -passes="$3" before.ll -o after.ll && is_changed before.ll after.ll
}

# draw_tests FOLDER COUNT PIPELINE TESTS: functions that the pipeline changes, as FOLDER/N/{before.ll,after.ll,origin}.
# It leaves out those that call a target's intrinsics, and the tests of targets that widen does not know.
draw_tests() {
  local made=0 file name
  shuffled_functions "$4" | grep -vE '/(AMDGPU|NVPTX|Hexagon|Mips|PowerPC|SystemZ|SPARC|WebAssembly|XCore|VE)/' >functions
  while ((made < $2)) && IFS=: read -r file name; do
    extract_and_run "$file" "$name" "$3" 2>/dev/null || continue
    install -D -m 644 -t "$1/$made" before.ll after.ll
    echo "${file#"$4"/} @$name" >"$1/$((made++))/origin"
  done <functions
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
