"""Compile the modules marked `# mypyc: compile`. Everything else is in pyproject.toml."""

import sys
from collections import defaultdict
from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup

MARK = "# mypyc: compile\n"
INLINING = ["-fno-semantic-interposition", "-fno-plt"]

# One shared library per subpackage: calls inside it are native, and a query loads no lattice code.
groups = defaultdict(list)
for source in sorted(Path("lisd").rglob("*.py")):
    if MARK in source.read_text(encoding="utf-8"):
        groups[f"lisd.{source.parts[1]}.native"].append(str(source))

# The build has no dependencies installed, so their types are Any. CI runs the strict check.
flags = [
    "--config-file=",
    "--follow-imports=silent",
    "--no-site-packages",
    "--ignore-missing-imports",
]
sources = [source for group in groups.values() for source in group]
separate = [(group, name) for name, group in groups.items()]
extensions = mypycify(flags + sources, separate=separate, debug_level="0") if sources else []
for extension in extensions:
    extension.optional = True  # without a C compiler, the same source runs uncompiled
    if sys.platform == "linux":  # else no call inside a shared library could be inlined
        extension.extra_compile_args = [*extension.extra_compile_args, *INLINING]

setup(ext_modules=extensions, options={"build_ext": {"parallel": True}})
