"""The ways of walking that there are, and what can be tuned in each."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from shosa.motion.gait import Gait
from shosa.motion.ground import Ground
from shosa.walkers.protocol import Walker
from shosa.walkers.steps.walker import LEAST_GAIT, MOST_GAIT, StepsWalker


class Parameter(NamedTuple):
    usual: float  # an int where only whole numbers make sense
    least: float
    most: float
    about: str
    tried: tuple[float, ...] = ()  # by a sweep that is given no values


class Way(Protocol):
    """A way of walking, baked. It never changes, and any number of walkers share it."""

    @property
    def facts(self) -> Mapping[str, float | str]:
        """What a report should say of it, such as its clips, frames and transitions."""

    def walker(self, ground: Ground) -> Walker: ...


class Kind(NamedTuple):
    about: str
    parameters: Mapping[str, Parameter]  # those named as fields of Gait reach it by `set_gait`
    bake: Callable[[Sequence[Path], Mapping[str, float]], Way]  # from clips, and every parameter
    plays_clips: bool = False  # given none, it makes synthetic takes


class _Unbaked(NamedTuple):
    walker: Callable[[Ground], Walker]
    facts: Mapping[str, float | str]


def _gait(field: str, about: str) -> Parameter:
    usual, least, most = (getattr(gait, field) for gait in (Gait(), LEAST_GAIT, MOST_GAIT))
    return Parameter(usual, least, most, about)


GAIT = {
    "stride": _gait("stride", "Metres in two steps"),
    "cadence": _gait("cadence", "Steps a minute"),
    "briskness": _gait("briskness", "Times the usual acceleration and rate of turn"),
    "sway": _gait("sway", "Times the usual twist and roll of the pelvis"),
}

WALKERS = {
    "steps": Kind(
        "Plans each footstep, within human limits", GAIT, lambda *_: _Unbaked(StepsWalker, {})
    ),
}
