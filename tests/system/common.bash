# shellcheck shell=bash
# shellcheck source=ci/benchmarks/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/../../ci/benchmarks/common.bash"

exits() { bash "$root/tests/tools/exits.sh" "$@"; }
# Waits for a condition, however long the machine takes; CTest ends a test that never gets there.
await() { until "$@" >/dev/null 2>&1; do sleep 0.05; done; }
# Waits until a command prints nothing.
await_nothing() {
  local printed=something
  while [[ -n $printed ]]; do
    sleep 0.05
    printed=$("$@")
  done
}
has_entries() { compgen -G "$1/*"; }
# Fails unless a jq filter gives exactly "true". "jq -e" passes on an empty input, and heeds only the last of several.
holds() {
  local answer
  answer=$(jq "$@")
  [[ $answer == true ]]
}
summary_holds() { holds "select(.summary).summary | $1"; }

# The command in a finding's record shows the failure again, from the finding's own folder.
reproduces() {
  local command
  command=$(jq -r .reproduce "$1/finding.json")
  PATH=$build:$PATH exits 1 env -C "$1" sh -c "$command" >/dev/null
}
# A campaign with the given fuzzer finds a planted fault, reduces it, and keeps it as a test.
finds_plant() {
  local fuzzer=$1 plant=$2
  exits 1 "$widen" fuzz --seed 1 --fuzzer "$fuzzer" --plant "$plant" --max-findings 1 --runs 200000 --out "$plant" >/dev/null
  for finding in "$plant"/findings/*; do
    holds '.instructions | 0 < . and . <= 10' "$finding/finding.json"
    reproduces "$finding"
    "$widen" keep "$finding" -o kept >/dev/null
  done
}
