"""`fuzz.py BUILD [TARGET [SECONDS]]` makes seeds from the tests, and runs a fuzzer of tests/fuzz on them.

Without a target, it only replays the seeds of each. The corpus and the findings stay in BUILD/fuzz/TARGET.
"""

import argparse
import hashlib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "tests"
PROGRAMS = {"hlsl": "source", "ir": "source", "container": "container", "pipeline": "pipeline"}
MAX_BYTES = 32768
SECONDS_PER_INPUT = 60


@dataclass
class Compile:
    options: list[str]
    source: str
    is_ir: bool = False
    output: str = ""

    def seed(self) -> bytes:
        comment = ";" if self.is_ir else "//"
        code = re.sub(rf"(^|\s){comment}.*", "", self.source, flags=re.MULTILINE)
        lines = [f"{comment} {shlex.join(self.options)}", *filter(str.strip, code.splitlines())]
        return "\n".join([*lines, ""]).encode()


@dataclass
class Test:
    """What a lit test compiles, and the pipelines that it runs: each a YAML text and the names of containers."""
    compiles: list[Compile] = field(default_factory=list)
    runs: list[tuple[str, list[str]]] = field(default_factory=list)

    def add_command(self, words: list[str], files: dict[str, str]) -> None:
        inputs = [word for word in words if word.removeprefix("%t/") in files]
        if not inputs:
            return
        text = files[inputs[0].removeprefix("%t/")]
        if words[0] == "run":
            self.runs.append((text, [word for word in words if word.endswith(".dxil")]))
        elif words[0] == "opt":
            self.compiles.append(Compile([], text, is_ir=True))
        elif words[0].startswith("-"):
            at = words.index("-Fo") if "-Fo" in words else len(words)
            options = [word for word in words[:at] + words[at + 2:] if word != inputs[0]]
            is_ir = re.search(r"^define ", text, re.MULTILINE) is not None
            self.compiles.append(Compile(options, text, is_ir, output="".join(words[at + 1:at + 2])))


def read_test(path: Path) -> Test:
    """Understands the usual forms of RUN line, and passes over the rest."""
    text, test = path.read_text(errors="replace"), Test()
    _, *parts = re.split(r"^(?:#|//|;)--- (.*)\n", text, flags=re.MULTILINE)
    if "%{messages}" in text:
        _, *cases = re.split(r"^//---(.*)\n", text, flags=re.MULTILINE)
        for options, source in zip(map(shlex.split, cases[::2]), cases[1::2]):
            test.compiles.append(Compile(options if "-T" in options else ["-T", "lib_6_8", *options], source))
    for line in re.findall(r"RUN: %\{values\}(.*)", text):
        source = text.replace('#include "values.hlsli"', (TESTS / "hlsl/Inputs/values.hlsli").read_text())
        test.compiles += [Compile(["-T", "cs_6_6", build, *line.split()], source) for build in ("-O3", "-DKNOWN")]
    files = {"%s": text, **dict(zip(parts[::2], parts[1::2]))}
    for line in re.findall(r"RUN:(.*)", text):
        for command in re.findall(r"\bdxkiln ((?:\"[^\"]*\"|'[^']*'|[^\"'|&>\\])+?)(?= 2?>| \||&|$)", line):
            test.add_command(shlex.split(command), files)
    return test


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
    for path in sorted(TESTS.rglob("*")):
        if path.suffix in (".hlsl", ".ll", ".test"):
            for seed in seeds_of(read_test(path), target, dxkiln):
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
