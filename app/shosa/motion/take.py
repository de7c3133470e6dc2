"""One body's motion, sampled to be written to a file."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from shosa.motion.cycles import LONGEST_LAP
from shosa.motion.jit import Array
from shosa.motion.quaternions import Y, twist
from shosa.motion.skeleton import FOOT, HIPS, Skeleton
from shosa.motion.skinning import in_world

TRACK_BLUR = 0.3  # s, which leaves 17% of the sway of a stride of 1 s in the track
SAME_STANCE = 0.1  # m by which the feet may end elsewhere under the hips, in a take that loops
CHUNK = 2000  # frames posed at once


@dataclass(frozen=True)
class Take:
    """While its agent is away, it holds the pose before, or else the first."""

    hips: Array  # (frames, 3) in the world
    rotations: Array  # (frames, 55, 4) local
    faces: Array  # (frames, 23) as in a `Pose`
    present: Array  # (frames,)
    extra: Array  # (frames, joints, 7) as in a `Pose`; no joints if cloth and hair are stiff
    track: Array | None = None  # (frames, 3) the x, z and heading of a root joint

    def in_place(self) -> "Take":
        """Without the travel of its track. It still turns."""
        assert self.track is not None
        travel, extra = on_floor(self.track), self.extra.copy()
        extra[..., :3] -= travel[:, None]
        return replace(self, hips=self.hips - travel, extra=extra, track=None)


def on_floor(track: Array) -> Array:
    """(frames, 3) its places in the world."""
    return np.insert(track[:, :2], 1, 0.0, axis=1)


def track_under(take: Take, skeleton: Skeleton, fps: float) -> Array:
    """(frames, 3) the x and z between the feet, and the hips' heading, without each step's sway.

    So the track stays still while the feet do, whatever the hips do over them.
    """
    blur, cuts = TRACK_BLUR * fps, range(CHUNK, len(take.hips), CHUNK)
    hips = np.column_stack([take.hips[:, ::2], np.unwrap(twist(take.rotations[:, HIPS], Y))])
    # Mirrored through its ends, a steady walk keeps its speed up to them.
    margin = round(4 * blur) + 1
    padded = np.pad(hips, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    track = np.asarray(gaussian_filter1d(padded, blur, axis=0)[margin:-margin])
    bodies = (in_world(skeleton.offsets, np.zeros(3), c)[0] for c in np.split(take.rotations, cuts))
    to_feet = np.concatenate([body[:, FOOT, ::2].mean(axis=1) for body in bodies])
    gap = np.linalg.norm(to_feet[-1] - to_feet[0])
    may_loop = gap < SAME_STANCE and len(to_feet) < LONGEST_LAP * fps
    track[:, :2] += gaussian_filter1d(to_feet, blur, axis=0, mode="wrap" if may_loop else "reflect")
    return track


def joined(takes: Sequence[Take]) -> Take:
    """One after another."""
    names = [each.name for each in fields(Take) if getattr(takes[0], each.name) is not None]
    return Take(**{n: np.concatenate([getattr(take, n) for take in takes]) for n in names})
