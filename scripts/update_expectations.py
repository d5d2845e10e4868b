"""`update_expectations.py BUILD [TEST...]` makes failing tests expect what the program now prints.

lit rewrites the reference file of a failing `diff`. A failing FileCheck line is replaced with the output line that
FileCheck names as the intended match. A line with variables or regular expressions is left for a person.
"""

import re
import subprocess
import sys
from pathlib import Path

from run_tests import lit_command

# FileCheck stops at its first mismatch, so a test needs a round for each.
MAX_ROUNDS = 100
MISMATCH = re.compile(
    r"^# \| (?P<file>.+):(?P<line>\d+):(?P<column>\d+): error: [\w-]+: expected string not found in input\n"
    r"(?:# \|(?!.*: error: ).*\n)*?"
    r"# \| .+:\d+:(?P<start>\d+): note: possible intended match here\n"
    r"# \| (?P<actual>.*)",
    re.MULTILINE,
)


def rewrite_check(mismatch: re.Match[str]) -> bool:
    path = Path(mismatch["file"])
    lines = path.read_bytes().split(b"\n")
    index = int(mismatch["line"]) - 1
    # FileCheck counts columns after it has collapsed runs of white space.
    directive = re.match(rb"(.*?[A-Z][\w-]*:\s*)(.*)", lines[index])
    actual = mismatch["actual"][int(mismatch["start"]) - 1:].strip().encode()
    if not directive or directive[2] == actual or re.search(rb"\[\[|\{\{", directive[2] + b"\n" + actual):
        return False
    lines[index] = directive[1] + actual
    path.write_bytes(b"\n".join(lines))
    print(f"updated {path}:{index + 1}")
    return True


def main() -> int:
    build, *tests = sys.argv[1:]
    command = [*lit_command(build, tests), "--update-tests"]
    for _ in range(MAX_ROUNDS):
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        copied = re.findall(r"^# (update-diff-test: copied .*)", run.stdout, re.MULTILINE)
        for line in copied:
            print(line)
        rewritten = [rewrite_check(mismatch) for mismatch in MISMATCH.finditer(run.stdout)]
        if not copied and not any(rewritten):
            break
        command = [*lit_command(build, tests), "--update-tests", "--filter-failed"]
    return subprocess.run(lit_command(build, tests), check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
