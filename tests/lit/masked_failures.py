"""Finds shell commands whose failure `set -e` ignores, where shellcheck does not.  usage: masked_failures.py SCRIPT..."""

import re
import sys

# Comments, quoted text, here-documents and conditions, whose failure is meant to be ignored.
NOT_COMMANDS = re.compile(
    r"""(?<!\S)\#[^\n]* | \\. | '[^']*' | "(?:\\.|[^"\\])*" | <<'?(\w+)'?\n.*?\n\1\n
    | \[\[\s.*?\s\]\] | \(\(.*?\)\) | \b(?:if|elif|while|until)\s[^\n]*?;\s*(?:then|do)\b""",
    re.VERBOSE | re.DOTALL,
)
NEGATION = (r"(?:^|[;({&|]|\b(?:do|then|else))[ \t]*!\s", "`! command` cannot fail: name its status with `exits`")
IN_SCRIPTS = [
    NEGATION,
    (r"&&", "the left of && cannot fail: write two commands, or use `if`"),
    (r"\|\|\s*(?:true\b|:)", "`|| true` hides a crash too: name the statuses with `allowing`"),
]
# The status of a whole RUN line is checked, so && is safe as long as no command follows the list.
IN_RUN_LINES = [NEGATION, (r"&&[^;]*;(?!\s*\}\s*$)", "the left of && cannot fail before a `;`: write two commands")]


def masked_failures(script, patterns):
    """Yields the line number and the complaint for each."""
    commands = NOT_COMMANDS.sub(lambda match: "_" + "\n" * match[0].count("\n"), script)
    for number, line in enumerate(commands.split("\n"), 1):
        yield from ((number, complaint) for pattern, complaint in patterns if re.search(pattern, line))


def main(paths):
    complaints = []
    for path in paths:
        with open(path, encoding="utf-8") as file:
            complaints += [f"{path}:{number}: {why}" for number, why in masked_failures(file.read(), IN_SCRIPTS)]
    sys.exit("\n".join(complaints) or None)


if __name__ == "__main__":
    main(sys.argv[1:])
