# shellcheck shell=bash
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/../../ci/benchmarks/common.bash"
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR

exits() { bash "$root/tests/tools/exits.sh" "$@"; }
# Waits for a condition, however long the machine takes; CTest ends a test that never gets there.
await() { until "$@" >/dev/null 2>&1; do sleep 0.05; done; }
has_entries() { compgen -G "$1/*"; }
