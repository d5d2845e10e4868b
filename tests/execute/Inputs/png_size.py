"""Prints the width and height of a PNG file."""

import struct
import sys
from pathlib import Path

signature, chunk, width, height = struct.unpack_from(">8s4x4sII", Path(sys.argv[1]).read_bytes())
print(f"{width}x{height}" if (signature, chunk) == (b"\x89PNG\r\n\x1a\n", b"IHDR") else "no PNG file")
