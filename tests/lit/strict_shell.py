"""RUN lines in which every command counts.

lit joins RUN lines with &&, where bash ignores `set -e`, so a loop would report only its last round.
"""

import os
import subprocess
import tempfile

import lit.formats
import lit.Test
import lit.TestRunner as runner
from masked_failures import IN_RUN_LINES, masked_failures

# Nothing sees the status of a $(...) that is an argument, or of a <(...), so a failure is also noted in a file.
PROLOGUE = [
    "set -Eeuo pipefail",
    "shopt -s inherit_errexit failglob",
    """trap 'echo "failed: $BASH_COMMAND" >>"$FAILURES"' ERR""",
    "set -x",
]


def run_commands(commands, folder, environment):
    # `set -e` lets the first part of `a && b` fail, so each line's own status is checked too.
    script = PROLOGUE + [f"{command}\n(exit $?)" for command in commands]
    with tempfile.NamedTemporaryFile("r", errors="replace") as failures:
        run = subprocess.run(
            ["bash", "-c", "\n".join(script)],
            cwd=folder,
            env={**environment, "FAILURES": failures.name},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        noted = failures.read()
    return lit.Test.Result(lit.Test.FAIL if run.returncode or noted else lit.Test.PASS, run.stdout + noted)


class StrictShellTest(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        lines = runner.parseIntegratedTestScript(test)
        if isinstance(lines, lit.Test.Result):
            return lines
        folder, base = runner.getTempPaths(test)
        lines = runner.applySubstitutions(lines, runner.getDefaultSubstitutions(test, folder, base))
        commands = [line.split(")", 1)[1] if line.startswith("%dbg(") else line for line in lines]
        complaints = [f"{why}\n{command}" for command in commands for _, why in masked_failures(command, IN_RUN_LINES)]
        if complaints:
            return lit.Test.Result(lit.Test.FAIL, "\n".join(complaints))
        os.makedirs(folder, exist_ok=True)
        return run_commands(commands, folder, test.config.environment)
