"""Plans what a speaker's hands do, a clause at a time.

The hands come up for a clause's stresses and stay up from one gesture to the next, until a pause.
A gesture has up to three strokes. While one hand makes it, the other hangs or waits at the waist.
"""

import math
import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shosa.speech.meanings import talk_file
from shosa.speech.rhythm import Clause, Stress
from shosa.verbs.library import Library
from shosa.verbs.pacing import MOST_STROKES
from shosa.verbs.verb import STROKE

POISE = "poise"  # the verb of the hand that waits
SIDES = ("left-arm", "right-arm")

# For a neutral speaker. `Temper.arousal` changes them.
STROKES_APART = 0.56  # s at the least
TWO_HANDED, RESTING = 0.36, 0.12  # shares of the time
CHANGING_HANDS = 0.4  # the share of clauses
RISING, CHANGING = 1.2, 0.95  # of a verb's own time to its stroke, with the hands down and up
AT_REST = 2.0  # s from a sentence's last stroke to the next one's first, at the least

EARLY = 0.04  # s by which a stroke lands before its vowel
QUICKEST_RISE, FOLLOW_THROUGH = 0.45, 0.14  # s before a first stroke, and after any
LONGEST_WAIT = 1.5  # s between two strokes of one gesture
HELD, HELD_OVER = 0.3, 1.0  # s after a last stroke at a pause; and past a clause that goes on
FALLING = 1.2  # s that a hand takes to come down, and is left to
SOONER = 0.2  # s by which the waiting hand comes down before the other
OVERDRAWN = 1.5  # s past its share of two-handed time, for the sake of a meaning
REMEMBERED = 2  # verbs, which are not made again
MOODY = 0.4


class Temper(NamedTuple):
    """How a feeling changes talk."""

    arousal: float  # about -1 for weary to 1 for excited
    fillers: tuple[str, ...]

    @staticmethod
    def of(adverbs: Mapping[str, float]) -> "Temper":
        mood, energy, lists = adverbs["mood"], adverbs["energy"], talk_file().fillers
        arousal = 0.7 * energy + 0.25 * (mood + adverbs["size"])
        unhappy = lists.cross if energy > MOODY else lists.glum
        fillers = lists.glad if mood > MOODY else unhappy if mood < -MOODY else lists.plain
        return Temper(min(max(arousal, -1.0), 1.0), fillers)

    def slowed(self, seconds: float, gain: float = 0.3) -> float:
        return seconds * math.exp(-gain * self.arousal)


class Move(NamedTuple):
    """One gesture of a phrase. Times are on the stage's clock."""

    start: float
    verb: str
    hand: str  # which a one-armed verb is made with
    strokes: tuple[float, ...]
    until: float  # when it relaxes, unless another has taken over
    size: float  # added to that adverb


def accents(clause: Clause, temper: Temper) -> list[Stress]:
    """The strongest of its stresses that are far enough apart to be marked."""
    apart, kept = temper.slowed(STROKES_APART, 0.6), list[Stress]()
    for stress in sorted(clause.stresses, key=lambda each: -each.strength):
        if all(abs(stress.time - each.time) >= apart for each in kept):
            kept.append(stress)
    return sorted(kept)


