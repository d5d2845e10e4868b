"""Compiles seeded random programs at -Od and -O3, runs them, and checks the values that they must give.

The files of a seed that fails stay in the folder.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from random_program import INPUT_WORDS, Program

THREADS = 4
PIPELINE = """\
Shaders: [{{Stage: Compute, Entry: main}}]
Buffers:
  - {{Name: In, Format: UInt32, Data: {inputs}}}
  - {{Name: Out, Format: UInt32, FillSize: {size}}}
  - {{Name: Expected, Format: UInt32, Data: {outputs}}}
Results: [{{Result: Values, Rule: BufferExact, Actual: Out, Expected: Expected}}]
DescriptorSets:
  - Resources:
    - {{Name: In, Kind: RWStructuredBuffer, DirectXBinding: {{Register: 0, Space: 0}}}}
    - {{Name: Out, Kind: RWStructuredBuffer, DirectXBinding: {{Register: 1, Space: 0}}}}
"""


def passes(seed: int, options: argparse.Namespace) -> bool:
    program = Program(seed)
    inputs = [[program.word() for _ in range(INPUT_WORDS)] for _ in range(THREADS)]
    outputs = [word for words in inputs for word in program.outputs(words)]
    source, pipeline, shader = (options.folder / f"{seed}.{suffix}" for suffix in ("hlsl", "yaml", "dxil"))
    source.write_text(program.text)
    pipeline.write_text(PIPELINE.format(inputs=sum(inputs, []), size=4 * len(outputs), outputs=outputs))
    compiler = options.compiler or options.dxkiln
    for level in ("-Od", "-O3"):
        for command in ([compiler, "-T", "cs_6_0", "-no-warnings", level, source, "-Fo", shader],
                        [options.dxkiln, "run", "--quiet", pipeline, shader]):
            if subprocess.run(command, check=False).returncode != 0:
                print(f"seed {seed} fails at {level}: see {source}", flush=True)
                return False
    for path in (source, pipeline, shader):
        path.unlink()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--dxkiln", default="dxkiln")
    parser.add_argument("--compiler", help="another compiler with DXC's command line")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    passed = sum(passes(seed, options) for seed in range(options.first, options.first + options.count))
    print(f"{passed} of {options.count} programs give the right values")
    return int(passed != options.count)


if __name__ == "__main__":
    sys.exit(main())
