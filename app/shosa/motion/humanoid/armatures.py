"""Narrows a rig to the joints that may be its body, without spare armatures and controls."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from shosa.motion.capture import Armature, Rig

MOST_LINKS = 3  # unweighted joints above the weighted ones, in a rig that has no controls
SAME_PLACE = 1e-4  # of the rig's size
_DEFORMING = re.compile(r"(^|[:|])DEF[-_]")  # as Blender's Rigify marks them


def joint_sets(rig: Rig) -> Iterator[list[int]]:
    """The sets of joints in which to look for a body, the likeliest first. The last is all."""
    everything, seen = frozenset(range(len(rig.names))), []
    for armature in (*rig.armatures, Armature(everything, frozenset())):
        whole = _above(rig, armature.joints) | _below(rig, armature.joints)
        marked = {joint for joint in armature.joints if _DEFORMING.search(rig.names[joint])}
        if sum(bool(rig.names[joint]) for joint in armature.joints - marked) <= MOST_LINKS:
            marked = set()  # there are no controls, and an unmarked joint may only be misspelt
        for joints in (_without_controls(rig, armature.weighted | marked), whole):
            if joints not in seen and (joints or joints is whole):
                seen.append(joints)
                yield sorted(joints)


def _without_controls(rig: Rig, deforming: frozenset[int]) -> set[int]:
    """The joints that deform the mesh, those that hang from them, and their common ancestors."""
    if not deforming:
        return set()
    shared = set.intersection(*(set(rig.lineage(joint)) for joint in deforming))
    kept = _below(rig, deforming)
    if len(links := _above(rig, deforming) - kept - shared) <= MOST_LINKS:
        return kept | shared | links
    places, near = rig.rest[sorted(deforming)], SAME_PLACE * np.ptp(rig.rest, axis=0).max()
    controls = {  # a control sits on the joint that it drives
        joint
        for joint in kept - deforming
        if rig.names[joint] and np.abs(places - rig.rest[joint]).max(axis=1).min() <= near
    }
    return (kept - (_below(rig, controls) - deforming)) | shared


def _above(rig: Rig, joints: Collection[int]) -> set[int]:
    return {each for joint in joints for each in rig.lineage(joint)}


def _below(rig: Rig, joints: Collection[int]) -> set[int]:
    found = set(joints)
    for joint, parent in enumerate(rig.parents):
        if parent in found:
            found.add(joint)
    return found