class Phraser:
    """Remembers what one clause leaves for the next: where the hands are, and what they did."""

    def __init__(self, luck: random.Random) -> None:
        self._luck = luck
        self._hand = SIDES[luck.random() < 0.7]
        self._recent: list[str] = []
        self._goes_on = False  # whether the hands are waiting for the next clause
        self._free_from = self._up_until = -math.inf  # of the next stroke; of the last move
        self._raised_until = dict.fromkeys(SIDES, -math.inf)
        self._falls = -math.inf  # until when a hand that was let down is not struck with
        # The seconds that are owed to each share, so a short speech is as mixed as a long one.
        self._two_handed, self._resting = luck.uniform(0.0, 1.0), -luck.uniform(0.8, 2.0)

    def plan(
        self,
        clause: Clause,
        temper: Temper,
        library: Library,
        now: float,
        hands: Sequence[str] = SIDES,
    ) -> list[Move]:
        """The moves for a clause in order, with those `hands` that are free."""
        seconds = clause.end - clause.start
        self._two_handed += (TWO_HANDED + 0.2 * temper.arousal) * seconds
        self._resting += max(RESTING - 0.3 * temper.arousal, 0.0) * seconds
        first = max(self._free_from, now + QUICKEST_RISE)
        stresses = [each for each in accents(clause, temper) if each.time - EARLY >= first]
        if not (stresses and hands) or self._rests(clause):
            self._goes_on &= clause.end < self._up_until
            return []
        may_use_both = len(hands) > 1 and stresses[0].time > self._falls
        if self._hand not in hands or (may_use_both and self._luck.random() < CHANGING_HANDS):
            self._hand = next(each for each in hands if each != self._hand)
        uses_both = may_use_both and self._two_handed + clause.is_emphatic > seconds * 0.6
        groups, moves = self._grouped(stresses, temper), list[Move]()
        ends = [group[0].time for group in groups[1:]] + [self._end(clause, stresses[-1], temper)]
        for group, end in zip(groups, ends, strict=True):
            strokes = tuple(each.time - EARLY for each in group)
            has_room = len(hands) > 1 and strokes[0] > self._falls and self._two_handed > -OVERDRAWN
            verb = self._choose(group[0].meaning, temper, library, uses_both, has_room or uses_both)
            lead = temper.slowed(float(library.gesture(verb).marks[STROKE]))
            lead *= CHANGING if strokes[0] - lead < self._up_until else RISING
            start = strokes[0] - lead
            if self._goes_on and start < self._up_until + FALLING:  # or they would dip and rise
                start = min(start, self._up_until - SOONER)
            start = max(start, now, self._free_from - QUICKEST_RISE)
            size = max(each.strength for each in group) - 0.65 + self._luck.uniform(-0.25, 0.25)
            size += 0.3 * clause.is_emphatic + 0.4 * temper.arousal
            size -= 1.5 * max(1 - (strokes[0] - start) / lead, 0.0)  # a hurried one is smaller
            move = Move(start, verb, self._hand, strokes, end, size)
            moves += self._with_other_hand(move, library, uses_both, end == ends[-1])
            self._free_from, self._up_until = strokes[-1] + FOLLOW_THROUGH + QUICKEST_RISE, end
        self._goes_on = not clause.ends_sentence
        if clause.ends_sentence:
            self._free_from = stresses[-1].time + temper.slowed(AT_REST, 0.15)
        return moves

    def _rests(self, clause: Clause) -> bool:
        """Whether hands that are down sit this clause out. They never do so at the start."""
        if not self._recent or self._goes_on or clause.is_emphatic or self._resting < 0:
            return False
        self._resting -= clause.end - clause.start
        return True

    def _grouped(self, stresses: list[Stress], temper: Temper) -> list[list[Stress]]:
        """A new gesture begins on a word with a meaning, or by chance, if there is time for it."""
        groups = [stresses[:1]]
        for stress in stresses[1:]:
            group = groups[-1]
            gap, is_full = stress.time - group[-1].time, len(group) == MOST_STROKES
            is_new = stress.meaning not in ("", group[0].meaning)
            is_new = is_new or self._luck.random() < 0.25 * len(group)
            if gap >= FOLLOW_THROUGH + QUICKEST_RISE and (is_new or is_full or gap > LONGEST_WAIT):
                groups.append([stress])
            elif not is_full:
                group.append(stress)
        return groups

    def _end(self, clause: Clause, last: Stress, temper: Temper) -> float:
        """When the hands come down. After a comma they wait for more, and so after a question."""
        held = last.time + temper.slowed(HELD)
        if clause.ends_sentence:
            return max(held, clause.end + 0.3) if clause.is_emphatic else held
        return min(clause.end + temper.slowed(HELD_OVER, -0.6), held + 2 * HELD_OVER)

    def _choose(
        self, meaning: str, temper: Temper, library: Library, uses_both: bool, may_use_both: bool
    ) -> str:
        def suits(verb: str, both: bool) -> bool:
            return verb in library.gestures and (both or not _has_both_arms(library, verb))

        if meaning in self._recent or not suits(meaning, may_use_both):
            fillers = [each for each in temper.fillers if suits(each, uses_both)]
            fresh = [each for each in fillers if each not in self._recent]
            meaning = self._luck.choice(fresh or fillers or [POISE])
        self._recent = [*self._recent, meaning][-REMEMBERED:]
        return meaning

    def _with_other_hand(
        self, move: Move, library: Library, uses_both: bool, is_last: bool
    ) -> list[Move]:
        """A hand that is left out goes by way of the waist, even on its way down."""
        hand, is_two_armed = SIDES[move.hand == SIDES[0]], _has_both_arms(library, move.verb)
        was_up = move.start < self._raised_until[hand]
        self._raised_until[move.hand] = move.until
        if is_two_armed or uses_both:
            self._raised_until[hand] = move.until
            self._two_handed -= move.until - move.strokes[0]
        if is_two_armed or not (uses_both or was_up):
            return [move]
        other = move._replace(verb=POISE, hand=hand, until=move.until - SOONER * is_last)
        if not uses_both:
            other = other._replace(strokes=move.strokes[:1], until=move.strokes[0] - SOONER)
            self._raised_until[hand], self._falls = -math.inf, other.until + FALLING + QUICKEST_RISE
        return [move, other]


def _has_both_arms(library: Library, verb: str) -> bool:
    return set(SIDES) <= set(library.gesture(verb).parts)
