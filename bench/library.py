"""Times IDxcCompiler3::Compile in one process, on our libdxcompiler and on DXC's, and prints a Markdown table.

Each compile reads its includes from disk, validates and signs. A time is the median CPU time of the runs.
"""

import argparse
import contextlib
import ctypes
import shlex
import shutil
import statistics
import sys
import time
import uuid
from ctypes import byref, c_char_p, c_int32, c_size_t, c_uint32, c_void_p, c_wchar_p
from pathlib import Path
from typing import Any

from run import BENCH, command_lines

COMPILER = ("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0", "228b4687-5a6a-4730-900c-9702b2203f54")
UTILS = ("6245d6af-66e0-48fd-80b4-4d271796748c", "4605c4cb-2019-492a-ada4-65f20bb7d67f")
RESULT = "58346cda-dde7-4497-9461-6f87af5e0659"
UTF8 = 65001
# Positions in the interfaces' tables of methods.
RELEASE, COMPILE, GET_STATUS, CREATE_DEFAULT_INCLUDE_HANDLER = 2, 3, 3, 9


class Buffer(ctypes.Structure):
    _fields_ = [("data", c_char_p), ("size", c_size_t), ("code_page", c_uint32)]


def guid(text: str) -> bytes:
    return uuid.UUID(text).bytes_le


def call(target: c_void_p, method: int, *arguments: Any) -> None:
    table = ctypes.cast(target, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
    if ctypes.CFUNCTYPE(c_int32)(table[method])(target, *arguments) < 0:
        sys.exit(f"method {method} failed")


class Library:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.library = ctypes.CDLL(str(path.absolute()))
        self.compiler = self.create(*COMPILER)
        self.includes = c_void_p()
        call(self.create(*UTILS), CREATE_DEFAULT_INCLUDE_HANDLER, byref(self.includes))

    def create(self, class_id: str, interface_id: str) -> c_void_p:
        created = c_void_p()
        if self.library.DxcCreateInstance(guid(class_id), guid(interface_id), byref(created)) < 0:
            sys.exit(f"{self.path} lacks the class {class_id}")
        return created

    def compile_milliseconds(self, arguments: list[str]) -> float:
        source = Path(arguments[-1]).read_bytes()
        words = (c_wchar_p * len(arguments))(*arguments)
        result, status = c_void_p(), c_int32()
        start = time.process_time()
        call(self.compiler, COMPILE, byref(Buffer(source, len(source), UTF8)), words, len(arguments), self.includes,
             guid(RESULT), byref(result))
        call(result, GET_STATUS, byref(status))
        call(result, RELEASE)
        elapsed = time.process_time() - start
        if status.value < 0:
            sys.exit(f"{self.path} failed on {shlex.join(arguments)}")
        return elapsed * 1000


def measure(libraries: list[Library], arguments: list[str], runs: int) -> list[float]:
    rounds = [[library.compile_milliseconds(arguments) for library in libraries] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds)]


def print_row(label: str, times: list[float]) -> None:
    speed_up = [f"{times[1] / times[0]:.1f}x"] if len(times) == 2 else []
    print(f"| {' | '.join([label, *(f'{each:.2f}' for each in times), *speed_up])} |", flush=True)


def library_of_dxc() -> Path | None:
    program = shutil.which("dxc")
    return next(Path(program).resolve().parent.parent.glob("lib/libdxcompiler.so"), None) if program else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dxkiln", type=Path, default=BENCH.parent / "build/release/libdxcompiler.so")
    parser.add_argument("--dxc", type=Path, default=library_of_dxc(), help="by default, the library of `dxc` on PATH")
    parser.add_argument("--shaders", type=Path, default=BENCH / "shaders.txt", help="command lines, each input last")
    parser.add_argument("--runs", type=int, default=21)
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    libraries = [Library(path) for path in (options.dxkiln, options.dxc) if path]

    headings = ["shader", "dxkiln (ms)", *(["DXC (ms)", "speed-up"] if options.dxc else [])]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    rows = []
    lines = command_lines(options.shaders)
    with contextlib.chdir(options.shaders.parent):
        for arguments in lines:
            rows.append(measure(libraries, arguments, options.runs))
            print_row(f"`{shlex.join(arguments)}`", rows[-1])
    print_row("geometric mean", [statistics.geometric_mean(column) for column in zip(*rows)])


if __name__ == "__main__":
    main()
