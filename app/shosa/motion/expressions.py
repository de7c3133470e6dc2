"""How far the face's controls and the gaze bring out each shape of a modelled face."""

import functools
from collections.abc import Mapping

import numpy as np

from shosa.motion.jit import Array
from shosa.motion.kinematics import FACE
from shosa.motion.mesh import Expression
from shosa.motion.visemes import OPENINGS, SPOKEN, SPREADS

CONTROLS = (*FACE, "left", "up")  # the last two are the gaze, as sines

# Each shape's gain from each control. A negative gain answers only to the control's negative side.
SHAPES: dict[str, dict[str, float]] = {
    "blink": {"blink": 1.0, "lids": -0.3},
    "blinkLeft": {"wink": 1.0},
    "blinkRight": {"wink": -1.0},
    "aa": {"mouth": 1.0},
    "ih": {"spread": 0.7},
    "ou": {"spread": -0.8},
    **{name: {} for name in ("ee", "oh", "PP", "FF", "TH", "DD", "kk", "CH", "SS", "nn", "RR")},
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
    # For eyes that follow the gaze by shapes, unless the file states its own ranges.
    "lookLeft": {"left": 1.7},
    "lookRight": {"left": -1.7},
    "lookUp": {"up": 2.1},
    "lookDown": {"up": -2.1},
}
VISEME_SHAPES = (*SPOKEN[:-5], "aa", "ee", "ih", "oh", "ou")
"""The shape of each spoken viseme. The vowels have VRM's names."""
LOOKS = {"lookLeft": (0, 1), "lookRight": (0, -1), "lookUp": (1, 1), "lookDown": (1, -1)}
"""The axis and the sign of the gaze that each of these shapes follows."""
WINKS = ("blinkLeft", "blinkRight")
OVERRIDDEN = (("blink", *WINKS), VISEME_SHAPES, tuple(LOOKS))
FAINT = 0.1  # a blocking expression is left off below this weight, so a trace of mood stops nothing
STAND_INS = {  # what a face that lacks a shape shows instead
    "FF": {"ih": 0.25},
    "TH": {"ee": 0.4},
    "DD": {"ee": 0.2, "ih": 0.35},
    "kk": {"ee": 0.4, "aa": 0.12},
    "CH": {"ih": 0.4, "ou": 0.45},
    "SS": {"ih": 0.6},
    "nn": {"ee": 0.35},
    "RR": {"ou": 0.5},
    "ee": {"aa": 0.5, "ih": 0.45},
    "oh": {"aa": 0.5, "ou": 0.5},
    "ih": {"aa": 0.3},
    "ou": {"aa": 0.3},
}
SHAPE = {name: index for index, name in enumerate(SHAPES)}
_GAINS = np.array([[gains.get(control, 0.0) for gains in SHAPES.values()] for control in CONTROLS])
_SAID, _LIPS = [*map(SHAPE.__getitem__, VISEME_SHAPES)], [FACE.index("mouth"), FACE.index("spread")]


@functools.lru_cache(maxsize=64)
def _worn(shapes: frozenset[str]) -> Array:
    """(visemes, VISEME_SHAPES) how a face that has these shapes shows each viseme."""

    def row(name: str) -> Array:
        if name in shapes:
            return np.array([name == each for each in VISEME_SHAPES], float)
        parts = (share * row(other) for other, share in STAND_INS.get(name, {}).items())
        return sum(parts, np.zeros(len(VISEME_SHAPES)))

    return np.array([*map(row, VISEME_SHAPES)])


def shape_weights(expressions: Mapping[str, Expression], faces: Array, gazes: Array) -> Array:
    """(n, shapes) from 0 to 1, for `faces` (n, FACE_WEIGHTS) and `gazes` (n, 2)."""
    weights = np.zeros((len(faces), len(SHAPES)))
    if not expressions:
        return weights
    controls, said = np.hstack([faces[:, : len(FACE)], gazes]), faces[:, -len(SPOKEN) :]
    controls[:, _LIPS] -= said @ np.column_stack([OPENINGS, SPREADS])  # the visemes show that
    wanted = (controls[..., None] * _GAINS).clip(min=0).sum(axis=1)
    wanted[:, _SAID] += said @ _worn(frozenset(expressions))
    wanted[:, _SAID] /= wanted[:, _SAID].sum(axis=1, keepdims=True).clip(min=1)
    blink = wanted[:, SHAPE["blink"]]
    for name in WINKS:  # it shuts what the blink leaves open; with no such shape, half of both eyes
        wanted[:, SHAPE[name]] = np.minimum(wanted[:, SHAPE[name]], 1 - blink)
        if name not in expressions:
            blink += wanted[:, SHAPE[name]].clip(min=0) / 2
    for name, (axis, sign) in LOOKS.items():
        if name in expressions and (curve := expressions[name].gaze):
            up = np.arcsin(controls[:, -1].clip(-1, 1))
            left = np.arcsin((controls[:, -2] / np.cos(up)).clip(-1, 1))
            wanted[:, SHAPE[name]] = curve.at(sign * (left, up)[axis])

    own, binary = [SHAPE[name] for name in expressions], np.zeros(len(SHAPES), bool)
    binary[own] = [each.binary for each in expressions.values()]
    shares, blocks = np.array([each.overrides for each in expressions.values()], float).T
    shown = wanted[:, own].clip(0, 1)
    shown *= (shown >= FAINT) | ~blocks.any(axis=0)
    weights[:, own] = shown = np.where(binary[own], shown > 0.5, shown)
    for names, share, blocking in zip(OVERRIDDEN, shares, blocks, strict=True):
        taking, group = np.where(blocking, shown > 0, shown), [SHAPE[name] for name in names]
        # VRM drops a binary shape altogether once anything overrides it. A mere overlap does not.
        is_free, left = taking @ (share >= 1) <= 0, (1 - taking @ share).clip(0)
        weights[:, group] *= np.where(binary[group], is_free[:, None], left[:, None])
    return weights
