# What a signal does to a campaign's processes, and what they report as they leave.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

children() { cat "/proc/$1/task/$1/children"; }
living() { for process in "$@"; do allowing 0,1,2 grep -s '^State:.[^Z]' "/proc/$process/status"; done; }
executions() { jq '[.runs[].executions] | add' "$1/campaign.json"; }

# A scheduler's SIGTERM may reach a worker before its supervisor. That is no crash.
for fuzzer in builtin libfuzzer; do
  "$widen" fuzz --json --no-sanitizers --fuzzer "$fuzzer" --out "$fuzzer" >summary.json &
  supervisor=$!
  for _ in 1 2; do
    await holds 'any(.runs[]; .executions > 0)' "$fuzzer/campaign.json"
    await grep -q . "/proc/$supervisor/task/$supervisor/children"
    workers=$(children "$supervisor")
    read -ra workers <<<"$workers"
    kill -TERM "${workers[@]}"
    await_nothing living "${workers[@]}"
    before=$(executions "$fuzzer")
    await holds "any(.runs[]; .executions > $before)" "$fuzzer/campaign.json"
  done
  kill -TERM "$supervisor"
  wait "$supervisor"
  summary_holds '.findings == 0 and .failures == 0' <summary.json
done

# Ctrl-C leaves neither the subject, nor what that started, nor a temporary folder.
cat >stuck <<'END'
#!/bin/sh
case $1 in --version | --help) exec opt-22 "$1" ;; esac
mktemp -d >/dev/null
sleep 1000 &
echo "$$ $!" >started.part && mv started.part started
wait
END
chmod +x stuck
mkdir temporary
TMPDIR=$work/temporary "$widen" fuzz --opt ./stuck --hang 1000 --out interrupted >/dev/null 2>errors &
supervisor=$!
await test -f started
read -ra processes <started
kill -INT "$supervisor"
allowing 2 wait "$supervisor"
grep -q 'nothing was checked' errors
await_nothing living "${processes[@]}"
find temporary interrupted/work -mindepth 1 | diff /dev/null -

# A leak is reported by a run that ends by the clock too.
echo '#include <stdlib.h>
static void *volatile kept;
__attribute__((constructor)) static void leak(void) { for (int i = 0; i < 100; i++) kept = malloc(77); }' >leak.c
clang-22 -shared -fPIC leak.c -o leak.so
LD_PRELOAD=$work/leak.so exits 1 "$widen" fuzz --time 1 --out leaking | grep -c '^engine: crash, AddressSanitizer: .*leaked'

# The package is stripped, but for the targets whose sanitizers must name functions.
cmake --install "$build" --strip --prefix stripped >/dev/null
nm stripped/libexec/widen/widen-fuzz-engine | grep -c ' stats_run$'
nm stripped/libexec/widen/widen-fast-engine 2>&1 | grep -c 'no symbols'
