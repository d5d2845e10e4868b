"""`limit.py TEMP SHAPE N` compiles a shader that has one shape repeated N times, and prints the last error or `ok`."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


def shader(body: str, before: str = "") -> str:
    return f"{before}\nint main(int x : X) : SV_Target {{\n{body}\nreturn x;\n}}\n"


def chain(first: str, link: str, count: int) -> str:
    """Declarations that each use the one before: `$` is a declaration's number, and `@` the number before it."""
    return "\n".join([first, *(link.replace("$", str(n + 1)).replace("@", str(n)) for n in range(count))])


SHAPES: dict[str, Callable[[int], str]] = {
    "parentheses": lambda n: shader("x = " + "(" * n + "x" + ")" * n + ";"),
    "signs": lambda n: shader("x = " + "~" * n + "x;"),
    "blocks": lambda n: shader("{" * n + "}" * n),
    "braces": lambda n: shader("int y = " + "{" * n + "x" + "}" * n + ";"),
    "else-ifs": lambda n: shader("".join(f"if (x == {i}) x += {i}; else " for i in range(n)) + "x = 0;"),
    "namespaces": lambda n: shader("", "namespace n {" * n + "}" * n),
    "terms": lambda n: shader("x = x" + " ^ x + 1" * n + ";"),
    "structs": lambda n: shader(f"x = (int)(S{n})x;", chain("struct S0 { int x; };", "struct S$ { S@ s; };", n)),
    "dimensions": lambda n: shader("int y" + "[1]" * n + ";"),
    "elements": lambda n: shader(f"int y[{n}]; y[x] = x; x = y[x / 2];"),
    "instances": lambda n: shader(f"x = Depth<{n}>::value;", """
        template <int N> struct Depth { static const int value = Depth<N - 1>::value + 1; };
        template <> struct Depth<0> { static const int value = 0; };"""),
    "instance-tree": lambda n: shader(f"x = Tree<{n}, 1>::value;", """
        template <int N, int M> struct Tree {
          static const int value = Tree<N - 1, 2 * M>::value + Tree<N - 1, 2 * M + 1>::value;
        };
        template <int M> struct Tree<0, M> { static const int value = 1; };"""),
    "instance-names": lambda n: shader("", chain("template <class A, class B> struct Pair {}; typedef int T0;",
                                                 "typedef Pair<T@, T@> T$;", n)),
    "template-arguments": lambda n: shader("Box<" * n + "int" + " >" * n + " b;", "template <class T> struct Box {};"),
    "struct-tree": lambda n: shader(f"S{n} s = (S{n})0;", chain("struct S0 {};", "struct S$ { S@ a, b; };", n)),
    "calls": lambda n: shader(f"f{n}();", chain("void f0() {}", "void f$() { f@(); }", n)),
    "call-tree": lambda n: shader(f"f{n}();", chain("void f0() {}", "void f$() { f@(); f@(); }", n)),
    "constants": lambda n: shader(f"x = c{n};", chain("static const int c0 = 1;", "static const int c$ = c@ + 1;", n)),
    "trips": lambda n: shader(f"[unroll] for (int i = 0; i < {n}; ++i) x = x * x + i;"),
    "macro-tree": lambda n: shader(f"M{n}", chain("#define M0 " + ";" * 1024, "#define M$ M@ M@", n)),
    "macro-arguments": lambda n: shader("x = " + "SAME(" * n + "x" + ")" * n + ";", "#define SAME(a) a"),
    "macro-argument-tree": lambda n: shader("TWICE(" * n + ";" + ")" * n, "#define TWICE(a) a a"),
    "conditions": lambda n: shader("", "#if " + "(" * n + "1" + ")" * n + "\n#endif"),
    "includes": lambda n: f"#if __INCLUDE_LEVEL__ < {n}\n#include __FILE__\n#else\n{shader('')}#endif\n",
    "include-tree": lambda n: f"#if __INCLUDE_LEVEL__ < {n}\n" + "#include __FILE__\n" * 2 + "#endif\n",
    "pastes": lambda n: shader("int " + "TWICE(" * n + "a" + ")" * n + ";",
                               "#define JOIN(a) a##a\n#define TWICE(a) JOIN(a)"),
    "errors": lambda n: shader("".join(f"absent{i};\n" for i in range(n))),
}


def main() -> int:
    temp, shape, count = sys.argv[1:]
    source = Path(temp + ".hlsl")
    source.write_text(SHAPES[shape](int(count)))
    command = ["dxkiln", "-T", "ps_6_0", str(source), "-Fo", temp + ".dxil"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    errors = [line for line in result.stderr.splitlines() if ": error: " in line]
    if result.returncode != int(bool(errors)):
        sys.exit(f"status {result.returncode}\n{result.stderr}")
    print(errors[-1].removeprefix(f"{source}:").strip() if errors else "ok")
    return 0


if __name__ == "__main__":
    sys.exit(main())
