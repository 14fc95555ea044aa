# The pairs of corpus/verdicts get their verdicts when Z3 gets them whole.
# shellcheck source=tests/system/common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=tests/system/verdicts.bash
source "$root/tests/system/verdicts.bash"

check_verdicts --paranoid
