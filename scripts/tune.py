"""`tune.py profile|order PROGRAM` runs the benchmark's shaders and the tests', and records a file in cmake/tuning.

`profile` takes a program built with the preset `counting`. `order` takes the release build, and runs it under Valgrind.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from lit_tests import read_tests

ROOT = Path(__file__).resolve().parent.parent
TUNING = ROOT / "cmake" / "tuning"
# The code of each kind of command follows that of the kinds before it.
KINDS = ["validate", "reflect", "dis", "hlsl", "ir"]
# The tests are many but try rare forms, so the benchmark's shaders count this many times.
BENCHMARK_WEIGHT = 20


@dataclass
class Command:
    kind: str
    arguments: list[str]
    weight: int = 1


def benchmark_commands(program: Path, scratch: Path) -> Iterator[Command]:
    lines = (ROOT / "bench" / "shaders.txt").read_text().splitlines()
    for number, compiling in enumerate(filter(None, (shlex.split(line, comments=True) for line in lines))):
        container, listing = f"{scratch}/{number}.dxil", f"{scratch}/{number}.ll"
        subprocess.run([program, *compiling, "-Fo", container, "-Fc", listing], cwd=scratch, check=True)
        yield Command("hlsl", [*compiling, "-Fo", "out"], BENCHMARK_WEIGHT)
        yield from (Command(kind, [kind, container], BENCHMARK_WEIGHT) for kind in ("validate", "reflect", "dis"))
        yield from (Command("ir", [source, "-Fo", "out"]) for source in (container, listing))


def test_commands(program: Path, scratch: Path) -> Iterator[Command]:
    """Only those that succeed."""
    jobs = {job.seed(): job for _, test in read_tests() for job in test.compiles}
    for number, (text, job) in enumerate(jobs.items()):
        source, container = scratch / f"test{number}.{'ll' if job.is_ir else 'hlsl'}", f"{scratch}/test{number}.dxil"
        source.write_bytes(text)
        compiling = [*job.options, str(source), "-Fo"]
        if subprocess.run([program, *compiling, container], cwd=scratch, capture_output=True).returncode == 0:
            yield Command("ir" if job.is_ir else "hlsl", [*compiling, "out"])
            yield Command(KINDS[number % 3], [KINDS[number % 3], container])


def record_profile(program: Path, commands: list[Command], scratch: Path) -> None:
    environment = {**os.environ, "LLVM_PROFILE_FILE": f"{scratch}/counts/%m.profraw"}
    for command in commands:
        for _ in range(command.weight):
            subprocess.run([program, *command.arguments], cwd=scratch, env=environment, capture_output=True)
    subprocess.run(["llvm-profdata-22", "merge", "--sparse", f"{scratch}/counts", "-o", TUNING / "branches.profdata"],
                   check=True)


def functions_run(program: Path, command: Command, scratch: Path) -> set[str]:
    with tempfile.NamedTemporaryFile("r") as trace:
        subprocess.run(["valgrind", "--tool=callgrind", f"--callgrind-out-file={trace.name}", "--demangle=no",
                        "--show-below-main=yes", "--compress-strings=no", program, *command.arguments],
                       cwd=scratch, capture_output=True)
        return set(re.findall(r"^fn=([A-Za-z_][\w.$]*)", Path(trace.name).read_text(), re.MULTILINE))


def record_order(program: Path, commands: list[Command], scratch: Path) -> None:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        traces = list(pool.map(lambda command: functions_run(program, command, scratch), commands))
    uses: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
    for command, trace in zip(commands, traces):
        uses[command.kind].update(dict.fromkeys(trace, command.weight))
    order: dict[str, None] = {}
    for counts in uses.values():
        order.update(dict.fromkeys(sorted(counts, key=lambda name: (-counts[name], name))))
    (TUNING / "functions.txt").write_text("".join(f"{name}\n" for name in order))


def main() -> int:
    recorders = {"profile": record_profile, "order": record_order}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", choices=recorders)
    parser.add_argument("program", type=Path)
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "shaders").symlink_to(ROOT / "bench" / "shaders")
        commands = [*benchmark_commands(program, scratch), *test_commands(program, scratch)]
        recorders[arguments.file](program, commands, scratch)
    print(f"{arguments.file}: recorded from {len(commands)} commands")
    return 0


if __name__ == "__main__":
    sys.exit(main())
