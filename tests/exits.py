"""`exits.py N command...` runs the command, and succeeds only if it exits with status N."""

import subprocess
import sys


def main() -> int:
    expected = int(sys.argv[1])
    status = subprocess.run(sys.argv[2:], check=False).returncode
    if status != expected:
        print(f"exit status {status}, but {expected} was expected", file=sys.stderr)
    return int(status != expected)


if __name__ == "__main__":
    sys.exit(main())
