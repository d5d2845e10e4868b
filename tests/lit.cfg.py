"""Configures lit: `lit-22 -sv tests/<area>` runs on the newest build, or on that of `--param build=<folder>`.

RUN lines may use:
  dxkiln (or %dxkiln), FileCheck, not, count, split-file
  %exits N <command>    passes if the command exits with status N
  %outside              a folder outside the checkout, the same in each run so that ccache serves builds there
  dxv                   Microsoft's validator, in tests with `REQUIRES: dxv` or under `%if dxv %{ ... %}`
"""

import hashlib
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

TESTS = Path(__file__).resolve().parent
LLVM_TOOLS = lit_config.params.get("llvm_tools", "/usr/lib/llvm-22/bin")


def find_build() -> Path:
    if "build" in lit_config.params:
        return Path(lit_config.params["build"]).resolve()
    programs = list(TESTS.parent.glob("build/*/dxkiln"))
    if not programs:
        lit_config.fatal("dxkiln is not built: run ./dev test")
    return max(programs, key=lambda program: program.stat().st_mtime).parent


build = find_build()
cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
outside = cache / "dxkiln" / "tests" / hashlib.sha256(bytes(build)).hexdigest()[:8]

config.name = "dxkiln"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".hlsl", ".ll", ".test"]
config.excludes = ["Inputs", "inputs"]
config.test_source_root = str(TESTS)
config.test_exec_root = str(build / "test-output")
config.build_folder = str(build)
config.environment["PATH"] = os.pathsep.join([str(build), LLVM_TOOLS, os.environ["PATH"]])
config.substitutions += [
    ("%dxkiln", "dxkiln"),
    ("%exits", f'"{sys.executable}" -S "{TESTS / "exits.py"}"'),
    ("%build", f'"{build}"'),
    ("%outside", f'"{outside}"'),
    ("%python", f'"{sys.executable}"'),
    ("%root", f'"{TESTS.parent}"'),
]
for variable in ("HOME", "XDG_CACHE_HOME", "CCACHE_DIR"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]
# A sanitizer's report must not pass for a refusal, which exits with 1.
config.environment["ASAN_OPTIONS"] = config.environment["UBSAN_OPTIONS"] = "abort_on_error=1"

# A program that is built without the sanitizers cannot link a library that has them.
if (build / "libdxkiln.a").exists() and build.name not in ("sanitize", "threads"):
    config.available_features.add("package")
if os.environ.get("SLOW"):
    config.available_features.add("slow")
if build.name == "sanitize":
    config.available_features.add("sanitize")
if shutil.which("sbatch") and Path("/usr/sbin/slurmctld").exists() and os.geteuid() == 0:
    config.available_features.add("slurm")
if shutil.which("dxv"):
    config.available_features.add("dxv")
