"""What `make run` says where the dependencies have no wheels."""

import platform
import runpy
import sys
import sysconfig
from pathlib import Path

import pytest

SCRIPT = str(Path(__file__).parents[1] / "packaging" / "check_system.py")


@pytest.mark.parametrize(
    ("system", "machine", "release", "python", "fault"),
    [
        ("Linux", "aarch64", "2.28", (3, 14), None),
        ("Darwin", "arm64", "14.0", (3, 11), None),
        ("Windows", "amd64", "", (3, 13), None),
        ("Linux", "x86_64", "2.36", (3, 9), "Python 3.9"),
        ("Linux", "x86_64", "2.36", (3, 15), "Python 3.15"),
        ("Linux", "x86_64", "2.17", (3, 12), "Linux with glibc 2.17"),
        ("Linux", "x86_64", "", (3, 12), "Linux without glibc"),
        ("Darwin", "arm64", "13.6.1", (3, 12), "macOS 13.6.1"),
        ("Darwin", "x86_64", "15.1", (3, 12), "an Intel Mac"),
        ("Windows", "arm64", "", (3, 12), "Windows on arm64"),
    ],
)
def test_a_system_with_no_wheels_is_named(monkeypatch, system, machine, release, python, fault):
    check, said = runpy.run_path(SCRIPT)["check"], []
    with monkeypatch.context() as patch:
        patch.setattr(platform, "system", lambda: system)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(platform, "mac_ver", lambda: (release * (system == "Darwin"),))
        patch.setattr(platform, "libc_ver", lambda: ("glibc" * (system == "Linux"), release))
        patch.setattr(sysconfig, "get_platform", lambda: f"win-{machine}")
        patch.setattr(sys, "version_info", python)
        patch.setattr(sys, "exit", said.append)
        check()
    assert f"this is {fault}" in said[0] if fault else not said
