"""Times `dxkiln batch` beside `xargs -P2 dxc`, and measures its memory. Prints a Markdown table.

A manifest's lines run in its own folder, or in the one after a comma: `MANIFEST,FOLDER`. They must name no outputs and
have no permutations, since DXC takes them too. A time is the sum over the manifests of each one's median.
"""

import argparse
import shlex
import shutil
import statistics
import tempfile
from pathlib import Path

from run import BENCH, command_lines, elapsed_seconds, manifest_and_folder, peak_megabytes

DXC, COLD, UNCHANGED, ONE_THREAD = "`xargs -P2 dxc`", "Cold batch, `-j2`", "Nothing changed, `-j2`", "Cold batch, `-j1`"


def time_dxc(dxc: str, manifest: Path, folder: Path, scratch: Path) -> float:
    lines = [shlex.join([*words, "-Fo", f"{scratch}/{n}.dxil"]) for n, words in enumerate(command_lines(manifest))]
    (scratch / "lines").write_text("\n".join(lines))
    return elapsed_seconds(["xargs", "-P2", "-L1", "-a", str(scratch / "lines"), dxc], folder)


def time_manifest(options: argparse.Namespace, manifest: Path, folder: Path) -> dict[str, float]:
    rounds: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(options.runs):
            if options.dxc and number < options.dxc_runs:
                rounds.setdefault(DXC, []).append(time_dxc(options.dxc, manifest, folder, Path(scratch)))
            for label, threads in (COLD, 2), (UNCHANGED, 2), (ONE_THREAD, 1):
                output = f"{scratch}/{number}-{threads}"
                command = [options.dxkiln, "batch", str(manifest), "-o", output, f"-j{threads}"]
                rounds.setdefault(label, []).append(elapsed_seconds(command, folder))
    return {label: statistics.median(times) for label, times in rounds.items()}


def memory_of_permutations(dxkiln: str, hundreds: int) -> float:
    """Each permutation has code of its own."""
    def axis(name: str, count: int) -> str:
        return f"-D {name}={{{','.join(map(str, range(count)))}}}"

    with tempfile.TemporaryDirectory() as scratch:
        manifest = Path(scratch, "list.txt")
        manifest.write_text(f"-T ps_6_0 -E pixel {axis('ROW', hundreds)} {axis('COLUMN', 100)} "
                            "-D saturate(x)=saturate(x*(ROW*100+COLUMN)) shaders/tonemap.hlsl")
        return peak_megabytes([dxkiln, "batch", str(manifest), "-o", scratch, "-j2"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", nargs="*", metavar="MANIFEST[,FOLDER]", default=[str(BENCH / "shaders.txt")])
    parser.add_argument("--dxkiln", default=str(BENCH.parent / "build/release/dxkiln"))
    parser.add_argument("--dxc", default=shutil.which("dxc"))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--dxc-runs", type=int, default=1)
    options = parser.parse_args()
    if min(options.runs, options.dxc_runs) < 1:
        parser.error("there must be at least one run")
    options.dxkiln, options.dxc = (path and str(Path(path).absolute()) for path in (options.dxkiln, options.dxc))

    seconds: dict[str, float] = {}
    shaders = 0
    for manifest, folder in map(manifest_and_folder, options.manifests):
        shaders += len(command_lines(manifest))
        for label, median in time_manifest(options, manifest, folder).items():
            seconds[label] = seconds.get(label, 0) + median
    print(f"| {shaders} shaders | time (s) | speed, DXC's being 1 |\n|---|---|---|")
    for label, total in seconds.items():
        print(f"| {label} | {total:.3f} | {f'{seconds[DXC] / total:.1f}' if options.dxc else ''} |")
    print(f"\nTwo threads are {seconds[ONE_THREAD] / seconds[COLD]:.2f} times as fast as one.", flush=True)
    few, many = (memory_of_permutations(options.dxkiln, hundreds) for hundreds in (20, 200))
    print(f"Peak memory is {few:.1f} MB for 2,000 permutations, and {many:.1f} MB for 20,000.")


if __name__ == "__main__":
    main()
