"""The postures and the moves between them, as `assets/postures.toml` gives them."""

import functools
from typing import Annotated, Literal

import numpy as np
import scipy
from msgspec import Meta

from shosa.errors import unknown
from shosa.formats.toml_file import Table, read_toml
from shosa.paths import ASSETS
from shosa.verbs.schema import Change, Degrees, Metres

STAND = "stand"

Share = Annotated[float, Meta(ge=0, le=1)]


class LeftLeg(Table, frozen=True):
    thigh: Degrees  # forward of hanging
    shin: Degrees | Literal["down"]  # back from hanging, or so far that the knee is on the floor
    foot: Degrees = 0.0  # that the heel is raised


class RightFoot(Table, frozen=True):
    ahead: Metres  # of the left
    foot: Degrees = 0.0


class OnThigh(Table, frozen=True):
    along: Share  # of the way from the hip to the knee, where the wrist is
    outside: Degrees = 0.0  # round the thigh, from its front
    inward: Degrees = 0.0  # that the fingers are turned


class Hands(Table, frozen=True):
    left: OnThigh | None = None
    right: OnThigh | None = None


class Posture(Table, frozen=True):
    left: LeftLeg
    right: RightFoot | None = None  # else it is like the left
    pose: Change = Change()
    hands: Hands = Hands()  # those that rest on a thigh, in place of where `pose` has them
    room: tuple[Metres, Metres] = (0.0, 0.0)  # of floor that it needs, behind and ahead


class Move(Table, frozen=True):
    between: tuple[str, str]
    seconds: Annotated[float, Meta(ge=0.2, le=10)]
    on: Literal["left ball", "right ball", "left knee"]  # the contact that stays where it is
    step: tuple[Share, Share] | None = None  # when the other foot leaves the floor, and lands
    lean: Degrees = 0.0  # half-way, for balance


class PostureGraph(Table, frozen=True):
    posture: dict[str, Posture]
    move: tuple[Move, ...]

    def route(self, start: str, end: str) -> tuple[float, list[tuple[Move, bool]]]:
        """The quickest way's seconds and its moves, each with whether it is made forward."""
        names, moves = list(self.posture), {}
        seconds = np.zeros((len(names), len(names)))
        for move in self.move:
            first, second = map(names.index, move.between)
            seconds[first, second] = move.seconds
            moves[first, second], moves[second, first] = (move, True), (move, False)
        here, there = names.index(start), names.index(end)
        totals, toward = scipy.sparse.csgraph.shortest_path(
            seconds, directed=False, return_predecessors=True, indices=there
        )
        total, way = float(totals[here]), []
        while toward[here] >= 0:
            way.append(moves[here, toward[here]])
            here = toward[here]
        return total, way


@functools.cache
def posture_graph() -> PostureGraph:
    document = read_toml(ASSETS / "postures.toml", PostureGraph)
    graph = document.value
    for index, move in enumerate(graph.move):
        for name in set(move.between) - graph.posture.keys():
            raise document.source.error(("move", index), unknown("posture", name, graph.posture))
    for name in graph.posture:
        if STAND not in graph.posture or graph.route(STAND, name)[0] == np.inf:
            raise document.source.error(("posture", name), f"no moves lead here from {STAND!r}")
    return graph
