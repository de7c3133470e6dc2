"""How far the face's controls and the gaze bring out each shape of a modelled face."""

from collections.abc import Mapping

import numpy as np

from shosa.motion.jit import Array
from shosa.motion.kinematics import FACE
from shosa.motion.mesh import Expression

CONTROLS = (*FACE, "left", "up")  # the last two are the gaze, as sines

# Each shape's gain from each control. A negative gain answers only to the control's negative side.
SHAPES: dict[str, dict[str, float]] = {
    "blink": {"blink": 1.0, "lids": -0.3},
    "aa": {"mouth": 1.0},
    "ih": {"spread": 0.7},
    "ou": {"spread": -0.8},
    # Whole faces, as VRM has them.
    "happy": {"smile": 1.0},
    "sad": {"smile": -0.5, "sorrow": 0.6},
    "angry": {"sorrow": -1.0},
    "surprised": {"brows": 0.3, "lids": 0.4},
    # Parts of faces, as ARKit has them.
    "smile": {"smile": 1.0},
    "frown": {"smile": -1.0},
    "browsUp": {"brows": 1.0},
    "browsDown": {"brows": -0.7, "sorrow": -1.0},
    "browsInnerUp": {"sorrow": 1.0},
    "eyesWide": {"lids": 1.0},
    # For eyes that have no bones.
    "lookLeft": {"left": 1.7},
    "lookRight": {"left": -1.7},
    "lookUp": {"up": 2.1},
    "lookDown": {"up": -2.1},
}
VOWELS = ("aa", "ih", "ou")
SHAPE = {name: index for index, name in enumerate(SHAPES)}
_GAINS = np.array([[gains.get(control, 0.0) for gains in SHAPES.values()] for control in CONTROLS])


def shape_weights(expressions: Mapping[str, Expression], faces: Array, gazes: Array) -> Array:
    """(n, shapes) from 0 to 1, for `faces` (n, 7) and `gazes` (n, 2)."""
    weights = np.zeros((len(faces), len(SHAPES)))
    if not expressions:
        return weights
    own = [SHAPE[name] for name in expressions]
    binary, shuts_eyes, holds_mouth = np.array(list(expressions.values()), float).T
    controls = np.hstack([faces, gazes])
    wanted = (controls[..., None] * _GAINS[:, own]).clip(min=0).sum(axis=1).clip(max=1)
    weights[:, own] = wanted = np.where(binary, wanted > 0.5, wanted)
    for name, shares in (("blink", shuts_eyes), *((vowel, holds_mouth) for vowel in VOWELS)):
        free = (1 - wanted @ shares).clip(min=0)
        is_binary = name in expressions and expressions[name].binary
        weights[:, SHAPE[name]] *= free > 0.5 if is_binary else free
    return weights
