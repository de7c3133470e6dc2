"""The verbs that all the agents of a stage are performing. Each agent is a row."""

import numpy as np

from shosa.anim.splice import SPLICE
from shosa.motion import channels
from shosa.motion.jit import Array, Record, records
from shosa.verbs import idle, noise, rests, sampling, sequencer, state
from shosa.verbs.adverbs import FLOW_AXIS, IDLE_PARAMETER
from shosa.verbs.flow.follow_through import FollowThrough
from shosa.verbs.library import BREATH, SWAY, Library
from shosa.verbs.pacing import Manner
from shosa.verbs.verb import Verb

NO_TARGET: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
START_LANE = 90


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
        self.rests = records(0, rests.REST)
        self._rests_end = 0.0  # nobody is in one after this time
        self.gestures = np.zeros((0, channels.COUNT))  # the splice step's output
        self.rows = np.zeros((0, channels.COUNT))  # that, over the stance, idle motion and walk
        self._endings = records(0, state.ENDING)
        self._fated: dict[int, float] = {}  # rows with a change to come, and its time
        self._trailing = FollowThrough()
        self.use(library)

    def learn(self, verb: Verb) -> None:
        """Performances that have begun go on with the verb that they had."""
        self._settle()
        playing = self.plays["verb"][self.performers["present"], : state.RUNNING_SLOTS]
        self.use(self.library.adding([verb], np.unique(playing).tolist()))

    def use(self, library: Library) -> None:
        self.library, self.performers["weighed"] = library, False
        scratch = np.zeros((state.SCRATCH_ROWS, state.MOST_WIDTH))
        self._table = state.VerbTable(library.table, library.spaces, library.controls, scratch)

    def make_room(self, count: int) -> None:
        self.performers, self.plays, self.splices, self.gestures, self.rows = (
            grown(rows, count)
            for rows in (self.performers, self.plays, self.splices, self.gestures, self.rows)
        )
        self.rests = grown(self.rests, count)
        self._endings = records(count * state.GESTURE_SLOTS, state.ENDING)

    def add(self, row: int, seed: int, time: float) -> None:
        for rows in (self.performers, self.plays, self.splices):
            rows[row] = np.zeros((), rows.dtype)
        performer, plays, self.rests[row] = self.performers[row], self.plays[row], rests.NO_REST
        performer.present, performer.seed = True, seed
        performer.clock = performer.parameters_set = time
        performer.goals[IDLE_PARAMETER] = performer.parameters[IDLE_PARAMETER, 0] = 1.0
        plays["verb"] = state.NO_VERB
        for slot, loop in ((state.BREATH_SLOT, BREATH), (state.SWAY_SLOT, SWAY)):
            share = (1 + noise.draw(seed, START_LANE, loop)) / 2
            plays[slot].verb, plays[slot].phase = loop, share * self.library.verbs[loop].marks[-1]

    def remove(self, row: int) -> None:
        self._settle()
        self.performers[row].present = False
        self._trailing.keep(self._trailing.rows != row)

    def set_parameters(
        self, row: int, parameters: list[int], goals: list[float], time: float
    ) -> None:
        """Give these smoothed parameters new goals."""
        self._settle()
        self.performers["goals"][row, parameters] = goals
        if self.performers["goals"][row, FLOW_AXIS]:
            self._trailing.include(row, time)
        self._run(time, row, state.SET_GOALS)

    def play(
        self,
        row: int,
        verb: int,
        action: int,
        hold: bool,
        target: tuple[float, ...],
        manner: Manner,
        time: float,
    ) -> None:
        """Start a gesture. Those that owned any of its parts must have been dropped."""
        self._fated.pop(row, None)  # one splice serves for both
        count, at_rest = len(manner.knots), (0.0, 0.0, 0.0, hold, False, state.GOES_ON)
        play = verb, action, *at_rest, count, manner.laps, target, manner.jitter, 0
        self.plays[row, state.REQUEST_SLOT] = play
        if count:
            self.plays["knots"][row, state.REQUEST_SLOT, :count] = manner.knots
        self._run(time, row, state.PLAY_REQUEST)

    def play_of(self, row: int, action: int) -> Record:
        """The running play of this action, or None."""
        for play in self.plays[row, : state.GESTURE_SLOTS]:
            if play["action"] == action and play["verb"] != state.NO_VERB:
                return play
        return None

    def drop(self, row: int, action: int, time: float) -> None:
        """Cut a gesture off, if it has not ended by itself."""
        self._decide(row, action, state.DROPPED, time)

    def relax(self, row: int, action: int, time: float) -> None:
        """Have a gesture go on from the end of its stroke."""
        self._decide(row, action, state.RELAXES, time)

    def rest(self, row: int, name: str, time: float, seconds: float) -> None:
        """Have the arms take up a rest and keep it for so long. They must not be in another."""
        self.rests[row] = rests.RESTS.index(name), time, time + seconds, rests.TAKING_UP
        self._rests_end = max(self._rests_end, time + seconds + rests.TAKING_UP)

    def is_resting(self, row: int, time: float) -> bool:
        return bool(time < self.rests["ends"][row] + self.rests["leaving"][row])

    def end_rest(self, row: int, time: float) -> None:
        if time < self._rests_end and time < self.rests["ends"][row]:
            self.rests["ends"][row], self.rests["leaving"][row] = time, rests.CALLED_AWAY

    def advance(self, time: float) -> list[tuple[int, int, float]]:
        """Move the phases on. Return the row, the action and the time of each gesture's end."""
        self._settle()
        endings = []
        while len(self._trailing.rows) and (due := self._trailing.due) <= time:
            endings += self._run(due)
            self._sample(due, slice(None))
            self._trailing.tick(self.performers, self.gestures)
        return endings + self._run(time)

    def sample(self, time: float, rows: slice) -> None:
        self._settle()
        self._sample(time, rows)
        if len(self._trailing.rows):
            self._trailing.lay(time, self.gestures)
        if time < self._rests_end:
            rests.lay(self.rests[rows], *rests.paths(), time, self.gestures[rows])

    def underlay(self, time: float, rows: slice, base_poses: Array) -> None:
        """`base_poses` are those of the `rows`."""
        own = self.performers[rows], self.plays[rows], base_poses, self.gestures[rows]
        idle.underlay(*own, time, self._table, self.rows[rows])

    def _decide(self, row: int, action: int, fate: int, time: float) -> None:
        if (play := self.play_of(row, action)) is not None:
            play["fate"], self._fated[row] = fate, time

    def _settle(self) -> None:
        """Splice over the gestures that were dropped or relaxed with none to take their place."""
        while self._fated:
            row, time = self._fated.popitem()
            self._run(time, row, state.MEET_FATES)

    def _run(
        self, time: float, row: int = sequencer.ALL, order: int = state.NO_ORDER
    ) -> list[tuple[int, int, float]]:
        rows = self.performers, self.plays, self.splices
        count = sequencer.advance(*rows, time, self._table, self._endings, row, order)
        return self._endings[:count].tolist() if count else []

    def _sample(self, time: float, rows: slice) -> None:
        own = self.performers[rows], self.plays[rows], self.splices[rows]
        sampling.sample(*own, time, self._table, self.gestures[rows])
