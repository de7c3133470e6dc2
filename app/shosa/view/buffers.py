"""The kernels that go from the bodies' poses to the rows that shaders read."""

import numpy as np

from shosa.motion import quat, vec
from shosa.motion.intrinsics import prefetch
from shosa.motion.jit import Array, jitable, kernel
from shosa.motion.kinematics import FACE
from shosa.motion.skeleton import EYE, HEAD, HIPS
from shosa.motion.visemes import FF, PP, SPOKEN, TEETH, TONGUE

CONTROLS, SOUNDS = len(FACE), len(SPOKEN)
GAZE, DYE, LIPS, SHAPES_FROM = 8, 10, 12, 16  # columns of a body's row in the palette
DYE_STEPS = 0.618034, 0.754878  # of hue and fading, which keep neighbours in the cast unlike
LEFT_EYE, RIGHT_EYE = EYE

CONTACT_RADIUS = 0.17  # m, of the shade straight under a body
BODY_BLUR, FOOT_BLUR = 0.24, 0.075  # m, at most
SOLE_REACH = 0.1  # m; the shade under a foot shrinks to nothing as the foot rises this high
SHIN = 3  # the first of their contacts, whose shade goes by the height of the knee
CONTACT = -1.0  # in place of a caster's height


@kernel
def write_distances(positions: Array, rows: Array, sight: Array, reach: float, out: Array) -> None:
    """From the eye to each one's hips, or infinity if those are over `reach` out of sight.

    `sight` (5, 4) has the four planes round the picture, and then the eye.
    """
    for body in range(len(rows)):
        hips, inside = vec.load(positions[rows[body]], HIPS), reach
        for plane in range(4):
            inside = min(inside, vec.dot(hips, vec.load(sight, plane)) + sight[plane, 3])
        out[body] = vec.length(vec.sub(hips, vec.load(sight, 4))) if inside > -reach else np.inf


@kernel
def write_palette(
    positions: Array,
    orientations: Array,
    faces: Array,
    rows: Array,
    dyes: Array,
    joints: Array,
    binds: Array,
    out: Array,
) -> None:
    """For each of `rows`: the face's controls, gaze, dye and lips, and last the dual quaternions.

    The gaze is how far the eyes point to the head's left and up, as sines. A dye of 0 or less
    is none. `binds` (joints, 7) are the inverse of each one's turn in the bind pose, and its place.
    """
    first = max(out.shape[1] - 8 * len(joints), 0)
    for body in range(len(rows)):
        row, own = max(rows[body], 0), out[body]
        places, turns, face = positions[row], orientations[row], faces[row]
        following = rows[min(body + 1, len(rows) - 1)]
        prefetch(faces[following])
        for slot in range(len(joints)):
            prefetch(positions[following, joints[slot]])
            prefetch(orientations[following, joints[slot]])
        for control in range(CONTROLS):
            own[control] = face[control]
        left = quat.rotate(quat.load(turns, LEFT_EYE), (0.0, 0.0, 0.5))
        right = quat.rotate(quat.load(turns, RIGHT_EYE), (0.0, 0.0, 0.5))
        gaze = quat.rotate(quat.inverse(quat.load(turns, HEAD)), vec.add(left, right))
        own[GAZE], own[GAZE + 1] = gaze[0], gaze[1]
        hue, fading = max(dyes[body], 0) * DYE_STEPS[0], max(dyes[body], 0) * DYE_STEPS[1]
        own[DYE], own[DYE + 1] = hue - int(hue), fading - int(fading)
        teeth = tongue = 0.0
        for sound in range(SOUNDS):
            teeth += TEETH[sound] * face[CONTROLS + 1 + sound]
            tongue += TONGUE[sound] * face[CONTROLS + 1 + sound]
        own[LIPS], own[LIPS + 1] = face[CONTROLS + 1 + PP], face[CONTROLS + 1 + FF]
        own[LIPS + 2], own[LIPS + 3] = teeth, tongue
        for slot in range(len(joints)):
            joint, at = max(joints[slot], 0), first + 8 * slot
            real = quat.mul(quat.load(turns, joint), quat.load(binds, slot))
            moved = quat.rotate(real, (binds[slot, 4], binds[slot, 5], binds[slot, 6]))
            x, y, z = vec.scale(vec.sub(vec.load(places, joint), moved), 0.5)
            dual = quat.mul((x, y, z, 0.0), real)
            own[at], own[at + 1], own[at + 2], own[at + 3] = real
            own[at + 4], own[at + 5], own[at + 6], own[at + 7] = dual


@jitable
def _end(out: Array, at: int, x: float, z: float, height: float, radius: float, box: Array) -> None:
    out[at], out[at + 1], out[at + 2], out[at + 3] = x, z, height, radius
    box[0], box[1], box[2], box[3] = min(box[0], x), min(box[1], z), max(box[2], x), max(box[3], z)


@kernel
def write_blots(
    positions: Array,
    orientations: Array,
    rows: Array,
    kinds: Array,
    ends: Array,
    sizes: Array,
    floors: Array,
    under: Array,
    slant: Array,
    box: Array,
    out: Array,
) -> None:
    """Fill `out` (bodies, blots, 12) as shadow.vert reads it, and widen `box` to hold the blots.

    A blot's `ends` are two joints, and its kind: -1 for a capsule's shadow, or else the column of
    `under` (bodies, 5) with the ground's height below the trunk, a foot or a shin. `sizes` (kinds,
    blots, 7) are its radius, and each end's offset in the head's frame. `floors` are the heights
    that the bodies stand on, and then the lowest. A shadow goes by `slant` for each metre up.
    """
    for body in range(len(rows)):
        places, own = positions[rows[body]], sizes[kinds[body]]
        head = quat.load(orientations[rows[body]], HEAD)
        for blot in range(len(ends)):
            contact, radius, row = ends[blot, 2], own[blot, 0], out[body, blot]
            floor = floors[body] if contact < 0 else under[body, contact]
            if contact > 0:
                start, stop = places[ends[blot, 0], 1], places[ends[blot, 1], 1]
                radius += SOLE_REACH - ((min(start, stop) if contact < SHIN else start) - floor)
            for end in range(2):
                x, y, z = vec.load(places, ends[blot, end])
                if ends[blot, end] == HEAD:
                    at = 1 + 3 * end
                    offset = own[blot, at], own[blot, at + 1], own[blot, at + 2]
                    x, y, z = vec.add((x, y, z), quat.rotate(head, offset))
                height = max(y - floor, 0.0) if contact < 0 else CONTACT
                y = y if contact < 0 else floor
                _end(row, 4 * end, x - y * slant[0], z - y * slant[1], height, radius, box)
            row[8], row[9] = floor - floors[len(rows)], FOOT_BLUR if contact > 0 else BODY_BLUR


def compile_kernels() -> None:
    bones, table, indices = np.zeros((0, 0, 0)), np.zeros((0, 0)), np.zeros(0, int)
    write_palette(bones, bones, table, indices, indices, indices, table, table.astype(np.float32))
    ends, row, out = table.astype(int), np.zeros(0), bones.astype(np.float32)
    write_distances(bones, indices, table, 0.0, row)
    write_blots(bones, bones, indices, indices, ends, bones, row, table, row, row, out)
