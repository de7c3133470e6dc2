"""One body's cloth and hair, which follow its finished pose on a fixed tick."""

import functools
import math

import numpy as np

from shosa.anim import panels, particles
from shosa.anim import spring_solver as solver
from shosa.anim.spring_solver import TICK
from shosa.motion.jit import Array, records
from shosa.motion.kinematics import BLANK_FACE, Pose
from shosa.motion.skeleton import BONE_COUNT, HIPS, PARENTS
from shosa.motion.spring_rig import Collider, Constraint, Hanger, Spring, SpringRig

SETTLING_TICKS = 40
LONGEST_GAP = 0.25  # s between two poses, and
LONGEST_LEAP = 1.5  # m; beyond either, the body is taken to have been put there
ROUNDING = 1e-6  # of a tick

BIAS_STRETCH = 1.2  # times its length, that a panel gives on the diagonal

_KINDS = {"rotation": solver.ROTATION, "roll": solver.ROLL, "aim": solver.AIM}
_KEEPS = {"out": particles.KEEPS_OUT, "in": particles.KEEPS_IN, "above": particles.KEEPS_ABOVE}
_SPRING_FIELDS = set(Spring._fields) & set(solver.JOINT.names or ())


class Springs:
    """They begin hanging still from this pose. Ticks fall at whole multiples of `TICK`."""

    def __init__(self, rig: SpringRig, time: float, pose: Pose) -> None:
        self.rig, self._tables = rig, (*_tables(rig), rig.rest)
        self._positions, self._orientations = np.zeros(rig.rest.shape), np.zeros((len(rig.rest), 4))
        self._states = np.zeros((len(rig.joints), len(particles.STATE), 3))
        self._time, self._pose = time, pose
        self._settle()

    def follow(self, time: float, pose: Pose) -> None:
        """Run the ticks up to `time`, on poses between the last one and this."""
        before, gap = self._pose, time - self._time
        leap = math.dist(before.positions[HIPS], pose.positions[HIPS])
        if not (-ROUNDING * TICK <= gap <= LONGEST_GAP and leap <= LONGEST_LEAP):
            self._time, self._pose = time, pose
            self._settle()
            return
        for tick in range(_tick_at(self._time) + 1, _tick_at(time) + 1):
            share = min((tick * TICK - self._time) / max(gap, 1e-12), 1.0)
            positions, orientations = _between(before, pose, share)
            if self._is_new:
                self._set_going(
                    (pose.positions[HIPS] - before.positions[HIPS])
                    * TICK
                    / max(gap, TICK * ROUNDING)
                )
            self._solve(positions, orientations, 1.0)
        self._time, self._pose = time, pose

    def pose(self) -> Pose:
        """The last pose that was followed, with its extra joints."""
        pose, part = self._pose, max(self._time / TICK - _tick_at(self._time), 0.0)
        self._solve(pose.positions, pose.orientations, part)
        extra = np.hstack([self._positions[BONE_COUNT:], self._orientations[BONE_COUNT:]])
        return pose._replace(extra=extra)

    def _settle(self) -> None:
        self._solve(self._pose.positions, self._pose.orientations, SETTLING_TICKS, is_new=True)
        self._is_new = True

    def _set_going(self, step: Array) -> None:
        """Give cloth the body's speed, or it would whip back from a body that is already moving."""
        joints, self._is_new = self._tables[0], False
        shares = (joints["kind"] != solver.BONE) * (1 - joints["carried"])
        self._states[:, particles.BEFORE] -= np.outer(shares, step)

    def _solve(
        self, positions: Array, orientations: Array, ticks: float, *, is_new: bool = False
    ) -> None:
        self._positions[:BONE_COUNT], self._orientations[:BONE_COUNT] = positions, orientations
        posed = self._positions, self._orientations
        solver.solve(*self._tables, *posed, self._states, float(ticks), is_new)


def follow_motion(rig: SpringRig, times: Array, positions: Array, orientations: Array) -> Array:
    """(frames, joints, 7) as in a `Pose`, for bones that are at (frames, 55, 3 and 4)."""
    poses = [Pose(*bones, BLANK_FACE) for bones in zip(positions, orientations, strict=True)]
    springs, extra = Springs(rig, times[0], poses[0]), []
    for time, pose in zip(times, poses, strict=True):
        springs.follow(time, pose)
        extra.append(springs.pose().extra)
    return np.array(extra)


def _tick_at(time: float) -> int:
    return math.floor(time / TICK + ROUNDING)


def _between(first: Pose, second: Pose, share: float) -> tuple[Array, Array]:
    signs = np.copysign(share, np.vecdot(first.orientations, second.orientations))
    turns = first.orientations * (1 - share) + second.orientations * signs[:, None]
    positions = first.positions + share * (second.positions - first.positions)
    return positions, turns / np.sqrt(np.vecdot(turns, turns))[:, None]


@functools.lru_cache(maxsize=16)
def _tables(rig: SpringRig) -> tuple[Array, Array, Array]:
    """The joints, the colliders and the panels' links, as the kernel reads them."""
    rows, parents = records(len(rig.joints), solver.JOINT), [*np.maximum(PARENTS, HIPS)]
    firsts: dict[tuple[Collider, ...], int] = {}
    colliders: list[Collider] = []
    for row, joint in zip(rows, rig.joints, strict=True):
        row.parent, driver = joint.parent, joint.driver
        parents.append(joint.parent)
        if isinstance(driver, Constraint):
            row.kind, row.source, row.weight = _KINDS[driver.kind], driver.source, driver.weight
            row.source_parent, row.axis, row.frame = parents[row.source], driver.axis, driver.frame
        elif isinstance(driver, Hanger):
            row.kind = solver.HANGER
            row.axis, row.behind, row.under, row.weight, row.slip = driver
        elif isinstance(driver, Spring):
            for name in _SPRING_FIELDS:
                row[name] = getattr(driver, name)
            if firsts.setdefault(driver.colliders, len(colliders)) == len(colliders):
                colliders += driver.colliders
            row.kind = solver.CLOTH if driver.is_cloth else solver.BONE
            row.first_collider = firsts[driver.colliders]
            row.end_collider = row.first_collider + len(driver.colliders)
            if driver.tube:
                *row.beside, row.below, row.source = driver.tube[:4]
                *row.limbs, row.weight, row.kneeling, row.folded = driver.tube[4:]
                row.source_parent = parents[row.source]
    shapes = [(_KEEPS[each.keeps], *each[:4]) for each in colliders]
    return rows, np.array(shapes, particles.COLLIDER), _weave(rig, rows)


def _weave(rig: SpringRig, rows: Array) -> Array:
    """The links along, across and over each cell of the panels. It marks their particles."""
    links: dict[tuple[int, int], float] = {}
    for own, joint in enumerate(rig.joints, BONE_COUNT):
        if isinstance(joint.driver, Spring) and (other := joint.driver.neighbour) >= 0:
            for end, beside in ((own, other), (other, own)):
                row = rows[end - BONE_COUNT]
                if row.kind != solver.PANEL:
                    row.kind, row.beside = solver.PANEL, end
                row.beside[int(beside > end)] = beside
                links[end, row.anchor_joint] = 1.0
                links[beside, row.anchor_joint] = BIAS_STRETCH
            links[own, other] = 1.0
    table = [
        (
            a,
            b,
            stretch * math.dist(rig.rest[a], rig.rest[b]),
            rows[b - BONE_COUNT].kind == solver.PANEL,
        )
        for (a, b), stretch in links.items()
    ]
    return np.array(table, panels.LINK)
