"""The verbs that all the agents of a stage are performing. Each agent is a row."""

from typing import NamedTuple

import numpy as np

from shosa.anim.splice import SPLICE
from shosa.motion import channels
from shosa.motion.jit import Array, records
from shosa.verbs import idle, noise, sampling, sequencer, state
from shosa.verbs.adverbs import FLOW_AXIS, IDLE_PARAMETER
from shosa.verbs.flow.follow_through import FollowThrough
from shosa.verbs.library import BREATH, MOST_WIDTH, SWAY, Library
from shosa.verbs.pacing import Manner
from shosa.verbs.verb import HOLD, STROKE, Verb

NO_TARGET = (0.0, 0.0, 0.0, 0.0)
START_LANE = 90


class Cue(NamedTuple):
    kind: str
    time: float
    row: int
    verb: str
    action: int


def grown(rows: Array, count: int) -> Array:
    """A copy with `count` rows, the new ones zeroed."""
    more = np.zeros((count, *rows.shape[1:]), rows.dtype)
    more[: len(rows)] = rows
    return more


class GestureLayer:
    def __init__(self, library: Library) -> None:
        self.performers = records(0, state.PERFORMER)
        self.plays = np.zeros((0, state.SLOTS), state.PLAY)
        self.splices = records(0, SPLICE)
        self.gestures = np.zeros((0, channels.COUNT))  # the splice step's output
        self.rows = np.zeros((0, channels.COUNT))  # that, over the stance, idle motion and walk
        self._cues = records(1, state.CUE)
        self._trailing = FollowThrough()
        self.use(library)

    def learn(self, verb: Verb) -> None:
        """Performances that have begun, or are queued, go on with the verb that they had."""
        waiting = np.arange(state.SLOTS) < state.QUEUE_SLOT + self.performers["queued"][:, None]
        playing = self.plays["verb"][waiting & self.performers["present"][:, None]]
        self.use(self.library.adding([verb], np.unique(playing).tolist()))

    def use(self, library: Library) -> None:
        self.library, self.performers["weighed"] = library, False
        scratch = np.zeros((state.SCRATCH_ROWS, MOST_WIDTH))
        self._table = state.VerbTable(library.table, library.spaces, library.controls, scratch)

    def make_room(self, count: int) -> None:
        self.performers, self.plays, self.splices, self.gestures, self.rows = (
            grown(rows, count)
            for rows in (self.performers, self.plays, self.splices, self.gestures, self.rows)
        )
        self._cues = records(1 + count * state.MOST_CUES, state.CUE)

    def add(self, row: int, seed: int, time: float) -> None:
        for rows in (self.performers, self.plays, self.splices):
            rows[row] = np.zeros((), rows.dtype)
        performer, plays = self.performers[row], self.plays[row]
        performer.present, performer.seed = True, seed
        performer.clock = performer.parameters_set = time
        performer.goals[IDLE_PARAMETER] = performer.parameters[IDLE_PARAMETER, 0] = 1.0
        plays["verb"] = state.NO_VERB
        for slot, loop in ((state.BREATH_SLOT, BREATH), (state.SWAY_SLOT, SWAY)):
            share = (1 + noise.draw(seed, START_LANE, loop)) / 2
            plays[slot].verb, plays[slot].phase = loop, share * self.library.verbs[loop].marks[-1]

    def dismiss(self, row: int, time: float) -> list[Cue]:
        """Cues for the gestures that are cut short because their agent leaves."""
        cues = self.order(row, state.STOP, time)
        relaxing = self.plays[row, : state.GESTURE_SLOTS]
        return cues + [
            Cue("interrupted", time, row, self.library.verbs[play.verb].name, int(play.action))
            for play in relaxing[relaxing["verb"] != state.NO_VERB]
        ]

    def busy(self, row: int) -> bool:
        """Whether a gesture that is queued now would have to wait. A held one lets go for it."""
        plays, verbs = self.plays[row, : state.GESTURE_SLOTS], self.library.verbs
        running = plays[plays["verb"] != state.NO_VERB]
        unfinished = any(
            play.phase < verbs[play.verb].marks[STROKE if play.holds else HOLD] for play in running
        )
        return unfinished or bool(self.performers[row].queued)

    def has_arms_busy(self, row: int) -> bool:
        """Whether a gesture of more than the head is under way or queued."""
        running = self.plays["verb"][row, : state.GESTURE_SLOTS].tolist()
        parts = (self.library.verbs[verb].parts for verb in running if verb != state.NO_VERB)
        return any(each != ("head",) for each in parts) or bool(self.performers[row].queued)

    def plays_action(self, row: int, action: int) -> bool:
        plays = self.plays[row, : state.GESTURE_SLOTS]
        return bool(((plays["verb"] != state.NO_VERB) & (plays["action"] == action)).any())

    def remove(self, row: int) -> None:
        self.performers[row].present = False
        self._trailing.keep(self._trailing.rows != row)

    def set_parameters(
        self, row: int, parameters: list[int], goals: list[float], time: float
    ) -> None:
        """They begin to turn at the next SET_GOALS."""
        self.performers["goals"][row, parameters] = goals
        if self.performers["goals"][row, FLOW_AXIS]:
            self._trailing.include(row, time)

    def request(
        self,
        row: int,
        verb: int,
        action: int,
        hold: bool,
        target: tuple[float, ...],
        manner: Manner,
    ) -> None:
        """Say which gesture the next PLAY_NOW or PLAY_LATER means."""
        count = len(manner.knots)
        play = (
            verb,
            action,
            0.0,
            0.0,
            0.0,
            hold,
            False,
            count,
            manner.laps,
            target,
            manner.jitter,
            0,
        )
        self.plays[row, state.REQUEST_SLOT] = play
        if count:
            self.plays["knots"][row, state.REQUEST_SLOT, :count] = manner.knots

    def order(self, row: int, order: int, time: float) -> list[Cue]:
        """Carry out one of the orders in `state`, at once."""
        return self._advance(time, row, order)

    def advance(self, time: float) -> list[Cue]:
        cues: list[Cue] = []
        while len(self._trailing.rows) and (due := self._trailing.due) <= time:
            cues += self._advance(due)
            self._sample(due)
            self._trailing.tick(self.performers, self.gestures)
        return cues + self._advance(time)

    def sample(self, time: float) -> None:
        self._sample(time)
        if len(self._trailing.rows):
            self._trailing.lay(time, self.gestures)

    def _advance(
        self, time: float, row: int = sequencer.ALL, order: int = state.NO_ORDER
    ) -> list[Cue]:
        cues, verbs = self._cues, self.library.verbs
        count = sequencer.advance(
            self.performers, self.plays, self.splices, time, self._table, cues, row, order
        )
        return [
            Cue(state.CUES[kind], when, own, verbs[verb].name, action)
            for kind, when, own, verb, action in (cues[1 : count + 1].tolist() if count else ())
        ]

    def _sample(self, time: float) -> None:
        sampling.sample(self.performers, self.plays, self.splices, time, self._table, self.gestures)

    def underlay(self, time: float, base_poses: Array) -> None:
        idle.underlay(
            self.performers, self.plays, base_poses, self.gestures, time, self._table, self.rows
        )
