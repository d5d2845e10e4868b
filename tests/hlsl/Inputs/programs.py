"""`programs.py TEMP SEED COUNT` makes random shaders, works out what each must show, and has values.py check that.

They mix what the front end has to keep apart: copies and aliases, indices that are known and unknown, loops and jumps.
Each piece of a shader is made together with a Python function that does the same.
"""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import values

PRELUDE = """#include "values.hlsli"
struct Cell { uint x; uint3 v; };
typedef uint Row[3];
typedef Cell Cells[2];
struct Box { uint x; Row row; Cells cells; uint2x3 m; };
RWStructuredBuffer<Box> boxes;
uint hash(uint words[18]) { uint sum = 0; for (int i = 0; i < 18; ++i) sum = sum * 31 + words[i]; return sum; }
"""
SIZES = {"uint": 1, "uint3": 3, "Row": 3, "Cell": 4, "uint2x3": 6, "Cells": 8, "Box": 18}
ELEMENTS = {"uint3": "uint", "Row": "uint", "uint2x3": "uint3", "Cells": "Cell"}
MEMBERS = {
    "uint3": [(".y", "uint", [1]), (".zxy", "uint3", [2, 0, 1])],
    "uint2x3": [("._21", "uint", [3]), ("._13_22_11", "uint3", [2, 4, 0])],
    "Cell": [(".x", "uint", [0]), (".v", "uint3", [1, 2, 3])],
    "Box": [(".x", "uint", [0]), (".row", "Row", [1, 2, 3]), (".cells", "Cells", [*range(4, 12)]),
            (".m", "uint2x3", [*range(12, 18)])],
}
OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": lambda a, b: (a + b) % 2**32, "*": lambda a, b: a * b % 2**32, "^": lambda a, b: a ^ b}

# A variable is a list of words, and each word is a list of one number, so that places can share it.
Words = list[list[int]]
Memory = dict[str, Words]
Place = tuple[str, Callable[[Memory], Words]]
Number = tuple[str, Callable[[Memory], int]]
# Running a statement gives the keyword of the jump that leaves it, if any.
Statement = tuple[str, Callable[[Memory], str | None]]


def copy(words: Words) -> Words:
    return [list(word) for word in words]


def assign(target: Words, source: Words) -> None:
    for word, (number,) in zip(target, copy(source)):
        word[0] = number


@dataclass
class Function:
    name: str
    parameters: list[tuple[str, str, str]]
    body: Statement


