"""`run_tests.py BUILD [TEST...]` runs lit, and ends with the line `N passed, N failed`."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def lit_command(build: str, tests: list[str]) -> list[str]:
    return ["lit-22", "--succinct", "--verbose", f"--param=build={build}", *(tests or [str(ROOT / "tests")])]


def main() -> int:
    build, *tests = sys.argv[1:]
    report = Path(build) / "test-results.json"
    report.unlink(missing_ok=True)
    status = subprocess.run([*lit_command(build, tests), f"--output={report}"], check=False).returncode
    codes = [test["code"] for test in json.loads(report.read_text())["tests"]] if report.exists() else []
    passed = sum(code in ("PASS", "XFAIL") for code in codes)
    skipped = sum(code in ("UNSUPPORTED", "SKIPPED", "EXCLUDED") for code in codes)
    print(f"{passed} passed, {len(codes) - passed - skipped} failed")
    return status


if __name__ == "__main__":
    sys.exit(main())
