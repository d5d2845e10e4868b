"""Lets lit run and count the cases of the GoogleTest program."""

from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

lit_config.load_config(config, str(Path(__file__).resolve().parent.parent / "lit.cfg.py"))
config.name = "dxkiln-unit"
config.suffixes = []
config.test_source_root = config.test_exec_root = config.build_folder
config.excludes = [entry.name for entry in Path(config.build_folder).iterdir() if entry.is_dir()]
config.test_format = lit.formats.GoogleTest(".", "unit_tests")
