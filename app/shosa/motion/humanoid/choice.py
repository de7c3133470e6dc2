"""Reads a rig's names in several ways, and chooses the body that fits names and shape best."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from shosa.motion.capture import Rig
from shosa.motion.humanoid.armatures import joint_sets
from shosa.motion.humanoid.names import Meaning, meanings
from shosa.motion.humanoid.proportions import faults
from shosa.motion.humanoid.search import Search
from shosa.motion.humanoid.shape import ARM, LEG, real_joints
from shosa.motion.humanoid.symmetry import symmetric_readings
from shosa.motion.skeleton import SIDES

REQUIRED = (
    "hips",
    "head",
    *(side + bone for kind in (LEG, ARM) for side in SIDES for bone in kind),
)
# How much a joint's name speaks for its being each bone.
EVIDENCE = {
    "UpperLeg": {"upperLeg": 1.0, "leg": 1.0, "hip": 0.25},
    "LowerLeg": {"lowerLeg": 1.0, "leg": 1.0},
    "Foot": {"foot": 1.0, "ankle": 1.0},
    "UpperArm": {"upperArm": 1.0, "arm": 1.0, "shoulder": 0.25},
    "LowerArm": {"lowerArm": 1.0},
    "Hand": {"hand": 1.0, "wrist": 1.0, "palm": 0.25},
}
FAULT, SKIPPED = 1.5, 0.5  # the costs of an odd proportion, and of a joint inside a limb's bone


def choose_body(rig: Rig, known: Mapping[str, int]) -> dict[str, int]:
    """The bones of the first armature that is a whole humanoid, or else as many as were found."""
    found: dict[str, int] = {}
    for joints in joint_sets(rig):
        joints = sorted({*joints, *known.values()})
        own = {bone: joints.index(joint) for bone, joint in known.items()}
        found = {bone: joints[place] for bone, place in _best(rig.only(joints), own).items()}
        if set(REQUIRED) <= set(found):
            break
    return found


def _best(rig: Rig, known: dict[str, int]) -> dict[str, int]:
    named = meanings(rig.names)
    readings = symmetric_readings(rig, named)

    def cost(bones: dict[str, int]) -> tuple[int, float, int]:
        if missing := len(set(REQUIRED) - set(bones)):
            return missing, 0.0, 0
        return 0, _oddness(rig, named, bones) - _evidence(named, bones), -len(bones)

    best = min((Search(rig, reading, known).run() for reading in readings), key=cost)
    if set(REQUIRED) <= set(best) and not _oddness(rig, named, best):
        return best
    others = (Search(rig, each, known).run() for each in (named, *_by_shape(readings[0])))
    sound = [each for each in others if set(REQUIRED) <= set(each) and not any(faults(rig, each))]
    best = min((best, *sound), key=cost)
    is_whole = set(REQUIRED) <= set(best)
    if is_whole and any(faults(rig, best)) and not (known or _evidence(named, best)):
        return {}  # neither its names nor its shape are a body's
    return best


def _by_shape(named: Sequence[Meaning]) -> Iterator[list[Meaning]]:
    """Readings that leave the legs, the arms or both to their shape."""
    for bones in (LEG, ARM, LEG + ARM):
        parts = {part for bone in bones for part in EVIDENCE[bone]}
        yield [
            each._replace(part="") if each.side and each.part in parts else each for each in named
        ]


def _evidence(named: Sequence[Meaning], bones: Mapping[str, int]) -> float:
    return sum(
        weights.get(meaning.part, 0.0) / (1 + meaning.doubt)
        for side in SIDES
        for bone, weights in EVIDENCE.items()
        if (meaning := named[bones[side + bone]]).side == side
    )


def _oddness(rig: Rig, named: Sequence[Meaning], bones: Mapping[str, int]) -> float:
    skipped = 0
    for side in SIDES:
        for upper, lower in (*pairwise(LEG), *pairwise(ARM)):
            top, line = bones[side + upper], rig.lineage(bones[side + lower])
            if top in line:
                inside = [
                    joint
                    for joint in line[line.index(top) + 1 : -1]
                    if not (named[joint].is_accessory or named[joint].part in EVIDENCE[lower])
                ]
                skipped += real_joints(rig, [top, *inside, line[-1]])
    return FAULT * len(list(faults(rig, bones))) + SKIPPED * skipped
