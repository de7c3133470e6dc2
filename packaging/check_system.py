"""Says why, if the versions in requirements.txt have no wheels for this Python and system.

It runs before anything is installed, perhaps on an old Python.
"""

from __future__ import annotations

import platform
import re
import sys
import sysconfig

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
OLDEST_GLIBC, OLDEST_MACOS = (2, 28), (14,)
SUPPORTED = """Shosa's dependencies have wheels for CPython 3.11 to 3.14, not free-threaded, on:
  Linux on x86-64 or ARM64, with glibc 2.28 or later
  macOS 14 or later, on Apple silicon
  Windows on x86-64
To use another Python, run for example: make run PYTHON=python3.13"""


def python_fault(implementation: str, version: tuple[int, ...], free_threaded: bool) -> str | None:
    if implementation != "CPython":
        return implementation
    if not OLDEST_PYTHON <= version[:2] <= NEWEST_PYTHON:
        return f"Python {version[0]}.{version[1]}"
    return "a free-threaded Python" if free_threaded else None


def system_fault(system: str, machine: str, release: str) -> str | None:
    """`release` is that of glibc on Linux, and of macOS on a Mac."""
    version = tuple(map(int, re.findall(r"\d+", release)))
    if system == "Linux" and machine in ("x86_64", "aarch64"):
        if not version:
            return "Linux without glibc"
        return f"Linux with glibc {release}" if version < OLDEST_GLIBC else None
    if system == "Darwin":
        if machine != "arm64":
            return "an Intel Mac, or an Intel build of Python on Apple silicon"
        return f"macOS {release}" if version < OLDEST_MACOS else None
    return None if (system, machine) == ("Windows", "amd64") else f"{system} on {machine}"


def check() -> None:
    system, machine = platform.system(), platform.machine()
    if system == "Windows":  # what this Python was built for, since the others may be emulated
        machine = sysconfig.get_platform().replace("win-", "")
    elif sys.maxsize < 2**32:
        machine += ", 32-bit"
    library, release = platform.libc_ver()
    release = platform.mac_ver()[0] or (release if library == "glibc" else "")
    free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    fault = system_fault(system, machine, release) or python_fault(
        platform.python_implementation(), sys.version_info[:2], free_threaded
    )
    if fault:
        sys.exit(f"Shosa cannot be set up here, because this is {fault}.\n{SUPPORTED}")


if __name__ == "__main__":
    check()
