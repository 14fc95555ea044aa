# The engine's rules at widths 1 to 64 and 128, on one processor.
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "$0")/common.bash"

pinned "$widen" rules -j 1 --json | summary '"\(.proved) rules proved, \(.rungs | add) instances, \(.seconds) s"'
