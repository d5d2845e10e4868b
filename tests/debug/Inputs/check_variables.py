"""Checks debug information on random shaders: check_variables.py FOLDER FIRST_SEED COUNT.

Each shader stores some variables to a buffer. On every path to such a store, the last `dbg.value` of that variable
must name the value that is stored. The code must also be the same as without -Zi, at -Od and at -O3.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

# What can be assigned: its variable, and its first bit there.
PLACES = {"a": ("a", 0), "b": ("b", 0), "v.x": ("v", 0), "v.z": ("v", 64), "s.m._21": ("s", 96), "s.k": ("s", 0),
          "t[0].y": ("t", 32), "t[1].x": ("t", 64), "g": ("global.g", 0)}
HEAD = """RWByteAddressBuffer o;
struct S { uint k; uint2x2 m; };
static uint g = 3;
void bump(inout uint x, uint by) { if (by & 4) return; x += by; g ^= by; }
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
uint a = id.x, b = 1; uint3 v = id; S s = (S)id.y; uint2 t[2] = {id.xy, id.yz}; g += 0;
"""
NOTE = re.compile(r'dbg.value\(metadata i32 (\S+),.*var:"(\S+)" \S+?(?:piece, (\d+).*)? func:"main"')
Values = dict[tuple[str, int], str]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.shown: list[str] = []

    def place(self) -> str:
        return self.random.choice(list(PLACES))

    def statements(self, depth: int, in_loop: bool) -> str:
        return "".join(self.statement(depth, in_loop) + "\n" for _ in range(self.random.randint(1, 4)))

    def statement(self, depth: int, in_loop: bool) -> str:
        kind = self.random.randrange(9 if depth < 3 else 5)
        unknown = f"o.Load({self.random.randrange(64) * 4})"
        if kind == 0:
            self.shown.append(self.place())
            return f"o.Store({1024 + 4 * (len(self.shown) - 1)}, {self.shown[-1]});"
        if kind == 1:
            return f"{self.place()} = {self.random.choice([self.place(), unknown, '7'])};"
        if kind == 2:
            return f"{self.place()} += {unknown};"
        if kind == 3:
            return f"bump({self.place()}, {unknown});"
        if kind == 4:
            return f"if ({unknown}) {self.random.choice(['break', 'continue'])};" if in_loop else ";"
        if kind == 5:
            return f"for (uint i = 0; i < {unknown}; ++i) {{\n{self.statements(depth + 1, True)}}}"
        first, second = (self.statements(depth + 1, in_loop) for _ in range(2))
        if kind == 6:
            return f"switch ({unknown}) {{ case 1: {{ {first} }} break; default: {{ {second} }} break; }}"
        return f"if ({unknown}) {{\n{first}}} else {{\n{second}}}"

    def shader(self) -> str:
        text = HEAD + self.statements(0, False) + self.statements(0, False)
        for place in PLACES:
            text += f"o.Store({1024 + 4 * len(self.shown)}, {place});\n"
            self.shown.append(place)
        return text + "}\n"


def blocks_of(listing: str) -> dict[str, list[str]]:
    blocks: dict[str, list[str]] = {"0": []}
    lines = blocks["0"]
    for line in listing[listing.index("define void @main"):].split("\n}")[0].splitlines():
        if label := re.match(r"; <label>:(\d+)", line):
            lines = blocks.setdefault(label[1], [])
        lines.append(line)
    return blocks


def check_values(listing: str, shown: list[str]) -> int:
    """Walks the blocks until nothing changes. A value on which two paths disagree is forgotten."""
    blocks = blocks_of(listing)
    at_start: dict[str, Values] = {"0": {}}
    pending = ["0"]
    checked = set()
    while pending:
        block = pending.pop()
        values = dict(at_start[block])
        for line in blocks[block]:
            if note := NOTE.search(line):
                values[note[2], int(note[3] or 0)] = note[1]
            elif store := re.search(r"bufferStore.i32\(.*?, i32 (\d+), i32 undef, i32 (\S+),", line):
                place = shown[(int(store[1]) - 1024) // 4]
                assert values.get(PLACES[place]) == store[2], f"'{place}' is {values.get(PLACES[place])} at: {line}"
                checked.add(store[1])
        for successor in re.findall(r"label %(\d+)", "\n".join(blocks[block])):
            known = at_start.get(successor)
            met = values if known is None else {key: value for key, value in known.items() if values.get(key) == value}
            if met != known:
                at_start[successor] = met
                pending.append(successor)
    return len(checked)


def compile_shader(path: Path, *options: str) -> str:
    return subprocess.run(["dxkiln", "-T", "cs_6_0", "-verify-each", str(path), *options], check=True,
                          stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first, first + count):
        writer = Writer(seed)
        path = folder / f"{seed}.hlsl"
        path.write_text(writer.shader())
        print(path, flush=True)
        for level in "-O3", "-Od":
            listing = compile_shader(path, level, "-Zi")
            hashes = re.findall(r"shader hash: \w+", listing + compile_shader(path, level))
            assert hashes[0] == hashes[1], f"-Zi changes the code at {level}"
        assert check_values(listing, writer.shown) >= len(PLACES)


if __name__ == "__main__":
    main()
