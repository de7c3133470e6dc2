"""A kimono's sleeve: a fold that lies on the arm, and a flat pocket that hangs from it.

The fold is on a row of hangers, which roll round the arm and slip down a raised forearm. The pocket
is a panel of particles.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shosa.figures import hanging, shapes
from shosa.figures.design import Design
from shosa.figures.hanging import Stuff, capsule
from shosa.figures.rigging import Piece, Rigging, chain, net
from shosa.figures.shapes import blend, ramp
from shosa.motion.mesh import Material
from shosa.motion.skeleton import BONE
from shosa.motion.spring_rig import Collider, Constraint, Hanger

ALONG = (1.0, 0.0, 0.0)
BACK = (0.0, 0.0, -1.0)
UNDER = (0.0, -1.0, 0.0)
SILK = Stuff(stiffness=0.0, drag=0.18, air=0.05, thickness=0.036, weight=1.7, carried=0.55)
POCKET = (  # for each row
    SILK._replace(stiffness=1.2, thickness=0.014),
    SILK._replace(stiffness=0.45, thickness=0.03),
    SILK._replace(stiffness=0.2),
    SILK._replace(stiffness=0.14),
)
PULL = (-0.45, -1.0, -0.3)  # of its stiffness, which lifts it off a hanging arm
SLIP = 0.66  # of the way to the elbow, that the cloth on an upright forearm falls
ROLLS = (0.45, 0.85, 1.0, 1.0, 1.0, 1.0)  # for each column; the first is sewn to the bodice
FANNING = (1.4, 1.4, 1.35, 1.15, 1.0, 0.9)  # times the stiffness, so that none crosses another
SHEAR = np.radians(14)  # of the print, which is true when the arm is this far below level
FOLD_DEPTH = 0.008  # m
FOLD = (0.9, 0.85, 0.88)  # what a hollow leaves of the cloth's colour
MOUTH = 0.3  # of the pocket's depth, that is open at the cuff
_OVER_SHOULDER = np.array([-95, -58, -30, -10, 4, 17, 31, 48, 72, 100]) / 1000  # m, of its rings
_DEPTHS = np.array([0.09, 0.2, MOUTH, 0.42, 0.54, 0.66, 0.78, 0.89, 0.97])  # of its vertices


class Sleeve:
    """The left one. A place on it is x, and a share of the pocket's depth there."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._shoulder, self._elbow, wrist = (
            design.joint(f"left{bone}")[0] for bone in ("UpperArm", "LowerArm", "Hand")
        )
        self._cuff = cuff = wrist - 0.03
        self._height = design.joint("leftUpperArm")[1]
        shoulder, elbow = self._shoulder, self._elbow
        self._outline = (  # x, radius, height of the middle above the arm's, depth of the pocket
            (shoulder - 0.095, 0.046, 0.002, 0.10),
            (shoulder - 0.050, 0.049, -0.019, 0.14),
            (shoulder + 0.006, 0.047, -0.041, 0.16),
            (shoulder + 0.046, 0.046, -0.024, 0.27),
            (shoulder + 0.075, 0.046, -0.018, 0.5),
            (shoulder + 0.11, 0.046, -0.015, 0.74),
            (shoulder + 0.15, 0.048, -0.009, 0.91),
            (elbow - 0.05, 0.050, -0.004, 1.0),
            (cuff - 0.09, 0.048, 0.0, 1.0),
            (cuff - 0.028, 0.046, 0.0, 0.92),
            (cuff, 0.045, 0.0, 0.76),
        )
        self._columns = np.array(
            [shoulder + 0.06, elbow - 0.13, elbow - 0.05, elbow + 0.05, cuff - 0.08, cuff]
        )

    def pieces(self, rigging: Rigging, cloth: Material, repeat: float) -> list[Piece]:
        design, shoulder, elbow, cuff = self._design, self._shoulder, self._elbow, self._cuff
        arm = BONE["leftUpperArm"]
        untwisted = Constraint("roll", arm, -0.8, ALONG)
        cap = rigging.add("leftSleeveCap", arm, design.joint("leftUpperArm"), untwisted)
        joints = self._rig(rigging, cap)

        def band(
            along: np.ndarray, inset: ArrayLike, colour: ArrayLike, material: Material, most: float
        ) -> Piece:
            rings, depths, round_arm = self._rings(along[:, None], np.reshape(inset, (-1, 1)), most)
            fall = depths * self._depth(along[:, None])
            x = along[:, None] + fall * np.sin(SHEAR)
            uvs = np.stack([round_arm + np.sign(round_arm) * fall * np.cos(SHEAR), x], axis=-1)
            hollows = self._folds(along[:, None], depths) * -np.sign(round_arm)
            colour = blend(colour, np.multiply(colour, FOLD), hollows.clip(min=0))
            mesh = shapes.loft(rings, colour, uvs / repeat + 0.37)
            x = mesh.positions[:, 0]
            weights = self._weights(cap, joints, x, fall.ravel() / design.sleeve_drop)
            from_top = (np.abs(round_arm) + fall).ravel()
            armpit = ramp(x, shoulder + 0.1, shoulder + 0.04) * ramp(from_top, 0.045, 0.08)
            ink = ramp(x, shoulder - 0.06, shoulder - 0.01) * (1 - armpit)
            return Piece(mesh, weights, material, ink)

        along = np.concatenate(
            [
                shoulder + _OVER_SHOULDER,
                elbow + np.array([-0.135, -0.105, -0.075, -0.045, -0.015, 0.015, 0.05, 0.085]),
                cuff + np.array([-0.09, -0.055, -0.028, -0.01, 0.0]),
            ]
        )
        plain, inside = Material(), np.array([0.004, -0.01, -0.028, -0.055, -0.09, -0.14])
        rim = band(
            cuff + np.array([-0.004, 0.003, 0.004]), (0, 0, 0.003), design.collar, plain, MOUTH
        )
        dimming = np.multiply.outer(1 + inside * 4.5, design.lining)[:, None]
        lining = band(
            cuff + inside, (0.003, 0.004, 0.006, 0.009, 0.012, 0.03), dimming, plain, MOUTH
        )
        mesh = lining.mesh
        mesh = replace(mesh, normals=-mesh.normals, triangles=mesh.triangles[:, ::-1])
        return [
            band(along, 0.0, shapes.WHITE, cloth, 1.0),
            rim,
            Piece(mesh, lining.weights, ink=0.0),
        ]

    def _depth(self, x: ArrayLike) -> np.ndarray:
        """Metres from the arm to the bottom of the pocket."""
        radius, _, share = shapes.profile(self._outline, x)
        return np.asarray(radius + share * (self._design.sleeve_drop - radius))

    def _folds(self, x: np.ndarray, depths: np.ndarray) -> np.ndarray:
        """From -1 to 1: soft folds, which fan out from under the arm."""
        phase = (x - self._cuff) * (58 - 14 * depths)
        return np.sin(phase) * ramp(depths, 0.12, 0.7) * ramp(x, self._shoulder, self._columns[1])

    def _rings(
        self, x: np.ndarray, inset: np.ndarray, most: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Sections like a drop of water, each vertex's depth, and its distance round the arm."""
        radius, middle, share = shapes.profile(self._outline, x)
        radius = radius * (1 + (self._design.limbs - 1) * 0.6) - inset
        fold = np.linspace(0, np.pi / 2, 5)
        depths = np.concatenate([0 * fold, _DEPTHS[most > _DEPTHS], [most]])
        under = depths[len(fold) :]
        fall = under * self._depth(x)

        # The pocket is full near the arm, has soft folds that run down it, and is sewn at the cuff.
        full = (1 - 0.8 * ramp(under, 0.0, 0.5)) * np.sqrt(1 - under**8)
        full = full * (1 - ramp(x, self._cuff - 0.05, self._cuff) * ramp(under, 0.1, MOUTH))
        pocket = ramp(share, 0.0, 0.5)
        half = radius * ((1 - pocket) * np.sqrt(1 - under**2) + pocket * full) * (under < most)
        wave = FOLD_DEPTH * self._folds(x, under)
        half = np.hstack([radius * np.sin(fold), half])
        wave = np.hstack([0 * radius * fold, wave])
        height = self._height + middle + np.hstack([radius * np.cos(fold), -fall])
        near_body = ramp(x, self._elbow, self._shoulder)

        ring = np.arange(1 - len(depths), len(depths))
        index, side = np.abs(ring), np.sign(ring)
        z = side * half[:, index] * (1 + 0.1 * near_body) + wave[:, index] - 0.008 * near_body
        round_arm = 0.05 * side * np.append(fold, np.full(len(under), fold[-1]))[index]
        return shapes.points(x, height[:, index], z), depths[index], round_arm

    def _rig(self, rigging: Rigging, cap: int) -> np.ndarray:
        """(rows, columns) joints; the first row has the hangers."""
        joint, arm = self._design.joint, BONE["leftUpperArm"]
        # Cloth takes only a part of the arm's twist, or it would stand up from a raised elbow.
        arm = rigging.add(
            "leftSleeveArm", arm, joint("leftUpperArm"), Constraint("roll", arm, -0.4, ALONG)
        )
        untwisted = Constraint("aim", BONE["leftHand"], axis=ALONG)
        forearm = rigging.add("leftSleeveForearm", arm, joint("leftLowerArm"), untwisted)
        shares = np.linspace(0, 1, len(POCKET) + 1)[:, None]
        points = shapes.points(self._columns, self._height - shares * self._design.sleeve_drop, 0.0)
        hangers = []
        parents = cap, arm, arm, forearm, forearm, forearm
        for letter, point, parent, roll in zip("ABCDEF", points[0], parents, ROLLS, strict=True):
            hanger = Hanger(ALONG, BACK, UNDER, roll, SLIP * max(point[0] - self._elbow, 0.0))
            hangers.append(rigging.add(f"leftSleeve0{letter}", parent, point, hanger))

        rows, body = [hangers], self._colliders()
        hand = capsule("leftHand", joint("leftHand"), joint("leftMiddleIntermediate"), 0.016)
        for row, stuff in enumerate(POCKET, 1):
            joints: list[int] = []
            for column, point in enumerate(points[row]):
                above = rows[-1][column], points[row - 1, column]
                near = [hand, *body] if point[0] == self._cuff else body
                own = stuff._replace(
                    stiffness=stuff.stiffness * (FANNING[column] if row > 1 else 1)
                )
                driver = hanging.spring(own, *above, point, near, toward=PULL)
                if joints:
                    driver = driver._replace(neighbour=joints[-1])
                name = f"leftSleeve{row}{'ABCDEF'[column]}"
                joints.append(rigging.add(name, hangers[column], point, driver))
            rows.append(joints)
        return np.array(rows)

    def _colliders(self) -> list[Collider]:
        design = self._design
        return [
            capsule("head", (0, 1.49, 0.0), (0, 1.54, -0.005), 0.1 * design.head),
            *hanging.trunk_colliders(design),
            *hanging.lap_colliders(),
        ]

    def _weights(
        self, cap: int, joints: np.ndarray, x: np.ndarray, depths: np.ndarray
    ) -> np.ndarray:
        shoulder = self._shoulder
        sewn = x - 0.25 * depths * self._design.sleeve_drop  # its underside stays with the trunk
        on_shoulder = chain(
            sewn,
            "upperChest",
            ("leftShoulder", 0.03, shoulder - 0.02),
            (cap, shoulder - 0.04, shoulder + 0.06),
        )
        columns = np.interp(x, self._columns, np.arange(len(self._columns)))
        pocket = 0.06 * ramp(depths, 0.15, 0.42)
        free = net(joints, depths * len(POCKET), columns)
        return blend(on_shoulder, free, ramp(x + pocket, shoulder, shoulder + 0.11))
