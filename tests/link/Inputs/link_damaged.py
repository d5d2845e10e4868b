"""Links a library with copies of another that each have one bit changed: link_damaged.py GOOD OTHER SEED COUNT.

Each link must succeed or end with a message.
"""

import random
import subprocess
import sys
from pathlib import Path


def main() -> None:
    good, original, seed, count = sys.argv[1], Path(sys.argv[2]).read_bytes(), int(sys.argv[3]), int(sys.argv[4])
    generator = random.Random(seed)
    for number in range(count):
        damaged = bytearray(original)
        damaged[generator.randrange(len(damaged))] ^= 1 << generator.randrange(8)
        Path("damaged.dxil").write_bytes(damaged)
        options = [["-T", "cs_6_7"], ["-T", "lib_6_7", "-Zi"]][number % 2]
        run = subprocess.run(["dxkiln", "-link", f"{good};damaged.dxil", *options, "-Fo", "linked.dxil"],
                             capture_output=True, check=False)
        assert run.returncode == 0 or (run.returncode == 1 and b"error: " in run.stderr), (number, run)


if __name__ == "__main__":
    main()
