"""Finds the rhythm of a sound that has no text: its loud vowels, and its silences."""

import bisect
import math

from msgspec.structs import replace

from shosa.motion.jit import Array
from shosa.speech.hearing import FRAME_RATE, SILENCE
from shosa.speech.rhythm import LONGEST_CLAUSE, Clause, Stress, clauses_of
from shosa.speech.utterance import SHAPES, VOWELS, Ending, Rhythm

COMMA, FULL_STOP = 0.15, 0.28  # s of silence
LONGEST_VOWEL = 0.25  # s, after which the next is taken to begin
FAINTEST, FULL = 0.04, 0.2  # of a stressed vowel's loudness times its seconds
SOONEST_DIP, FOOT = 0.12, 0.6  # s from now to a stress that is heard late; and to the next one
_VOWELS = {*map(SHAPES.index, VOWELS)}


class AccentFinder:
    """Takes the frames of `hearing.Ear`. Its times are from the start of the sound."""

    def __init__(self) -> None:
        self._frame = 0
        self._vowel: tuple[float, float] | None = None  # its start, and its weight so far
        self._clause: tuple[float, float] | None = None  # its start, and its end so far

    def feed(
        self, scores: Array, loudness: Array, *, ends: bool
    ) -> tuple[list[Stress], list[Ending]]:
        stresses, endings = list[Stress](), list[Ending]()
        frames = [*zip(scores.argmax(axis=1).tolist(), loudness.tolist(), strict=True)]
        for kind, level in frames + [(SILENCE, 0.0)] * (ends * round(2 * FULL_STOP * FRAME_RATE)):
            now, self._frame = self._frame / FRAME_RATE, self._frame + 1
            if self._vowel and (kind not in _VOWELS or now - self._vowel[0] >= LONGEST_VOWEL):
                (start, weight), self._vowel = self._vowel, None
                if weight >= FAINTEST:
                    stresses.append(Stress(start, round(min(weight / FULL, 1.0), 2), ""))
            if self._clause:
                began, ended = self._clause
                is_long = ended - began > LONGEST_CLAUSE and not self._vowel
                is_over = now - ended >= FULL_STOP
                if is_over or (kind != SILENCE and (is_long or now - ended >= COMMA)):
                    endings.append(Ending(ended, False, is_over, began))
                    self._clause = None
            if kind != SILENCE:
                self._clause = self._clause[0] if self._clause else now, now + 1 / FRAME_RATE
            if kind in _VOWELS:
                start, weight = self._vowel or (now, 0.0)
                self._vowel = start, weight + level / FRAME_RATE
        return stresses, endings


class ClauseBuffer:
    """Gathers the rhythms of a stream's pieces into clauses, on the stage's clock."""

    def __init__(self) -> None:
        self._stresses: list[Stress] = []
        self._endings: list[Clause] = []
        self._given = -math.inf  # the end of the last clause that was taken
        self._missed_stop = False  # whether a sentence ended within a clause that had been taken

    def add(self, rhythm: Rhythm, origin: float) -> None:
        whole = replace(rhythm, phrases=(Ending(math.inf, False),))
        for stress in clauses_of(whole, origin)[0].stresses:
            if stress.time > self._given:
                bisect.insort(self._stresses, stress, key=lambda each: each.time)
        for each in rhythm.phrases:
            span = origin + each.began, origin + each.time
            if span[1] > self._given:
                self._endings.append(Clause(*span, (), each.is_emphatic, each.ends_sentence))
            else:
                self._missed_stop |= each.ends_sentence

    @property
    def next_start(self) -> float:
        starts = [each.time for each in self._stresses[:1]]
        starts += [each.start for each in self._endings[:1]]
        return max(min(starts, default=math.inf), self._given)

    def take(self, now: float) -> Clause:
        """The next clause, or as much of it as has come.

        In sound that comes only as fast as it is played, a stress is heard too late for a hand to
        land on it. The head still marks it, and the next one is expected a foot later.
        """
        start = self.next_start
        if self._endings:
            clause = self._endings.pop(0)._replace(start=start)
        else:
            last = self._stresses[-1]
            if last.time < now + FOOT:
                times = now + SOONEST_DIP, now + SOONEST_DIP + FOOT
                self._stresses = [last := last._replace(time=time) for time in times]
            clause = Clause(start, last.time + FOOT / 2, (), False, self._missed_stop)
        count = bisect.bisect_right(self._stresses, clause.end, key=lambda each: each.time)
        own, self._stresses = tuple(self._stresses[:count]), self._stresses[count:]
        self._given, self._missed_stop = max(clause.end, start), False
        return clause._replace(end=self._given, stresses=own)
