"""Mistakes in the shaders' source that Mesa forgives and other drivers need not."""

import re

import pytest

from shosa.paths import SHADERS

ARGUMENT = r"((?:[^(),]|\([^()]*\))+)"
SMOOTHSTEP = re.compile(rf"smoothstep\s*\({ARGUMENT},{ARGUMENT},")
VARIABLE = re.compile(r"\b(?!max\b|min\b)[A-Za-z_][\w.]*")


def reversed_edges(source):
    """The variables in an edge are lengths, so each is tried small and large."""
    calls = SMOOTHSTEP.findall(source)
    assert len(calls) == source.count("smoothstep"), "a call could not be read"
    return [
        (low.strip(), high.strip())
        for low, high in calls
        if any(
            eval(VARIABLE.sub(size, f"({low}) >= ({high})")) for size in ("0.001", "1.0", "1000.0")
        )
    ]


@pytest.mark.parametrize(
    "call", ["1.0, 0.0", "0.5, 0.5", "radius, -radius", "5.0, max(eye.y, 1.0)"]
)
def test_reversed_edges_are_found(call):
    assert reversed_edges(f"float x = smoothstep({call}, length(p));")


def test_every_smoothstep_has_its_lower_edge_first():
    found = {path.name: reversed_edges(path.read_text()) for path in SHADERS.iterdir()}
    assert "face.frag" in found and not {name: edges for name, edges in found.items() if edges}
