"""`lint.py [--format] [FILE...]` checks the named files, or all of them, and ends with `N passed, N failed`.

clang-tidy is the slow part. It reads LLVM's headers precompiled, and a source is checked again only when it or a header
that it includes has changed. The record of clean sources lies in the user's cache folder, and holds no paths of the
checkout, so all checkouts share it.
"""

import functools
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dxkiln" / "lint"
INCLUDE_FOLDERS = [Path("src"), Path("include")]
FLAGS = ["-std=c++20", "-fno-exceptions", "-fno-rtti", "-isystem", "/usr/lib/llvm-22/include", '-DDXKILN_VERSION=""']
SHELL_SCRIPTS = {Path("dev"), Path(".ci/run")}


def run(*command: str | Path) -> bool:
    """Prints the output only of a command that fails."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if result.returncode != 0:
        print(re.sub(r"\d+ warnings? generated\.\n", "", result.stdout.decode(errors="replace")), end="", flush=True)
    return result.returncode == 0


def all_files() -> list[Path]:
    listing = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], text=True)
    return [Path(name) for name in listing.split("\0") if Path(name).is_file()]


@functools.cache
def direct_includes(source: Path) -> list[Path]:
    names = re.findall(r'^\s*#\s*include ["<](.+)[">]', source.read_text(), re.MULTILINE)
    candidates = (folder / name for name in names for folder in [source.parent, *INCLUDE_FOLDERS])
    return [Path(os.path.normpath(path)) for path in candidates if path.is_file()]


def with_includes(source: Path) -> list[Path]:
    found = [source]
    for path in found:
        found += [header for header in direct_includes(path) if header not in found]
    return found


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]


def identity(program: str, flags: list[str]) -> bytes:
    status = Path("/usr/bin", program).stat()
    return f"{status.st_size} {status.st_mtime} {flags}".encode()


def header_set(source: Path) -> str:
    """The smallest of the build's precompiled headers that serves the source."""
    text = "".join(path.read_text() for path in with_includes(source))
    needs = [("test", "<gtest/"), ("clang", "<clang/"), ("ir", "<llvm/IR/")]
    return next((name for name, mark in needs if mark in text), "base")


def headers_of(name: str) -> list[str]:
    """Reads the list `<name>_headers` from the build's files."""
    words = re.findall(rf"set\({name}_headers ([^)]*)\)", Path("cmake/Library.cmake").read_text())[0].split()
    nested = (re.fullmatch(r"\$\{(\w+)_headers}", word) for word in words)
    return [header for word, inner in zip(words, nested) for header in (headers_of(inner[1]) if inner else [word])]


def precompile(name: str, flags: list[str]) -> Path:
    text = "".join(f"#include <{header}>\n" for header in headers_of(name))
    header = CACHE / f"{name}-{digest(identity('clang++-22', flags), text.encode())}.h"
    compiled = header.with_suffix(".pch")
    # An update of any system header makes the precompiled one unusable.
    check = ["clang++-22", *flags, "-fsyntax-only", "-include-pch", str(compiled), "-xc++", os.devnull]
    if subprocess.run(check, capture_output=True, check=False).returncode != 0:
        header.write_text(text)
        subprocess.run(["clang++-22", *flags, "-xc++-header", "-fpch-instantiate-templates", "-Xclang",
                        "-fno-pch-timestamp", header, "-o", compiled], check=True)
    return compiled


def check_changed(sources: list[Path], program: str, flags: list[str], settings: list[Path],
                  check: Callable[[Path, list[str]], bool]) -> list[bool]:
    """Calls `check` with a source and all its flags, unless it has passed with the same files, program and flags."""
    def clean_mark(source: Path) -> Path:
        contents = (bytes(path) + path.read_bytes() for path in [*settings, *with_includes(source)])
        return CACHE / digest(identity(program, flags), *contents)

    def check_and_mark(source: Path) -> bool:
        mark = clean_mark(source)
        folders = [f"-I{ROOT / folder}" for folder in INCLUDE_FOLDERS]
        language = [*flags, "-include-pch", str(precompiled[header_set(source)])] if source.suffix == ".cpp" else []
        clean = check(source, [*folders, *language])
        if clean:
            mark.touch()
        return clean

    CACHE.mkdir(parents=True, exist_ok=True)
    stale = [source for source in sources if not clean_mark(source).exists()]
    print(f"{program}: {len(stale)} of {len(sources)} sources have changed", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        names = sorted({header_set(source) for source in stale})
        precompiled = dict(zip(names, pool.map(lambda name: precompile(name, flags), names)))
        return [*pool.map(check_and_mark, stale), *[True] * (len(sources) - len(stale))]


def tidy(source: Path, flags: list[str]) -> bool:
    return run("clang-tidy-22", "--quiet", source, "--", *flags)


def sources_to_tidy(files: list[Path]) -> list[Path]:
    """A header is checked as part of a source that includes it."""
    sources = [path for path in files if path.suffix in (".cpp", ".c")]
    everything = [path for path in all_files() if path.suffix == ".cpp"]
    for header in (path for path in files if path.suffix == ".h"):
        if not any(header in with_includes(source) for source in sources):
            sources += [source for source in everything if header in with_includes(source)][:1]
    return sources


def lint_cpp(files: list[Path]) -> list[bool]:
    if not files:
        return []
    formatted = run("clang-format-22", "--dry-run", "--Werror", *files)
    return [formatted, *check_changed(sources_to_tidy(files), "clang-tidy-22", FLAGS, [Path(".clang-tidy")], tidy)]


def lint_python(files: list[Path]) -> list[bool]:
    # Scripts in different folders may have one name, which mypy takes for a clash if it sees them together.
    groups = [[path for path in files if path.parent == folder] for folder in sorted({path.parent for path in files})]
    mypy = ["mypy", "--strict", "--ignore-missing-imports", "--scripts-are-modules", f"--cache-dir={CACHE / 'mypy'}"]
    checks = [run(*mypy, *group) for group in groups]
    return [run("flake8", "--max-line-length=120", *files), *checks] if files else []


def chosen_files() -> list[Path]:
    """Those that the command line names, or all. The checkout becomes the working folder."""
    named = [Path(name).resolve() for name in sys.argv[1:] if name != "--format"]
    for path in named:
        if not path.exists() or not path.is_relative_to(ROOT):
            sys.exit(f"lint: {path} is not in this checkout")
    os.chdir(ROOT)
    return [path for path in all_files() if not named or any((ROOT / path).is_relative_to(name) for name in named)]


def report(results: list[bool]) -> int:
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return int(not all(results))


def main() -> int:
    files = chosen_files()
    cpp = [path for path in files if path.suffix in (".cpp", ".c", ".h") and not re.search("/[Ii]nputs/", str(path))]
    if "--format" in sys.argv:
        return int(bool(cpp) and not run("clang-format-22", "-i", *cpp))
    results = lint_cpp(cpp) + lint_python([path for path in files if path.suffix == ".py"])
    results += [run("shellcheck", path) for path in files if path in SHELL_SCRIPTS or path.suffix == ".sh"]
    return report(results)


if __name__ == "__main__":
    sys.exit(main())