@dataclass
class Maker:
    chance: random.Random
    types: dict[str, str] = field(default_factory=dict)
    constants: set[str] = field(default_factory=set)
    functions: list[Function] = field(default_factory=list)
    count: int = 0

    def declare(self, kind: str, is_constant: bool = False) -> str:
        self.count += 1
        name = f"v{self.count}"
        self.types[name] = kind
        self.constants |= {name} if is_constant else set()
        return name

    def narrow(self, place: Place, kind: str, depth: int) -> tuple[Place, str]:
        text, find = place
        if kind in MEMBERS and (kind not in ELEMENTS or self.chance.random() < 0.5):
            suffix, part, chosen = self.chance.choice(MEMBERS[kind])
            return (text + suffix, lambda memory: [find(memory)[at] for at in chosen]), part
        size = SIZES[ELEMENTS[kind]]
        length = SIZES[kind] // size
        index, compute = self.number(depth - 1)
        return (f"{text}[{index} % {length}]", lambda m: find(m)[compute(m) % length * size:][:size]), ELEMENTS[kind]

    def place(self, wanted: str, depth: int = 1, is_written: bool = False) -> Place:
        while True:
            name = self.chance.choice([name for name in self.types if not (is_written and name in self.constants)])
            place: Place = (name, lambda memory: memory[name])
            kind = self.types[name]
            while kind != "uint" and (kind != wanted or (kind == "uint3" and self.chance.random() < 0.3)):
                place, kind = self.narrow(place, kind, depth)
            if kind == wanted:
                return place

    def number(self, depth: int = 2) -> Number:
        pick = self.chance.random()
        if depth < 0 or pick < 0.3:
            value = self.chance.randrange(12)
            return self.chance.choice([f"{value}u", f"U({value})"]), lambda memory: value
        if depth == 0 or pick < 0.7:
            text, find = self.place("uint", depth)
            return text, lambda memory: find(memory)[0][0]
        (a, first), (b, second), (c, third) = (self.number(depth - 1) for _ in range(3))
        if pick < 0.8:
            return f"({a} & 1 ? {b} : {c})", lambda memory: second(memory) if first(memory) & 1 else third(memory)
        operator = self.chance.choice(list(OPERATORS))
        return f"({a} {operator} {b})", lambda memory: OPERATORS[operator](first(memory), second(memory))

    def update(self) -> Statement:
        (target, find), (text, compute) = self.place(self.chance.choice(["uint", "uint3"]), 1, True), self.number()
        operator = self.chance.choice("++^")
        return f"{target} {operator}= {text};", lambda memory: assign(
            find(memory), [[OPERATORS[operator](old, compute(memory))] for old, in find(memory)])

    def assignment(self) -> Statement:
        kind = self.chance.choice(list(SIZES))
        (target, find_target), (source, find_source) = self.place(kind, 1, True), self.place(kind)
        return f"{target} = {source};", lambda memory: assign(find_target(memory), find_source(memory))

    def declaration(self) -> Statement:
        kind = self.chance.choice(list(SIZES))
        source, find = self.place(kind)
        name = self.declare(kind, self.chance.random() < 0.5)
        return f"{kind} {name} = {source};", lambda memory: memory.update({name: copy(find(memory))})

    def call(self) -> Statement:
        function = self.chance.choice(self.functions)
        arguments = [self.place(kind, 1, passing == "inout") for passing, kind, _ in function.parameters]

        def run(memory: Memory) -> None:
            found = [find(memory) for _, find in arguments]
            memory.update({name: copy(words) for (_, _, name), words in zip(function.parameters, found)})
            function.body[1](memory)
            for (passing, _, name), words in zip(function.parameters, found):
                if passing == "inout":
                    assign(words, memory[name])

        # An array in groupshared memory is passed by reference.
        for (passing, kind, _), (text, _) in zip(function.parameters, arguments):
            if text.startswith("group") and passing == "inout" and kind in ("Row", "Cells", "Box"):
                return self.update()
        return f"{function.name}({', '.join(text for text, _ in arguments)});", run

    def branch(self, depth: int, jumps: list[str]) -> Statement:
        (test, compute), (a, first), (b, second) = self.number(), self.block(depth, jumps), self.block(depth, jumps)
        if self.chance.random() < 0.7:
            return f"if ({test} & 1) {a} else {b}", lambda memory: (first if compute(memory) & 1 else second)(memory)
        c, third = self.block(depth, [*jumps, "break"])
        a, first = self.block(depth, [*jumps, "break"])

        def run(memory: Memory) -> str | None:
            case = compute(memory) % 3
            jump = (first(memory) if case == 0 else None) or (third(memory) if case < 2 else None)
            return None if jump == "break" else jump

        return f"switch ({test} % 3) {{ case 0: {a} case 1: {c} }}", run

    def loop(self, depth: int, jumps: list[str]) -> Statement:
        trips = self.chance.randint(1, 3)
        hint, bound = self.chance.choice([("[unroll]", "{}"), ("[loop]", "{}"), ("", "{}"), ("", "U({})")])
        counter = self.declare("uint", True)
        text, body = self.block(depth, [*jumps, "break", "continue"])
        del self.types[counter]

        def run(memory: Memory) -> str | None:
            for trip in range(trips):
                memory[counter] = [[trip]]
                if (jump := body(memory)) in ("break", "return"):
                    return None if jump == "break" else jump
            return None

        return f"{hint} for (uint {counter} = 0; {counter} < {bound.format(trips)}; ++{counter}) {text}", run

    def statement(self, depth: int, jumps: list[str]) -> Statement:
        pick = self.chance.random()
        if depth > 0 and pick < 0.35:
            return self.chance.choice([self.branch, self.loop])(depth - 1, jumps)
        if jumps and pick > 0.9:
            jump, (test, compute) = self.chance.choice(jumps), self.number()
            return f"if ({test} % 3 == 0) {jump};", lambda memory: None if compute(memory) % 3 else jump
        calls = [self.call] * 2 if self.functions else []
        return self.chance.choice([self.update, self.update, self.assignment, self.declaration, *calls])()

    def block(self, depth: int, jumps: list[str]) -> Statement:
        outer = dict(self.types)
        statements = [self.statement(depth, jumps) for _ in range(self.chance.randint(1, 3 + depth))]
        self.types = outer
        text = "{\n" + "".join(text + "\n" for text, _ in statements) + "}"
        return text, lambda memory: next(filter(None, (run(memory) for _, run in statements)), None)

    def function(self) -> str:
        outer = dict(self.types)
        kinds = self.chance.choices(list(SIZES), k=self.chance.randint(1, 3))
        parameters = [(self.chance.choice(["in", "inout"]), kind, self.declare(kind)) for kind in kinds]
        function = Function(f"f{len(self.functions)}", parameters, self.block(1, ["return"]))
        self.functions.append(function)
        self.types = outer
        return f"void {function.name}({', '.join(map(' '.join, parameters))}) {function.body[0]}\n"


def make_shader(seed: int) -> str:
    maker = Maker(random.Random(seed), {"global": "Box", "group": "Box", "boxes[1]": "Box"})
    text = PRELUDE + "static Box global;\ngroupshared Box group;\n" + "".join(maker.function() for _ in range(3))
    maker.types["local"] = "Box"
    text += "[numthreads(1, 1, 1)] void main() {\nBox local;\n"
    memory: Memory = {}
    for name in maker.types:
        memory[name] = [[maker.chance.randrange(100)] for _ in range(SIZES["Box"])]
        text += f"{{ Box first = {{{', '.join(str(word) for word, in memory[name])}}}; {name} = first; }}\n"
    body, run = maker.block(2, [])
    run(memory)
    text += body + "\n"
    for name in maker.types:
        total = sum(word * 31**at for at, (word,) in enumerate(reversed(memory[name]))) % 2**32
        text += f"show(hash((uint[18]){name})); // is {total}\n"
    return text + "}\n"


def main() -> int:
    temp, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    failures = 0
    for seed in range(first, first + count):
        shader = Path(f"{temp}.{seed}.hlsl")
        shader.write_text(make_shader(seed))
        if values.check(shader, temp, []):
            shader.unlink()
        else:
            failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
