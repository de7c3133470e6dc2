"""Replaces NVIDIA's Cg, which is not free software, in a Linux bundle.

Panda3D is linked to it, and asks it at the start what it supports. Shosa's shaders are all GLSL, so
a library that answers 0 to everything will do.
"""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from notices import Entry

LIBRARIES = "libCg.so", "libCgGL.so"


def build_stand_ins(panda: Path, folder: Path) -> None:
    users = [*panda.glob("libpanda*.so*"), *panda.glob("libp3*.so*")]
    command = ["nm", "--dynamic", "--undefined-only", *users]
    symbols = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    names = sorted(set(re.findall(r"\bcg[A-Z]\w+", symbols)))
    source = "".join(f"void *{name}(void) {{ return 0; }}\n" for name in names)
    for library in LIBRARIES:
        flags = "-shared", "-fPIC", "-nostdlib", f"-Wl,-soname,{library}"
        command = ["cc", *flags, "-x", "c", "-", "-o", folder / library]
        subprocess.run(command, input=source, text=True, check=True)


def with_stand_ins(binaries: Sequence[Entry], folder: Path) -> list[Entry]:
    return [
        (name, str(folder / Path(name).name), kind)
        if Path(name).name in LIBRARIES and kind != "SYMLINK"
        else (name, source, kind)
        for name, source, kind in binaries
    ]
