"""Times dxkiln on each line of shaders.txt, turn about with DXC where `dxc` is on PATH, and prints a Markdown table.

Each figure is for a whole process that validates, signs and writes a container. A time is the median of the runs.
"""

import argparse
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import astuple, dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent


@dataclass
class Figures:
    milliseconds: float
    megabytes: float
    instructions: float


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, cwd=BENCH, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed:\n{result.stderr}")
    return result


def elapsed_milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    run(command)
    return (time.perf_counter() - start) * 1000


def peak_megabytes(command: list[str]) -> float:
    # A child of this process would count Python's memory as its own.
    return int(run(["/usr/bin/time", "--format=%M", *command]).stderr.split()[-1]) / 1024


def count_instructions(command: list[str]) -> int:
    return len(re.findall(r"^  [%a-z]", run([*command, "-Fc", "/dev/stdout"]).stdout, re.MULTILINE))


def measure(compilers: list[str], arguments: list[str], runs: int) -> list[Figures]:
    with tempfile.TemporaryDirectory() as folder:
        commands = [[compiler, *arguments, "-Fo", f"{folder}/out.dxil"] for compiler in compilers]
        rounds = [[elapsed_milliseconds(command) for command in commands] for _ in range(runs)]
        return [Figures(statistics.median(times), peak_megabytes(command), count_instructions(command))
                for command, times in zip(commands, zip(*rounds))]


def print_row(label: str, figures: list[Figures]) -> None:
    columns = zip(zip(*map(astuple, figures)), (".1f", ".1f", ".0f"))
    cells = [" / ".join(format(value, style) for value in values) for values, style in columns]
    if len(figures) == 2:
        cells.append(f"{figures[1].milliseconds / figures[0].milliseconds:.1f}x")
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def geometric_mean(figures: tuple[Figures, ...]) -> Figures:
    return Figures(*map(statistics.geometric_mean, zip(*map(astuple, figures))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dxkiln", default=str(BENCH.parent / "build/release/dxkiln"))
    parser.add_argument("--dxc", default=shutil.which("dxc"))
    parser.add_argument("--runs", type=int, default=21)
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    compilers = [str(Path(path).absolute()) for path in (options.dxkiln, options.dxc) if path]

    print("Each cell is dxkiln / DXC.\n" if options.dxc else "DXC is not on PATH, so dxkiln runs alone.\n")
    headings = ["shader", "time (ms)", "peak memory (MB)", "instructions", *(["speed-up"] if options.dxc else [])]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    rows = []
    for line in (BENCH / "shaders.txt").read_text().splitlines():
        if arguments := shlex.split(line, comments=True):
            rows.append(measure(compilers, arguments, options.runs))
            print_row(f"`{line}`", rows[-1])
    print_row("geometric mean", [geometric_mean(column) for column in zip(*rows)])


if __name__ == "__main__":
    main()
