# AFL++ runs clean, and finds a planted fault.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

"$widen" fuzz --seed 1 --json --out clean --fuzzer afl --runs 10000 | summary_holds '.transactions > 5000 and .corpus > 100'
finds_plant afl constant-sext
"$widen" check --exercise --stress kept >/dev/null

# --focus keeps the inputs that miss the rule out of the queue.
reached() { summary '[.coverage[]["E6"].reached // 0] | add'; }
plain=$("$widen" fuzz --seed 1 --json --out plain --fuzzer afl --runs 10000 | reached)
focused=$("$widen" fuzz --seed 1 --json --out focused --fuzzer afl --runs 10000 --focus E6 | reached)
((focused > 2 * plain))

# What another campaign puts into the exchange reaches AFL++ while it runs.
"$widen" fuzz --seed 1 --no-seeds --out trading --fuzzer afl --exchange exchange >/dev/null &
supervisor=$!
await holds 'any(.runs[]; .executions > 0)' trading/campaign.json
"$widen" fuzz --seed 2 --out other --fuzzer builtin --runs 3000 --exchange exchange >/dev/null
cp -n "$root"/corpus/genomes/* exchange/
await compgen -G 'trading/work/afl/worker0/queue/*sync:*'

# kill -9 leaves neither a process nor shared memory.
fuzzer=$(pgrep -P "$supervisor" afl-fuzz)
server=$(pgrep -P "$fuzzer")
segments() { awk -v creator="$fuzzer" '$5 == creator' /proc/sysvipc/shm; }
living() { ps -eo pid=,sid=,stat= | awk -v server="$server" '($1 == server || $2 == server) && $3 !~ /Z/'; }
segments | grep -c .
living | grep -c .
kill -9 "$supervisor"
allowing 137 wait "$supervisor"
await_nothing living
segments | diff /dev/null -
