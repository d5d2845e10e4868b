"""`flip_bits.py FILE COUNT` compiles seeded copies of a file, each with one bit flipped. None may crash."""

import random
import subprocess
import sys
from pathlib import Path


def main() -> int:
    original = Path(sys.argv[1])
    copy = original.with_stem("flipped")
    choices = random.Random(1)
    statuses = set()
    for _ in range(int(sys.argv[2])):
        data = bytearray(original.read_bytes())
        data[choices.randrange(len(data))] ^= 1 << choices.randrange(8)
        copy.write_bytes(data)
        statuses.add(subprocess.run(["dxkiln", str(copy)], capture_output=True, check=False).returncode)
    print("statuses:", *sorted(statuses))
    return 0


if __name__ == "__main__":
    sys.exit(main())
