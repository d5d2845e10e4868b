"""Finds the sources and options that the lit tests compile, as inputs for the fuzzers and for tuning."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "tests"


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


def read_tests() -> Iterator[tuple[Path, Test]]:
    for path in sorted(TESTS.rglob("*")):
        if path.suffix in (".hlsl", ".ll", ".test"):
            yield path, read_test(path)
