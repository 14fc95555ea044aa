# The pairs of corpus/verdicts get their verdicts by the usual strategy.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=tests/system/verdicts.bash
source "$root/tests/system/verdicts.bash"

check_verdicts --quick
