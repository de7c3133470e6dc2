"""A face as a clip has it: the controls and the visemes at each frame."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from shosa.motion.expressions import VISEME_SHAPES
from shosa.motion.jit import Array
from shosa.motion.kinematics import FACE

# The controls that bring out each of VRM's expressions, in lower case.
CONTROLS_OF: dict[str, dict[str, float]] = {
    "happy": {"smile": 1.0},
    "relaxed": {"smile": 0.5},
    "sad": {"smile": -0.8, "sorrow": 1.0},
    "angry": {"sorrow": -1.0},
    "surprised": {"brows": 1.0, "lids": 1.0},
    "blink": {"blink": 1.0},
    "blinkleft": {"wink": 1.0},
    "blinkright": {"wink": -1.0},
    "neutral": {},
}
_VISEMES = [name.lower() for name in VISEME_SHAPES]


class FaceTrack(NamedTuple):
    controls: Array  # (frames, FACE)
    visemes: Array  # (frames, SPOKEN)

    def part(self, frames: slice) -> "FaceTrack":
        return FaceTrack(self.controls[frames], self.visemes[frames])


def is_known(expression: str) -> bool:
    return expression.lower() in (*CONTROLS_OF, *_VISEMES)


def mixed(weights: Mapping[str, Array]) -> FaceTrack | None:
    """From the weights (frames,) of some expressions. None if no face has any of them."""
    if not (known := {name.lower(): each for name, each in weights.items() if is_known(name)}):
        return None
    levels = np.column_stack([*known.values()])
    gains = [[CONTROLS_OF.get(name, {}).get(control, 0.0) for control in FACE] for name in known]
    controls = levels @ gains
    controls[:, FACE.index("blink")] += np.minimum(
        known.get("blinkleft", 0), known.get("blinkright", 0)
    )
    return FaceTrack(controls, levels @ np.equal.outer([*known], _VISEMES))
