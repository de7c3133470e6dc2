"""Pairs the joints of a rig's two sides, so that each side's names can correct the other's."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from shosa.motion.capture import Rig
from shosa.motion.humanoid.names import Meaning

SAME_LENGTH = 0.25  # the share by which the bones of mirror images may differ
MOST_SIBLINGS = 200  # among which pairs are sought
CENTRAL = ("hips", "spine", "chest", "neck", "head", "jaw")
_VOTES = {"left": 1, "right": -1, "": 0}

Pair = tuple[int, int]


def symmetric_readings(rig: Rig, meanings: Sequence[Meaning]) -> list[list[Meaning]]:
    """The meanings, made the same on both sides. Of two names, the clearer one is believed.

    Where both are clear and disagree, there is one reading for each side.
    """
    pairs, readings = list(_Twins(rig, meanings).pairs()), []
    for step in (1, -1):
        reading = list(meanings)
        for left, right in pairs:
            best = max((meanings[left], meanings[right])[::step], key=_clarity)
            reading[left], reading[right] = best._replace(side="left"), best._replace(side="right")
        if reading not in readings:
            readings.append(reading)
    return readings


def _clarity(meaning: Meaning) -> tuple[bool, float, bool]:
    return bool(meaning.part or meaning.is_accessory), -meaning.doubt, bool(meaning.side)


class _Twins:
    def __init__(self, rig: Rig, meanings: Sequence[Meaning]) -> None:
        self._rig, self._meanings = rig, meanings
        self._sizes = [1] * len(meanings)  # of each joint's branch
        self._votes = [_VOTES[each.side] for each in meanings]  # over its branch; left is positive
        for joint, parent in reversed(list(enumerate(rig.parents))):
            if parent >= 0:
                self._sizes[parent] += self._sizes[joint]
                self._votes[parent] += self._votes[joint]

    def pairs(self) -> Iterator[Pair]:
        """Each left joint that has a mirror image, with that image."""
        rig, votes = self._rig, self._votes
        central = [[joint for joint, parent in enumerate(rig.parents) if parent < 0]]
        for siblings in central:
            options = [
                (a, b) if votes[a] > votes[b] else (b, a)
                for a, b in combinations(siblings[:MOST_SIBLINGS], 2)
                if votes[a] != votes[b] and votes[a] * votes[b] <= 0
                if not (self._is_central(a) or self._is_central(b))
            ]
            found = self._matched(options)
            paired = {joint for pair in found for joint in pair}
            central += [rig.children[joint] for joint in siblings if joint not in paired]
            for left, right in found:
                yield left, right
                lefts, rights = (rig.children[joint][:MOST_SIBLINGS] for joint in (left, right))
                found += self._matched(list(product(lefts, rights)))

    def _is_central(self, joint: int) -> bool:
        return not self._meanings[joint].side and self._meanings[joint].part in CENTRAL

    def _matched(self, options: list[Pair]) -> list[Pair]:
        """Branches of one shape. Those with like names are paired first, and no joint twice."""
        ranked = sorted(
            (self._meanings[a][1:] != self._meanings[b][1:], difference, a, b)
            for a, b in options
            if self._sizes[a] == self._sizes[b]
            if (difference := self._difference(a, b)) <= SAME_LENGTH
        )
        found, taken = [], set[int]()
        for *_, a, b in ranked:
            if taken.isdisjoint((a, b)):
                found.append((a, b))
                taken |= {a, b}
        return found

    def _difference(self, a: int, b: int) -> float:
        lengths, reaches = self._rig.lengths, self._rig.reaches
        apart = abs(lengths[a] - lengths[b]) + abs(reaches[a] - reaches[b])
        return float(apart / max(lengths[a] + reaches[a], lengths[b] + reaches[b], 1e-30))
