"""Times `dxkiln run` on a 1920x1080 pass of execute/grade.hlsl, on one core and on all. Prints a Markdown table."""

import argparse
import statistics
import tempfile
from pathlib import Path

from run import BENCH, count_instructions, elapsed_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dxkiln", type=Path, default=BENCH.parent / "build/release/dxkiln")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    dxkiln = str(options.dxkiln.absolute())
    with tempfile.TemporaryDirectory() as folder:
        shader = f"{folder}/grade.dxil"
        instructions = count_instructions([dxkiln, "-T", "cs_6_0", "execute/grade.hlsl", "-Fo", shader])
        print(f"| 1920x1080, {instructions} instructions | time (ms) |\n|---|---|")
        choices: dict[str, list[str]] = {"one core": ["-j", "1"], "all cores": []}
        for label, cores in choices.items():
            command = [dxkiln, "run", "--quiet", *cores, "execute/grade.yaml", shader]
            times = [1000 * elapsed_seconds(command) for _ in range(max(options.runs, 1))]
            print(f"| {label} | {statistics.median(times):.0f} |", flush=True)


if __name__ == "__main__":
    main()
