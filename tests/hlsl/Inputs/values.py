"""`values.py TEST TEMP [OPTION...]` runs a compute shader and checks the values that it shows.

A line `show(x); // is 1 -2 0.5 true` lists all that the line shows, in order: integers, floats (with a point, `inf` or
`nan`) and bools. The shader is built three ways: optimised, not optimised, and with the numbers that it passes through
`I()`, `U()`, `F()` and `B()` known to the compiler. Word n of each buffer that it declares holds n.
"""

import json
import math
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

BUILDS = ["-O3", "-Od", "-DKNOWN"]
OWN_SPACE = 9
BUFFER_WORDS = 192
LOG_BYTES = 16384

Value = bool | int | float


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))}: status {result.returncode}\n{result.stderr}")
    return result.stdout


def describe(resource: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The buffer and the binding that serve a resource."""
    name = resource["name"]
    buffer = {"Name": name, "Format": "UInt32", "Data": list(range(BUFFER_WORDS))}
    if resource["space"] == OWN_SPACE:
        buffer = {"Name": name, "Format": "UInt32", "FillSize": LOG_BYTES if name == "Log" else 4}
    if "stride" in resource:
        buffer["Stride"] = resource["stride"]
    kinds = {"CBuffer": "ConstantBuffer", "RawBuffer": "ByteAddressBuffer", "TypedBuffer": "Buffer"}
    kind = ("RW" if resource["class"] == "UAV" else "") + kinds.get(resource["kind"], resource["kind"])
    place = {"Register": resource["register"], "Space": resource["space"]}
    return buffer, {"Name": name, "Kind": kind, "DirectXBinding": place, "HasCounter": "hasCounter" in resource}


def run(container: Path, pipeline: Path) -> list[int]:
    """The words of the log after one group has run."""
    buffers, bindings = zip(*map(describe, json.loads(output_of("dxkiln", "reflect", container))["resources"]))
    shaders, sets = [{"Stage": "Compute", "Entry": "main"}], [{"Resources": bindings}]
    pipeline.write_text(json.dumps({"Shaders": shaders, "Buffers": buffers, "DescriptorSets": sets}))
    printed = output_of("dxkiln", "run", pipeline, container, "-j", "1")
    count, *words = map(int, re.findall(r"Name: +Log\n.*?Data: +\[(.*?)\]", printed, re.DOTALL)[0].split(","))
    return words[:count]


def shown_values(log: list[int]) -> dict[int, list[Value]]:
    shown: dict[int, list[Value]] = {}
    for at in range(0, len(log), 4):
        line, kind, low, high = log[at:at + 4]
        shown.setdefault(line, []).append(struct.unpack_from("<" + "?Qqfd"[kind], struct.pack("<II", low, high))[0])
    return shown


def parse(word: str) -> Value:
    if word in ("true", "false"):
        return word == "true"
    return int(word, 0) if re.fullmatch(r"-?(\d+|0x[0-9a-f]+)", word) else float(word)


def expected_values(test: Path) -> dict[int, list[Value]]:
    lines = enumerate(test.read_text().splitlines(), 1)
    return {number: list(map(parse, line.split("// is ")[1].split())) for number, line in lines if "// is " in line}


def agree(shown: Value, expected: Value) -> bool:
    if isinstance(shown, float) and isinstance(expected, float):
        return math.isclose(shown, expected, rel_tol=1e-5, abs_tol=1e-6) or math.isnan(shown) and math.isnan(expected)
    return type(shown) is type(expected) and shown == expected


def check(test: Path, temp: str, options: list[str]) -> bool:
    expected = expected_values(test)
    container = Path(temp + ".dxil")
    faults = []
    for build in BUILDS:
        output_of("dxkiln", "-T", "cs_6_6", "-I", Path(__file__).parent, build, *options, test, "-Fo", container)
        if shutil.which("dxv"):
            output_of("dxv", container)
        shown = shown_values(run(container, Path(temp + ".yaml")))
        for line in sorted(shown.keys() | expected.keys()):
            got, wanted = shown.get(line, []), expected.get(line, [])
            if len(got) != len(wanted) or not all(map(agree, got, wanted)):
                faults.append(f"{test}:{line}: with {build}, shows {got}, not {wanted}\n")
    sys.stderr.writelines(faults)
    return not faults


if __name__ == "__main__":
    sys.exit(not check(Path(sys.argv[1]), sys.argv[2], sys.argv[3:]))
