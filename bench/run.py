"""Times dxkiln on each line of a manifest, turn about with DXC where `dxc` is on PATH, and prints a Markdown table.

Each figure is for a whole process that validates, signs and writes a container. A time is the median of the runs.
A manifest's lines run in its own folder, or in the one after a comma: `MANIFEST,FOLDER`.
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

from chart import write_chart

BENCH = Path(__file__).resolve().parent


@dataclass
class Figures:
    milliseconds: float
    megabytes: float
    instructions: float


def run(command: list[str], folder: Path = BENCH) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False)
    if result.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed:\n{result.stderr}")
    return result


def elapsed_seconds(command: list[str], folder: Path = BENCH) -> float:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        status = subprocess.run(command, cwd=folder, stdout=log, stderr=log, check=False).returncode
        seconds = time.perf_counter() - start
        if status != 0:
            log.seek(0)
            sys.exit(f"{shlex.join(command)} failed in {folder}:\n{log.read()[-2000:].decode(errors='replace')}")
    return seconds


def peak_megabytes(command: list[str], folder: Path = BENCH) -> float:
    # A child of this process would count Python's memory as its own.
    return int(run(["/usr/bin/time", "--format=%M", *command], folder).stderr.split()[-1]) / 1024


def count_instructions(command: list[str], folder: Path = BENCH) -> int:
    return len(re.findall(r"^  [%a-z]", run([*command, "-Fc", "/dev/stdout"], folder).stdout, re.MULTILINE))


def measure(compilers: list[str], arguments: list[str], folder: Path, runs: int) -> list[Figures]:
    with tempfile.TemporaryDirectory() as scratch:
        commands = [[compiler, *arguments, "-Fo", f"{scratch}/out.dxil"] for compiler in compilers]
        rounds = [[1000 * elapsed_seconds(command, folder) for command in commands] for _ in range(runs)]
        return [Figures(statistics.median(times), peak_megabytes(command, folder), count_instructions(command, folder))
                for command, times in zip(commands, zip(*rounds))]


def print_row(label: str, figures: list[Figures]) -> None:
    columns = zip(zip(*map(astuple, figures)), (".1f", ".1f", ".0f"))
    cells = [" / ".join(format(value, style) for value in values) for values, style in columns]
    if len(figures) == 2:
        cells.append(f"{figures[1].milliseconds / figures[0].milliseconds:.1f}x")
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def geometric_mean(figures: tuple[Figures, ...]) -> Figures:
    return Figures(*map(statistics.geometric_mean, zip(*map(astuple, figures))))


def manifest_and_folder(argument: str) -> tuple[Path, Path]:
    name, _, folder = argument.partition(",")
    manifest = Path(name).absolute()
    return manifest, Path(folder or manifest.parent)


def command_lines(manifest: Path) -> list[list[str]]:
    return [words for line in manifest.read_text().splitlines() if (words := shlex.split(line, comments=True))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", nargs="*", metavar="MANIFEST[,FOLDER]", default=[str(BENCH / "shaders.txt")])
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the times beside DXC's")
    parser.add_argument("--dxkiln", default=str(BENCH.parent / "build/release/dxkiln"))
    parser.add_argument("--dxc", default=shutil.which("dxc"))
    parser.add_argument("--runs", type=int, default=21)
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.chart and not options.dxc:
        parser.error("--chart needs DXC")
    compilers = [str(Path(path).absolute()) for path in (options.dxkiln, options.dxc) if path]

    print("Each cell is dxkiln / DXC.\n" if options.dxc else "DXC is not on PATH, so dxkiln runs alone.\n")
    headings = ["shader", "time (ms)", "peak memory (MB)", "instructions", *(["speed-up"] if options.dxc else [])]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    rows = []
    for manifest, folder in map(manifest_and_folder, options.manifests):
        for arguments in command_lines(manifest):
            rows.append(measure(compilers, arguments, folder, options.runs))
            print_row(f"`{shlex.join(arguments)}`", rows[-1])
    print_row("geometric mean", [geometric_mean(column) for column in zip(*rows)])
    if options.chart:
        write_chart(options.chart, [(theirs.milliseconds, ours.milliseconds) for ours, theirs in rows])


if __name__ == "__main__":
    main()
