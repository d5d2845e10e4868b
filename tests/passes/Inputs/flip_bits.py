"""`flip_bits.py FILE COUNT` gives seeded copies of a file, each with one bit flipped, to each command that reads IR."""

import random
import subprocess
import sys
from pathlib import Path


def main() -> int:
    original = Path(sys.argv[1])
    choices = random.Random(1)
    copies = [original.with_stem(f"flipped{number}") for number in range(int(sys.argv[2]))]
    for copy in copies:
        data = bytearray(original.read_bytes())
        data[choices.randrange(len(data))] ^= 1 << choices.randrange(8)
        copy.write_bytes(data)
    for command in ["compile", "-Zi"], ["opt", "-passes=finish"]:
        statuses = {subprocess.run(["dxkiln", *command, copy], capture_output=True).returncode for copy in copies}
        print(f"{command[0]}:", *sorted(statuses), flush=True)
    manifest = original.with_name("list.txt")
    manifest.write_text("".join(f"{copy.name} -Fo {copy.stem}.dxil\n" for copy in copies))
    batch = ["dxkiln", "batch", manifest.name, "-o", "out"]
    return int(subprocess.run(batch, cwd=original.parent, stderr=subprocess.STDOUT).returncode != 1)


if __name__ == "__main__":
    sys.exit(main())
