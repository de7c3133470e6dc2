"""Panda3D's own animation, as the yardstick of the benchmark. Nothing is drawn."""

import numpy as np
from panda3d import core as p3d

from shosa.motion.skeleton import BONES, PARENTS

CLIPS, KEYS, RATE = 4, 32, 30
SWING = 15.0  # degrees, the spread of the keys


class Blenders:
    """Skeletons of the 55 bones that each blend four looping clips, in the quickest blend mode."""

    def __init__(self, count: int) -> None:
        luck = np.random.default_rng(0)
        clips = [_clip(luck.normal(0, SWING, (len(BONES), 3, KEYS))) for _ in range(CLIPS)]
        self._characters = [p3d.Character("figure") for _ in range(count)]
        self._bundles = [each.get_bundle(0) for each in self._characters]
        self._controls = [_rig(each, clips) for each in self._characters]

    def run(self, frames: int, dt: float) -> None:
        clock = p3d.ClockObject.get_global_clock()
        mode, clock.mode = clock.mode, p3d.ClockObject.M_slave
        try:
            for _ in range(frames):
                clock.frame_time += dt
                clock.tick()
                for bundle in self._bundles:
                    bundle.update()
        finally:
            clock.mode = mode

    def pose(self) -> np.ndarray:
        """(4, 4) of the last body's last bone."""
        joint = self._characters[-1].find_joint(BONES[-1])
        return np.array(joint.get_transform())


def _clip(angles: np.ndarray) -> p3d.AnimBundle:
    clip = p3d.AnimBundle("figure", RATE, KEYS)
    groups = {-1: p3d.AnimGroup(clip, "<skeleton>")}
    for bone, name in enumerate(BONES):
        groups[bone] = table = p3d.AnimChannelMatrixXfmTable(groups[PARENTS[bone]], name)
        for letter, keys in zip("hpr", angles[bone].tolist(), strict=True):
            table.set_table(letter, p3d.CPTA_float(p3d.PTA_float(keys)))
    clip.sort_descendants()
    return clip


def _rig(character: p3d.Character, clips: list[p3d.AnimBundle]) -> list[p3d.AnimControl]:
    bundle = character.get_bundle(0)
    groups = {-1: p3d.PartGroup(bundle, "<skeleton>")}
    for bone, name in enumerate(BONES):
        rest = p3d.Mat4.ident_mat()
        groups[bone] = p3d.CharacterJoint(character, bundle, groups[PARENTS[bone]], name, rest)
    bundle.sort_descendants()
    bundle.set_blend_type(p3d.PartBundle.BT_linear)
    bundle.set_anim_blend_flag(True)
    bundle.set_frame_blend_flag(True)
    controls = [bundle.bind_anim(clip) for clip in clips]
    for control in controls:
        control.loop(True)
        bundle.set_control_effect(control, 1 / len(clips))
    return controls
