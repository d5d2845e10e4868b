"""Checks the back end's values against LLVM's own JIT compiler.

    against_lli.py SCRATCH --seeds FIRST COUNT     programs from random_program.py
    against_lli.py SCRATCH program.ll WORD...      one program, on these input words

A program defines `void @test(ptr %in, ptr %out)`, and may write the first 64 words of `%out`. It is run natively, and
as a compute shader at -O3 and -Od. A failing program stays in SCRATCH.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from random_program import generate

OUT_WORDS = 64
BUFFER = 'target("dx.RawBuffer", i32, 1, 0)'

SHADER_ENTRY = f"""
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
  %in = call {BUFFER} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call {BUFFER} @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %from = call ptr @llvm.dx.resource.getpointer({BUFFER} %in, i32 0)
  %to = call ptr @llvm.dx.resource.getpointer({BUFFER} %out, i32 0)
  call void @test(ptr %from, ptr %to)
  ret void
}}
"""

NATIVE_ENTRY = """
@native.in = global [{count} x i32] [{words}], align 16
@native.out = global [{out} x i32] zeroinitializer, align 16
declare i64 @write(i32, ptr, i64)
define i32 @main() {{
  call void @test(ptr @native.in, ptr @native.out)
  call i64 @write(i32 1, ptr @native.out, i64 {size})
  ret i32 0
}}
"""

PIPELINE = """---
Shaders:
  - Stage: Compute
    Entry: main
Buffers:
  - {{ Name: In, Format: UInt32, Stride: 4, Data: {words} }}
  - {{ Name: Out, Format: UInt32, Stride: 4, FillSize: {size} }}
DescriptorSets:
  - Resources:
    - {{ Name: In, Kind: RWStructuredBuffer, DirectXBinding: {{ Register: 0, Space: 0 }} }}
    - {{ Name: Out, Kind: RWStructuredBuffer, DirectXBinding: {{ Register: 1, Space: 0 }} }}
...
"""


def run(*command: str | Path) -> bytes:
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        printed = (done.stderr + done.stdout).decode()[:2000]
        sys.exit(f"exit {done.returncode}: {' '.join(map(str, command))}\n{printed}")
    return done.stdout


def native_words(program: str, words: list[int], scratch: Path) -> list[int]:
    listed = ", ".join(f"i32 {word}" for word in words)
    entry = NATIVE_ENTRY.format(count=len(words), words=listed, out=OUT_WORDS, size=4 * OUT_WORDS)
    (scratch / "native.ll").write_text(program + entry)
    printed = run("lli", "-O0", "--fast-isel=false", scratch / "native.ll")
    return [int.from_bytes(printed[at:at + 4], "little") for at in range(0, len(printed), 4)]


def check(name: str, program: str, words: list[int], scratch: Path, flags: list[str]) -> None:
    wanted = native_words(program, words, scratch)
    source, shader, pipeline = scratch / "shader.ll", scratch / "shader.dxil", scratch / "pipeline.yaml"
    source.write_text(program + SHADER_ENTRY)
    pipeline.write_text(PIPELINE.format(words=words, size=4 * OUT_WORDS))
    for level in ("-O3", "-Od"):
        run("dxkiln", "-T", "cs_6_6", "-verify-each", level, *flags, source, "-Fo", shader)
        if shutil.which("dxv"):
            run("dxv", shader)
        printed = re.search(r"Name:\s+Out\b.*?Data:\s*\[(.*?)\]", run("dxkiln", "run", pipeline, shader).decode(), re.S)
        got = [int(word, 0) for word in printed[1].split(",")] if printed else []
        if got != wanted:
            wrong = [(at, *pair) for at, pair in enumerate(zip(got, wanted, strict=False)) if pair[0] != pair[1]]
            sys.exit(f"{name} at {level} {flags}: (word, got, wanted) = {wrong[:4]}")


def main() -> None:
    scratch = Path(sys.argv[1])
    scratch.mkdir(parents=True, exist_ok=True)
    if sys.argv[2] != "--seeds":
        check(sys.argv[2], Path(sys.argv[2]).read_text(), [int(word, 0) for word in sys.argv[3:]], scratch, [])
        return
    first, count = int(sys.argv[3]), int(sys.argv[4])
    for seed in range(first, first + count):
        check(f"seed {seed}", *generate(seed), scratch, ["-enable-16bit-types"] if seed % 4 == 3 else [])


if __name__ == "__main__":
    main()
