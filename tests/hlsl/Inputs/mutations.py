"""`mutations.py TEMP SEED COUNT` damages the tokens of the project's shaders, and compiles what is left.

Each must compile, or be refused with an error that names a place in it. One that does neither is kept in TEMP.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

INPUTS = Path(__file__).resolve().parent
ROOT = INPUTS.parents[2]
TOKEN = re.compile(r'#(?:\\\n|.)*\n|"[^"\n]*"|[\w.]*\d[\w.]*|\w+|::|[-+*/%&|^<>=!]=|\+\+|--|&&|\|\||<<|\S')
STRANGERS = """0 -1 1.5 4294967295 true "text" void bool float4 int2x2 double uint64_t min16float Texture2D SamplerState
    RWByteAddressBuffer RayQuery<0> struct enum template typename typedef static const groupshared precise out inout
    this return break continue discard sizeof operator [unroll] [] [0] [2] {} () .x .xyzw :: ? : < > , = ++""".split()
# The one error that belongs to no place.
UNPLACED = re.compile(r"error: the entry point '\w+' is not defined")


def originals() -> list[tuple[Path, list[str]]]:
    """Each shader that a test compiles on its own, with its options."""
    shaders = [(ROOT / "examples" / "textured.hlsl", ["-T", "ps_6_0"])]
    for test in sorted(INPUTS.parent.glob("*/*.hlsl")):
        if found := re.search(r"RUN: %\{values\}(.*)", test.read_text()):
            shaders.append((test, ["-T", "cs_6_6", "-I", str(INPUTS), *found[1].split()]))
        elif found := re.search(r"RUN: dxkiln (-T \w+[^%\n]*)%s", test.read_text()):
            shaders.append((test, found[1].split()))
    return shaders


def mutate(tokens: list[str], chance: random.Random) -> None:
    at = chance.randrange(len(tokens))
    end = at + chance.randint(1, 6)
    # A token of the same sort often leaves a program that parses, and so reaches the later stages.
    alike = [token for token in tokens if (token[0].isalpha(), token[0].isdigit()) ==
             (tokens[at][0].isalpha(), tokens[at][0].isdigit())]
    match chance.randrange(10):
        case 0:
            del tokens[at + 1:]
        case 1:
            del tokens[at + 1:end + 1]
        case 2:
            tokens[at:at] = tokens[at:end]
        case 3:
            tokens.insert(at, chance.choice(STRANGERS))
        case 4 | 5:
            tokens[at] = chance.choice(STRANGERS)
        case _:
            tokens[at] = chance.choice(alike)


def is_acceptable(status: int, messages: str) -> bool:
    is_placed = re.search(r":\d+:\d+: (fatal )?error: ", messages) or UNPLACED.search(messages)
    return status == 0 or (status == 1 and bool(is_placed) and "internal error" not in messages)


def main() -> int:
    folder, seed, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    shaders = originals()
    faults = 0
    for number in range(seed, seed + count):
        chance = random.Random(number)
        original, options = chance.choice(shaders)
        tokens = TOKEN.findall(re.sub(r"//.*", "", original.read_text()))
        for _ in range(chance.choice([1, 1, 1, 2, 4])):
            mutate(tokens, chance)
        mutant = folder / f"{number}.hlsl"
        mutant.write_text("".join(token + ("\n" if token in ";{}" else " ") for token in tokens))
        command = ["dxkiln", *options, str(mutant), "-Fo", str(folder / "mutant.dxil")]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if is_acceptable(result.returncode, result.stderr):
            mutant.unlink()
        else:
            faults += 1
            print(f"{' '.join(command)}: status {result.returncode}\n{result.stderr}", file=sys.stderr)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
