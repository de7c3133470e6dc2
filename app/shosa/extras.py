"""What to tell a user who lacks an optional package."""

import re
import sys


def missing(extra: str, purpose: str) -> str:
    """The command names this Python and the extra's own packages, so it suits any installation."""
    from importlib import metadata  # slow to import

    need = f"{purpose} needs the {extra} extra"
    if getattr(sys, "frozen", False):
        return f"{need}, which the desktop bundle leaves out. Install Shosa with pip to have it."
    packages = [
        f'"{line.partition(";")[0].strip()}"'
        for line in metadata.requires("shosa") or ()
        if re.search(rf"extra *== *.{extra}\b", line)
    ]
    python = (
        sys.executable if re.fullmatch(r"[\w./:\\-]+", sys.executable) else f'"{sys.executable}"'
    )
    return f"{need}. To install it, run: {python} -m pip install {' '.join(packages)}"
