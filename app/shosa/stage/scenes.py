"""Scene files."""

from dataclasses import dataclass
from pathlib import Path

from shosa.motion.ground import Ground


@dataclass(frozen=True)
class Scene:
    name: str
    ground: Ground


def load_scene(source: str | Path) -> Scene:
    return Scene(str(source), Ground())
