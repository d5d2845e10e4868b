"""Times the other uses of dxkiln turn about with DXC's tools, which must be on PATH, and prints a Markdown table.

A manifest's lines run in its own folder, or in the one after a comma: `MANIFEST,FOLDER`. The commands that read a
container or a listing get DXC's. A time is the median of the runs, and a ratio is a geometric mean.
"""

import argparse
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from run import BENCH, command_lines, elapsed_seconds, manifest_and_folder, run

# A row's two labels, our arguments, and the commands of DXC's that do the same.
Job = tuple[str, list[str], list[list[str]]]


def succeeds(command: list[str], folder: Path) -> bool:
    """At `-Od`, DXC refuses some shaders, and does not finish others."""
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, timeout=20).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def jobs_for(arguments: list[str], folder: Path, scratch: str) -> Iterator[Job]:
    container, listing, output = (f"{scratch}/{name}" for name in ("in.dxil", "in.ll", "out.dxil"))
    run(["dxc", *arguments, "-Fo", container], folder)
    Path(listing).write_text(run(["dxc", "-dumpbin", container]).stdout)
    compiling = [*arguments, "-Fo", output]
    if any(word.startswith("lib_") for word in arguments):
        yield "`-T lib_6_*` | `dxc`", compiling, [["dxc", *compiling]]
    if succeeds(["dxc", "-Od", *compiling], folder):
        yield "`-Od` | `dxc -Od`", ["-Od", *compiling], [["dxc", "-Od", *compiling]]
    yield "`dis` | `dxc -dumpbin`", ["dis", container], [["dxc", "-dumpbin", container]]
    yield "`validate` | `dxv`", ["validate", container], [["dxv", container]]
    yield "`reflect` | `dxa -dumpreflection`", ["reflect", container], [["dxa", "-dumpreflection", container]]
    yield ("A listing as input | `dxa`, then `dxv`", [listing, "-Fo", output],
           [["dxa", listing, "-o", f"{output}.unsigned"], ["dxv", f"{output}.unsigned", "-o", output]])


def measure(dxkiln: str, job: Job, folder: Path, runs: int) -> tuple[float, float]:
    """DXC's time, and how many times as fast we are."""
    _, arguments, commands = job
    rounds = [(sum(elapsed_seconds(command, folder) for command in commands),
               elapsed_seconds([dxkiln, *arguments], folder)) for _ in range(runs)]
    theirs, ours = (float(statistics.median(times)) for times in zip(*rounds))
    return theirs, theirs / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", nargs="*", metavar="MANIFEST[,FOLDER]", default=[str(BENCH / "shaders.txt")])
    parser.add_argument("--dxkiln", type=Path, default=BENCH.parent / "build/release/dxkiln")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not all(map(shutil.which, ["dxc", "dxa", "dxv"])):
        parser.error("dxc, dxa and dxv must be on PATH")

    rows = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for manifest, folder in map(manifest_and_folder, options.manifests):
            for arguments in command_lines(manifest):
                for job in jobs_for(arguments, folder, scratch):
                    rows[job[0]].append(measure(str(options.dxkiln.absolute()), job, folder, options.runs))
    headings = ["dxkiln", "beside", "count", "speed, DXC's being 1", "smaller half", "largest fifth", "least"]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for label, results in rows.items():
        gains = [gain for _, gain in sorted(results)]
        parts = [gains, gains[:(len(gains) + 1) // 2], gains[4 * len(gains) // 5:], [min(gains)]]
        print(f"| {label} | {len(gains)} | {' | '.join(f'{statistics.geometric_mean(part):.1f}' for part in parts)} |")


if __name__ == "__main__":
    main()
