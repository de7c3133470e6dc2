"""Nods and shakes, the face, and gaze."""

import math

import numpy as np

from shosa.actions import attention
from shosa.actions.interests import WIDEST_GAZE, Look
from shosa.anim.additive import keyed, mixing
from shosa.anim.parts import Part
from shosa.bml.acts.act import Act, Times, Unplayable
from shosa.bml.schedule import Pace

QUICKEST = 0.35  # of its own time that a move can be made in
SETTLING = 0.35  # s, after being broken off
HOLD = 1.5  # s, of a gaze or an expression with no end given

# The axis, the radians at the stroke, and the level that it swings back to.
HEAD_MOVES = {"NOD": ("bend", 0.3, -0.1), "SHAKE": ("turn", 0.3, -1.0), "TILT": ("tilt", 0.22, 0.0)}
SWING = 0.24  # s, each way
WIND_UP = -0.2

FACES = {
    "OBLIQUE_BROWS": ("sorrow", 1.0),
    "RAISE_BROWS": ("brows", 1.0),
    "LOWER_BROWS": ("brows", -1.0),
    "RAISE_MOUTH_CORNERS": ("smile", 1.0),
    "LOWER_MOUTH_CORNERS": ("smile", -1.0),
    "OPEN_MOUTH": ("mouth", 1.0),
    "OPEN_LIPS": ("mouth", 0.3),
    "WIDEN_EYES": ("lids", 1.0),
    "CLOSE_EYES": ("blink", 1.0),
}
ONE_SIDED = {
    f"{way}_{side}_{part}": f"{way}_{part}S"
    for way in ("RAISE", "LOWER")
    for side in ("LEFT", "RIGHT")
    for part in ("BROW", "MOUTH_CORNER")
}
USUAL_AMOUNT = 0.5
ATTACK, RELEASE = 0.3, 0.4  # s

INFLUENCES = {"EYES": "eyes", "HEAD": "head", "NECK": "head"}
WIDEST = {"": WIDEST_GAZE, "WHOLE": math.radians(45)}  # bearings past which the feet turn too
GAZE_TURNS = 0.6  # s


class _Additive(Act):
    track: int

    def stop(self) -> None:
        self.fade(self.track, self.world.time, SETTLING)

    def fade(self, track: int, time: float, seconds: float) -> None:
        self.world.cast.additive_tracks.fade(track, time, seconds)


class Nodding(_Additive):
    fixed = True

    def prepare(self) -> Pace:
        self._move = HEAD_MOVES[self.lexeme(self.behaviour.words["lexeme"], "lexeme", HEAD_MOVES)]
        self._swings = 2 * round(self.behaviour.numbers.get("repetition", 1)) - 1
        gaps = 0.0, 0.7 * SWING, 0.0, SWING, self._swings * SWING, 0.0, 1.3 * SWING
        return self.paced(np.cumsum(gaps).tolist(), QUICKEST)

    def reach(self, point: str, times: Times) -> None:
        if point == "start":
            (axis, depth, back), at = self._move, list(times.values())
            swings = np.linspace(at[3], at[4], self._swings + 1).tolist()
            keys = [(at[0], 0.0), (at[1], WIND_UP), (at[2], WIND_UP)]
            keys += [(time, back if count % 2 else 1.0) for count, time in enumerate(swings)]
            keys += [(at[5], back), (at[6], 0.0)]
            shape = depth * self.behaviour.numbers.get("amount", 1.0) * mixing(axis)[0]
            self.track = self.world.cast.additive_tracks.add(self.body.row, keyed(keys, shape))


class Expressing(_Additive):
    def prepare(self) -> Pace:
        behaviour = self.behaviour
        lexemes = behaviour.lexemes
        if behaviour.kind == "faceLexeme":
            lexemes = ((behaviour.words["lexeme"], 1.0),)
        self._shape = 0 * mixing("smile")[0]
        for name, share in lexemes:
            name = self.lexeme(name, "lexeme", [*FACES, *ONE_SIDED])
            if name in ONE_SIDED:
                self.warnings.append(f"the face is symmetrical, so {name} moves both sides")
            control, level = FACES[ONE_SIDED.get(name, name)]
            amount = share * behaviour.numbers.get("amount", USUAL_AMOUNT)
            self._shape += amount * level * mixing(control)[0]
        if behaviour.kind == "faceShift":
            return self.paced((0.0, ATTACK), QUICKEST)
        return self.paced((0.0, ATTACK, ATTACK + HOLD, ATTACK + HOLD + RELEASE), QUICKEST, (1,))

    def reach(self, point: str, times: Times) -> None:
        body, (start, peak, *_) = self.body, times.values()
        if point == "start":
            keys = keyed([(start, 0.0), (peak, 1.0)], self._shape)
            self.track = self.world.cast.additive_tracks.add(body.row, keys)
            if self.behaviour.kind == "faceShift":
                self.fade(body.expression, start, peak - start)
                body.expression = self.track
        elif point == "relax":
            self.fade(self.track, times["relax"], times["end"] - times["relax"])


class Gazing(Act):
    needs = Part.GAZE

    def prepare(self) -> Pace:
        self._target, self._look = self.target(), Look()
        if self._target == self.body.name:
            raise Unplayable(f"{self.body.name} cannot look at itself", "NO_SUCH_TARGET")
        if self.behaviour.kind != "gaze":
            return self.paced((0.0, GAZE_TURNS), QUICKEST)
        times = 0.0, GAZE_TURNS, GAZE_TURNS + HOLD, 2 * GAZE_TURNS + HOLD
        return self.paced(times, QUICKEST, (1,))

    def reach(self, point: str, times: Times) -> None:
        if point == "start":
            kind = self.behaviour.kind
            part = self.behaviour.words.get("influence", "HEAD" if "head" in kind else "")
            self._look = Look(
                self._aim(), INFLUENCES.get(part, "trunk"), WIDEST.get(part, math.inf)
            )
            (attention.glance if kind == "gaze" else attention.choose)(self.body, self._look)
        elif point == "relax":
            self.stop()

    def stop(self) -> None:
        attention.look_back(self.body, self._look)

    def _aim(self) -> str | tuple[float, ...]:
        way = self.behaviour.words.get("offsetDirection", "RIGHT")
        angle = math.radians(self.behaviour.numbers.get("offsetAngle", 0.0)) * (way != "NONE")
        if not angle and self._target in self.world.bodies:
            return self._target
        if not angle:
            return "camera" if isinstance(self._target, str) else self._target
        left, up = ("LEFT" in way) - ("RIGHT" in way), ("UP" in way) - ("DOWN" in way)
        eyes = np.array(self.point_of(self.body.name))
        x, y, z = (self.point_of(self._target) - eyes).tolist()
        angle /= math.hypot(left, up)
        yaw, pitch = math.atan2(x, z) + left * angle, math.atan2(y, math.hypot(x, z)) + up * angle
        toward = math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)
        return tuple((eyes + math.hypot(x, y, z) * np.array(toward)).tolist())
