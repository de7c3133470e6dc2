"""How much of an agent each `--shot` shows."""

from typing import NamedTuple

from shosa.vocabulary import choice


class ShotSize(NamedTuple):
    bottom: str | None  # the joint at the frame's lower edge; None for the floor
    margins: tuple[float, float]  # below that and above the crown, as shares of the span between
    pitch: float  # radians


SHOT_SIZES = {
    "full": ShotSize(None, (0.1, 0.12), 0.08),
    "waist": ShotSize("hips", (0.08, 0.2), 0.03),
    "head": ShotSize("upperChest", (0.0, 0.24), 0.0),
}


def shot_size(name: str) -> str:
    """Check a name, and return its usual spelling."""
    return choice("shot", name, SHOT_SIZES)
