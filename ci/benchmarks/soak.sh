# Thirty minutes with no plant: findings, and the worker's memory as it goes.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

seconds=${LIMIT:-1800}
"$widen" fuzz --time "$seconds" --json --out "${OUT:-campaign}" >result 2>/dev/null &
for tenth in 1 2 3 4 5 6 7 8 9; do
  sleep $((seconds / 10))
  megabytes=$(ps -o rss=,comm= --ppid $! | awk '/widen-fuzz/ { print int($1 / 1024); seen = 1 } END { exit !seen }')
  echo "after $((tenth * seconds / 10)) s: $megabytes MB"
done
allowing 0,1 wait $!
summary '"\(.executions) inputs, \(.transactions) transactions, \(.undecided) undecided, \(.findings) findings"' <result
