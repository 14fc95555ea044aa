# widen prove against alive-tv on fresh pairs from CodeGenPrepare, one processor each, with nothing cached.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=ci/benchmarks/samples.bash
source "$root/ci/benchmarks/samples.bash"

draw_promoted right 200
draw_promoted wrong 200 damaged
ours=$(for _ in 1 2 3; do timed allowing 0,1,3 pinned "$widen" prove -j 1 --quiet right; done | median)
verdicts=$(grep pairs: timed.out)
echo "widen: $verdicts, $ours s with start-up"
allowing 0,1,3 pinned "$widen" prove -j 1 --json wrong >damaged.json
summary '"damaged: \(.proved) proved, \(.refuted) refuted, \(200 - .proved - .refuted) undecided, \(.seconds) s in all"' <damaged.json
jq -rs '"the slowest damaged pair: \([.[].seconds // 0] | max) s"' damaged.json
pinned "$widen" prove -j 1 --json "$root/tests/lit/prove/wide_arithmetic.ll" | jq -r 'select(.file) | "\(.function): \(.verdict), \(.seconds * 1000) ms"'
[[ -n $ALIVE_TV ]] || exit 0

alive() { for pair in "$@"; do allowing 0,1 pinned "$ALIVE_TV" --disable-undef-input --smt-to=5000 "$pair"; done; }
pairs=(right/*.ll)
printf 'define void @src() {\n ret void\n}\ndefine void @tgt() {\n ret void\n}\n' >empty.ll
start_up=$(timed alive "${pairs[@]/*/empty.ll}")
total=$(timed alive "${pairs[@]}")
proved=$(grep -c 'seems to be correct' timed.out)
echo "alive-tv: $proved proved, $total s, of which $start_up s is start-up"
jq -nr "\"ratio without its start-up: \(($total - $start_up) / $ours | round)\""
