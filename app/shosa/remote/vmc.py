"""Sends one agent's body and face by the Virtual Motion Capture protocol: OSC over UDP.

VMC has Unity's space, in which x is mirrored, Unity's names for bones, and VRM 0.x's for shapes.
"""

import contextlib
import functools
import re
import socket
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.errors import BadValueError
from shosa.motion.character import Character
from shosa.motion.expressions import SHAPE, shape_weights
from shosa.motion.jit import Array
from shosa.motion.kinematics import Pose
from shosa.motion.look_at import EyeRanges, RangeMap, with_mapped_eyes
from shosa.motion.mesh import Expression
from shosa.motion.skeleton import (
    BONE_COUNT,
    BONES,
    CHEST,
    HIPS,
    JAW,
    PARENTS,
    SPINE,
    UPPER_CHEST,
)
from shosa.stage.stage import Stage

# VMC's name for each shape of `motion/expressions.py` that is sent.
BLEND_SHAPES = {
    "aa": "A",
    "ih": "I",
    "ou": "U",
    "ee": "E",
    "oh": "O",
    "blink": "Blink",
    "blinkLeft": "Blink_L",
    "blinkRight": "Blink_R",
    "happy": "Joy",
    "sad": "Sorrow",
    "angry": "Angry",
    "surprised": "Surprised",
}
MOST_RATE = 60  # frames a second
MOST_BYTES = 1400  # in a datagram, so that a network need not split it
# For an avatar whose ranges are not known: large eyes turn 0.4 as far as the gaze.
USUAL_EYES = EyeRanges(*[RangeMap((0.0, np.pi), (0.0, 0.4 * np.pi))] * 4)
_THUMB = {"Metacarpal": "Proximal", "Proximal": "Intermediate"}
UNITY_BONES = [
    re.sub("(?<=Thumb)(Metacarpal|Proximal)", lambda m: _THUMB[m[0]], name[0].upper() + name[1:])
    for name in BONES
]

Message = tuple[str, list[str | int | float]]  # an OSC address and its arguments


class VmcSender:
    def __init__(self, address: str) -> None:
        """`address` is HOST:PORT. Nothing need be listening there yet."""
        parts = re.fullmatch(r"\[?([^\[\]\s]+?)\]?:(\d{1,5})", address.strip())
        if not parts or not 0 < int(parts[2]) < 2**16:
            raise BadValueError(
                f"--vmc must be HOST:PORT, such as 127.0.0.1:39539, not {address!r:.80}"
            )
        try:
            found = socket.getaddrinfo(parts[1], int(parts[2]), type=socket.SOCK_DGRAM)
            # Most receivers listen on IPv4 only, and "localhost" may give IPv6 first.
            family, kind, _, _, to = min(found, key=lambda each: each[0] != socket.AF_INET)
            self._socket = socket.socket(family, kind)
        except (OSError, UnicodeError) as error:
            raise BadValueError(f"--vmc: cannot send to {parts[1]!r:.80}: {error}") from None
        self._socket.setblocking(False)
        self._to, self._due = to, 0.0

    def send(self, stage: Stage, name: str | None = None) -> None:
        """Call every frame, for the named agent or else the first. Spare frames are skipped."""
        if (now := time.perf_counter()) < self._due or not (body := stage.body_of(name)):
            return
        self._due = max(self._due + 1 / MOST_RATE, now)
        for datagram in _datagrams(_messages(*body, stage.time)):
            with contextlib.suppress(OSError):  # a lost frame is made good by the next
                self._socket.sendto(datagram, self._to)

    def close(self) -> None:
        self._socket.close()


def sending(address: str | None) -> contextlib.AbstractContextManager[VmcSender | None]:
    return contextlib.nullcontext() if address is None else contextlib.closing(VmcSender(address))


class _Rig(NamedTuple):
    """The receiver's skeleton, as far as it is known."""

    bones: list[int]  # that are sent
    parents: list[int]  # of each of those, among them; -1 for the hips
    turned_as: list[int]  # for each, the bone whose orientation it takes
    offsets: Array  # (bones, 3) from those parents, at rest
    from_rest: Rotation  # (bones,) from its rest pose to the T-pose
    eye_ranges: EyeRanges


@functools.lru_cache(maxsize=4)
def _rig(character: Character) -> _Rig:
    """A VRM is sent on its own bones and rest pose, and any other character on the T-pose."""
    rest, turns = character.skeleton.rest, Rotation.identity(BONE_COUNT)
    eyes, has = USUAL_EYES, np.abs(character.skeleton.offsets).sum(axis=1) > 0
    if character.is_vrm:
        skin = character.load_skin()
        eyes = skin.eye_ranges or eyes
        rest, turns = skin.bind_positions, Rotation.from_quat(skin.bind_orientations)
    # The mouth opens by its shapes, and many avatars have a lock of hair in the jaw's place.
    bones = [bone for bone in range(BONE_COUNT) if has[bone] and bone != JAW]
    parents, turned_as = [], list(bones)
    for bone in bones:
        parent = PARENTS[bone]
        while parent >= 0 and parent not in bones:
            parent = PARENTS[parent]
        parents.append(int(parent))
    for bone in (CHEST, UPPER_CHEST):  # one that is lacking adds its bend to the one below
        if bone not in bones and (below := max(each for each in bones if each < bone)) >= SPINE:
            turned_as[bones.index(below)] = bone
    offsets, places = rest[bones] - rest[parents], [bones.index(max(p, HIPS)) for p in parents]
    return _Rig(bones, places, turned_as, offsets, turns[bones].inv(), eyes)


def _messages(character: Character, pose: Pose, seconds: float) -> Iterator[Message]:
    """The root stays at the origin and the hips carry the body, since some receivers ignore it."""
    rig = _rig(character)
    turns = with_mapped_eyes(rig.eye_ranges, pose.orientations)
    world = Rotation.from_quat(turns[rig.turned_as]) * rig.from_rest
    local = Rotation.concatenate([world[:1], (world[rig.parents].inv() * world)[1:]])
    places = np.vstack([pose.positions[HIPS], rig.offsets[1:]])
    rows = np.hstack([places, local.as_quat(canonical=True)]) * (-1, 1, 1, 1, -1, -1, 1)

    yield "/VMC/Ext/OK", [1]
    yield "/VMC/Ext/T", [float(seconds)]
    yield "/VMC/Ext/Root/Pos", ["root", 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]
    for bone, row in zip(rig.bones, rows.tolist(), strict=True):
        yield "/VMC/Ext/Bone/Pos", [UNITY_BONES[bone], *row]
    shapes = dict.fromkeys(BLEND_SHAPES, Expression())
    weights = shape_weights(shapes, pose.face[None], np.zeros((1, 2)))[0]
    for shape, name in BLEND_SHAPES.items():
        yield "/VMC/Ext/Blend/Val", [name, float(weights[SHAPE[shape]])]
    yield "/VMC/Ext/Blend/Apply", []


def _datagrams(messages: Iterator[Message]) -> Iterator[bytes]:
    from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
    from pythonosc.osc_message_builder import build_msg

    bundle, size = OscBundleBuilder(IMMEDIATELY), 0
    for address, arguments in messages:
        message = build_msg(address, arguments)
        if size + message.size + 4 > MOST_BYTES - 16:  # each has a length, and the bundle a header
            yield bundle.build().dgram
            bundle, size = OscBundleBuilder(IMMEDIATELY), 0
        bundle.add_content(message)
        size += message.size + 4
    yield bundle.build().dgram
