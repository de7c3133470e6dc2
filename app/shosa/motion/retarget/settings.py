"""What retargeting detects, and a user may override."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Up = Literal["x", "y", "z", "-x", "-y", "-z"]
Rest = Literal["file", "first-frame", "motion"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None leaves it to be detected."""

    bones: Mapping[str, str] = field(default_factory=dict)  # a joint's name for a VRM bone, or ""
    up: Up | None = None
    scale: float | None = None  # metres in the file's unit
    fps: float | None = None
    rest: Rest | None = None  # where the neutral pose is learnt
    first: int | None = None  # the frame where the performance begins
