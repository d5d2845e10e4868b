"""`check_windows.py [FILE...]` compiles C++ sources for Windows with MinGW's headers, as far as their syntax and types.

It ends with `N passed, N failed`. As in lint.py, a source is checked again only when it or one of our headers
has changed.
"""

import sys
from pathlib import Path

import lint

# Debian's headers of these libraries suit any system, but lie among those of its C library.
PORTABLE_HEADERS = ["gtest", "png.h", "pngconf.h", "pnglibconf.h", "zconf.h", "zlib.h"]
LLVM_CONFIGURATION = "#include_next <llvm/Config/llvm-config.h>\n#undef LLVM_ON_UNIX\n"


def gather_headers() -> Path:
    folder = lint.CACHE / "windows"
    configuration = folder / "llvm/Config/llvm-config.h"
    if not configuration.exists():
        configuration.parent.mkdir(parents=True, exist_ok=True)
        configuration.write_text(LLVM_CONFIGURATION)
    for name in PORTABLE_HEADERS:
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(Path("/usr/include", name))
    return folder


def compiles(source: Path, flags: list[str]) -> bool:
    return lint.run("clang++-22", "-fsyntax-only", *flags, source)


def main() -> int:
    sources = [path for path in lint.chosen_files() if path.suffix == ".cpp"]
    flags = ["--target=x86_64-w64-mingw32", "-isystem", str(gather_headers()), *lint.FLAGS, "-DLLVM_BUILD_STATIC",
             "-DCLANG_BUILD_STATIC", "-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers"]
    return lint.report(lint.check_changed(sources, "clang++-22", flags, [], compiles))


if __name__ == "__main__":
    sys.exit(main())
