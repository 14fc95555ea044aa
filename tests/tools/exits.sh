# Runs a command, with its errors on standard output, and fails unless it has the given exit status.
wanted=$1
shift
"$@" 2>&1
status=$?
[[ $status -eq $wanted ]] || { echo "exit status $status, not $wanted: $*" >&2; exit 1; }
