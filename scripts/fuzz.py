"""`fuzz.py BUILD [TARGET [SECONDS]]` makes seeds from the tests, and runs a fuzzer of tests/fuzz on them.

Without a target, it only replays the seeds of each. The corpus and the findings stay in BUILD/fuzz/TARGET.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lit_tests import Compile, Test, read_tests

PROGRAMS = {"hlsl": "source", "ir": "source", "container": "container", "pipeline": "pipeline"}
MAX_BYTES = 32768
SECONDS_PER_INPUT = 60


def container_of(job: Compile, dxkiln: Path) -> bytes:
    """Empty if the source does not compile."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "input.ll" if job.is_ir else "input.hlsl")
        source.write_bytes(job.seed())
        subprocess.run([dxkiln, *job.options, source, "-Fo", "out"], cwd=folder, capture_output=True, check=False)
        return Path(folder, "out").read_bytes() if Path(folder, "out").exists() else b""


def seeds_of(test: Test, target: str, dxkiln: Path) -> Iterator[bytes]:
    if target == "container":
        yield from (container_of(job, dxkiln) for job in test.compiles if job.output)
    elif target == "pipeline":
        jobs = {job.output: job for job in test.compiles}
        for yaml, names in test.runs:
            yield yaml.encode() + b"\0" + b"".join(container_of(jobs[name], dxkiln) for name in names if name in jobs)
    else:
        yield from (job.seed() for job in test.compiles if job.is_ir == (target == "ir"))


def write_seeds(target: str, dxkiln: Path, folder: Path) -> int:
    for old in folder.iterdir():
        old.unlink()
    for path, test in read_tests():
        for seed in seeds_of(test, target, dxkiln):
            if 0 < len(seed) <= MAX_BYTES:
                (folder / f"{path.stem}-{hashlib.sha1(seed).hexdigest()[:8]}").write_bytes(seed)
    return len(list(folder.iterdir()))


def fuzz(build: Path, target: str, seconds: int) -> bool:
    """Whether nothing was found."""
    seeds, corpus, findings = (build / "fuzz" / target / name for name in ("seeds", "corpus", "findings"))
    for folder in seeds, corpus, findings:
        folder.mkdir(parents=True, exist_ok=True)
    count = write_seeds(target, build / "dxkiln", seeds)

    command = [f"{build}/{PROGRAMS[target]}_fuzzer", f"-max_len={MAX_BYTES}", f"-timeout={SECONDS_PER_INPUT}",
               f"-artifact_prefix={findings}/"]
    if seconds:
        # A long run goes on past a finding.
        command += [f"-max_total_time={seconds}", "-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1",
                    "-ignore_ooms=1", "-keep_seed=1", str(corpus), str(seeds)]
    else:
        command += ["-runs=0", "-verbosity=0", str(seeds)]
    known = set(findings.iterdir())
    environment = {**os.environ, "UBSAN_OPTIONS": "print_stacktrace=1"}
    status = subprocess.run(command, stdin=subprocess.DEVNULL, env=environment, check=False).returncode
    found = set(findings.iterdir()) - known
    print(f"{target}: {count} seeds, {len(found)} new findings" + (f" in {findings}" if found else ""))
    return status == 0 and not found and count > 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("target", choices=PROGRAMS, nargs="?")
    parser.add_argument("seconds", type=int, nargs="?", default=1200)
    arguments = parser.parse_args()
    runs = [(arguments.target, arguments.seconds)] if arguments.target else [(target, 0) for target in PROGRAMS]
    return int(not all([fuzz(arguments.build.resolve(), target, seconds) for target, seconds in runs]))


if __name__ == "__main__":
    sys.exit(main())
