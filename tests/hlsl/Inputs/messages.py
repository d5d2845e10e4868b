"""`messages.py TEST TEMP [--update]` compiles each case of a test, and checks all that the compiler says about it.

A line `//--- OPTIONS` starts a case, which is compiled on its own, by default as a library. A comment

    int x = y;
    //      ^ error: unknown name 'y'

expects that message for that column of the last line of code. `//<<` stands for column 1 and `//<` for column 2, and
`//-` for a message that names no line. `--update` rewrites these comments from what the compiler says now.
"""

import difflib
import re
import shlex
import subprocess
import sys
from pathlib import Path

EXPECTATION = re.compile(r"//( *\^|<<?|-) (error|warning|note): ")
MESSAGE = re.compile(r"^case\.hlsl(?::(\d+):(\d+))?: ((?:error|warning|note): .*)\n", re.MULTILINE)


def marker(column: int) -> str:
    return "//" + (["-", "<<", "<"][column] if column < 3 else "^".rjust(column - 2))


def annotate(case: str, folder: Path) -> str:
    """The case, with the comments that describe what the compiler says."""
    code = [line for line in case.splitlines() if not EXPECTATION.match(line)]
    (folder / "case.hlsl").write_text("\n".join(code) + "\n")
    options = shlex.split(code[0].removeprefix("//---"))
    command = ["dxkiln", *([] if "-T" in options else ["-T", "lib_6_8"]), *options, "case.hlsl", "-Fo", "case.dxil"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    said = result.stderr
    if result.returncode != int("error: " in said) or (said and not MESSAGE.search(said)):
        sys.exit(f"status {result.returncode} for\n{case}{said}")
    comments: dict[int, str] = {}
    for message in MESSAGE.finditer(said):
        line, column = int(message[1] or 1), int(message[2] or 0)
        comments[line] = comments.get(line, "") + f"{marker(column)} {message[3]}\n"
    return "".join(f"{text}\n{comments.get(line, '')}" for line, text in enumerate(code, 1))


def main() -> int:
    test, folder = map(Path, sys.argv[1:3])
    folder.mkdir(parents=True, exist_ok=True)
    expected = test.read_text()
    head, *cases = re.split(r"^(?=//---)", expected, flags=re.MULTILINE)
    actual = head + "".join(annotate(case, folder) for case in cases)
    if "--update" in sys.argv:
        test.write_text(actual)
        return 0
    sys.stderr.writelines(difflib.unified_diff(expected.splitlines(True), actual.splitlines(True), str(test), "now"))
    return int(actual != expected or not cases)


if __name__ == "__main__":
    sys.exit(main())
