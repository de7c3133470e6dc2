"""Lets a test hold a small run of a benchmark to its bounds."""

import runpy
from pathlib import Path
from types import SimpleNamespace


def benchmark(name):
    return SimpleNamespace(
        **runpy.run_path(Path(__file__).parents[1] / "benchmarks" / f"{name}.py")
    )
