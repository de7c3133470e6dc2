"""Checks that the joints which were taken for a body have a body's proportions."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from shosa.motion.capture import Rig
from shosa.motion.humanoid.shape import ARM, LEG
from shosa.motion.skeleton import SIDES

MOST_UNEVEN = 3.0  # the ratio between the two bones of a limb
MOST_UNLIKE = 1.35  # the ratio between a left bone and the right one
LEAST_WIDTH = 0.02  # between the tops of two limbs, as a share of their length
MOST_HIP = 1.5  # from the hips to a hip joint, as a share of the leg
LEAST_HEAD = 0.75  # from the hip joints to the head, as a share of the way to the shoulders


def faults(rig: Rig, bones: Mapping[str, int]) -> Iterator[str]:
    """Describe each thing that no person or usual cartoon has. The required bones must be there."""

    def named(bone: str) -> str:
        return f"{bone} ({rig.names[bones[bone]]:.60})"

    for kind in (LEG, ARM):
        limbs = [[side + bone for bone in kind] for side in SIDES]
        lengths = [[rig.distance(bones[a], bones[b]) for a, b in pairwise(each)] for each in limbs]
        for limb, own in zip(limbs, lengths, strict=True):
            if max(own) > MOST_UNEVEN * min(own):
                yield f"{named(limb[0])} and {named(limb[1])} are very unlike in length"
            for upper, lower in pairwise(limb):
                if bones[lower] in rig.lineage(bones[upper]):
                    yield f"{named(upper)} hangs from {named(lower)}"
        for left, right, *pair in zip(*limbs, *lengths, strict=False):
            if max(pair) > MOST_UNLIKE * min(pair):
                yield f"{named(left)} and {named(right)} differ in length"
        left, right = (limb[0] for limb in limbs)
        if rig.distance(bones[left], bones[right]) < LEAST_WIDTH * sum(lengths[0]):
            yield f"{named(left)} and {named(right)} are in one place"
    pelvis, shoulders = (
        rig.rest[[bones[side + kind[0]] for side in SIDES]].mean(axis=0) for kind in (LEG, ARM)
    )
    leg = sum(rig.distance(bones["left" + a], bones["left" + b]) for a, b in pairwise(LEG))
    if min(rig.distance(bones["hips"], bones[side + LEG[0]]) for side in SIDES) > MOST_HIP * leg:
        yield f"{named('hips')} is far from the legs"
    trunk = shoulders - pelvis
    if (rig.rest[bones["head"]] - pelvis) @ trunk < LEAST_HEAD * trunk @ trunk:
        yield f"{named('head')} is well below the shoulders"


def proportion_warnings(rig: Rig, bones: Mapping[str, int]) -> tuple[str, ...]:
    if not (found := list(faults(rig, bones))):
        return ()
    return (f"its proportions are odd: {found[0]}; if that is a wrong joint, use a mapping file",)
