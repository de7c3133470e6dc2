"""Hana and Ren. Their meshes are built only when they are first drawn."""

import functools

from shosa.figures.design import Design
from shosa.figures.model_cache import cached_model
from shosa.motion.character import Character, Girth
from shosa.motion.mesh import Features, Skin
from shosa.motion.skeleton import ARM_BONES, HAND, REFERENCE, SHOULDER, UPPER_ARM, Skeleton


def _broadened(shoulders: float, hands: float) -> Skeleton:
    """The reference body with each arm so many metres farther out, and its hands scaled."""
    rest = REFERENCE.rest.copy()
    for side, sign in enumerate((1, -1)):
        end = SHOULDER[side] + ARM_BONES
        wrist = rest[HAND[side]].copy()
        rest[HAND[side] : end] = wrist + (rest[HAND[side] : end] - wrist) * hands
        rest[UPPER_ARM[side] : end, 0] += sign * shoulders
    return Skeleton(rest)


HANA = Design(
    skeleton=REFERENCE,
    scale=1.0,
    trunk=(
        (0.98, 0.112, 0.082, -0.078),
        (1.07, 0.110, 0.084, -0.074),
        (1.13, 0.120, 0.099, -0.080),
        (1.19, 0.128, 0.107, -0.085),
        (1.25, 0.134, 0.088, -0.086),
        (1.29, 0.134, 0.066, -0.080),
        (1.325, 0.108, 0.044, -0.069),
        (1.352, 0.070, 0.031, -0.057),
        (1.372, 0.042, 0.028, -0.051),
        (1.40, 0.036, 0.029, -0.047),
        (1.48, 0.038, 0.034, -0.046),
    ),
    skull=(
        (1.418, 0.000, 0.052, 0.052),
        (1.421, 0.014, 0.065, 0.034),
        (1.431, 0.033, 0.073, 0.006),
        (1.448, 0.054, 0.080, -0.028),
        (1.469, 0.068, 0.085, -0.056),
        (1.490, 0.075, 0.086, -0.076),
        (1.515, 0.078, 0.084, -0.088),
        (1.550, 0.079, 0.086, -0.092),
        (1.585, 0.068, 0.073, -0.080),
        (1.610, 0.043, 0.045, -0.054),
        (1.622, 0.000, -0.005, -0.005),
    ),
    head=1.13,
    limbs=1.0,
    hands=1.0,
    nose=0.012,
    waist=1.045,
    sleeve_drop=0.37,
    hairstyle="bun",
    dress="blossom",
    features=Features(
        iris=(0.50, 0.25, 0.16),
        brow=(0.22, 0.13, 0.15),
        lips=(0.86, 0.42, 0.42),
        eye_height=0.0215,
        lash=0.0034,
        brow_weight=0.0030,
        blush=0.45,
    ),
    skin=(1.0, 0.875, 0.78),
    hair=(0.28, 0.19, 0.24),
    kimono=(0.96, 0.71, 0.70),
    collar=(0.76, 0.22, 0.28),
    lining=(0.80, 0.28, 0.30),
    obi=(0.94, 0.76, 0.33),
    hakama=(0.60, 0.18, 0.28),
    hem=(0.40, 0.13, 0.27),
)

REN = Design(
    skeleton=_broadened(shoulders=0.012, hands=0.98),
    scale=1.07,
    trunk=(
        (0.90, 0.124, 0.090, -0.086),
        (1.00, 0.124, 0.092, -0.080),
        (1.08, 0.131, 0.098, -0.084),
        (1.19, 0.141, 0.102, -0.093),
        (1.25, 0.148, 0.092, -0.094),
        (1.29, 0.146, 0.075, -0.088),
        (1.326, 0.120, 0.053, -0.077),
        (1.358, 0.078, 0.038, -0.064),
        (1.380, 0.051, 0.034, -0.056),
        (1.405, 0.042, 0.036, -0.050),
        (1.48, 0.045, 0.038, -0.050),
    ),
    skull=(
        (1.410, 0.000, 0.054, 0.054),
        (1.413, 0.017, 0.070, 0.034),
        (1.424, 0.035, 0.077, 0.004),
        (1.444, 0.057, 0.081, -0.030),
        (1.466, 0.068, 0.086, -0.056),
        (1.490, 0.074, 0.085, -0.076),
        (1.512, 0.076, 0.083, -0.087),
        (1.540, 0.077, 0.088, -0.092),
        (1.585, 0.067, 0.073, -0.080),
        (1.610, 0.043, 0.045, -0.054),
        (1.622, 0.000, -0.005, -0.005),
    ),
    head=1.07,
    limbs=1.11,
    hands=1.04,
    nose=0.016,
    waist=0.975,
    sleeve_drop=0.28,
    hairstyle="short",
    dress="kasuri",
    features=Features(
        iris=(0.33, 0.27, 0.20),
        brow=(0.16, 0.13, 0.12),
        lips=(0.86, 0.60, 0.50),
        eye_height=0.0170,
        lash=0.0026,
        brow_weight=0.0048,
        blush=0.12,
    ),
    skin=(0.97, 0.81, 0.68),
    hair=(0.26, 0.225, 0.23),
    kimono=(0.21, 0.36, 0.57),
    collar=(0.12, 0.20, 0.36),
    lining=(0.62, 0.72, 0.78),
    obi=(0.85, 0.77, 0.58),
    hakama=(0.50, 0.50, 0.52),
    hem=(0.38, 0.39, 0.44),
)


def _character(name: str, design: Design, girth: Girth) -> Character:
    def build() -> Skin:
        from shosa.figures.body import build_skin  # scipy's splines are slow to import

        return build_skin(design)

    @functools.cache
    def load_skin() -> Skin:
        return cached_model(name, __name__, build)

    return Character(name, Skeleton(design.skeleton.rest * design.scale), girth, load_skin)


CHARACTERS = {
    "hana": _character("hana", HANA, Girth(0.135, 0.112, 0.175, 0.125, 0.105, (0.092, 0.088))),
    "ren": _character("ren", REN, Girth(0.158, 0.115, 0.185, 0.132, 0.11, (0.1, 0.095))),
}
