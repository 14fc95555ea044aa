# The harnesses that fuzz the checker's boundary run clean, and decide something.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"

"$widen" fuzz --harness boundary --no-sanitizers --no-seeds --seed 1 --runs 1000 --json --out boundary | summary_holds '.changed > 500 and .proved > 1000'
"$widen" fuzz --harness optimizer --no-sanitizers --no-seeds --seed 1 --runs 1000 --json --out optimizer | summary_holds '.changed > 100 and .proved > 50'

# InstCombine has real faults on these values, so only the other findings count.
allowing 0,1 "$widen" fuzz --harness values --no-sanitizers --no-seeds --seed 1 --runs 3000 --json --out values 2>found | summary_holds '.changed > 1000 and .proved > 1000'
sed '/is refuted/d' found | sed -n '/^found /p' | diff /dev/null -
